"""A vector for each clause of a text, from those that a doc2vec model learned for its targets."""

from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np
import scipy

from twothumbs.core.progress import Progress, silent
from twothumbs.core.sequences import Sequences
from twothumbs.core.tasks.cores import map_on_cores
from twothumbs.core.vectors import unit_length
from twothumbs.corpus.tokens.clauses import clause_starts
from twothumbs.corpus.tokens.table import TokenTable, cut_evenly, offsets_of
from twothumbs.systems.features.doc2vec.model import Doc2VecModel, survival
from twothumbs.systems.features.doc2vec.text import NumberedText
from twothumbs.systems.features.doc2vec.training import encoder_of

PLACE_COLUMNS = 5
"""They follow the model's dimensions, and say how long a clause is and where it stands."""

_BLOCK_TOKENS = 1 << 16
_TYPICAL, _LARGEST = 25, 127
"""Each number takes one byte, in which these are a typical and the largest size."""
_EDGE_TOKENS = 20
"""About so many tokens make a text's opening, or its close."""

_prepared: WeakKeyDictionary[Doc2VecModel, tuple[np.ndarray, np.ndarray]] = WeakKeyDictionary()


def clause_vectors(
    model: Doc2VecModel, table: TokenTable, progress: Progress = silent
) -> Sequences:
    """A clause has the mean vector of the targets that start in it, centred and of length 1."""
    starts, lengths = clause_starts(table)
    firsts, bounds = offsets_of(lengths), np.append(starts, len(table.ids))
    encoder, dimensions = encoder_of(model), model.settings.dimensions
    words, (weights, mean) = encoder.words(table), _prepare(model)
    values = np.empty((len(starts), dimensions + PLACE_COLUMNS), np.int8)

    def fill(texts: tuple[int, int]) -> int:
        first, last = texts
        offsets, own = table.offsets[first : last + 1], slice(firsts[first], firsts[last])
        block = NumberedText(words.ids[offsets[0] : offsets[-1]], offsets - offsets[0])
        cuts = bounds[own.start : own.stop + 1] - offsets[0]
        targets = encoder.targets(block).ids
        known = targets[targets >= 0]
        rows = offsets_of(targets >= 0)[cuts * len(model.settings.orders)]
        shape = len(cuts) - 1, len(weights)
        bags = scipy.sparse.csr_array((weights[known], known, rows), shape)
        sums = (bags @ model.weights.outputs)[:, :dimensions] - bags.sum(axis=1)[:, None] * mean
        numbers = unit_length(sums) * (_TYPICAL * dimensions**0.5)
        places = _places(cuts, block.offsets, lengths[first:last]) * _LARGEST
        values[own] = np.hstack([numbers, places]).round().clip(-_LARGEST, _LARGEST)
        return last

    for done in map_on_cores(fill, pairwise(cut_evenly(table.offsets, _BLOCK_TOKENS))):
        progress("Reading clauses", done / len(table))
    return Sequences(values, firsts[:-1], lengths)


def _prepare(model: Doc2VecModel) -> tuple[np.ndarray, np.ndarray]:
    """Each target's weight, which is its chance of being kept in training, and the mean vector."""
    if model not in _prepared:
        counts = model.vocabulary.counts
        weights = survival(counts, model.settings.subsample)
        shares = scipy.sparse.csr_array([counts * weights / (counts @ weights)], dtype=np.float32)
        mean = (shares @ model.weights.outputs)[0, : model.settings.dimensions]
        _prepared[model] = weights.astype(np.float32), mean
    return _prepared[model]


def _places(cuts: np.ndarray, offsets: np.ndarray, clauses: np.ndarray) -> np.ndarray:
    """Each column is from 0 to 1. A verdict tends to be short, and to stand at an edge."""
    tokens = np.diff(offsets).repeat(clauses).clip(1)
    before = (cuts[:-1] + cuts[1:]) / 2 - offsets[:-1].repeat(clauses)
    sizes = np.log1p([np.diff(cuts), tokens]) / 10
    edges = np.exp(np.array([-before, before - tokens]) / _EDGE_TOKENS)
    return np.column_stack([*sizes, before / tokens, *edges])
