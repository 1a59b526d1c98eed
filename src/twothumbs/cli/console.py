"""Results go to standard output; progress and warnings go to standard error."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import (
    BarColumn,
    Task,
    TaskID,
    TaskProgressColumn,
    TextColumn,
    TimeRemainingColumn,
)
from rich.progress import Progress as Bars

from twothumbs.progress import Progress
from twothumbs.report.escaping import printable

stdout = Console(markup=False, highlight=False, emoji=False)
stderr = Console(markup=False, highlight=False, emoji=False, stderr=True)

_SECONDS_BETWEEN_LINES = 30


def say(message: str) -> None:
    """Print a line of the result."""
    stdout.print(printable(message), soft_wrap=True)


def remark(message: str, style: str | None = None) -> None:
    """Print a line that is not part of the result."""
    stderr.print(printable(message), style=style, soft_wrap=True)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Show a bar, with the time left, for each piece of work. A log gets a line now and then."""
    bars = Bars(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeRemainingColumn(),
        console=stderr,
        transient=True,
        speed_estimate_period=600,
        disable=not stderr.is_terminal,
    )
    shown: dict[str, TaskID] = {}
    next_line = time.monotonic() + _SECONDS_BETWEEN_LINES

    def report(what: str, done: float) -> None:
        nonlocal next_line
        if what not in shown:
            shown[what] = bars.add_task(printable(what), total=1)
        bars.update(shown[what], completed=done)
        if done >= 1:
            bars.remove_task(shown.pop(what))
        elif bars.disable and time.monotonic() > next_line:
            next_line = time.monotonic() + _SECONDS_BETWEEN_LINES
            remark("; ".join(map(_in_words, bars.tasks)))

    with bars:
        yield report


def _in_words(task: Task) -> str:
    left = "" if task.time_remaining is None else f", {task.time_remaining:.0f} s left"
    return f"{task.description}: {task.percentage:.0f}%{left}"
