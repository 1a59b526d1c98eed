"""Write files so that a failure leaves the earlier version whole."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from twothumbs.errors import InputError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a failure to write `path` into a message."""
    try:
        yield
    except OSError as error:
        raise InputError(
            f"{path}: cannot be written ({error.strerror or error}). "
            "Free some space, or choose another place."
        ) from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft's path, which takes the place of `path` if the block succeeds."""
    draft = path.parent / f".{secrets.token_hex(8)}.partial"
    try:
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            yield draft
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


def spare_inputs(out: Path, inputs: Iterable[str | Path]) -> None:
    """Refuse to write over a file that the same command reads."""
    for each in inputs:
        with suppress(OSError):  # One of the two is not there.
            if out.samefile(each):
                raise InputError(f"{out}: is also an input, and would be lost. Change --out.")


def write_text(path: Path, text: str) -> None:
    """Write `text` as UTF-8, all of it or none."""
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", newline="")
