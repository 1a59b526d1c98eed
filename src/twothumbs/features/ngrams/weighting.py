"""Which columns exist and what they weigh, learned from the training rows."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from twothumbs.errors import UnsuitableError
from twothumbs.features.ngrams.counting import NgramSettings
from twothumbs.features.ngrams.counts import Counts, NgramVocabulary
from twothumbs.vectors import SparseMatrix, with_values


@dataclass(frozen=True, eq=False)
class Weighting:
    columns: np.ndarray | None
    """The columns that are kept, or None for all."""
    presence: bool
    idf: np.ndarray | None

    def apply(self, counts: SparseMatrix) -> SparseMatrix:
        kept = counts if self.columns is None else counts[:, self.columns]
        return with_values(kept, self.weigh(kept.data, kept.indices))

    def weigh(self, counts: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """What some counts are worth, each in its own one of the kept columns."""
        values = np.ones(len(counts)) if self.presence else counts.astype(np.float64)
        if self.idf is not None:
            np.log(values, out=values)
            values += 1
            values *= self.idf[columns]
        return values

    def narrow(self, vocabulary: NgramVocabulary) -> tuple[NgramVocabulary, "Weighting"]:
        """The vocabulary of the kept columns alone, and the same weighting for its counts."""
        kept = vocabulary if self.columns is None else vocabulary.keep(self.columns)
        return kept, replace(self, columns=None)


def learn_weighting(counts: Counts, rows: np.ndarray, features: NgramSettings) -> Weighting:
    training = counts.values[rows]
    totals = (counts.values if features.select_on == "corpus" else training).sum(axis=0)
    columns = np.concatenate(
        [
            start + _select(totals[start:end], features)
            for start, end in pairwise(counts.vocabulary.starts)
        ]
    ).astype(np.int32)
    if not len(columns):
        raise UnsuitableError(
            f"no n-gram of order {list(features.orders)} occurs {features.min_count} or more "
            "times in the training documents. Lower min_count or the orders."
        )
    idf = None
    if features.weight == "tfidf":
        holding = np.bincount(training.indices, minlength=training.shape[1])[columns]
        idf = 1 + np.log((1 + len(rows)) / (1 + holding))
    return Weighting(columns, features.weight == "presence", idf)


def _select(totals: np.ndarray, features: NgramSettings) -> np.ndarray:
    frequent = np.flatnonzero(totals >= features.min_count)
    if features.top_k is None:
        return frequent
    # Columns are in alphabetical order, so a stable sort always breaks ties at the cut alike.
    return np.sort(frequent[np.argsort(-totals[frequent], kind="stable")[: features.top_k]])
