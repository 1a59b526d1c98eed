"""A study's page: one file, which asks no host for anything."""

import re
from collections.abc import Mapping
from functools import cached_property, partial
from typing import Any

from twothumbs.report.figures.figure import Figure
from twothumbs.report.figures.scores import scores_plot
from twothumbs.report.figures.study import map_name, tuning_plots
from twothumbs.report.pages.explored import explore_study
from twothumbs.report.pages.explorer import MISTAKES, Explorer, view
from twothumbs.report.paper import reproduction
from twothumbs.report.ranking import Ranking
from twothumbs.report.review_text import as_read
from twothumbs.report.statements.analysis import state_checking
from twothumbs.report.statements.answer import answer_study
from twothumbs.report.statements.findings import state_cost
from twothumbs.report.statements.method import describe_data, describe_method, list_sources
from twothumbs.report.statements.replication import state_replication
from twothumbs.report.statements.trends import state_trends
from twothumbs.report.statements.verdict import state_tests, state_verdict
from twothumbs.report.tables.analysis import manipulations_table, slices_table, vectors_table
from twothumbs.report.tables.aspects import each_aspect_table
from twothumbs.report.tables.pairs import matrix_table, pairs_table
from twothumbs.report.tables.scores import classes_table, folds_table
from twothumbs.report.tables.study import scores_table, trials_table
from twothumbs.report.tables.table import ReportTable
from twothumbs.report.templating import fill
from twothumbs.study.analysis.findings import Slice, SpaceAnalysis
from twothumbs.study.results.results import Results


class _PageReviews:
    """How the rest of the page leads to the reviews that its explorer holds."""

    def __init__(self, results: Results, explorer: Explorer | None) -> None:
        errors = results.analysis and results.analysis.errors
        # The excerpts in results of format 1 are too few to stand behind any figure.
        explorer = explorer if errors and errors.casebook else None
        self.systems = list(explorer.titles) if explorer else []
        self._entries = explorer.entries if explorer else []
        self._tokenised = results.corpus.pretokenized

    def link(self, **filters: str) -> str:
        """Nothing, for a system whose answers the page lacks."""
        named = {
            n for key in {"system", "differ"} & filters.keys() for n in filters[key].split("/")
        }
        return view(MISTAKES, **filters) if self._entries and named <= {*self.systems, "*"} else ""

    def word_link(self, feature: str) -> str:
        """To the reviews with a feature: as whole words, or else inside them, as a stem is."""
        words = feature.replace("␣", " ").removeprefix("NOT_").strip().lower()
        if not (words and words in self._all_text):
            return ""
        whole = words == feature.lower() and re.search(rf"{re.escape(words)}\b", self._all_text)
        query = self.readable(words)
        return self.link(show="all", q=f'"{query}"' if whole else query)

    def readable(self, text: str) -> str:
        return as_read(text, self._tokenised)[0]

    def map_data(self, space: SpaceAnalysis) -> list[dict[str, Any]]:
        """A point has its own excerpt only if the explorer lacks the whole review."""
        held, points = {entry.id for entry in self._entries}, []
        for point in space.points:
            review, data = point.review, {"id": point.review.id, "nearest": point.nearest}
            if review.id not in held:
                data |= {"label": review.label, "text": self.readable(review.excerpt)}
            points.append(data)
        return points

    @cached_property
    def _all_text(self) -> str:
        return "\n".join(entry.text for entry in self._entries).lower()


def as_page(
    results: Results,
    ranking: Ranking,
    tables: Mapping[str, ReportTable],
    figures: Mapping[str, Figure],
) -> str:
    analysis = results.analysis
    errors = analysis.errors if analysis else None
    explorer = explore_study(results, ranking)
    reviews = _PageReviews(results, explorer)
    link = reviews.link

    def classes_of(name: str) -> ReportTable:
        own = partial(link, system=name)
        return classes_table(ranking.titles[name], results.systems[name], own)

    def slices_of(name: str, slices: list[Slice]) -> ReportTable:
        own = partial(link, system=name) if reviews.systems else None
        return slices_table(ranking.titles[name], slices, own)

    maps = {name: figures.get(map_name(ranking, name)) for name in ranking.names}
    linked = {
        "systems": scores_table(results, ranking, link),
        "pairs": pairs_table(ranking, link=link),
    }
    return fill(
        "page.html",
        results=results,
        analysis=analysis,
        errors=errors,
        explorer=explorer,
        analysed=analysis and analysis.systems and ranking.named(list(analysis.systems)),
        link=link,
        word_link=reviews.word_link,
        readable=reviews.readable,
        maps=maps,
        map_data=reviews.map_data,
        checking=errors and state_checking(errors, ranking),
        ranking=ranking,
        tables={**tables, **linked},
        figures=figures,
        answer=answer_study(results, ranking),
        scores=scores_plot(ranking, link=link),
        tuning_plots=tuning_plots(results, ranking),
        verdict=[*state_verdict(ranking), *state_replication(results, ranking)],
        cost=list(state_cost(results, ranking)),
        trends=list(state_trends(results, ranking)),
        tests=list(state_tests(ranking)),
        data=list(describe_data(results, ranking)),
        method=list(describe_method(results)),
        reproduction=reproduction(results),
        sources=list_sources(results, mapped=any(maps.values())),
        matrix=matrix_table(ranking, most=None, link=link),
        folds=folds_table(ranking),
        classes_table=classes_of,
        slices_table=slices_of,
        each_aspect_table=each_aspect_table,
        trials_table=trials_table,
        manipulations_table=manipulations_table,
        vectors_table=vectors_table,
    )
