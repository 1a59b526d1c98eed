"""Lay out text in a terminal, where it stays literal."""

from collections.abc import Mapping, Sequence

from rich import box
from rich.console import Group
from rich.table import Table
from rich.text import Text

from twothumbs.report.escaping import printable
from twothumbs.report.formats import confidence
from twothumbs.report.tables import layout
from twothumbs.stats.intervals import Interval


def plain_table(table: layout.Table) -> Group:
    """Show a table that was laid out for a page."""
    # Spaces keep equal headings apart.
    columns: dict[str, list[str]] = {}
    for column in table.columns:
        heading = column.heading
        while heading in columns:
            heading += " "
        columns[heading] = column.cells
    words = [column.heading for column in table.columns if column.kind == "words"]
    notes = [literal(note, "dim") for note in table.notes]
    return Group(literal(table.caption, "bold"), grid(columns, words), *notes)


def grid(columns: Mapping[str, Sequence[str]], words: Sequence[str]) -> Table:
    """Lay out columns of text. Those of `words` are set left; what does not fit wraps, uncut."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    for heading in columns:
        wordy = heading in words
        table.add_column(
            Text(printable(heading)), justify="left" if wordy else "right", overflow="fold"
        )
    for row in zip(*columns.values(), strict=True):
        table.add_row(*map(literal, row))
    return table


def literal(text: str, style: str = "") -> Text:
    return Text(printable(text).replace("\n", r"\n").replace("\t", r"\t"), style)


def interval_heading(level: float) -> str:
    return f"{confidence(level)}\ninterval"


def span(interval: Interval, form: str, scale: float = 1, joint: str = " to ") -> str:
    return joint.join(form.format(scale * end) for end in (interval.low, interval.high))
