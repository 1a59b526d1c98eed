"""Results go to standard output; progress and warnings go to standard error."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import (
    BarColumn,
    ProgressColumn,
    Task,
    TaskID,
    TaskProgressColumn,
    TextColumn,
)
from rich.progress import Progress as Bars
from rich.table import Column
from rich.text import Text

from twothumbs.cli.interrupts import stop_if_interrupted
from twothumbs.core.progress import Progress
from twothumbs.report.escaping import printable
from twothumbs.report.formats import duration

stdout = Console(markup=False, highlight=False, emoji=False)
stderr = Console(markup=False, highlight=False, emoji=False, stderr=True)

_SECONDS_TO_FIRST_LINE = 20.0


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
        TextColumn("{task.description}", markup=False, table_column=Column(no_wrap=True, ratio=1)),
        BarColumn(12),
        TaskProgressColumn(),
        _TimeColumn(Column(no_wrap=True, width=18)),
        console=stderr,
        expand=True,
        transient=True,
        redirect_stdout=False,  # Or results written meanwhile would go to the bars' stream.
        speed_estimate_period=600,
        disable=not stderr.is_terminal,
    )
    shown: dict[str, TaskID] = {}

    def report(what: str, done: float) -> None:
        stop_if_interrupted()
        if what not in shown:
            shown[what] = bars.add_task(printable(what), total=1)
        bars.update(shown[what], completed=done)
        if done >= 1:
            bars.remove_task(shown.pop(what))

    finished = threading.Event()
    if bars.disable:
        threading.Thread(target=_log, args=(bars, finished), daemon=True).start()
    try:
        with bars:
            yield report
    finally:
        finished.set()


class _TimeColumn(ProgressColumn):
    def render(self, task: Task) -> Text:
        return Text(_time_of(task), "progress.remaining")


def _log(bars: Bars, finished: threading.Event) -> None:
    """Ever more seldom, so that a long run's log stays short."""
    wait = _SECONDS_TO_FIRST_LINE
    while not finished.wait(wait):
        if tasks := bars.tasks:
            remark("; ".join(f"{t.description}: {t.percentage:.0f}%, {_time_of(t)}" for t in tasks))
            wait *= 3


def _time_of(task: Task) -> str:
    """Work that has not yet moved has no time left to give."""
    if task.time_remaining is None:
        return f"{duration(max(1, round(task.elapsed or 0)))} so far"
    return f"about {duration(max(1, task.time_remaining))} left"
