"""A batch settles every random choice for some passages, before any weight is touched.

That leaves the kernels with plain arithmetic, on rows that they can fetch ahead of time.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from twothumbs.features.doc2vec.model import Tree, padded_width
from twothumbs.features.doc2vec.native.chance import CERTAIN, GOLDEN, halves, random_bits
from twothumbs.features.doc2vec.native.compiling import compiled
from twothumbs.features.doc2vec.native.simd import prefetch_item
from twothumbs.features.doc2vec.passages import Passages
from twothumbs.features.doc2vec.settings import Doc2VecSettings


class TrainingBatch(NamedTuple):
    owners: np.ndarray
    """Each passage's document."""
    bounds: np.ndarray
    """Passage p is the positions from `bounds[p]` up to `bounds[p + 1]`."""
    targets: np.ndarray
    """What is predicted at each position."""
    radii: np.ndarray
    """How far the window reaches at each position."""
    edges: np.ndarray
    """Position i asks `questions[edges[i]:edges[i + 1]]`."""
    questions: np.ndarray
    """Twice an output's number, plus 1 where its score should be positive."""


@dataclass(frozen=True, eq=False)
class Planner:
    settings: Doc2VecSettings
    keep: np.ndarray
    """From `keep_chances`."""
    tree: Tree | None
    key: int
    alone: bool
    """Whether each passage gets the draws that it would get if it were the only one."""

    def plan(
        self, passages: Passages, epoch: int, draw: Callable[[int], np.ndarray]
    ) -> TrainingBatch:
        """Plan an epoch of the passages. `draw(n)` gives at least n negative samples."""
        bounds, targets, radii = self._subsample(passages, epoch)
        if self.tree is not None:
            lengths = self.tree.offsets[targets + 1] - self.tree.offsets[targets]
            edges = np.concatenate([[0], np.cumsum(lengths)])
            questions = np.empty(edges[-1], np.int32)
            compiled(_ask_paths)(targets, self.tree.turns, self.tree.offsets, edges, questions)
        else:
            negative = self.settings.negative
            # The negatives start again at each of these positions.
            spans = bounds if self.alone else bounds[[0, -1]]
            needed = np.diff(spans).max() * negative
            negatives = draw(needed)[:needed].reshape(-1, negative)
            questions = np.empty((len(targets), 1 + negative), np.int32)
            compiled(_ask_negatives)(targets, spans, negatives, questions)
            edges = np.arange(0, questions.size + 1, 1 + negative)
        return TrainingBatch(passages.owners, bounds, targets, radii, edges, questions.ravel())

    def _subsample(self, passages: Passages, epoch: int) -> tuple[np.ndarray, ...]:
        room = passages.lengths.sum()
        bounds = np.zeros(len(passages) + 1, np.int64)
        targets, radii = np.empty(room, np.int32), np.empty(room, np.uint8)
        text = passages.targets, passages.starts, passages.stops
        # Each token's draw turns by the golden ratio from one epoch to the next. The epochs that
        # keep it are then evenly spread, and as many as expected.
        dice = self.key, np.uint64(epoch * GOLDEN % 2**64), self.alone
        compiled(_subsample)(text, dice, self.keep, self.settings.window, (bounds, targets, radii))
        return bounds, targets[: bounds[-1]], radii[: bounds[-1]]


def keep_chances(counts: np.ndarray, subsample: float) -> np.ndarray:
    """Each target's chance of surviving subsampling, and last that of an unknown one: none."""
    rarity = subsample * counts.sum() / counts if subsample else np.ones(len(counts))
    chances = np.append(np.minimum(1, np.sqrt(rarity) + rarity), 0)
    return (chances * (CERTAIN - 1)).astype(np.uint32)


def batch_size(settings: Doc2VecSettings) -> int:
    """How many targets make a batch: few enough that a kernel soon returns to hear Ctrl-C."""
    questions = 16 if settings.objective == "hierarchical" else 1 + settings.negative
    readers = 2 + settings.window if settings.architecture == "dbow-words" else settings.slots
    return min(100_000, 200_000_000 // (padded_width(settings.dimensions) * questions * readers))


def _subsample(text: tuple, dice: tuple, keep: np.ndarray, window: int, batch: tuple) -> None:
    source, starts, stops = text
    key, turn, alone = dice
    bounds, targets, radii = batch
    kept = 0
    for passage in range(len(starts)):
        coming = starts[min(passage + 8, len(starts) - 1)]
        prefetch_item(source, coming)
        prefetch_item(source, coming + 16)
        origin = starts[passage] if alone else 0
        for token in range(starts[passage], stops[passage]):
            coin, reach = halves(random_bits(key, token - origin) + turn)
            # Written whether kept or not, as a branch here could not be predicted.
            targets[kept] = target = source[token]
            radii[kept] = 1 + (reach * window >> 32)
            kept += coin < keep[target]
        bounds[passage + 1] = kept


def _ask_negatives(
    targets: np.ndarray, spans: np.ndarray, negatives: np.ndarray, questions: np.ndarray
) -> None:
    for position in range(len(targets)):
        questions[position, 0] = 2 * targets[position] + 1
    for span in range(len(spans) - 1):
        rows = questions[spans[span] : spans[span + 1]]
        for sample in range(negatives.shape[1]):
            for row in range(len(rows)):
                rows[row, 1 + sample] = 2 * negatives[row, sample]


def _ask_paths(
    targets: np.ndarray,
    turns: np.ndarray,
    offsets: np.ndarray,
    edges: np.ndarray,
    questions: np.ndarray,
) -> None:
    for position in range(len(targets)):
        shift = offsets[targets[position]] - edges[position]
        for question in range(edges[position], edges[position + 1]):
            questions[question] = turns[question + shift]
