"""Word vectors for tasks that run at once: each moves a copy, and the moves are then added up.

A window's words come from every shard, so no schedule can keep two tasks from the same word.
"""

from collections.abc import Callable, Iterator

import numpy as np

from twothumbs.systems.features.doc2vec.model import Room
from twothumbs.systems.features.doc2vec.native.compiling import compiled
from twothumbs.systems.features.doc2vec.native.simd import add_scaled, row_of, set_scaled

_AHEAD = 8


def shares_of_moves(occurrences: np.ndarray, rate: float, tasks: int) -> np.ndarray:
    """What share of each task's move a word keeps, if it occurs so often in their round.

    A rare word's moves add up. Each task takes a common word all the way to where it belongs, so
    its moves are averaged. Between the two, each occurrence is taken to go `rate` of what is left.

    >>> shares_of_moves(np.array([1, 1e6]), 0.025, 4).round(2).tolist()
    [0.99, 0.25]
    """
    pull = -rate * occurrences
    return np.expm1(pull) / (tasks * np.expm1(pull / tasks))


class WordCopies:
    def __init__(self, inputs: np.ndarray, tasks: int) -> None:
        self._inputs = inputs
        self._words = [np.empty(0, np.int32)] * tasks
        self._values, self._rooms = [inputs[:0]] * tasks, [Room() for _ in range(tasks)]

    def take(self, task: int, context: np.ndarray) -> np.ndarray:
        """Copy the words of a batch's `context`, which then numbers them as the copy does."""
        places, words = np.zeros((2, len(self._inputs)), np.int32)
        self._words[task] = words = words[: compiled(_renumber)(context, places, words)]
        self._values[task] = values = self._rooms[task].take(len(words), self._inputs.shape[1])
        compiled(_gather)(self._inputs, words, values)
        return values

    def merge(self, occurrences: np.ndarray, rate: float, each: Callable[..., Iterator]) -> None:
        """Add the copies' moves to the inputs, in the same order on any thread."""
        parts, some = len(self._words), self._words[0]
        cuts = [0, *some[np.arange(1, parts) * len(some) // parts], len(self._inputs)]

        def add(first: int, last: int) -> None:
            spans = [slice(*words.searchsorted([first, last])) for words in self._words]
            copies = np.zeros(last - first, np.int32)
            for words, span in zip(self._words, spans, strict=True):
                compiled(_count)(words[span], first, copies)
            shares = shares_of_moves(occurrences[first:last], rate, parts)
            compiled(_make_room)(self._inputs[first:last], copies, shares)
            for words, values, span in zip(self._words, self._values, spans, strict=True):
                compiled(_scatter)(self._inputs, words[span], values[span], shares, first)

        list(each(add, cuts, cuts[1:]))


def _renumber(context: np.ndarray, places: np.ndarray, words: np.ndarray) -> int:
    for word in context:
        places[np.uint32(word)] = 1
    count = 0
    for word in range(len(places)):
        words[count], used, places[word] = word, places[word], count
        count += used
    for index in range(len(context)):
        context[index] = places[np.uint32(context[index])]
    return count


def _gather(inputs: np.ndarray, words: np.ndarray, values: np.ndarray) -> None:
    for index, word in enumerate(words):
        ahead = min(index + _AHEAD, len(words) - 1)
        coming = row_of(inputs, words[ahead]), row_of(values, ahead)
        set_scaled(row_of(values, index), 1, row_of(inputs, word), (inputs.shape[1], coming))


def _count(words: np.ndarray, first: int, copies: np.ndarray) -> None:
    for word in words:
        copies[word - first] += 1


def _make_room(inputs: np.ndarray, copies: np.ndarray, shares: np.ndarray) -> None:
    """A copy's move is the copy less the old row, so take that away once for each."""
    for word in range(len(inputs)):
        if copies[word]:
            row = row_of(inputs, word)
            set_scaled(row, 1 - copies[word] * shares[word], row, (inputs.shape[1], ()))


def _scatter(
    inputs: np.ndarray, words: np.ndarray, values: np.ndarray, shares: np.ndarray, first: int
) -> None:
    for index, word in enumerate(words):
        span = inputs.shape[1], (row_of(values, min(index + _AHEAD, len(words) - 1)),)
        add_scaled(row_of(inputs, word), shares[word - first], row_of(values, index), span)
