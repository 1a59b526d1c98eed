"""The figures of a study, each with its caption."""

from dataclasses import replace

from twothumbs.report.figures.figure import Figure
from twothumbs.report.figures.scores import scores_plot
from twothumbs.report.figures.tuning import tuning_plots
from twothumbs.report.formats import confidence
from twothumbs.report.ranking import Ranking
from twothumbs.study.results.results import Results

_MOST_ROWS = 40


def draw_figures(results: Results, ranking: Ranking) -> dict[str, Figure]:
    warnings = {
        "Model-written reviews": results.corpus.model_written,
        "The verdict has caveats": results.verdict.caveats,
    }
    stamp = ". ".join(text for text, holds in warnings.items() if holds)
    figures = [_accuracy(ranking, stamp)]
    for name, plot in tuning_plots(results, ranking).items():
        figures.append(plot.drawn(f"validation-{ranking.names.index(name) + 1}", stamp))
    systems = results.systems.values()
    if len(systems) > 1 or results.analysis or any(each.pretraining for each in systems):
        from twothumbs.report.figures import curves  # Only these need matplotlib.

        figures += curves.draw_losses(results, ranking, stamp)
        figures += curves.draw_cost(results, ranking, stamp)
        if results.analysis:
            figures += curves.draw_findings(results.analysis, ranking, stamp)
    return {figure.name: figure for figure in figures}


def _accuracy(ranking: Ranking, stamp: str) -> Figure:
    plot, total = scores_plot(ranking, _MOST_ROWS), len(ranking.names)
    which = f" for the first {_MOST_ROWS} of {total} systems" * (total > _MOST_ROWS)
    caption = f"{ranking.heading}{which}, with {confidence(ranking.settings.level)} intervals."
    if not all(row.filled for row in plot.rows):
        caption += " An open dot is significantly below the first system."
    return replace(plot, caption=caption, measure=ranking.heading).drawn("accuracy", stamp)
