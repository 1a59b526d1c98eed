"""Standard output and error that are UTF-8, and whose failure stops no work."""

import errno
import io
import os
import sys
from typing import TextIO


class _ForgivingStream(io.TextIOWrapper):
    """Remembers the first failure to write, and discards whatever comes after it."""

    failure: OSError | None = None

    def write(self, text: str) -> int:
        try:
            return super().write(text)
        except OSError as error:
            self._give_up(error)
            return len(text)

    def flush(self) -> None:
        try:
            super().flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        self.failure = error
        # What is still in the buffer would fail again when Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())


def prepare_streams() -> None:
    sys.stdout, sys.stderr = _prepared(sys.stdout), _prepared(sys.stderr)


def output_has_failed() -> bool:
    return getattr(sys.stdout, "failure", None) is not None


def why_output_was_lost() -> str | None:
    """The cause, unless all was written or the reader had simply had enough, as `head` does."""
    sys.stdout.flush()
    failure = getattr(sys.stdout, "failure", None)
    # Windows reports a closed pipe as an invalid argument.
    return None if not failure or failure.errno in (errno.EPIPE, errno.EINVAL) else failure.strerror


def _prepared(stream: TextIO | None) -> TextIO:
    if stream is None:  # It was closed before the program began.
        return open(os.devnull, "w", encoding="utf-8")  # noqa: PTH123
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    terminal = stream.isatty()
    return _ForgivingStream(
        stream.buffer,
        encoding=stream.encoding if terminal else "utf-8",
        errors="backslashreplace",
        newline=None if terminal else "\n",
        line_buffering=stream.line_buffering or stream.write_through,
    )
