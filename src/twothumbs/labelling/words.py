"""The words that say what some reviews are about."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

_WORDS = 12
_FEWEST_USES = 2
_WEAKEST_LEAN = 1.0
_NEGATIONS = {"no", "not", "never"}
_ALSO_IDLE = {"n't", "ca", "wo", "just", "did", "does"}


def word_uses(texts: Sequence[str]) -> tuple[csr_array, np.ndarray]:
    """Which texts have each word and pair of words, but for those that say nothing alone."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    from twothumbs.systems.features.ngrams.estimator import NgramVectorizer

    idle = ENGLISH_STOP_WORDS | _ALSO_IDLE

    def has_content(phrase: str) -> bool:
        parts = phrase.split(" ")
        worded = all(part[:1].isalpha() for part in parts)
        return worded and parts[-1] not in idle and (parts[0] not in idle or parts[0] in _NEGATIONS)

    vectorizer = NgramVectorizer((1, 2), weight="presence")
    # One word more, so that there is a vocabulary even if no text has any.
    uses = vectorizer.fit_transform([*texts, "."])[:-1]
    words = vectorizer.get_feature_names_out()
    often = np.flatnonzero(uses.sum(axis=0) >= _FEWEST_USES)
    kept = often[np.array([has_content(word) for word in words[often]], bool)]
    return uses[:, kept], words[kept]


def telling_words(
    inside: csr_array, outside: csr_array, words: np.ndarray
) -> list[tuple[str, int]]:
    """Ranked by the difference in the share of reviews that use them, over its standard error."""
    here, there = inside.sum(axis=0), outside.sum(axis=0)
    sizes = inside.shape[0] + 1, outside.shape[0] + 1
    pooled = (here + there + 1) / (sum(sizes) + 1)
    error = np.sqrt(pooled * (1 - pooled) * (1 / sizes[0] + 1 / sizes[1]))
    lean = np.where(here >= _FEWEST_USES, (here / sizes[0] - there / sizes[1]) / error, 0)
    found: dict[str, int] = {}
    for index in np.argsort(-lean, kind="stable")[: 10 * _WORDS]:
        repeats = any(set(words[index].split()) & set(word.split()) for word in found)
        if lean[index] >= _WEAKEST_LEAN and not repeats:
            found[words[index]] = int(here[index])
    return list(found.items())[:_WORDS]
