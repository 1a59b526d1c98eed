"""The folder that a run leaves."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from importlib import import_module
from pathlib import Path

from twothumbs.core.errors import InputError, warn
from twothumbs.core.files import StrPath, write_text
from twothumbs.core.outputs import check_folder, locked, remove_output, writing_folder
from twothumbs.judging.predictions import Predictions, read_predictions, write_predictions
from twothumbs.study.analysis.errors.suspects import read_suspects, write_suspects
from twothumbs.study.analysis.findings import Suspect
from twothumbs.study.experiment import Experiment
from twothumbs.study.results.results import Outcome, Results
from twothumbs.study.results.stored import read_results

RESULTS = "results.json"
SUSPECTS = "suspects.csv"
ASPECTS = "aspects"
_REPORTS = ["report.html", "report.md", "report.pdf"]
_INCOMPLETE = "incomplete"
_COMMAND = "run"


def check_output(experiment: Experiment, folder: Path) -> None:
    """Refuse, before the work, a folder where the study's files cannot go."""
    study = experiment.study
    predictions = [
        _predictions_file(Path(), test_set, system).as_posix()
        for test_set in ["", *study.test_sets]
        for system in study.systems
    ]
    check_folder(folder, _COMMAND, [RESULTS, SUSPECTS, *_REPORTS, *predictions], experiment.paths)


def write_output(outcome: Outcome, folder: Path, inputs: Collection[StrPath] = ()) -> Path:
    """Write results, predictions and reports, and return where they went.

    Results with failures never replace earlier ones: they go into `incomplete` beside them.
    """
    results = outcome.results
    with locked(folder):
        if results.failures and (folder / RESULTS).exists():
            folder = folder / _INCOMPLETE
        with writing_folder(folder, _COMMAND, inputs, last=RESULTS) as draft:
            _render(results, draft)
            for test_set, systems in [("", outcome.predictions), *outcome.test_predictions.items()]:
                for system, rows in systems.items():
                    write_predictions(rows, _predictions_file(draft, test_set, system))
            for system, rows in outcome.aspect_predictions.items():
                write_predictions(rows, _aspects_file(draft, system))
            if outcome.suspects is not None:
                write_suspects(outcome.suspects, draft / SUSPECTS)
            write_text(draft / RESULTS, results.to_json())
        remove_output(folder / _INCOMPLETE, _COMMAND, inputs)
    return folder


def read_output(folder: Path) -> Outcome:
    results = read_results(folder / RESULTS)

    def predictions(test_set: str) -> dict[str, Predictions]:
        names = [n for n, s in results.systems.items() if not test_set or test_set in s.test_sets]
        return {name: read_predictions(_predictions_file(folder, test_set, name)) for name in names}

    deployed = {name: predictions(name) for name in results.test_sets}
    names = [name for name, system in results.systems.items() if system.aspects]
    aspects = {name: read_predictions(_aspects_file(folder, name)) for name in names}
    return Outcome(results, predictions(""), deployed, _suspects_in(folder), aspects)


def write_reports(results: Results, folder: Path) -> None:
    """Write the reports alone."""
    with writing_folder(folder, _COMMAND, in_part=True) as draft:
        _render(results, draft)


def _suspects_in(folder: Path) -> list[Suspect] | None:
    """People work through this file in a spreadsheet, which must not stop the rest from opening."""
    try:
        return read_suspects(folder / SUSPECTS) if (folder / SUSPECTS).exists() else None
    except InputError as error:
        warn(str(error))
        return None


def preparations() -> Iterator[Callable[[], object]]:
    """Short jobs that make writing the reports quicker, if there is time for them beforehand."""
    from twothumbs.report.paper import fonts
    from twothumbs.report.templating import compilations

    yield partial(import_module, "twothumbs.report.render")
    yield fonts
    yield from compilations()


def _predictions_file(folder: Path, test_set: str, system: str) -> Path:
    return folder / "predictions" / test_set / f"{system}.csv"


def _aspects_file(folder: Path, system: str) -> Path:
    return folder / ASPECTS / f"{system}.csv"


def _render(results: Results, folder: Path) -> None:
    from twothumbs.report.render import render_reports  # The plotting libraries are slow to load.

    render_reports(results, folder)
