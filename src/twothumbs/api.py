"""Run studies, train models and find shares from Python."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from rich.console import Console, Group

from twothumbs.core.errors import InputError, TwoThumbsWarning
from twothumbs.core.files import StrPath
from twothumbs.core.options import picked, taking
from twothumbs.core.outputs import locked
from twothumbs.core.progress import Progress, silent
from twothumbs.core.settings import validated
from twothumbs.corpus.corpus import Corpus
from twothumbs.judging.predictions import Predictions
from twothumbs.labelling.shares.analysis import analyse_shares
from twothumbs.labelling.shares.grouping import GroupingOptions, group_reviews
from twothumbs.labelling.sources import reviews_for_shares
from twothumbs.report import notebook as tables
from twothumbs.report import output
from twothumbs.report.shares.output import SharesResults
from twothumbs.report.terminal.results import summary
from twothumbs.study.analysis.findings import Suspect
from twothumbs.study.file.load import load_study
from twothumbs.study.inputs import gather
from twothumbs.study.opening import opened
from twothumbs.study.options import Request, RunOptions
from twothumbs.study.results.results import Outcome, Results
from twothumbs.study.stages.conduct import conduct
from twothumbs.study.training import train
from twothumbs.study.winner import find_winner
from twothumbs.systems.model.model import Model
from twothumbs.tables.labels import mapping_as_text
from twothumbs.tables.options import TextOptions

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True, repr=False)
class StudyResults(Results):
    """A study's results, with the fields of results.json. It prints as a table."""

    predictions: dict[str, Predictions]
    test_predictions: dict[str, dict[str, Predictions]]
    """By extra test set, then by system."""
    suspects: list[Suspect] | None = None
    """The rows of suspects.csv."""
    aspect_predictions: dict[str, Predictions] = field(default_factory=dict)
    inputs: Sequence[str] = ()
    """The files that the study read, which `save` will not replace."""

    def save(self, folder: StrPath) -> Path:
        """Write results.json, the predictions and the reports, and return where they went."""
        own = self.predictions, self.test_predictions, self.suspects, self.aspect_predictions
        outcome = Outcome(self, *own)
        return output.write_output(outcome, Path(folder), self.inputs)

    def to_latex(self) -> str:
        return tables.to_latex(self)

    def to_markdown(self) -> str:
        return tables.to_markdown(self)

    def to_frame(self) -> "pd.DataFrame":
        return tables.to_frame(self)

    def __repr__(self) -> str:
        console = Console(width=100, color_system=None, force_jupyter=False)
        with console.capture() as capture:
            console.print(self, crop=False)
        return capture.get()

    def __rich__(self) -> Group:
        return summary(self)

    def _repr_html_(self) -> str:
        return tables.to_html(self)


@taking(RunOptions)
def run_study(
    study: StrPath | Mapping[str, Any],
    *,
    out: StrPath | None = None,
    analysis: bool = True,
    progress: Progress = silent,
    systems: Mapping[str, Any] | None = None,
    **options: Any,
) -> StudyResults:
    """Run a study file, a preset, or a mapping shaped like a file. The options are `run`'s.

    `systems` adds your own to the study's: each is an estimator that takes raw strings, or a
    mapping shaped like a `[systems.NAME]` table.

    >>> study = {"corpus": {"path": "sample"}, "systems": {"svm": {}}}
    >>> run_study(study, jobs=1, analysis=False).systems["svm"].total
    200
    """
    request = _request(study, options, systems)
    with nullcontext() if out is None else locked(Path(out)):
        with opened(request, progress) as experiment:
            if out is not None:
                output.check_output(experiment, Path(out))
            results = _presented(conduct(experiment, request.command, analysis), experiment.paths)
        failures = [f"{name} failed: {why}" for name, why in results.failures.items()]
        for warning in [*results.audit.warnings, *failures]:
            warnings.warn(warning, TwoThumbsWarning, stacklevel=3)
        if out is not None:
            results.save(out)
    return results


def study_splits(
    study: StrPath | Mapping[str, Any], *, corpus: StrPath | list[StrPath] | Corpus | None = None
) -> list[tuple[np.ndarray, np.ndarray]]:
    """The rows on which a study trains and tests in each fold. scikit-learn takes them as `cv=`.

    A row is a position in the corpus as `read_corpus` gives it. The validation fold is in none.

    >>> [(len(train), len(test)) for train, test in study_splits("demo")][:2]
    [(160, 20), (160, 20)]
    """
    if isinstance(study, Mapping) and not {"systems", "grid"} & study.keys():
        study = {**study, "systems": {"svm": {}}}  # The rows do not depend on the systems.
    request = _request(study, {"corpus": corpus})
    plan = gather(load_study(request), silent, request.corpus).dealt
    return [(split.train, split.test) for split in plan.tests]


def load_results(folder: StrPath) -> StudyResults:
    """Read what `twothumbs run` or `StudyResults.save` left in a folder."""
    return _presented(output.read_output(Path(folder)))


@taking(RunOptions)
def train_model(
    study: StrPath | Mapping[str, Any],
    system: str | None = None,
    *,
    progress: Progress = silent,
    **options: Any,
) -> Model:
    """Tune and test a study's system, by default its winner, then fit it on the whole corpus."""
    with opened(_request(study, options), progress, system) as experiment:
        if system is not None:
            return train(experiment, system)
        winner = find_winner(experiment)
        return train(winner.experiment, winner.name, winner.caveats)


@taking(GroupingOptions, TextOptions)
def shares(
    sheets: Any,
    *,
    label: str | None = None,
    mapping: Mapping[Any, Any] | None = None,
    **options: Any,
) -> SharesResults:
    """Each class's share of the reviews in a project, a checked sheet, or a list of sheets.

    A sheet is a path or a frame. The options are those of `twothumbs shares`, with `mapping` for
    `--map`.
    """
    if not (sources := list(sheets) if isinstance(sheets, list | tuple) else [sheets]):
        raise InputError("shares: give at least one sheet.")
    grouping = picked(GroupingOptions, options)
    pairs = mapping_as_text(mapping)
    reviews = reviews_for_shares(sources, picked(TextOptions, options), pairs, grouping.columns)
    return SharesResults(**vars(analyse_shares(reviews, group_reviews(reviews, grouping), label)))


def _presented(outcome: Outcome, inputs: Sequence[str] = ()) -> StudyResults:
    return StudyResults(
        **vars(outcome.results),
        predictions=outcome.predictions,
        test_predictions=outcome.test_predictions,
        suspects=outcome.suspects,
        aspect_predictions=outcome.aspect_predictions,
        inputs=inputs,
    )


def _request(
    study: StrPath | Mapping[str, Any],
    options: dict[str, Any],
    systems: Mapping[str, Any] | None = None,
) -> Request:
    corpus = options.pop("corpus") if isinstance(options.get("corpus"), Corpus) else None
    return Request(study, validated(RunOptions, options), corpus=corpus, systems=systems or {})
