"""Compare the predictions of any programs, or the results of several studies."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from twothumbs.core.errors import InputError
from twothumbs.core.options import picked, taking
from twothumbs.core.settings import validated
from twothumbs.core.wording import joined
from twothumbs.judging import margin as margins
from twothumbs.judging.comparison import OnOneTestSet, judge_measurements, judge_predictions
from twothumbs.judging.metrics import METRICS
from twothumbs.judging.pairs import Pairs
from twothumbs.judging.significance import SignificanceSettings
from twothumbs.judging.source_names import name_sources
from twothumbs.judging.sources import (
    GoldSource,
    PairedSystems,
    Source,
    path_of,
    read_systems,
)
from twothumbs.report.comparison import Comparison, CorpusComparison
from twothumbs.report.output import ASPECTS, RESULTS
from twothumbs.stats.permutation import check_resampling
from twothumbs.study.results.across import compare_studies
from twothumbs.study.results.results import Results
from twothumbs.study.results.stored import read_results
from twothumbs.tables.labels import mapping_as_text
from twothumbs.tables.options import AnswerOptions, ForAnswers


@taking(SignificanceSettings, ForAnswers)
def compare(
    *systems: "Source | Results | Mapping[str, Source | Results]",
    gold: "GoldSource | None" = None,
    mapping: Mapping[Any, Any] | None = None,
    common_rows: bool = False,
    gate: bool = False,
    seed: int | None = None,
    **options: Any,
) -> Comparison | CorpusComparison:
    """Score two or more systems, and test each pair, pairing their rows by id.

    A system is a file or DataFrame with the columns id, label and predicted (or id and score), or
    a folder of SVMlight files. To name the systems yourself, pass one mapping. Given several
    studies' results, or their folders, it compares their systems across the corpora.

    Args:
        test, level, resamples, seed, metric: As in a study, and with its defaults. A study's own
            prediction files are judged as that study was.
        gold: The true labels, for systems that come without them.
        mapping: Other names for the classes, such as `{"LABEL_1": "pos"}`.
        common_rows: Compare on the documents that all answered, where some system lacks rows.
        gate, margin: Test whether the second of two systems is at most `margin` worse than the
            first. The result's `gate.passed` says whether that is shown.
        answer_column: The column of answers. Several columns of one table are several systems.
            This and the rest say how to read the tables, where that is not obvious.

    >>> import pandas as pd
    >>> good = pd.DataFrame({"id": range(6), "label": [0, 1] * 3, "predicted": [0, 1] * 3})
    >>> bad = good.assign(predicted=[1, 0] * 3)
    >>> compare({"good": good, "bad": bad}).comparisons[0].p
    0.03125
    """
    sources, reading = _named(systems), picked(AnswerOptions, options)
    makers = _studies_behind(sources)
    given = picked(SignificanceSettings, options)
    settings, seed = _as_their_studies([study for study, _ in makers.values()], given, seed)
    check_resampling(settings.resamples, seed)
    if given.margin is not None and not gate:
        raise InputError("--margin goes with --gate.")
    if studies := _studies(sources):
        if gate:
            raise InputError("--gate takes two files, such as results/predictions/svm.csv.")
        for_tables = gold is not None or mapping or common_rows or reading.model_fields_set
        if for_tables or settings.test != "permutation":
            raise InputError(
                "Studies' results are compared as they are. Give no option but metric and level."
            )
        metric = None if settings.metric == "auto" else settings.metric
        return CorpusComparison(**vars(compare_studies(studies, metric, settings.level)))
    pairs = mapping_as_text(mapping)
    paired = read_systems(sources, reading, gold, pairs, common_rows)
    found = _judged(paired, settings, seed, makers)
    caveats = [*found.verdict.caveats, *paired.caveats, *_notices(makers, found)]
    verdict = replace(found.verdict, caveats=list(dict.fromkeys(caveats)))
    if behind := {study.corpus.name for study, _ in makers.values() if gold is None}:
        paired = replace(
            paired,
            data=joined(sorted(behind)),
            texts=paired.texts or _texts(makers, paired),
            pretokenized=all(study.corpus.pretokenized for study, _ in makers.values()),
        )
    tested = _gate(found) if gate else None
    return Comparison(**vars(replace(found, verdict=verdict)), documents=paired, gate=tested)


def _gate(found: OnOneTestSet) -> margins.Gate:
    metric, settings = found.verdict.decided_by, found.significance
    if len(found.systems) != 2:
        raise InputError("--gate compares two systems: the old one, and then the new.")
    if (margin := metric.margin(settings.margin)) is None:
        raise InputError(f"--gate: say how much worse in {metric.name} is allowed, with --margin.")
    old, new = found.systems
    return margins.gate(Pairs(found.comparisons).between(new, old), margin, settings.level)


_Makers = Mapping[str, tuple[Results, str]]
"""For each source that a study wrote, that study and the system's name in it."""


def _judged(
    paired: PairedSystems, settings: SignificanceSettings, seed: int, makers: _Makers
) -> OnOneTestSet:
    if paired.measurements:
        return judge_measurements(paired.measurements, settings, seed)
    # A study's baseline may give another answer in each fold, so its file alone does not show it.
    baselines = [name for name, (study, own) in makers.items() if study.systems[own].is_baseline]
    references = baselines if len(makers) == len(paired.predictions) else baselines or None
    as_listed = sorted(makers, key=lambda n: list(makers[n][0].systems).index(makers[n][1]))
    return judge_predictions(
        paired.predictions, settings, seed, references, strays=paired.strays, precedence=as_listed
    )


def _texts(makers: _Makers, paired: PairedSystems) -> list[str] | None:
    """Those that the studies' results hold."""
    analyses = {id(study): study.analysis for study, _ in makers.values()}.values()
    errors = [each.errors for each in analyses if each and each.errors]
    books = [book for each in errors for book in (each.casebook, each.others) if book]
    known = {review.id: review.text for book in books for review in book.reviews}
    ids = next((rows.ids for rows in paired.predictions.values()), [])
    return [known.get(id_, "") for id_ in ids] if known else None


def _named(systems: tuple) -> dict[str, Any]:
    if len(systems) == 1 and isinstance(systems[0], Mapping):
        return {str(name): source for name, source in systems[0].items()}
    given = systems[0] if len(systems) == 1 and isinstance(systems[0], list | tuple) else systems
    names = name_sources([s.corpus.name if isinstance(s, Results) else s for s in given])
    return dict(zip(names, given, strict=True))


def _studies_behind(sources: Mapping[str, Any]) -> _Makers:
    read, makers = cache(read_results), {}
    for name, source in sources.items():
        path = (path_of(source) or Path()).resolve()
        if path.parent.name in ("predictions", ASPECTS):
            stored = path.parents[1] / RESULTS
            if stored.is_file() and path.stem in (study := read(stored)).systems:
                of_aspects = path.parent.name == ASPECTS or not study.corpus.labels
                if of_aspects == study.significance.decided_by.needs_aspects:
                    makers[name] = study, path.stem
    return makers


def _as_their_studies(
    studies: Sequence[Results], given: SignificanceSettings, seed: int | None
) -> tuple[SignificanceSettings, int]:
    """What was not given is as the studies agree on it, unless what was given rules that out."""
    each = [study.significance.model_dump() | {"seed": study.seed} for study in studies] or [{}]
    agreed = {key: value for key, value in each[0].items() if all(o[key] == value for o in each)}
    wanted = agreed | given.model_dump(exclude_unset=True)
    their_seed = wanted.pop("seed", 0)
    metric = METRICS.get(str(wanted.get("metric")))
    if metric and wanted.get("test") not in metric.tests:
        wanted.pop("metric" if "test" in given.model_fields_set else "test", None)
    return validated(SignificanceSettings, wanted), their_seed if seed is None else seed


def _notices(makers: _Makers, found: OnOneTestSet) -> list[str]:
    """A study's own caveats hold where its systems are compared again, and no others."""
    study = next((study for study, _ in makers.values()), None)
    again = study and makers.keys() == found.systems.keys() == study.systems.keys()
    if not (study and again and all(each is study for each, _ in makers.values())):
        return []
    same_test = study.significance == found.significance
    return [*(study.verdict.other_caveats if same_test else []), *study.disclosures]


def _studies(sources: Mapping[str, Any]) -> dict[str, Results]:
    """The results that the sources are, or hold. Either all do, or none."""
    studies = {}
    for name, source in sources.items():
        if isinstance(source, Results):
            studies[name] = source
        elif (path := path_of(source)) and (path / RESULTS).is_file():
            studies[name] = read_results(path / RESULTS)
    if studies and len(studies) < len(sources):
        raise InputError(
            f"{next(iter(studies))} is a study's results, but "
            f"{next(name for name in sources if name not in studies)} is not. To compare one of a "
            "study's systems with a file, name its file in the folder predictions."
        )
    return studies
