"""Run studies and train models from Python."""

import os
import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console, Group

from twothumbs.corpus.corpus import Corpus
from twothumbs.errors import InputError, TwoThumbsWarning
from twothumbs.evaluation.predictions import Predictions
from twothumbs.model.model import Model
from twothumbs.progress import Progress, silent
from twothumbs.report import notebook as tables
from twothumbs.report import output
from twothumbs.report.terminal.summary import summary
from twothumbs.study.file.load import Overrides, StrPath
from twothumbs.study.opening import Request, opened
from twothumbs.study.results import Outcome, Results
from twothumbs.study.stages.conduct import conduct
from twothumbs.study.training import train

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, kw_only=True, repr=False)
class StudyResults(Results):
    """A study's results, with the fields of results.json. It prints as a table."""

    predictions: dict[str, Predictions]
    test_predictions: dict[str, dict[str, Predictions]]
    """By extra test set, then by system."""

    def save(self, folder: StrPath) -> Path:
        """Write results.json, the predictions and the reports, and return where they went."""
        return output.write_output(
            Outcome(self, self.predictions, self.test_predictions), Path(folder)
        )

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


def run_study(
    study: StrPath | Mapping[str, Any],
    *,
    out: StrPath | None = None,
    corpus: StrPath | Corpus | None = None,
    background: StrPath | None = None,
    engine: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: StrPath | None = None,
    analysis: bool = True,
    progress: Progress = silent,
) -> StudyResults:
    """Run a study file, a preset, or a mapping shaped like a file. The options are `run`'s.

    >>> study = {"corpus": {"path": "sample"}, "systems": {"svm": {}}}
    >>> run_study(study, jobs=1, analysis=False).systems["svm"].total
    200
    """
    if out is not None:
        output.check_writable(Path(out))
    request = _request(study, corpus, background, engine, jobs, scheduler, cache)
    with opened(request, progress) as experiment:
        results = _presented(conduct(experiment, request.command, analysis))
    failures = [f"{name} failed: {why}" for name, why in results.failures.items()]
    for warning in [*results.audit.warnings, *failures]:
        warnings.warn(warning, TwoThumbsWarning, stacklevel=2)
    if out is not None:
        results.save(out)
    return results


def load_results(folder: StrPath) -> StudyResults:
    """Read what `twothumbs run` or `StudyResults.save` left in a folder."""
    return _presented(output.read_output(Path(folder)))


def train_model(
    study: StrPath | Mapping[str, Any],
    system: str,
    *,
    corpus: StrPath | Corpus | None = None,
    background: StrPath | None = None,
    engine: str | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    cache: StrPath | None = None,
    progress: Progress = silent,
) -> Model:
    """Tune and test one of a study's systems, then fit it on the whole corpus."""
    request = _request(study, corpus, background, engine, jobs, scheduler, cache)
    with opened(request, progress, system) as experiment:
        return train(experiment, system)


def _presented(outcome: Outcome) -> StudyResults:
    return StudyResults(
        **vars(outcome.results),
        predictions=outcome.predictions,
        test_predictions=outcome.test_predictions,
    )


def _request(
    study: StrPath | Mapping[str, Any],
    corpus: StrPath | Corpus | None,
    background: StrPath | None,
    engine: str | None,
    jobs: int | None,
    scheduler: str | None,
    cache: StrPath | None,
) -> Request:
    if isinstance(corpus, Corpus):
        overrides = Overrides(corpus.name, background, engine)
        return Request(study, overrides, jobs, scheduler, cache, corpus)
    if not isinstance(corpus, str | os.PathLike | None):
        raise InputError("corpus: give a path or a name, or pass your data through read_corpus.")
    return Request(study, Overrides(corpus, background, engine), jobs, scheduler, cache)
