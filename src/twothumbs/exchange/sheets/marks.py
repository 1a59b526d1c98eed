"""The names of the columns that `predict` adds to a sheet, and that `shares` looks for."""

from collections.abc import Sequence

PREDICTED = "predicted"
PROBABILITY = "probability"
NEEDS_REVIEW = "needs_review"
IN_SAMPLE = "in_sample"
CHECKED = "checked"
OF_CLASS = "probability_"
PREFIX = "twothumbs_"
FIXED = (PREDICTED, PROBABILITY, NEEDS_REVIEW, IN_SAMPLE, CHECKED)


def free_prefix(taken: Sequence[str]) -> str:
    """What goes before all of ours, so that none is mistaken for one of the user's.

    >>> free_prefix(["text"]), free_prefix(["Checked"])
    ('', 'twothumbs_')
    """
    prefix = ""
    while any(is_ours(name, prefix) for name in taken):
        prefix += PREFIX
    return prefix


def used_prefix(names: Sequence[str]) -> str | None:
    """That of the latest labelling. None if the sheet has not been labelled.

    >>> used_prefix(["predicted", "twothumbs_predicted"]), used_prefix(["text"])
    ('twothumbs_', None)
    """
    folded = (name.strip().casefold() for name in names)
    found = [name for name in folded if name.replace(PREFIX, "") == PREDICTED]
    return max(found, key=len).removesuffix(PREDICTED) if found else None


def is_ours(name: str, prefix: str) -> bool:
    name = name.strip().casefold()
    return name in [prefix + own for own in FIXED] or name.startswith(prefix + OF_CLASS)
