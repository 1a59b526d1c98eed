"""Which checked rows may correct the count: only those that chance alone picked."""

import numpy as np

from twothumbs.classifiers.decisions import NO_CLASS
from twothumbs.errors import InputError
from twothumbs.exchange.checked.sheet import CheckedSheet
from twothumbs.wording import counted

_FEWEST_TO_SHOW_A_HABIT = 5


def random_checks(sheet: CheckedSheet, caveats: list[str], notes: list[str]) -> np.ndarray:
    """For each row, whether its check is used."""
    answered = sheet.checked != NO_CLASS
    used, drawn = answered & sheet.in_sample, int(sheet.in_sample.sum())
    if outside := int((answered & ~sheet.in_sample).sum()):
        notes.append(
            f"The shares do not use the labels of {counted(outside, 'checked row')} outside the "
            "random sample, which could bias them."
        )
    if not 0 < used.sum() < drawn:
        return used
    if used.sum() >= _FEWEST_TO_SHOW_A_HABIT and (sheet.checked != sheet.predicted)[used].all():
        raise InputError(
            f"{sheet.place}: the sample seems to be checked only where the model is wrong, which "
            "would bias the shares. Fill in the label where it is right, too."
        )
    caveats.append(
        f"Only {int(used.sum()):,} of the {drawn:,} rows in the random sample are checked. If "
        "the others differ, as later or harder reviews might, the shares can be wrong."
    )
    surplus = _surplus_of_reviewed(sheet, used)
    if len(surplus):
        notes.append(
            "In the sample, the rows that need review were checked more often than the others. "
            f"To even that out, {counted(len(surplus), 'check')} went unused."
        )
    used[surplus] = False
    return used


def _surplus_of_reviewed(sheet: CheckedSheet, used: np.ndarray) -> np.ndarray:
    """Someone who does all of the review and part of the sample has checked too many hard rows."""
    hard, easy = sheet.in_sample & sheet.needs_review, sheet.in_sample & ~sheet.needs_review
    fair = round(hard.sum() * (used[easy].mean() if easy.any() else 1))
    return np.random.default_rng(0).permutation(np.flatnonzero(used & hard))[fair:]
