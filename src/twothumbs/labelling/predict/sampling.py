"""Draw the rows that a person is to check, keeping any sample that they have checked already."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.wording import listed
from twothumbs.labelling.predict.reviews import Reviews
from twothumbs.tables import added_columns as marks
from twothumbs.tables.cells import CellError, probability, truth
from twothumbs.tables.table import as_text

_OF_EARLIER_SAMPLE = (marks.IN_SAMPLE, marks.CHECKED, marks.SAMPLE_CHANCE)


@dataclass(frozen=True, eq=False)
class Sample:
    """Each array has an entry for each row with a text."""

    drawn: np.ndarray
    chances: np.ndarray
    digest: str
    """Of the draw and the texts that it was made from."""
    kept: int
    """How many of the drawn rows come from the sheet's earlier sample."""

    def row_id(self, number: int, earlier_id: str) -> str:
        """Sheets that were sampled apart stay apart when they are sampled again as one."""
        sheet, _, row = earlier_id.rpartition("-")
        if not (self.kept and sheet):
            return f"s{self.digest}-{number}"
        return f"s{blake2b((self.digest + sheet).encode(), digest_size=4).hexdigest()}-{row}"


def draw_sample(texts: int, size: int, seed: int | list[int]) -> np.ndarray:
    """Every set of rows of this size is equally likely.

    >>> int(draw_sample(100, 30, seed=0).sum()), int(draw_sample(5, 30, seed=0).sum())
    (30, 5)
    """
    return np.random.default_rng(seed).permutation(texts) < size


def sample_of(reviews: Reviews, size: int, seed: int) -> Sample:
    """The sheet's checked sample, if it has one, and `size` more rows."""
    ours = marks.our_columns_and_checks([column.name for column in reviews.columns])
    earlier: dict[str, list[str]] = {
        name: [] for name in ours if name.startswith(_OF_EARLIER_SAMPLE)
    }
    texts, digest = 0, blake2b(f"{seed} {size}".encode(), digest_size=4)
    for batch in reviews.batches:
        rows = [row for row, text in zip(batch.rows, batch.texts, strict=True) if text.strip()]
        texts += len(rows)
        digest.update("".join(batch.texts).encode(errors="replace"))
        for name, cells in earlier.items():
            cells.extend(as_text(row[ours[name]]).strip() for row in rows)

    drawn, chances = _checked_sample(earlier, texts, reviews.place)
    kept = int(drawn.sum())
    # The earlier draw may have had the same seed.
    drawn[~drawn] = draw_sample(texts - kept, size, [seed, kept] if kept else seed)
    chances += (1 - chances) * min(size / max(texts - kept, 1), 1)
    return Sample(drawn, chances, digest.hexdigest(), kept)


def _checked_sample(
    cells: dict[str, list[str]], texts: int, place: str
) -> tuple[np.ndarray, np.ndarray]:
    """Who was drawn, and with what chance. A sample that nobody has checked counts as none."""

    def column(name: str, read: Callable[[str], Any]) -> np.ndarray:
        typed, values = cells.get(name, [""] * texts), {}
        for cell in dict.fromkeys(typed):
            try:
                values[cell] = read(cell)
            except CellError as error:
                raise InputError(f'{place}, column "{name}": {listed([cell])} {error}') from None
        return np.array([values[cell] for cell in typed])

    drawn = column(marks.IN_SAMPLE, truth).astype(bool)
    checks = (column(name, bool) for name in cells if name.startswith(marks.CHECKED))
    if not any(each[drawn].any() for each in checks):
        return np.zeros(texts, bool), np.zeros(texts)
    chances = column(marks.SAMPLE_CHANCE, probability)
    # A sheet that does not state the chances was drawn evenly. Rows added since had no chance.
    if (unstated := np.isnan(chances) & column(marks.IN_SAMPLE, bool)).any():
        chances[unstated] = drawn[unstated].mean()
    return drawn, np.nan_to_num(chances)
