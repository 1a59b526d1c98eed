"""Say where in the user's code something went wrong."""

import inspect
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from twothumbs.classifiers.python.origins import NotFoundError
from twothumbs.classifiers.python.sources import is_library
from twothumbs.errors import InputError, UnsuitableError

_LONGEST_CAUSE = 600


class UserCodeError(InputError):
    """The user's estimator failed. It may be a bug, so no candidate is skipped for it."""


@contextmanager
def blaming(place: str, step: str, advice: str = "") -> Iterator[None]:
    """Turn what the block raises into a message. `place` serves if no line of the user's ran."""
    try:
        yield
    except NotFoundError as error:
        raise UserCodeError(f"{place}: {error}") from error
    except (Exception, SystemExit) as error:
        line = _users_line(error)
        cause = str(error.msg if isinstance(error, SyntaxError) else error)[:_LONGEST_CAUSE]
        if isinstance(error, InputError) and step == "fit":
            raise UnsuitableError(f"{line or place}: {cause}") from error
        message = f"{line or place}: {type(error).__name__} in {step}: {' '.join(cause.split())}"
        raise UserCodeError(f"{message} {advice}" if advice and not line else message) from error


def place_of(maker: object, name: str) -> str:
    """Where the function or class that made an estimator begins, if it is the user's."""
    method = getattr(maker if inspect.isclass(maker) else type(maker), "fit", None)
    for function in (maker, method):
        if inspect.isfunction(function) and not is_library(function.__code__.co_filename):
            return _line(function.__code__.co_filename, function.__code__.co_firstlineno)
    return name


def _users_line(error: BaseException) -> str | None:
    """The deepest line of the user's own that the error passed through."""
    if isinstance(error, SyntaxError) and error.filename and not is_library(error.filename):
        return _line(error.filename, error.lineno)
    passed = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
    # Compiled libraries name their .pyx files, with paths that lead nowhere.
    own = [
        (file, n) for file, n in passed if not (is_library(file) or file.endswith((".pyx", ".pxi")))
    ]
    return _line(*own[-1]) if own else None


def _line(file: str, number: int | None) -> str:
    return f"{Path(file).name}, line {number}" if number else Path(file).name
