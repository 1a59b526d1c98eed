"""What `compare` found, and the forms in which it can be shown or saved."""

import io
import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console, RenderableType

from twothumbs.core.files import StrPath, write_text
from twothumbs.core.outputs import writing_folder
from twothumbs.core.wording import counted
from twothumbs.judging.comparison import AcrossCorpora, OnOneTestSet
from twothumbs.judging.margin import Gate
from twothumbs.judging.scores import as_json
from twothumbs.judging.sources import PairedSystems
from twothumbs.judging.verdict import Verdict
from twothumbs.report.figures.figure import Figure, IntervalPlot
from twothumbs.report.figures.scores import ranks_figure, scores_plot
from twothumbs.report.notebook import frame_of, system_row
from twothumbs.report.pages.explored import explore_comparison
from twothumbs.report.pages.explorer import REVIEWS, view
from twothumbs.report.ranking import Order, Ranking
from twothumbs.report.statements.answer import answer_comparison, answer_corpora
from twothumbs.report.statements.gate import answer_gate
from twothumbs.report.statements.parts import PlainAnswer, Sentence
from twothumbs.report.statements.verdict import (
    describe_resampling,
    state_tests,
    state_verdict,
    state_verdict_across,
)
from twothumbs.report.tables.pairs import matrix_table, pairs_table
from twothumbs.report.tables.scores import (
    classes_table,
    corpora_table,
    systems_table,
    unanswered_table,
)
from twothumbs.report.tables.table import Link, ReportTable, as_latex, as_markdown
from twothumbs.report.terminal.layout import TerminalTable
from twothumbs.report.terminal.results import in_full, system_details, tables_of_tests
from twothumbs.version import __version__

if TYPE_CHECKING:
    from pandas import DataFrame

FILES = _DATA, _PAGE = "comparison.json", "report.html"
_MOST_SYSTEMS_IN_DETAIL = 5


@dataclass(frozen=True)
class Contents:
    """What every output of a comparison is set from."""

    answer: PlainAnswer
    sentences: list[Sentence]
    tables: list[ReportTable]
    """That of the systems comes first."""
    signature: str
    plot: IntervalPlot | None = None


class ComparisonOutputs(ABC):
    verdict: Verdict

    @abstractmethod
    def to_frame(self) -> "DataFrame":
        """Give each system a row of unrounded numbers."""

    def to_json(self) -> str:
        """Return everything. What a study's results.json also holds has the same keys."""
        figures = {name: value for name, value in vars(self).items() if name != "documents"}
        return json.dumps({"format": 1, **as_json(figures)}, indent=2, allow_nan=False)

    def to_latex(self) -> str:
        """Set the systems as a booktabs table, with the verdict's caveats."""
        return as_latex(self._contents().tables[0].noting(self.verdict.caveats))

    def to_markdown(self) -> str:
        """Set the systems as a Markdown table, with the verdict's caveats."""
        return as_markdown(self._contents().tables[0].noting(self.verdict.caveats))

    def save(self, folder: StrPath, inputs: Iterable[str | Path] = ()) -> Path:
        """Write report.html, comparison.json and tables/, never over one of the `inputs`."""
        from twothumbs.report.templating import fill

        folder, contents, figures = Path(folder), self._contents(), self._figures()
        tables = [table.noting(self.verdict.caveats) for table in contents.tables]
        texts = {
            **{f"tables/{table.name}.tex": as_latex(table) for table in tables},
            **{f"tables/{table.name}.md": as_markdown(table) for table in tables},
            **{f"figures/{figure.name}.svg": figure.svg for figure in figures},
            _DATA: self.to_json() + "\n",
            _PAGE: fill("comparison.html", found=contents, figures=figures, **self._reviews()),
        }
        with writing_folder(folder, "compare", list(inputs)) as draft:
            for name, text in texts.items():
                write_text(draft / name, text)
        return folder

    def __rich__(self) -> RenderableType:
        found = self._contents()
        return in_full(self._sections(found), found.sentences, found.answer, found.signature)

    def __repr__(self) -> str:
        text = io.StringIO()
        console = Console(file=text, width=80, color_system=None, force_jupyter=False)
        console.print(self, crop=False)
        return text.getvalue().rstrip()

    @abstractmethod
    def _contents(self) -> Contents: ...

    def _figures(self) -> list[Figure]:
        """These are slow to draw, and so wait until they are saved."""
        return []

    def _reviews(self) -> dict[str, Any]:
        """What the page says of the data, and the parts of it that lead to single documents."""
        return {"data": "", "explorer": None, "classes": []}

    def _sections(self, contents: Contents) -> Iterator[RenderableType]:
        """The tables that a terminal shows."""
        return map(TerminalTable, contents.tables)


@dataclass(frozen=True, repr=False)
class Comparison(ComparisonOutputs, OnOneTestSet):
    """Each system's scores, each pair's tests, and the verdict. It prints as tables."""

    documents: PairedSystems = field(compare=False)
    gate: Gate | None = None

    def to_frame(self) -> "DataFrame":
        """Give each system a row of unrounded numbers. `attrs["verdict"]` holds the verdict."""
        ranking = Ranking(self)
        rows = {name: system_row(ranking, name) for name in self.systems}
        return frame_of(rows, self.verdict).astype({"p_against_top": float})

    def _contents(self) -> Contents:
        ranking, link = Ranking(self), self._link
        tables = [
            systems_table(ranking, link=link),
            unanswered_table(ranking),
            matrix_table(ranking, link=link),
            pairs_table(ranking, link=link).noting([describe_resampling(self.groups, "item")]),
        ]
        answer = answer_comparison(ranking)
        return Contents(
            answer_gate(self.gate, answer.caveats) if self.gate else answer,
            [*state_verdict(ranking), *state_tests(ranking)],
            [table for table in tables if table.columns],
            self.signature,
            scores_plot(ranking, link=link),
        )

    @property
    def _link(self) -> Link | None:
        return partial(view, REVIEWS, show="wrong") if self.documents.predictions else None

    def _reviews(self) -> dict[str, Any]:
        ranking, documents = Ranking(self), self.documents
        total = counted(self.systems[ranking.top].total, "item")
        source = f" in {Path(documents.data).name}" if documents.data else ""
        return {
            "data": f"{counted(len(self.systems), 'system')}, compared on {total}{source}",
            "explorer": explore_comparison(documents, ranking) if documents.predictions else None,
            "classes": [
                classes_table(name, scores, self._link and partial(self._link, system=name))
                for name, scores in ranking.classifiers.items()
            ],
        }

    def _sections(self, contents: Contents) -> Iterator[RenderableType]:
        ranking = Ranking(self)
        yield TerminalTable(contents.tables[0])
        if len(self.systems) <= _MOST_SYSTEMS_IN_DETAIL:
            yield from (system_details(*system) for system in ranking.classifiers.items())
        yield from (TerminalTable(each) for each in contents.tables if each.name == "unanswered")
        yield from map(TerminalTable, tables_of_tests(ranking, "item"))


@dataclass(frozen=True, kw_only=True, repr=False)
class CorpusComparison(ComparisonOutputs, AcrossCorpora):
    """Each system's score on each corpus, the tests across them, and the verdict."""

    def to_frame(self) -> "DataFrame":
        """Give each system a row, and each corpus a column. `attrs` holds the ranks and verdict."""
        frame = frame_of(self.scores, self.verdict)
        frame.attrs["mean_ranks"] = dict(self.mean_ranks)
        return frame

    def _contents(self) -> Contents:
        pairs = pairs_table(Order.across(self), "corpora on which the first system did better")
        return Contents(
            answer_corpora(self),
            list(state_verdict_across(self)),
            [corpora_table(self), pairs],
            f"metric:{self.verdict.metric}|level:{self.level}|twothumbs:{__version__}",
        )

    def _figures(self) -> list[Figure]:
        return [ranks_figure(self)]
