"""The exceptions and warnings that a user can cause."""

import warnings


class InputError(ValueError):
    """A mistake that the user can mend. The message names the place, the cause and the remedy."""


class TwoThumbsWarning(UserWarning):
    """Something that does not stop the work, but that bears on how to read its results."""


class UnsuitableError(InputError):
    """Settings that are sound, but cannot work on this data. Tuning may skip such a candidate."""


class HaltError(InputError):
    """It concerns the whole run, so there is no point in going on with other tasks."""


def warn(message: str) -> None:
    warnings.warn(message, TwoThumbsWarning, stacklevel=3)
