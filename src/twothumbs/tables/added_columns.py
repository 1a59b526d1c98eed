"""The names of the columns that `predict` adds to a sheet, and that other commands look for."""

import re
from collections.abc import Sequence

PREDICTED = "predicted"
PROBABILITY = "probability"
NEEDS_REVIEW = "needs_review"
IN_SAMPLE = "in_sample"
CHECKED = "checked"
SAMPLE_CHANCE = "sample_chance"
"""A row's chance of being in the sample, whether it was drawn or not."""
SAMPLE_ID = "sample_id"
"""As in `s3f9a2c1b-17`: the draw, and the row's number in it. It tells pasted sheets apart."""
TRAINED_ON = "trained_on"
ASKED = "how_asked"
"""How a project came to ask for the check: "random", "picked" or "imported"."""
OF_CLASS = "probability_"
_PREFIX = "twothumbs_"
_OF_SAMPLE = (IN_SAMPLE, CHECKED, SAMPLE_CHANCE, SAMPLE_ID, ASKED)
_FIXED = (PREDICTED, PROBABILITY, NEEDS_REVIEW, TRAINED_ON, *_OF_SAMPLE)
WANTED = (*_FIXED, *(_PREFIX + name for name in _FIXED))
"""The names that show which row is a labelled sheet's header."""


def free_prefix(taken: Sequence[str]) -> str:
    """What goes before all of ours, so that none is mistaken for one of the user's.

    >>> free_prefix(["text"]), free_prefix(["Checked"])
    ('', 'twothumbs_')
    """
    return _PREFIX * (1 + max(_by_depth(taken), default=-1))


def our_columns(names: Sequence[str]) -> dict[str, int]:
    """Where the latest answers and the latest checks are, by their names without the prefix.

    A sheet that was labelled again keeps the sample and the checks of the labelling before.

    >>> our_columns(["predicted", "twothumbs_predicted", "Twothumbs In Sample"])
    {'predicted': 1, 'in_sample': 2}
    >>> our_columns(["predicted", "in_sample", "checked", "twothumbs_predicted"])
    {'predicted': 3, 'in_sample': 1, 'checked': 2}
    """
    labellings = _labellings(names)
    answers = next((each for each in labellings if PREDICTED in each), {})
    checks = next((each for each in labellings if each.keys() & {IN_SAMPLE, CHECKED}), {})
    return {name: at for name, at in answers.items() if name not in _OF_SAMPLE} | {
        name: at for name, at in checks.items() if name in _OF_SAMPLE
    }


def all_our_columns(names: Sequence[str]) -> set[int]:
    """Where the columns of every labelling are.

    >>> all_our_columns(["text", "predicted", "twothumbs_predicted"])
    {1, 2}
    """
    return {at for each in _labellings(names) for at in each.values()}


def _labellings(names: Sequence[str]) -> list[dict[str, int]]:
    """The latest first. A person may have deleted the answers, and kept the checks."""
    found = [columns for _, columns in sorted(_by_depth(names).items(), reverse=True)]
    return [each for each in found if PREDICTED in each or each.keys() >= {IN_SAMPLE, CHECKED}]


def _by_depth(names: Sequence[str]) -> dict[int, dict[str, int]]:
    """The columns that are named as ours are, by how often their names repeat the prefix."""
    found: dict[int, dict[str, int]] = {}
    for index, name in enumerate(map(str.strip, names)):
        own, depth = re.sub(r"[\s-]", "_", name.lower()), 0
        while own.startswith(_PREFIX):
            own, depth = own.removeprefix(_PREFIX), depth + 1
        if own.startswith(OF_CLASS):  # A class keeps its spelling.
            own = OF_CLASS + name[depth * len(_PREFIX) + len(OF_CLASS) :]
        elif own not in _FIXED:
            continue
        found.setdefault(depth, {}).setdefault(own, index)
    return found
