"""Which rows of several sheets are one review, and which reviews had one chance of being drawn."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Sequence

import numpy as np
import scipy

_BEYOND_CHANCE = 1e-7


def same_reviews(
    draws: Sequence[str],
    row_ids: Sequence[str],
    cells: Sequence[Hashable],
    telling: Container[Hashable] = (),
) -> np.ndarray:
    """For each row, the first row that is the same review.

    Rows are one review if they have one id, or if they are of different draws and have the same
    cells. Equal rows inside one draw are different people who said the same. `telling` are
    the cells that two draws cannot share by coincidence.

    >>> same_reviews(["a", "a", "b", "b", "b"], ["a1", "a2", "b1", "b2", "b2"], "xyyzz").tolist()
    [0, 1, 1, 3, 3]
    """
    first_with_id: dict[str, int] = {}
    same_id = [
        first_with_id.setdefault(each, at) if each else at for at, each in enumerate(row_ids)
    ]
    by_draw: dict[str, dict[tuple[Hashable, int], int]] = defaultdict(dict)
    seen = Counter[tuple[str, Hashable]]()
    for row in dict.fromkeys(same_id):
        by_draw[draws[row]][cells[row], seen[draws[row], cells[row]]] = row
        seen[draws[row], cells[row]] += 1

    first, repeats = np.arange(len(draws)), 0
    earlier: dict[tuple[Hashable, int], int] = {}
    for rows in by_draw.values():
        repeats += sum(occurrence > 0 for _, occurrence in rows)
        shared = rows.keys() & earlier.keys()
        # Where rows repeat inside the sheets, about as many agree between them by coincidence.
        overlap = len(shared) > 2 * repeats or len(shared) == min(len(rows), len(earlier))
        same = [key for key in shared if overlap or key[0] in telling]
        first[[rows[key] for key in same]] = [earlier[key] for key in same]
        earlier.update({key: row for key, row in rows.items() if key not in shared})
    return first[same_id]


def strata_of(
    draws: Sequence[Hashable], reviews: np.ndarray, drawn: np.ndarray, counts: np.ndarray
) -> np.ndarray:
    """Number the reviews by their chance. `draws` and `reviews` have an entry for each row.

    A review in two sheets had two chances. The two draws need not be independent, so that chance is
    taken from how many such reviews were drawn.
    """
    entered: list[frozenset[Hashable]] = [frozenset()] * len(drawn)
    for review, draw in zip(reviews.tolist(), draws, strict=True):
        entered[review] |= {draw}
    numbers: dict[frozenset[Hashable], int] = {}
    alike = np.array([numbers.setdefault(each, len(numbers)) for each in entered])
    chances = np.bincount(alike, drawn) / np.bincount(alike, counts)
    return np.unique(chances, return_inverse=True)[1][alike]


def drawn_with(chance: float, drawn: np.ndarray) -> bool:
    """Whether so many rows, or so few, could have been drawn with that chance."""
    hits, binomial = int(drawn.sum()), scipy.stats.binom(len(drawn), chance)
    return bool(min(binomial.cdf(hits), binomial.sf(hits - 1)) > _BEYOND_CHANCE)


def pasted_parts(drawn: np.ndarray) -> list[int]:
    """The lengths of the sheets that were pasted together, for rows that do not state a chance.

    A join shows as a sudden change in how many rows are drawn. Sorting by the sample makes one too,
    but it leaves a side that is all drawn, or not at all.

    >>> pasted_parts(np.array([1, 1, 0, 1] * 50 + [0, 0, 0, 0, 0, 0, 0, 0, 0, 1] * 30, bool))
    [200, 300]
    """
    whole, before = len(drawn), np.arange(1, len(drawn))
    sizes, so_far = np.array([before, whole - before]), drawn.cumsum()[:-1]
    hits = np.array([so_far, drawn.sum() - so_far])
    expected = sizes * drawn.mean()
    deviance = scipy.special.kl_div([hits, sizes - hits], [expected, sizes - expected])
    surprise = 2 * deviance.sum(axis=(0, 1))
    if scipy.special.chdtrc(1, surprise.max(initial=0)) > _BEYOND_CHANCE:
        return [whole]
    sides = np.split(drawn, [surprise.argmax() + 1])
    if any(side.all() or not side.any() for side in sides):
        return [whole]
    return [length for side in sides for length in pasted_parts(side)]
