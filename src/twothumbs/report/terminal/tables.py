"""Scores and comparisons, as tables for a terminal. Systems are numbered in the order given."""

import math
from collections.abc import Mapping, Sequence

from rich import box
from rich.cells import cell_len
from rich.console import Group
from rich.table import Table
from rich.text import Text

from twothumbs.evaluation.comparison.measurements import MeanScore
from twothumbs.evaluation.comparison.pairs import Pair, SignificanceSettings
from twothumbs.evaluation.cost import Cost
from twothumbs.evaluation.metrics import Scores
from twothumbs.report.escaping import printable
from twothumbs.report.formats import byte_size, confidence, duration, p_value, rate
from twothumbs.report.prose.verdicts import describe_test, verdicts
from twothumbs.report.tables import layout
from twothumbs.report.terminal.triangle import Triangle
from twothumbs.stats.intervals import Interval

_WIDEST_PAIR_NAME = 18
_MOST_CONFUSION_COLUMNS = 5


def systems_table(
    scores: Mapping[str, Scores],
    extra: Mapping[str, Mapping[str, str]] | None = None,
    level: float = 0.05,
    metric: str = "accuracy",
) -> Table:
    """Show each system's scores, with the interval of `metric` after it.

    `extra` maps further headings to a cell for each system.
    """
    systems = scores.values()
    columns = {
        "#": [str(number + 1) for number in range(len(scores))],
        "System": list(scores),
        "Correct": [f"{s.correct}/{s.total}" for s in systems],
    }
    by_metric = {
        "accuracy": ("Accuracy", [f"{s.accuracy:.2%}" for s in systems]),
        "macro-f1": ("Macro\nF1", [f"{100 * s.macro_f1:.1f}" for s in systems]),
    }
    for name, (heading, figures) in by_metric.items():
        columns[heading] = figures
        if name == metric:
            spans = [_span(s.interval_of(metric), "{:.1f}", 100, "-") for s in systems]
            columns[_interval_heading(level)] = spans
    if any(s.unanswered for s in systems):
        columns["No\nclass"] = [str(s.unanswered or "") for s in systems]
    if any(s.fold_variance is not None for s in systems):
        columns["Fold\nSD"] = [
            "" if s.fold_variance is None else f"{100 * math.sqrt(s.fold_variance):.1f}"
            for s in systems
        ]
    for heading, cells in (extra or {}).items():
        columns[heading] = [cells.get(name, "") for name in scores]
    return _table(columns, words=["System", *(extra or {})])


def costs_table(costs: Mapping[str, Cost]) -> Table:
    columns = {
        "System": list(costs),
        "Time to fit": [duration(cost.fit_seconds) for cost in costs.values()],
        "Labels a second": [rate(cost.documents_a_second) for cost in costs.values()],
        "Size": [byte_size(cost.bytes) if cost.bytes else "" for cost in costs.values()],
    }
    return _table(columns, words=["System"])


def means_table(scores: Mapping[str, MeanScore], level: float = 0.05) -> Table:
    """Show each system's mean score."""
    columns = {
        "#": [str(number + 1) for number in range(len(scores))],
        "System": list(scores),
        "Items": [str(s.total) for s in scores.values()],
        "Mean": [f"{s.mean:#.4g}" for s in scores.values()],
        _interval_heading(level): [_span(s.interval, "{:#.4g}") for s in scores.values()],
    }
    return _table(columns, words=["System"])


def system_details(name: str, scores: Scores) -> Group:
    """Show one system's results on each class, with the confusion matrix, and over its folds."""
    columns = {
        "True class": scores.classes,
        "Precision": [f"{c.precision:.1%}" for c in scores.per_class],
        "Recall": [f"{c.recall:.1%}" for c in scores.per_class],
        "F1": [f"{c.f1:.1%}" for c in scores.per_class],
        "Support": [str(c.support) for c in scores.per_class],
    }
    confusion, notes = {}, []
    if len(scores.classes) <= _MOST_CONFUSION_COLUMNS:
        for i, label in enumerate(scores.classes):
            confusion[f"Called\n{label}"] = [str(row[i]) for row in scores.confusion]
    else:
        notes.append("The confusion matrix is too wide to show; it is in the JSON.")
    if scores.fold_variance is not None:
        notes.append(
            f"Accuracy over {len(scores.folds)} folds: mean {scores.fold_mean:.4f}, "
            f"variance {scores.fold_variance:.6f}."
        )
    table = _table(columns | confusion, words=["True class"])
    return Group(_literal(name, "bold"), table, *map(Text, notes))


def pair_table(
    names: Sequence[str], pairs: Sequence[Pair], settings: SignificanceSettings
) -> Group:
    """Show the size of each difference, and then every test's p-value for it."""
    labels = [f"{pair.a} v {pair.b}" for pair in pairs]
    if any(cell_len(label) > _WIDEST_PAIR_NAME for label in labels):
        labels = [f"{names.index(pair.a) + 1} v {names.index(pair.b) + 1}" for pair in pairs]
    binary = all(pair.mcnemar_p is not None for pair in pairs)
    form, scale, unit = ("{:+.2f}", 100, "\n(points)") if binary else ("{:+.3g}", 1, "")
    leads, by_macro_f1 = (
        [pair.lead(settings.metric) for pair in pairs],
        settings.metric == "macro-f1",
    )
    difference = "Macro-F1\ndifference" if by_macro_f1 else f"Difference{unit}"
    sizes = {
        "Pair": labels,
        "Plus": [str(pair.plus) for pair in pairs],
        "Minus": [str(pair.minus) for pair in pairs],
        "Ties": [str(pair.null) for pair in pairs],
        difference: [form.format(scale * gap) for gap, _ in leads],
        _interval_heading(settings.level): [_span(ends, form, scale) for _, ends in leads],
        "Detectable": [_optional(pair.detectable, form.replace("+", ""), scale) for pair in pairs],
    }
    holm = {"Holm\np": [p_value(pair.holm_p) for pair in pairs]}
    macro_f1_p = {"Macro-F1\np": [p_value(pair.macro_f1_p) for pair in pairs]}
    if by_macro_f1:
        tests = {
            "Pair": labels,
            **macro_f1_p,
            **holm,
            "Accuracy\ndifference": [form.format(scale * pair.difference) for pair in pairs],
            "Accuracy\np": [p_value(pair.permutation_p) for pair in pairs],
        }
    else:
        tests = {
            "Pair": labels,
            "Sign\np": [p_value(pair.sign_p) for pair in pairs],
            "Permutation\np": [p_value(pair.permutation_p) for pair in pairs],
            "McNemar\np": [p_value(pair.mcnemar_p) for pair in pairs],
            **holm,
            "Macro-F1\ndifference": [_optional(p.macro_f1_difference, form, scale) for p in pairs],
            **macro_f1_p,
        }
    sizes, tests = ({h: cells for h, cells in t.items() if any(cells)} for t in (sizes, tests))
    return Group(_table(sizes, words=["Pair"]), Text(), _table(tests, words=["Pair"]))


def significance_matrix(
    names: Sequence[str],
    pairs: Sequence[Pair],
    settings: SignificanceSettings,
    groups: int | None = None,
) -> Group:
    """Show the triangle of verdicts, with p-values if they fit, and say how to read it."""
    if not pairs:
        return Group()
    position = {name: i for i, name in enumerate(names)}
    places = {(position[pair.b], position[pair.a]): pair for pair in pairs}
    triangle = Triangle(
        names=[_literal(name) for name in names],
        full={at: _mark(pair) + p_value(pair.p).rjust(7) for at, pair in places.items()},
        brief={at: _mark(pair) for at, pair in places.items()},
    )
    key = "The row is B better, W worse, or . not significantly different."
    if any(pair.significant != pair.significant_after_holm for pair in pairs):
        key += "\nb and w are no longer significant after Holm's adjustment."
    if any(pair.tests_disagree for pair in pairs):
        key += "\n* marks where the sign and permutation tests disagree."
    if groups:
        key += f"\nTests and intervals resample {groups:,} whole groups or sets of copies."
    return Group(
        Text(f"Each row against each column: {describe_test(settings)}", "bold"),
        triangle,
        Text(key, "dim"),
        Text(),
        *map(_literal, verdicts(pairs, settings)),
    )


def verdict_lines(sentences: Sequence[str], caveats: Sequence[str]) -> Group:
    notes = [_literal(f"Caveat: {caveat}", "yellow") for caveat in caveats]
    return Group(Text("Verdict", "bold"), _literal(" ".join(sentences)), *notes)


def plain_table(table: layout.Table) -> Group:
    """Show a table that was laid out for a page."""
    # Spaces keep equal headings apart.
    columns: dict[str, list[str]] = {}
    for column in table.columns:
        heading = column.heading
        while heading in columns:
            heading += " "
        columns[heading] = column.cells
    words = [column.heading for column in table.columns if column.kind == "words"]
    notes = [_literal(note, "dim") for note in table.notes]
    return Group(_literal(table.caption, "bold"), _table(columns, words), *notes)


def _mark(pair: Pair) -> Text:
    """Give the verdict on `b`, whose row the pair is in."""
    letter, style = ".", "dim"
    if pair.significant:
        letter, style = ("w", "red") if pair.a_leads else ("b", "green")
    letter = letter.upper() if pair.significant_after_holm else letter
    return Text.assemble((letter, style), "*" if pair.tests_disagree else " ")


def _table(columns: Mapping[str, Sequence[str]], words: Sequence[str]) -> Table:
    """Lay out columns of text. Those of `words` are set left; what does not fit wraps, uncut."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    for heading in columns:
        wordy = heading in words
        table.add_column(
            Text(printable(heading)), justify="left" if wordy else "right", overflow="fold"
        )
    for row in zip(*columns.values(), strict=True):
        table.add_row(*map(_literal, row))
    return table


def _literal(text: str, style: str = "") -> Text:
    return Text(printable(text).replace("\n", r"\n").replace("\t", r"\t"), style)


def _interval_heading(level: float) -> str:
    return f"{confidence(level)}\ninterval"


def _span(interval: Interval, form: str, scale: float = 1, joint: str = " to ") -> str:
    return joint.join(form.format(scale * end) for end in (interval.low, interval.high))


def _optional(value: float | None, form: str, scale: float = 1) -> str:
    return "" if value is None else form.format(scale * value)
