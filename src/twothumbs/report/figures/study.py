"""The figures of a study, each with its caption."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from twothumbs.analysis.evidence import Estimate
from twothumbs.analysis.findings import Analysis
from twothumbs.evaluation.tuning import Trial, Tuning
from twothumbs.report.figures.charts import Line, Point, Row, dot_chart, line_chart, scatter_chart
from twothumbs.report.formats import confidence
from twothumbs.report.ranking import Ranking
from twothumbs.stats.intervals import Interval
from twothumbs.study.results.results import Results
from twothumbs.wording import assignments

_MOST_ROWS = 40
_MOST_CURVES = 6
_MOST_POINTS = 12


@dataclass(frozen=True)
class Figure:
    name: str
    caption: str
    svg: str


def draw_figures(results: Results, ranking: Ranking) -> dict[str, Figure]:
    warnings = {
        "Model-written reviews": results.corpus.model_written,
        "The verdict has caveats": results.verdict.caveats,
    }
    stamp = ". ".join(text for text, holds in warnings.items() if holds)
    figures = [_accuracy(results, ranking, stamp), *_training(results, ranking, stamp)]
    figures += _cost(results, ranking, stamp)
    if results.analysis:
        figures += _curves(results.analysis, ranking, stamp)
    return {figure.name: figure for figure in figures}


def _accuracy(results: Results, ranking: Ranking, stamp: str) -> Figure:
    rows = [
        Row(ranking.titles[n], ranking.score(n), ranking.interval(n), not ranking.is_below_top(n))
        for n in ranking.names[:_MOST_ROWS]
    ]
    caption = (
        f"{ranking.heading}{_of_first(len(rows), len(ranking.names))}, "
        f"with {confidence(results.significance.level)} intervals."
    )
    if not all(row.filled for row in rows):
        caption += " An open dot is significantly below the first system."
    return Figure("accuracy", caption, dot_chart(rows, f"{ranking.heading} (%)", stamp))


def _cost(results: Results, ranking: Ranking, stamp: str) -> Iterator[Figure]:
    ranked = {name: results.systems[name] for name in ranking.names}
    points = [
        Point(
            ranking.names.index(name) + 1,
            ranking.titles[name],
            system.cost.documents_a_second,
            ranking.score(name),
            ranking.interval(name),
            not ranking.is_below_top(name),
        )
        for name, system in ranked.items()
        if system.cost and not system.is_baseline
    ]
    if len(shown := points[:_MOST_POINTS]) > 1:
        caption = (
            f"Score against speed{_of_first(len(shown), len(points))}: higher and further right is "
            "better. An open dot is significantly below the first system."
        )
        svg = scatter_chart(
            shown, "Documents labelled a second, on one core", f"{ranking.heading} (%)", stamp
        )
        yield Figure("cost", caption, svg)


def _training(results: Results, ranking: Ranking, stamp: str) -> Iterator[Figure]:
    tuned = {name: t for name in ranking.names if (t := results.systems[name].tuning)}
    for name, tuning in list(tuned.items())[:_MOST_CURVES]:
        if rows := _validation_rows(tuning):
            caption = (
                f"Validation curves of {ranking.quoted(name)}. A dot is the top candidate that "
                "sets that value, and is filled if it was chosen."
            ) + " Ticks are the other candidates." * any(row.others for row in rows)
            svg = dot_chart(rows, f"Validation {tuning.metric.replace('f1', 'F1')} (%)", stamp)
            yield Figure(f"validation-{ranking.names.index(name) + 1}", caption, svg)
    lines = [
        Line(ranking.titles[name], list(range(1, len(model.losses) + 1)), model.losses)
        for name in ranking.names
        if (model := results.systems[name].doc2vec) and model.losses
    ]
    if shown := lines[:_MOST_CURVES]:
        caption = f"The loss while the vectors were learned{_of_first(len(shown), len(lines))}."
        if len(shown) > 1:
            caption += " Losses under different architectures or objectives are not comparable."
        yield Figure("loss", caption, line_chart(shown, "Epoch", "Loss", stamp))


def _validation_rows(tuning: Tuning) -> list[Row]:
    def score(trial: Trial) -> float:
        return trial.score(tuning.metric)

    by_key: dict[str, dict[str, list[Trial]]] = defaultdict(lambda: defaultdict(list))
    for trial in tuning.trials:
        for key, value in trial.changes.items():
            by_key[key][assignments({key: value})].append(trial)
    rows = []
    for key, by_value in by_key.items():
        if not 1 < len(by_value) <= _MOST_ROWS:
            continue
        for label, trials in sorted(by_value.items(), key=lambda item: _size(item[1][0], key)):
            top, *others = sorted(trials, key=score, reverse=True)
            interval = top.interval_of(tuning.metric)
            chosen = top is tuning.trials[tuning.chosen]
            rows.append(Row(label, score(top), interval, chosen, key, list(map(score, others))))
    return rows


def _size(trial: Trial, key: str) -> float:
    """Put numbers in order, and leave other values as they were listed."""
    value = trial.changes[key]
    return value if isinstance(value, int | float) else 0


def _curves(analysis: Analysis, ranking: Ranking, stamp: str) -> Iterator[Figure]:
    def figure(
        name: str, caption: str, x_label: str, curves: dict[str, list[tuple[float, Estimate]]]
    ) -> Iterator[Figure]:
        lines = [_line(ranking.titles[system], curve) for system, curve in curves.items() if curve]
        if lines:
            svg = line_chart(lines, x_label, "Accuracy (%)", stamp, name == "calibration")
            yield Figure(name, f"{caption} Bands are confidence intervals.", svg)

    sure = analysis.errors.confidence if analysis.errors else {}
    yield from figure(
        "coverage",
        "Accuracy on the documents of which each system is surest.",
        "Documents kept (%)",
        {name: [(100 * p.coverage, p.accuracy) for p in c.coverage] for name, c in sure.items()},
    )
    yield from figure(
        "calibration",
        "Calibration. On the dotted line, a system is right as often as it expects to be.",
        "Stated probability (%)",
        {n: [(100 * b.probability, b.accuracy) for b in c.calibration] for n, c in sure.items()},
    )
    yield from figure(
        "learning",
        "Held-out accuracy against the amount of labelled training data.",
        "Training documents",
        {
            name: [(point.training_documents, point.accuracy) for point in system.learning_curve]
            for name, system in analysis.systems.items()
        },
    )


def _line(label: str, curve: list[tuple[float, Estimate]]) -> Line:
    bands = [Interval(100 * y.interval.low, 100 * y.interval.high) for _, y in curve]
    return Line(label, [x for x, _ in curve], [100 * y.value for _, y in curve], bands)


def _of_first(shown: int, total: int) -> str:
    return f" for the first {shown} of {total} systems" if shown < total else ""
