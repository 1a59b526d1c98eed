"""The written report: fitted to a word limit as plain text, and then set with typst."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import typst

from twothumbs.core.errors import warn
from twothumbs.report.escaping import one_line
from twothumbs.report.figures.figure import Figure
from twothumbs.report.figures.study import map_name
from twothumbs.report.ranking import Ranking
from twothumbs.report.statements.analysis import state_analysis
from twothumbs.report.statements.answer import describe_failures
from twothumbs.report.statements.conclusion import conclude
from twothumbs.report.statements.findings import state_results, state_tuning
from twothumbs.report.statements.method import (
    describe_data,
    describe_method,
    introduce,
    list_sources,
)
from twothumbs.report.statements.parts import Need, Sentence, count_words, fit
from twothumbs.report.statements.replication import contrast_with_original, introduce_replication
from twothumbs.report.tables.study import study_tables, trials_table
from twothumbs.report.tables.table import ReportTable
from twothumbs.study.file.tables import ReportSettings
from twothumbs.study.results.results import Results

_LONG_FORM = 600
"""From this limit on, a report has figures and more tables, and its tuning and analysis matter."""
_IN_SHORT_FORM = ("systems", "aspects", "each-aspect", "trends", "significance", "deployment")
_MOST_PAIRS_IN_FULL = 6
_MOST_CANDIDATES = 12
_MINOR_LIBRARIES = ("numba", "llvmlite", "pystemmer", "regex")
"""Their versions are only in results.json."""

Exhibit = ReportTable | Figure


@dataclass(frozen=True)
class Passage:
    """A paragraph, and the tables and figures that it is the first to cite."""

    text: str
    tables: list[ReportTable] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)


@dataclass(frozen=True)
class Section:
    heading: str
    passages: list[Passage]
    caveats: list[str]


@dataclass(frozen=True)
class Paper:
    title: str
    author: str | None
    notices: list[str]
    sections: list[Section]
    colophon: str
    """That it was generated, its word count, and how that was counted."""
    reproduction: list[tuple[str, str]]
    notes: list[str]
    sources: list[tuple[str, str]]


def write_paper(results: Results, figures: Mapping[str, Figure]) -> Paper:
    own, ranking = results.report, Ranking(results, shows_unadjusted=False)
    written = {
        "Introduction": _paragraphs(own.introduction),
        "Method": _paragraphs(own.method),
        "Analysis": _paragraphs(own.analysis),
        "Conclusion": _paragraphs(own.conclusion),
    }
    exhibits = _Exhibits(_on_offer(results, ranking, figures))
    generated = _sentences(results, ranking)
    own_words = sum(count_words(text) for section in written.values() for text in section)
    kept = _fitted([each for said in generated.values() for each in said], exhibits, own, own_words)
    sections = []
    for heading, sentences in generated.items():
        passages = [exhibits.passage(each) for each in _flow(sentences, kept)]
        passages += map(Passage, written.get(heading, []))
        if heading == "Results" and "systems" not in exhibits.numbers:
            passages.append(exhibits.passage([Sentence("", Need.ESSENTIAL, "systems")]))
        caveats = results.verdict.caveats if heading == "Results" else []
        if passages:
            sections.append(Section(heading, passages, caveats))
    words = sum(count_words(each.text) for section in sections for each in section.passages)
    mapped = any(map_name(ranking, name) in exhibits.numbers for name in ranking.names)
    return Paper(
        title=results.title,
        author=own.author,
        notices=[*results.disclosures, *describe_failures(results)],
        sections=sections,
        colophon=_colophon(results, words),
        reproduction=reproduction(results),
        notes=[*results.notes, *_analysis_notes(results, ranking)],
        sources=list_sources(results, mapped=mapped),
    )


def _sentences(results: Results, ranking: Ranking) -> dict[str, list[Sentence]]:
    """All that could be said, by section."""

    def detail(sentences: Iterable[Sentence]) -> Iterable[Sentence]:
        if results.report.words >= _LONG_FORM:
            return sentences
        return (replace(each, need=Need.LOW) for each in sentences)

    question, *task = introduce(results)
    return {
        "Introduction": [question, *detail(task), *introduce_replication(results)],
        "Data": list(describe_data(results, ranking)),
        "Method": [*describe_method(results), *contrast_with_original(results)],
        "Results": [*detail(state_tuning(results, ranking)), *state_results(results, ranking)],
        "Analysis": list(detail(state_analysis(results, ranking))),
        "Conclusion": list(conclude(results, ranking)),
    }


def _on_offer(
    results: Results, ranking: Ranking, figures: Mapping[str, Figure]
) -> dict[str, Exhibit]:
    """The tables and figures that are shown if a sentence cites them."""
    tables = study_tables(results, ranking)
    if results.report.words < _LONG_FORM:
        return {name: tables[name] for name in _IN_SHORT_FORM if name in tables}
    if len(ranking.pairs) > _MOST_PAIRS_IN_FULL:
        del tables["pairs"]
    elif "pairs" in tables:  # It says all that the matrix does.
        tables["significance"] = tables["pairs"]
    for name, system in results.systems.items():
        if system.tuning:
            tables[f"trials {name}"] = trials_table(ranking, name, system.tuning, _MOST_CANDIDATES)
    return {**tables, **figures}


class _Exhibits:
    """Numbers the tables and figures in the order in which they are cited."""

    def __init__(self, on_offer: Mapping[str, Exhibit]) -> None:
        self.on_offer = on_offer
        self.numbers: dict[str, str] = {}

    def passage(self, sentences: Iterable[Sentence]) -> Passage:
        texts, cited, shown = [], set(), []
        for each in sentences:
            if not (exhibit := self.on_offer.get(each.see)) or exhibit.name in cited:
                texts.append(each.text)
                continue
            if exhibit.name not in self.numbers:
                kind = "Figure" if isinstance(exhibit, Figure) else "Table"
                earlier = sum(number.startswith(kind) for number in self.numbers.values())
                number = self.numbers[exhibit.name] = f"{kind} {earlier + 1}"
                shown.append(replace(exhibit, caption=f"{number}: {exhibit.caption}"))
            texts.append(_pointing(each.text, self.numbers[exhibit.name]))
            cited.add(exhibit.name)
        return Passage(
            " ".join(texts),
            [each for each in shown if isinstance(each, ReportTable)],
            [each for each in shown if isinstance(each, Figure)],
        )


def _pointing(text: str, number: str) -> str:
    """End a sentence with a pointer to its table or figure."""
    if not (text := text.removesuffix(".")):
        return text
    return f"{text[:-1]}; {number})." if text.endswith(")") else f"{text} ({number})."


def _fitted(
    sentences: list[Sentence], exhibits: _Exhibits, settings: ReportSettings, own_words: int
) -> set[Sentence]:
    def length(sentence: Sentence) -> int:
        points = sentence.see in exhibits.on_offer
        return count_words(_pointing(sentence.text, "Table 1") if points else sentence.text)

    kept = fit(sentences, settings.words - own_words, length)
    if any(each.need is Need.ESSENTIAL and each not in kept for each in sentences):
        warn(
            f"report.words: the study's own text takes {own_words:,} of {settings.words:,} words, "
            "which leaves too few to state the results. Raise the limit, or shorten that text."
        )
    return kept


def reproduction(results: Results) -> list[tuple[str, str]]:
    versions = [
        f"{name} {v}" for name, v in results.versions.items() if name not in _MINOR_LIBRARIES
    ]
    entries = {
        "Code": results.report.code,
        "Command": results.command,
        "Signature": results.signature,
        "Versions": ", ".join(versions),
    }
    return [(name, value) for name, value in entries.items() if value]


def _analysis_notes(results: Results, ranking: Ranking) -> list[str]:
    """What was sampled or skipped for the system whose analysis the report describes."""
    analysed = results.analysis.systems if results.analysis else {}
    name = ranking.first_of(analysed)
    return [f"{name}: {note}" for note in analysed[name].notes] if name else []


def _flow(sentences: list[Sentence], kept: set[Sentence]) -> list[list[Sentence]]:
    paragraphs: list[list[Sentence]] = [[]]
    for sentence in sentences:
        if sentence.opens:
            paragraphs.append([])
        if sentence in kept:
            paragraphs[-1].append(sentence)
    return list(filter(None, paragraphs))


def _paragraphs(*texts: str | None) -> list[str]:
    return [part for text in texts for part in re.split(r"\n\s*\n", text or "") if part.strip()]


def _colophon(results: Results, words: int) -> str:
    own = results.report
    authored = any([own.introduction, own.method, own.analysis, own.conclusion])
    return (
        "This report was generated by twothumbs from the study’s results"
        f"{' and its author’s own paragraphs' * authored}. It has {words:,} words, "
        f"{'within' if words <= own.words else 'over'} a limit of {own.words:,}, counted by "
        "splitting the paragraphs of the numbered sections at white space. Headings, notices, "
        "tables, figures, captions and this end matter are not counted."
    )


def as_pdf(paper: Paper) -> bytes:
    template = files("twothumbs.report").joinpath("templates", "paper.typ").read_bytes()
    data = json.dumps(_tidy(asdict(paper)))
    return typst.compile(template, format="pdf", font_paths=fonts(), sys_inputs={"paper": data})


@cache
def fonts() -> typst.Fonts:
    return typst.Fonts(font_paths=[_matplotlib_fonts()])


def _matplotlib_fonts() -> Path:
    """The figures' typeface, with scripts that typst's own fonts lack. This imports nothing."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    return Path(spec.origin).with_name("mpl-data") / "fonts" / "ttf"


def _tidy(value: Any) -> Any:
    """Only a page draws bars."""
    if isinstance(value, dict):
        return {key: _tidy(each) for key, each in value.items() if key != "bars"}
    if isinstance(value, list | tuple):
        return [_tidy(each) for each in value]
    return one_line(value) if isinstance(value, str) else value
