"""Which targets a model knows, and documents as runs of those targets."""

import numpy as np

from twothumbs.errors import UnsuitableError
from twothumbs.features.doc2vec.model import Vocabulary
from twothumbs.features.doc2vec.passages import Passages, cut_passages
from twothumbs.features.doc2vec.settings import Doc2VecSettings
from twothumbs.text.ngrams import NgramFinder, learn_ngrams
from twothumbs.text.table import TokenTable


def learn_vocabulary(table: TokenTable, settings: Doc2VecSettings) -> tuple[Vocabulary, Passages]:
    """Find the targets that reach the minimum count, and write the documents in them."""
    type_counts = _count(table.ids, len(table.types))
    known = np.count_nonzero(type_counts >= settings.min_count)
    if not known:
        raise UnsuitableError(
            f"doc2vec has nothing to learn: no word occurs {settings.min_count} or more times in "
            f"the {len(table):,} training documents. Lower min_count, or train on more text."
        )
    frequent = np.argsort(-type_counts, kind="stable")[:known]
    word_of_type = np.full(len(table.types), -1, np.int32)
    word_of_type[frequent] = np.arange(known)

    grams, counts, columns = [], [type_counts[frequent]], [word_of_type[table.ids]]
    for order in settings.orders[1:]:
        rows, at = learn_ngrams(table, order, settings.min_count)
        grams.append(word_of_type[rows])
        counts.append(_count(at, len(rows)))
        columns.append(at)
    vocabulary = Vocabulary([table.types[i] for i in frequent], grams, np.concatenate(counts))
    return vocabulary, _interleave(columns, table.offsets, vocabulary)


class Encoder:
    """Writes new documents in a vocabulary's targets."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._numbers = {word: number for number, word in enumerate(vocabulary.words)}
        self._finders = [NgramFinder(rows) for rows in vocabulary.grams]

    def encode(self, table: TokenTable) -> tuple[Passages, np.ndarray]:
        """Give the passages, and how many of each document's tokens are known words."""
        word_of_type = np.array([self._numbers.get(name, -1) for name in table.types], np.int32)
        words = word_of_type[table.ids]
        known = table.lengths - np.diff(np.searchsorted(np.flatnonzero(words < 0), table.offsets))
        columns = [words, *(finder.find(words, table.offsets) for finder in self._finders)]
        return _interleave(columns, table.offsets, self._vocabulary), known


def _count(ids: np.ndarray, size: int) -> np.ndarray:
    # Unlike bincount, add.at makes no int64 copy. The spare last slot is where -1 lands.
    counts = np.zeros(size + 1, np.int64)
    np.add.at(counts, ids, 1)
    return counts[:-1]


def _interleave(columns: list[np.ndarray], offsets: np.ndarray, vocabulary: Vocabulary) -> Passages:
    """Follow each word with the n-grams that start at it, renumbered in place as targets."""
    first = len(vocabulary.words)
    for at, rows in zip(columns[1:], vocabulary.grams, strict=True):
        np.add(at, first, out=at, where=at >= 0)
        first += len(rows)
    targets = np.column_stack(columns).ravel() if vocabulary.grams else columns[0]
    return cut_passages(targets, offsets * len(columns))
