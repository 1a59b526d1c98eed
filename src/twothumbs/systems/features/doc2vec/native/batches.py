"""A batch settles every random choice for some passages, before any weight is touched.

That leaves the kernels with plain arithmetic, on rows that they can fetch ahead of time.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from twothumbs.systems.features.doc2vec.model import LANES, Tree, padded_width, survival
from twothumbs.systems.features.doc2vec.native.compiling import compiled, step
from twothumbs.systems.features.doc2vec.native.simd import copy_items, prefetch_item
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings
from twothumbs.systems.features.doc2vec.text import Passages

GOLDEN = 0x9E3779B97F4A7C15
"""2^64 over the golden ratio."""
CERTAIN = 2**32
"""Chances are whole numbers out of this."""
NOISE_POWER = 0.75
SLACK = 64
"""A batch's lists have this many spare entries, so that kernels may read ahead unchecked."""


@step
def random_bits(key: int, counter: int) -> np.uint64:
    """SplitMix64 (Steele, Lea and Flood 2014)."""
    bits = np.uint64(key) + np.uint64(counter) * np.uint64(GOLDEN)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@step
def halves(bits: np.uint64) -> tuple[np.int64, np.int64]:
    """Two draws below `CERTAIN` from one of 64 bits."""
    return np.int64(bits >> np.uint64(32)), np.int64(bits & np.uint64(CERTAIN - 1))


class Noise(NamedTuple):
    """Walker's alias table: pick a row, then its target with its chance, or else its alias."""

    rows: np.ndarray
    """The target, its alias, and the greatest draw that keeps the target, side by side."""
    top_share: float
    """The chance of the commonest target."""

    def draw(self, count: int, key: int) -> np.ndarray:
        drawn = np.empty(count, np.int32)
        compiled(_draw)(self.rows, key, drawn)
        return drawn


def noise_over(targets: np.ndarray, counts: np.ndarray) -> Noise:
    """The distribution of negative samples among some of the targets."""
    weights = counts[targets] ** NOISE_POWER
    shares = weights / weights.mean()
    choices = np.column_stack([targets, targets]).astype(np.int32)
    compiled(_fill_aliases)(shares, np.argsort(shares, kind="stable"), choices)
    keeps = np.ceil(shares.astype(np.float32).astype(float) * CERTAIN).clip(1, CERTAIN) - 1
    return Noise(np.column_stack([choices, keeps]).astype(np.uint32), weights.max() / weights.sum())


def _fill_aliases(shares: np.ndarray, ascending: np.ndarray, choices: np.ndarray) -> None:
    """Top up each share below 1 from the largest that is left, which may then need the same."""
    low, high = 0, len(shares) - 1
    while low < high:
        if shares[ascending[high]] < 1:
            needy, high = ascending[high], high - 1
        else:
            needy, low = ascending[low], low + 1
        choices[needy, 1] = choices[ascending[high], 0]
        shares[ascending[high]] -= 1 - shares[needy]


def _draw(rows: np.ndarray, key: int, drawn: np.ndarray) -> None:
    for index in range(len(drawn)):
        place, coin = halves(random_bits(key, index))
        row = np.uint64(place * len(rows) >> 32)
        drawn[index] = rows[row, np.uint64(coin > rows[row, 2])]


class Sample(NamedTuple):
    """What subsampling leaves of some passages."""

    owners: np.ndarray
    """Each passage's document."""
    bounds: np.ndarray
    """Passage p is the positions from `bounds[p]` up to `bounds[p + 1]`."""
    targets: np.ndarray
    radii: np.ndarray
    """How far the window reaches at each position."""

    def whole(self) -> "Lesson":
        return Lesson(self, self.bounds, self.targets, np.arange(len(self.targets), dtype=np.int32))


class Lesson(NamedTuple):
    """The positions of a sample that one batch predicts."""

    sample: Sample
    bounds: np.ndarray
    targets: np.ndarray
    places: np.ndarray
    """Where each lies in the sample."""


class TrainingBatch(NamedTuple):
    owners: np.ndarray
    bounds: np.ndarray
    edges: np.ndarray
    """Position i asks the questions from `edges[i]` up to `edges[i + 1]`."""
    outputs: np.ndarray
    """The row that each question is about."""
    answers: np.ndarray
    """1 where its score should be positive, and otherwise 0."""
    weights: np.ndarray
    """How many times a question counts: for each answer, and then if it is not asked."""
    windows: np.ndarray
    """Position i sees the inputs `context[windows[i]:windows[i + 1]]`."""
    context: np.ndarray


@dataclass(frozen=True, eq=False, kw_only=True)
class Planner:
    settings: Doc2VecSettings
    keep: np.ndarray
    """From `keep_chances`."""
    key: int
    tree: Tree | None = None
    alone: bool = False
    """Whether each passage gets the draws that it would get if it were the only one."""
    words: int | None = None
    """How many words have inputs, if windows are read. The next input is for past a text's ends."""
    sharing: float = 1
    """How many positions share one set of negative samples, each of which counts that often."""

    def subsample(self, passages: Passages, epoch: int, shifts: np.ndarray | None = None) -> Sample:
        """`shifts` are a load's: a token's draws follow its place in the whole text."""
        room = passages.lengths.sum() + LANES  # Windows are copied in whole lines.
        bounds = np.zeros(len(passages) + 1, np.int64)
        targets, radii = np.empty(room, np.int32), np.empty(room, np.uint8)
        origins = passages.starts if shifts is None else -shifts[passages.owners]
        text = passages.targets, passages.starts, passages.stops, origins
        # Each token's draw turns by the golden ratio from one epoch to the next. The epochs that
        # keep it are then evenly spread, and as many as expected.
        dice = self.key, np.uint64(epoch * GOLDEN % 2**64), self.alone
        compiled(_subsample)(text, dice, self.keep, self.settings.window, (bounds, targets, radii))
        return Sample(passages.owners, bounds, targets[: bounds[-1]], radii[: bounds[-1]])

    def ask(self, lesson: Lesson, draw: Callable[[int], np.ndarray]) -> TrainingBatch:
        """Settle each position's questions. `draw(n)` gives at least n negative samples."""
        targets = lesson.targets
        edges = np.zeros(len(targets) + 1, np.int64)
        if self.tree is not None:
            paths = np.empty(len(targets), np.int64)
            compiled(_find_paths)(targets, self.tree.offsets, paths, edges)
            questions = _questions(edges[-1])
            compiled(_ask_paths)(self._turns, paths, edges, questions)
        else:
            # The negatives start again at each of these positions.
            spans = lesson.bounds if self.alone else lesson.bounds[[0, -1]]
            ratio = self.settings.negative, float(self.sharing)
            needed = np.ceil(np.diff(spans) * ratio[0] / ratio[1]).astype(np.int64)
            questions = _questions(len(targets) + needed.sum())
            compiled(_ask_negatives)(targets, spans, draw(needed.max()), ratio, edges, *questions)
        owners, weights = lesson.sample.owners, np.array([self.sharing, 1, 0], np.float32)
        return TrainingBatch(
            owners, lesson.bounds, edges, *questions, weights, *self._context(lesson)
        )

    @cached_property
    def _turns(self) -> tuple[np.ndarray, np.ndarray]:
        """As outputs and answers, with room to read past the last path."""
        assert self.tree
        turns = np.pad(self.tree.turns, (0, LANES))
        return turns >> 1, (turns & 1).astype(np.uint8)

    def _context(self, lesson: Lesson) -> tuple[np.ndarray, np.ndarray]:
        positions = 0 if self.words is None else len(lesson.targets)
        window, outside = self.settings.window, self.words if self.settings.slots > 1 else -1
        windows = np.zeros(positions + 1, np.int64)
        context = np.empty(2 * window * positions + SLACK, np.int32)
        if positions:
            compiled(_list_context)(lesson, window, outside, windows, context)
        context[windows[-1] : windows[-1] + SLACK] = 0
        return windows, context[: windows[-1] + SLACK]


def _questions(count: int) -> tuple[np.ndarray, np.ndarray]:
    return np.zeros(count + SLACK, np.int32), np.zeros(count + SLACK, np.uint8)


def keep_chances(counts: np.ndarray, subsample: float) -> np.ndarray:
    """Each target's `survival`, and last that of an unknown one: none."""
    return (np.append(survival(counts, subsample), 0) * (CERTAIN - 1)).astype(np.uint32)


def batch_size(settings: Doc2VecSettings) -> int:
    """How many targets make a batch: few enough that a kernel soon returns to hear Ctrl-C."""
    questions = 16 if settings.objective == "hierarchical" else 1 + settings.negative
    readers = 2 + settings.window if settings.architecture == "dbow-words" else settings.slots
    floats = padded_width(settings.dimensions) * questions * readers
    return min(settings.traits.task_sizes[1], 1_000_000_000 // floats)


def _subsample(text: tuple, dice: tuple, keep: np.ndarray, window: int, batch: tuple) -> None:
    source, starts, stops, origins = text
    key, turn, alone = dice
    bounds, targets, radii = batch
    kept = np.uint64(0)  # Unsigned indices spare numba's test for negative ones.
    for passage in range(len(starts)):
        coming = starts[min(passage + 8, len(starts) - 1)]
        prefetch_item(source, coming)
        prefetch_item(source, coming + 16)
        origin = origins[passage]
        # Training has one radius for a whole passage, which lets the processor foresee the loops.
        steady = halves(random_bits(np.uint64(key) + turn, starts[passage] - origin))[0]
        for token in range(starts[passage], stops[passage]):
            coin, reach = halves(random_bits(key, token - origin) + turn)
            # Written whether kept or not, as a branch here could not be predicted.
            targets[kept] = target = source[np.uint64(token)]
            radii[kept] = 1 + ((reach if alone else steady) * window >> 32)
            kept += np.uint64(coin < keep[target])
        bounds[passage + 1] = kept


def _ask_negatives(
    targets: np.ndarray,
    spans: np.ndarray,
    negatives: np.ndarray,
    ratio: tuple[int, float],
    edges: np.ndarray,
    outputs: np.ndarray,
    answers: np.ndarray,
) -> None:
    """Deal `negative` samples among every `sharing` positions, each after a position's target."""
    negative, sharing = ratio
    one, asked = np.uint64(1), np.uint64(0)
    for span in range(len(spans) - 1):
        owed, used = 0.0, np.uint64(0)
        for position in range(np.uint64(spans[span]), np.uint64(spans[span + 1])):
            outputs[asked], answers[asked] = targets[position], 1
            asked, owed = asked + one, owed + negative
            while owed > 0:
                outputs[asked] = negatives[used]
                asked, used, owed = asked + one, used + one, owed - sharing
            edges[position + one] = asked


def _find_paths(
    targets: np.ndarray, offsets: np.ndarray, paths: np.ndarray, edges: np.ndarray
) -> None:
    for position, target in enumerate(targets):
        paths[position] = offsets[target]
        edges[position + 1] = edges[position] + offsets[target + 1] - offsets[target]


def _ask_paths(turns: tuple, paths: np.ndarray, edges: np.ndarray, questions: tuple) -> None:
    for position in range(len(paths)):
        coming = paths[min(position + 8, len(paths) - 1)]
        prefetch_item(turns[0], coming)
        prefetch_item(turns[1], coming)
        turn, question = paths[position], edges[position]
        # The next path overwrites the excess. A branch on this one's length could not be predicted.
        while question < edges[position + 1]:
            copy_items(questions[0], question, turns[0], turn)
            copy_items(questions[1], question, turns[1], turn)
            turn, question = turn + LANES, question + LANES


def _list_context(
    lesson: Lesson, window: int, outside: int, windows: np.ndarray, context: np.ndarray
) -> None:
    """With an input for what lies `outside`, every window is whole. Without, that is -1."""
    sample, listed, whole = lesson.sample, 0, outside >= 0
    for passage in range(len(sample.owners)):
        first, last = sample.bounds[passage], sample.bounds[passage + 1]
        for position in range(lesson.bounds[passage], lesson.bounds[passage + 1]):
            place = lesson.places[np.uint64(position)]
            radius = window if whole else sample.radii[np.uint64(place)]
            before, after = min(radius, place - first), min(radius, last - place - 1)
            if whole:
                listed = _repeat(context, listed, outside, window - before)
            listed = _extend(context, listed, sample.targets, place - before, before)
            listed = _extend(context, listed, sample.targets, place + 1, after)
            if whole:
                listed = _repeat(context, listed, outside, window - after)
            windows[np.uint64(position + 1)] = listed


@step
def _extend(into: np.ndarray, at: int, source: np.ndarray, first: int, count: int) -> int:
    """Copy whole lines, whose excess the next copy overwrites. Give the new end."""
    done = 0
    while done < count:
        copy_items(into, at + done, source, first + done)
        done += LANES
    return at + count


@step
def _repeat(into: np.ndarray, at: int, value: int, count: int) -> int:
    for index in range(at, at + count):
        into[np.uint64(index)] = value
    return at + count
