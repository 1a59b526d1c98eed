"""Results as a terminal shows them: in a few lines, or in full."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace

from rich.console import Group, RenderableType
from rich.text import Text

from twothumbs.core.wording import counted, percent
from twothumbs.judging.metrics import ACCURACY
from twothumbs.judging.scores import Scores
from twothumbs.report.escaping import one_line, printable
from twothumbs.report.formats import capitalised, rate
from twothumbs.report.ranking import Ranking
from twothumbs.report.statements.answer import answer_study, standing_word
from twothumbs.report.statements.method import describe_data, describe_protocol
from twothumbs.report.statements.parts import PlainAnswer, Sentence
from twothumbs.report.statements.verdict import describe_resampling, state_tests, state_verdict
from twothumbs.report.tables.aspects import figure_columns
from twothumbs.report.tables.pairs import matrix_table, pairs_table
from twothumbs.report.tables.scores import classes_table
from twothumbs.report.tables.study import study_tables, usage_columns
from twothumbs.report.tables.table import ReportColumn, ReportTable, filled
from twothumbs.report.terminal.layout import TerminalTable, literal, table_lines
from twothumbs.study.results.results import Results

_MOST_CAVEATS = 6
_MOST_TEST_SETS = 2
_MOST_LISTED_PAIRS = 10
_MOST_CONFUSED_CLASSES = 10


def brief(results: Results) -> Iterator[Text]:
    """The answer, one table and the caveats, in lines that are left to the terminal to wrap."""
    ranking = Ranking(results)
    answer = answer_study(results, ranking)
    yield from _answer_lines(answer)
    yield Text()
    yield from table_lines(_at_a_glance(results, ranking))
    yield Text()
    yield from map(_caveat, answer.caveats[:_MOST_CAVEATS])
    if others := len(answer.caveats[_MOST_CAVEATS:]):
        yield Text(f"The page has {counted(others, 'more caveat')}.", "yellow")


def summary(results: Results, said: Container[str] = ()) -> Group:
    """A study in full. `said` has the notes that the reader has seen already."""
    ranking = Ranking(results)
    tables = study_tables(results, ranking)
    done = [*describe_data(results, ranking), *describe_protocol(results)]
    shown = [
        "systems",
        "aspects",
        "each-aspect",
        "unanswered",
        "costs",
        "tuning",
        "seeds",
        "deployment",
    ]
    sections: list[RenderableType] = [
        Group(literal(results.title, "bold"), _paragraph(done)),
        *(TerminalTable(tables[name]) for name in shown if name in tables),
        *map(TerminalTable, tables_of_tests(ranking, "document")),
    ]
    models = {name: each.pretraining for name, each in results.systems.items()}
    notes = [f"{name}: {note}" for name, model in models.items() if model for note in model.notes]
    if notes := notes + [note for note in results.notes if note not in said]:
        sections.append(Group(*map(literal, notes)))
    sentences = [*state_verdict(ranking), *state_tests(ranking)]
    return in_full(sections, sentences, answer_study(results, ranking), results.signature)


def in_full(
    sections: Iterable[RenderableType],
    sentences: Iterable[Sentence],
    answer: PlainAnswer,
    signature: str,
) -> Group:
    """The evidence, and then what it comes to, which is last so that it stays on the screen."""
    closing = [
        Group(Text("Verdict", "bold"), _paragraph(sentences), *map(_caveat, answer.caveats)),
        Group(*_answer_lines(answer)),
    ]
    spaced = [part for section in [*sections, *closing] for part in (section, Text())]
    return Group(*spaced, Text(signature, "dim", no_wrap=True, overflow="ignore"))


def tables_of_tests(ranking: Ranking, noun: str) -> Iterator[ReportTable]:
    """A few pairs get every test, and several get the matrix."""
    resampling = [describe_resampling(ranking.groups, noun)]
    if 0 < len(ranking.pairs) <= _MOST_LISTED_PAIRS:
        won = "alone was right" if ranking.classifiers else "scored higher"
        wins = (
            f"{'aspect' if ranking.metric.needs_aspects else noun}s on which the first system {won}"
        )
        yield pairs_table(ranking, wins, ranking.other_metrics[:1]).noting(resampling)
    elif ranking.pairs:
        yield matrix_table(ranking, most=None).noting(resampling)


def system_details(name: str, scores: Scores) -> TerminalTable:
    """One system's results on each class, with the confusion matrix, and over its folds."""
    table = classes_table(name, scores)
    if (count := len(scores.classes)) > _MOST_CONFUSED_CLASSES:
        table = replace(table, columns=[table.columns[0], *table.columns[1 + count :]])
        table = table.noting(["The confusion matrix is too wide to show; it is in the JSON."])
    if scores.fold_variance is not None:
        spread = f"mean {scores.fold_mean:.4f}, variance {scores.fold_variance:.6f}"
        table = table.noting([f"Accuracy over {len(scores.folds)} folds: {spread}."])
    return TerminalTable(table)


def _answer_lines(answer: PlainAnswer) -> Iterator[Text]:
    yield Text(one_line(answer.headline), "bold")
    yield Text(one_line(" ".join(point.brief for point in answer.points)))
    for point in [point for point in answer.points if point.command]:
        command = printable(point.command), "cyan"
        yield Text.assemble(
            f"{one_line(point.heading)}: ", command, no_wrap=True, overflow="ignore"
        )


def _paragraph(sentences: Iterable[Sentence]) -> Text:
    return literal(" ".join(sentence.text for sentence in sentences))


def _caveat(text: str) -> Text:
    return Text(f"Caveat: {one_line(text)}", "yellow")


def _at_a_glance(results: Results, ranking: Ranking) -> ReportTable:
    names = ranking.names
    systems = [results.systems[name] for name in names]
    deciding, *others = (
        ReportColumn(capitalised(metric.name), [metric.show(s.score(metric)) for s in systems])
        for metric in dict.fromkeys([ranking.metric, *[ACCURACY] * bool(results.corpus.labels)])
    )
    others += filled(*figure_columns(list(ranking.aspects.values()))[:2])

    def elsewhere(test_set: str) -> ReportColumn:
        scores = [system.test_sets.get(test_set) for system in systems]
        heading = f"Accuracy on {test_set}" if others else f"On {test_set}"
        return ReportColumn(heading, [percent(s.accuracy) if s else "" for s in scores])

    intervals = [ranking.scale.span(ranking.interval(name)) for name in names]
    speeds = [rate(s.cost.documents_a_second) if s.cost else "" for s in systems]
    columns = filled(
        ReportColumn("System", names, "words"),
        deciding,
        ReportColumn(ranking.interval_heading, intervals),
        ReportColumn("Result", [standing_word(ranking, name) for name in names], "words"),
        *others,
        ReportColumn("Published", [percent(s.expected) if s.expected else "" for s in systems]),
        *map(elsewhere, list(results.test_sets)[:_MOST_TEST_SETS]),
        ReportColumn("Reviews a second", speeds),
        *usage_columns(systems),
    )
    return ReportTable("brief", "", columns)
