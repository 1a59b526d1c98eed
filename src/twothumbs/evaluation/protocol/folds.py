"""Ways to deal documents into stratified folds."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable

import numpy as np

from twothumbs.corpus.corpus import Corpus

_NUMBERED = re.compile(r"(?:^|/)cv(\d{1,9})(?!\d)[^/]*$", re.IGNORECASE)


def round_robin(corpus: Corpus, folds: int) -> np.ndarray:
    """The `cvNNN` number modulo `folds` where all names have one, else the place in its class."""
    matches = [_NUMBERED.search(name) for name in corpus.ids]
    if all(matches):
        return np.array([int(match[1]) for match in matches if match]) % folds
    return places_in_class(corpus.labels)[0] % folds


def consecutive(corpus: Corpus, folds: int) -> np.ndarray:
    """Cut each class into runs. The later runs take the odd documents, as in Pang et al. (2002)."""
    places, sizes = places_in_class(corpus.labels)
    return ((places + 1) * folds - 1) // sizes


def at_random(corpus: Corpus, folds: int, seed: int) -> np.ndarray:
    order = np.random.default_rng(seed).permutation(len(corpus))
    dealt = np.empty(len(corpus), dtype=int)
    dealt[order] = places_in_class(corpus.labels[row] for row in order)[0] % folds
    return dealt


def by_group(corpus: Corpus, folds: int, seed: int | None) -> np.ndarray:
    """Keep each group whole, with the classes as even as that allows. A seed shuffles."""
    from sklearn.model_selection import StratifiedGroupKFold

    splitter = StratifiedGroupKFold(folds, shuffle=seed is not None, random_state=seed)
    dealt = np.empty(len(corpus), dtype=int)
    for fold, (_, rows) in enumerate(splitter.split(dealt, corpus.labels, corpus.groups)):
        dealt[rows] = fold
    return dealt


def places_in_class(labels: Iterable[Hashable]) -> tuple[np.ndarray, np.ndarray]:
    """For each document, its place among those of its class, and that class's size.

    >>> places_in_class("abba")[0].tolist()
    [0, 0, 1, 1]
    """
    labels = list(labels)
    seen: defaultdict[Hashable, int] = defaultdict(int)
    places = []
    for label in labels:
        places.append(seen[label])
        seen[label] += 1
    return np.array(places), np.array([seen[label] for label in labels])
