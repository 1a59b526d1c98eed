"""Results go to standard output; progress and warnings go to standard error."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, TaskID, TaskProgressColumn, TextColumn, TimeRemainingColumn
from rich.progress import Progress as Bars

from twothumbs.progress import Progress
from twothumbs.report.escaping import printable

stdout = Console(markup=False, highlight=False, emoji=False)
stderr = Console(markup=False, highlight=False, emoji=False, stderr=True)


def say(message: str) -> None:
    """Print a line of the result."""
    stdout.print(printable(message), soft_wrap=True)


def remark(message: str, style: str | None = None) -> None:
    """Print a line that is not part of the result."""
    stderr.print(printable(message), style=style, soft_wrap=True)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    """Show a bar, with the time left, for each piece of work under way."""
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

    def report(what: str, done: float) -> None:
        if what not in shown:
            shown[what] = bars.add_task(printable(what), total=1)
        bars.update(shown[what], completed=done)
        if done >= 1:
            bars.remove_task(shown.pop(what))

    with bars:
        yield report
