"""Which targets a model knows, and documents as runs of those targets."""

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from twothumbs.core.disk_array import DiskArray
from twothumbs.core.errors import UnsuitableError
from twothumbs.core.progress import Progress, silent
from twothumbs.corpus.tokens.integer_keys import count_keys
from twothumbs.corpus.tokens.ngrams import NgramFinder
from twothumbs.corpus.tokens.table import TokenTable, offsets_of
from twothumbs.systems.features.doc2vec.model import Vocabulary
from twothumbs.systems.features.doc2vec.text import (
    NumberedText,
    Passages,
    StoredTable,
    TrainingText,
    cut_passages,
    read_blocks,
)

_SHIFT = 32


def learn_targets(
    table: StoredTable,
    orders: Sequence[int],
    min_count: int,
    dropped: Sequence[int] = (),
    progress: Progress = silent,
) -> TrainingText:
    """Find the targets that reach the minimum count, and write the documents in them.

    It reads the table once for each order, and once more to write.
    """
    frequent, word_counts = _frequent_types(table, min_count, dropped)
    word_of_type = np.full(len(table.types), -1, np.int32)
    word_of_type[frequent] = np.arange(len(frequent))
    read = 0

    def in_words() -> Iterator[NumberedText]:
        nonlocal read
        for ids, offsets in read_blocks(table, dropped):
            progress("Counting doc2vec's targets", read / (max(orders) * len(table.ids)))
            yield NumberedText(word_of_type.take(ids), offsets)
            read += len(ids)

    grams: dict[int, np.ndarray] = {}
    counts = {1: word_counts}
    for order in range(2, max(orders) + 1):
        grams[order], counts[order] = _frequent_grams(in_words, grams.get(order - 1), min_count)
    vocabulary = Vocabulary(
        [table.types[i] for i in frequent],
        [grams[order] for order in orders[1:]],
        np.concatenate([counts[order] for order in orders]),
    )
    encoder, targets, lengths = Encoder(vocabulary), DiskArray.scratch(np.int32), []
    for block in in_words():
        ids, offsets = encoder.targets(block)
        targets.append(ids[ids >= 0])
        lengths.append(_count_known(ids, offsets))
    return TrainingText(vocabulary, targets, offsets_of(np.concatenate(lengths)))


class Encoder:
    """Writes documents in a vocabulary's targets."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self.numbers = {word: number for number, word in enumerate(vocabulary.words)}
        self._finders = [NgramFinder(rows) for rows in vocabulary.grams]

    def encode(self, table: TokenTable) -> tuple[Passages, np.ndarray]:
        """Give the passages, and how many of each document's tokens are known words."""
        words = self.words(table)
        return cut_passages(*self.targets(words)), _count_known(*words)

    def words(self, table: TokenTable) -> NumberedText:
        word_of_type = np.array([self.numbers.get(name, -1) for name in table.types], np.int32)
        return NumberedText(word_of_type[table.ids], table.offsets)

    def targets(self, words: NumberedText) -> NumberedText:
        """Follow each word with the n-grams that start at it. What is unknown is -1."""
        columns, first = [words.ids], len(self._vocabulary.words)
        for finder, rows in zip(self._finders, self._vocabulary.grams, strict=True):
            at = finder.find(*words)
            columns.append(np.add(at, first, out=at, where=at >= 0))
            first += len(rows)
        targets = np.column_stack(columns).ravel() if self._finders else words.ids
        return NumberedText(targets, words.offsets * len(columns))


def _frequent_types(
    table: StoredTable, min_count: int, dropped: Sequence[int]
) -> tuple[list[int], np.ndarray]:
    """The types that reach the minimum, by falling count and then by name, and their counts."""
    counts = np.zeros(len(table.types), np.int64)
    for block in read_blocks(table, dropped):
        np.add.at(counts, block.ids, 1)
    by_name = sorted(np.flatnonzero(counts >= min_count).tolist(), key=table.types.__getitem__)
    if not by_name:
        raise UnsuitableError(
            f"doc2vec has nothing to learn: no word occurs {min_count} or more times in the "
            f"{len(table) - len(dropped):,} training documents. Lower min_count, or train on "
            "more text."
        )
    frequent = np.array(by_name)[np.argsort(-counts[by_name], kind="stable")]
    return frequent.tolist(), counts[frequent]


def _frequent_grams(
    in_words: Callable[[], Iterator[NumberedText]], shorter: np.ndarray | None, min_count: int
) -> tuple[np.ndarray, np.ndarray]:
    """The frequent n-grams, from those one word `shorter`, which for bigrams are the words."""
    finder = None if shorter is None else NgramFinder(shorter)
    reach = 1 if shorter is None else shorter.shape[1]

    def keys(words: NumberedText) -> np.ndarray:
        # An n-gram is frequent only if its first n - 1 words are, and its last n - 1 too.
        at = finder.find(*words) if finder else words.ids
        fits = (at[:-1] >= 0) & (at[1:] >= 0)
        starts = words.offsets[(words.offsets > 0) & (words.offsets < len(at))]
        fits[starts - 1] = False
        places = np.flatnonzero(fits)
        return at[places].astype(np.int64) << _SHIFT | words.ids[places + reach]

    distinct, counts = _count_keys(map(keys, in_words()))
    frequent = distinct[counts >= min_count]
    prefixes = frequent >> _SHIFT if shorter is None else shorter[frequent >> _SHIFT]
    rows = np.column_stack([prefixes, frequent % 2**_SHIFT]).astype(np.int32)
    return rows, counts[counts >= min_count]


def _count_keys(blocks: Iterable[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in order, and their counts. Tallies of like size merge as they come."""
    tallies: list[tuple[np.ndarray, np.ndarray]] = []
    for block in blocks:
        keys, counts = count_keys(block)
        tallies.append((keys.copy(), counts.astype(np.int64)))  # A view would keep the block.
        while len(tallies) > 1 and len(tallies[-2][0]) < 2 * len(tallies[-1][0]):
            tallies.append(_merged(tallies.pop(), tallies.pop()))
    while len(tallies) > 1:
        tallies.append(_merged(tallies.pop(), tallies.pop()))
    return tallies[0]


def _merged(
    small: tuple[np.ndarray, np.ndarray], large: tuple[np.ndarray, np.ndarray]
) -> tuple[np.ndarray, np.ndarray]:
    (keys, counts), (known, totals) = small, large
    places = known.searchsorted(keys)
    seen = places < len(known)
    seen[seen] = known[places[seen]] == keys[seen]
    totals[places[seen]] += counts[seen]
    new = ~seen
    return np.insert(known, places[new], keys[new]), np.insert(totals, places[new], counts[new])


def _count_known(ids: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    return np.diff(offsets) - np.diff(np.searchsorted(np.flatnonzero(ids < 0), offsets))
