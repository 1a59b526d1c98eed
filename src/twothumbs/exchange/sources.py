"""Name, read and pair the systems that a user wants compared."""

import os
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from twothumbs.errors import InputError
from twothumbs.evaluation.comparison.measurements import Measurements
from twothumbs.evaluation.comparison.pairing import pair_by_id
from twothumbs.evaluation.predictions import Predictions
from twothumbs.exchange.prediction_tables import read_file, read_frame
from twothumbs.exchange.spelling import respell_classes
from twothumbs.exchange.svmlight import read_folds
from twothumbs.limits import MAX_SYSTEMS

if TYPE_CHECKING:
    import pandas as pd

Source: TypeAlias = "str | os.PathLike[str] | pd.DataFrame | Predictions"


def name_sources(sources: Sequence[Source]) -> dict[str, Source]:
    """Name each file by its stem, or if stems clash by as much of its path as sets it apart.

    >>> list(name_sources(["nb.csv", "old/svm.csv", "new/svm.csv"]))
    ['nb', 'old/svm', 'new/svm']
    """
    choices = [_names_for(source, number) for number, source in enumerate(sources, start=1)]
    uses = Counter(name for names in choices for name in set(names))
    named: dict[str, Source] = {}
    for number, (source, names) in enumerate(zip(sources, choices, strict=True), start=1):
        name = names[0]
        if sum(other[0] == name for other in choices) > 1:
            name = next((longer for longer in names if uses[longer] == 1), name)
        while name in named:
            name += f" ({number})"
        named[name] = source
    return named


def read_sources(
    sources: Mapping[str, Source], encoding: str | None = None
) -> tuple[dict[str, Predictions], dict[str, Measurements]]:
    """Read the systems and pair their rows. All are of one kind, so one of the two is empty."""
    if not 2 <= len(sources) <= MAX_SYSTEMS:
        raise InputError(
            f"A comparison needs from 2 to {MAX_SYSTEMS} systems, not {len(sources)}. "
            "Give one table of predictions for each."
        )
    # Messages name the file, where there is one.
    places = {name: str(_path(source) or name) for name, source in sources.items()}
    read = {places[name]: _read(name, source, encoding) for name, source in sources.items()}
    predictions = {place: rows for place, rows in read.items() if isinstance(rows, Predictions)}
    scores = {place: rows for place, rows in read.items() if isinstance(rows, Measurements)}
    if predictions and scores:
        raise InputError(
            f"{next(iter(predictions))} holds predicted classes, but {next(iter(scores))} holds "
            "a score for each item. Give every system the same columns."
        )
    if predictions:
        predictions = pair_by_id(respell_classes(predictions))
        return {name: predictions[place] for name, place in places.items()}, {}
    scores = pair_by_id(scores)
    for place, rows in scores.items():
        if len(rows.ids) < 2:
            raise InputError(
                f"{place}: has one score, which has no spread. Give one for each item."
            )
    return {}, {name: scores[place] for name, place in places.items()}


def _path(source: Source) -> Path | None:
    return Path(source) if isinstance(source, str | os.PathLike) else None


def _names_for(source: Source, number: int) -> list[str]:
    """List a source's possible names, the best first."""
    if (path := _path(source)) is None:
        return [f"system {number}"]
    path = Path(os.path.normpath(path.absolute()))
    stem, folders = path.name if path.is_dir() else path.stem, path.parts[1:-1]
    longer = ["/".join((*folders[start:], stem)) for start in reversed(range(len(folders)))]
    return [stem, *longer, path.name]


def _read(name: str, source: Source, encoding: str | None) -> Predictions | Measurements:
    if path := _path(source):
        return read_folds(path) if path.is_dir() else read_file(path, encoding)
    import pandas as pd

    if isinstance(source, Predictions):
        source = source.to_frame()
    if not isinstance(source, pd.DataFrame):
        raise InputError(
            f"{name}: a {type(source).__name__} cannot be compared. Give a path or a DataFrame, "
            "or pass bare scores to sign_test or permutation_test."
        )
    return read_frame(name, source)
