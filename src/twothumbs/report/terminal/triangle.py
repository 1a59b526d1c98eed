"""The layout of a triangular matrix in a terminal of any width."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions
from rich.text import Text

Cells = Mapping[tuple[int, int], Text]


@dataclass(frozen=True)
class Triangle:
    """Cells keyed by (row, column), below the diagonal: `full` ones if they fit, else `brief`."""

    names: Sequence[Text]
    full: Cells
    brief: Cells

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> Iterator[Text]:
        count, room = len(self.names), options.max_width
        digits = len(str(count))
        labels = [Text(f"{row + 1:>{digits}} ") for row in range(count)]
        # The table of systems has the same numbers, so names that crowd out the cells can go.
        if _widest(self.names) <= room // 2:
            labels = [label + name + " " for label, name in zip(labels, self.names, strict=True)]
        margin = _widest(labels)
        cells, width = self.full, _widest(list(self.full.values())) + 2
        if margin + width * (count - 1) > room:
            cells, width = self.brief, _widest(list(self.brief.values()))
        per_block = max(1, (room - margin) // width)
        for start in range(0, count - 1, per_block):
            columns = range(start, min(start + per_block, count - 1))
            for heading in _headings(columns, width):
                yield Text(" " * margin + heading.rstrip(), style="bold")
            for row in range(start + 1, count):
                shown = [_padded(cells[row, column], width) for column in columns if column < row]
                line = Text.assemble(_padded(labels[row], margin), *shown)
                line.rstrip()
                yield line


def _headings(columns: range, width: int) -> list[str]:
    """Number the columns, writing the digits downwards if they would otherwise touch."""
    digits = len(str(columns[-1] + 1))
    if digits < width:
        return ["".join(f"{column + 1:<{width}}" for column in columns)]
    numbers = [f"{column + 1:>{digits}}" for column in columns]
    return ["".join(number[place].ljust(width) for number in numbers) for place in range(digits)]


def _widest(texts: Sequence[Text]) -> int:
    return max(text.cell_len for text in texts)


def _padded(text: Text, width: int) -> Text:
    return text + " " * (width - text.cell_len)
