"""The folder that a run leaves. It is filled aside first, so a failure spoils no earlier run."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from twothumbs.errors import InputError
from twothumbs.evaluation.predictions import Predictions, write_predictions
from twothumbs.files import write_text, writing
from twothumbs.study.results import Results

RESULTS = "results.json"
_MANIFEST = ".twothumbs-files"


def write_output(results: Results, predictions: Mapping[str, Predictions], folder: Path) -> Path:
    """Write results, predictions and reports, and return where they went.

    Results with failures never replace earlier ones: they go into `incomplete` beside them.
    """
    if results.failures and (folder / RESULTS).exists():
        folder = folder / "incomplete"
    with writing(folder), _staging(folder) as name:
        draft = Path(name)
        _render(results, draft)
        for system, rows in predictions.items():
            write_predictions(rows, draft / "predictions" / f"{system}.csv")
        write_text(draft / RESULTS, results.to_json())
        earlier = _written_before(folder)
        written = _publish(draft, folder)
        for stale in earlier - set(written):
            (folder / stale).unlink()
        write_text(folder / _MANIFEST, json.dumps(written))
    return folder


def write_reports(results: Results, folder: Path) -> None:
    """Write the reports alone."""
    with writing(folder), _staging(folder) as name:
        _render(results, Path(name))
        _publish(Path(name), folder)


def check_writable(folder: Path) -> None:
    """Fail now, and not after the long work."""
    existing = next(
        each for each in (folder.absolute(), *folder.absolute().parents) if each.exists()
    )
    if not existing.is_dir():
        raise InputError(f"{existing}: is a file. Name a folder for the results.")
    with writing(folder), _staging(existing):
        pass


def _render(results: Results, folder: Path) -> None:
    from twothumbs.report.render import render_reports  # The plotting libraries are slow to load.

    render_reports(results, folder)


def _staging(folder: Path) -> TemporaryDirectory[str]:
    folder.mkdir(parents=True, exist_ok=True)
    return TemporaryDirectory(prefix=".draft-", dir=folder)


def _publish(draft: Path, folder: Path) -> list[str]:
    # The results move last, so that they never describe files that are not there yet.
    names = sorted(_files_in(draft), key=lambda name: (name == RESULTS, name))
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    for name in names:
        (draft / name).replace(folder / name)
    return names


def _written_before(folder: Path) -> set[str]:
    """An earlier run's files. Only these are ever removed: the folder may hold the user's own."""
    with suppress(OSError, ValueError, TypeError):
        listed = set(json.loads((folder / _MANIFEST).read_bytes()))
        parts = ("predictions", "tables", "figures")
        return listed & {f"{part}/{name}" for part in parts for name in _files_in(folder / part)}
    return set()


def _files_in(folder: Path) -> list[str]:
    return [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
