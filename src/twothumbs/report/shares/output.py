"""Shares in a terminal, as JSON, as a frame, and as a folder with a page."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rich.console import Console, Group, RenderableType

from twothumbs.core.files import StrPath, write_text
from twothumbs.core.outputs import writing_folder
from twothumbs.labelling.shares.findings import MOST_COMPARED, Contrast, Share, Shares
from twothumbs.report.shares import aspects, exhibits
from twothumbs.report.shares.answer import (
    MOST_NAMED,
    about_all_changes,
    about_groups,
    shares_answer,
)
from twothumbs.report.shares.explored import explore_shares
from twothumbs.report.terminal.layout import TerminalTable, literal
from twothumbs.tables.formats.separated import write_csv

if TYPE_CHECKING:
    from pandas import DataFrame

FORMAT = 2
FILES = _PAGE, _JSON, _CSV = "report.html", "shares.json", "shares.csv"
_MOST_PRINTED = 30
_FIGURES = ["label", "rows", "checked", "counted", "estimate", "low", "high"]


@dataclass(frozen=True, repr=False)
class SharesResults(Shares):
    """The shares of some checked sheets. It prints as the plain answer, with its tables."""

    def to_json(self) -> str:
        """What shares.json holds."""
        content = {
            "format": FORMAT,
            "shares": list(_records(self)),
            "label": self.label,
            "accuracy": self.accuracy and _with_interval(self.accuracy),
            "differences": list(_differences(self)),
            "caveats": shares_answer(self).caveats,
            "notes": self.notes,
        }
        return json.dumps(content, indent=2)

    def to_frame(self) -> "DataFrame":
        """What shares.csv holds: a row for each group and class."""
        from pandas import DataFrame

        header, rows = _flat(self)
        return DataFrame(rows, columns=header)

    def save(self, folder: StrPath) -> Path:
        """Write the page, shares.json and shares.csv, and return the page's path."""
        from twothumbs.report.templating import fill

        page = fill(
            "shares.html",
            shares=self,
            answer=shares_answer(self),
            about_groups=about_groups,
            about_changes=about_all_changes,
            aspects=aspects,
            exhibits=exhibits,
            explorer=explore_shares(self),
            most_compared=MOST_COMPARED,
        )
        with writing_folder(Path(folder), "shares", self.places) as draft:
            write_csv(draft / _CSV, *_flat(self))
            write_text(draft / _JSON, self.to_json() + "\n")
            write_text(draft / _PAGE, page)
        return Path(folder) / _PAGE

    def __rich__(self) -> Group:
        answer = shares_answer(self)
        parts: list[RenderableType] = [literal(answer.headline, "bold")]
        parts += [literal(point.line) for point in answer.points]
        parts += [literal(f"Caveat: {caveat}", "yellow") for caveat in answer.caveats]
        divided = [(each.tallies, each.columns[0]) for each in self.by_column]
        if self.timeline:
            divided.append((self.timeline.tallies, self.timeline.period))
        tables = [exhibits.classes_table(self)]
        if self.aspects:
            tables += [aspects.aspects_table(self), *aspects.divided_tables(self)]
        tables += [exhibits.groups_table(self, *each, _MOST_PRINTED) for each in divided]
        parts += [each for table in tables for each in ("", TerminalTable(table))]
        if more := about_all_changes(self)[MOST_NAMED:]:
            parts += ["", "The other changes:", *map(literal, more)]
        return Group(*parts)

    def __repr__(self) -> str:
        console = Console(width=100, color_system=None, force_jupyter=False)
        with console.capture() as capture:
            console.print(self, crop=False)
        return capture.get()


def _with_interval(share: Share | None) -> dict[str, Any]:
    return {
        "estimate": share and share.estimate,
        "interval": share and [share.interval.low, share.interval.high],
    }


def _records(shares: Shares) -> Iterator[dict[str, Any]]:
    for tally in shares.tallies:
        for number, label in enumerate(shares.classes):
            share = tally.corrected[number] if tally.corrected else None
            yield {
                **_naming(shares),
                "group": tally.group,
                "label": label,
                "rows": tally.rows,
                "counted": tally.counted[number],
                **_with_interval(share),
                "checked": tally.checked,
            }
    for aspect in shares.aspects.values():
        yield from _records(aspect)


def _naming(shares: Shares) -> dict[str, str]:
    return {} if shares.aspect is None else {"aspect": shares.aspect}


def _differences(shares: Shares) -> Iterator[dict[str, Any]]:
    def record(contrast: Contrast, kind: str, turn: str | None = None) -> dict[str, Any]:
        return {
            **_naming(shares),
            "kind": kind,
            "turn": turn,
            "label": shares.classes[contrast.number],
            "a": contrast.a.group,
            "b": contrast.b.group,
            **_tested(contrast),
        }

    yield from (record(each, "groups") for by in shares.by_column for each in by.contrasts)
    changes = shares.timeline.changes if shares.timeline else []
    for change, after in zip(changes, [*changes[1:], None], strict=False):
        kind, turn = ("rise", "peak") if change.difference > 0 else ("fall", "dip")
        found = record(change, kind, turn if after and change.is_reversed_by(after) else None)
        parts = [
            {"aspect": name, "part": each.difference / change.difference, **_tested(each)}
            for name, each in change.parts.items()
        ]
        yield found | ({"parts": parts} if parts else {})
    for aspect in shares.aspects.values():
        yield from _differences(aspect)


def _tested(contrast: Contrast) -> dict[str, Any]:
    return {
        "estimates": [tally.share(contrast.number) for tally in (contrast.a, contrast.b)],
        "difference": contrast.difference,
        "p": contrast.p,
        "adjusted_p": contrast.adjusted_p,
        "real": contrast.real,
    }


def _flat(shares: Shares) -> tuple[list[str], list[list[Any]]]:
    """A header, and a row for each record."""
    columns = list(dict.fromkeys(name for tally in shares.tallies for name in tally.group))
    rows, figures = [], ["aspect", *_FIGURES] if shares.aspects else _FIGURES
    for record in _records(shares):
        group = [record["group"].get(name, "(all)") for name in columns]
        ends = dict(zip(("low", "high"), record["interval"] or (), strict=False))
        rows.append([*group, *map((record | ends).get, figures)])
    return [*(f"{name} (group)" if name in figures else name for name in columns), *figures], rows
