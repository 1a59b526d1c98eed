"""Make different programs' names for the classes agree, or say why they cannot."""

import warnings
from collections.abc import Mapping
from dataclasses import replace

from twothumbs.corpus.labels import canonical_label
from twothumbs.errors import InputError, TwoThumbsWarning
from twothumbs.evaluation.predictions import Predictions
from twothumbs.limits import MAX_CLASSES
from twothumbs.wording import counted, listed


def respell_classes(systems: Mapping[str, Predictions]) -> dict[str, Predictions]:
    """Keep each class's first spelling: POS and positive are one class, as are 1, +1 and 1.0."""
    names = dict.fromkeys(
        name for rows in systems.values() for name in (*rows.labels, *rows.predicted)
    )
    first: dict[str, str] = {}
    spelling = {name: first.setdefault(canonical_label(name), name) for name in names}
    respelt = {}
    for place, rows in systems.items():
        labels = [spelling[name] for name in rows.labels]
        predicted = [spelling[name] for name in rows.predicted]
        _check_classes(place, set(labels), set(predicted) - {""})
        if blank := predicted.count(""):
            message = f"{place}: has no answer for {counted(blank, 'item')}. Those count as wrong."
            warnings.warn(message, TwoThumbsWarning, stacklevel=2)
        respelt[place] = replace(rows, labels=labels, predicted=predicted)
    return respelt


def _check_classes(place: str, labels: set[str], predicted: set[str]) -> None:
    strangers = sorted(predicted - labels)
    mismatch = (
        f"{place}: predicts {listed(strangers)}, but the true labels are {listed(sorted(labels))}."
    )
    if len(labels | predicted) > MAX_CLASSES:
        raise InputError(
            f"{place}: has {len(labels | predicted):,} classes, such as "
            f"{listed(strangers or sorted(labels), 3)}, and the limit is {MAX_CLASSES}. "
            "The columns label and predicted should hold classes, not scores or texts."
        )
    if len(labels) > 1 and labels.isdisjoint(predicted):
        raise InputError(f"{mismatch} Use the same names for the classes in both columns.")
    if strangers:
        message = f"{mismatch} Those predictions count as wrong."
        warnings.warn(message, TwoThumbsWarning, stacklevel=2)
