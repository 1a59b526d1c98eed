"""The unhappy reviews that no aspect covers, and the aspects that they suggest."""

import re
import warnings
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from twothumbs.core.vectors import unit_length
from twothumbs.core.wording import excerpt
from twothumbs.corpus.tokens.words import strip_markup
from twothumbs.labelling.learning.learned import FIRST_PICKED_TURN, Learned
from twothumbs.labelling.learning.learner import Pool
from twothumbs.labelling.shares.checked import chosen_class
from twothumbs.labelling.words import word_uses
from twothumbs.project.store import Store
from twothumbs.stats.shares import UNCHECKED
from twothumbs.tables.names import plain

_MOST_TEXTS, _MOST_SHOWN, _EXAMPLES, _WORDS = 10_000, 30, 3, 5
_MOST_TOPICS, _TEXTS_A_TOPIC, _FEWEST_TEXTS = 12, 15, 3
_LONGEST = 300
_COMMONEST = 0.25
"""A word in more of the reviews than this is what they are all about."""
_LEAST_LEAN = 1.3
_VAGUE = set(
    """
    absolutely actually annoyed annoying awful bad better came come day days disappointed
    disappointing disappointment dont going good got guys hate horrible hour hours hrs know like
    make mins minutes need new pathetic people poor pretty really ridiculous right said say sucks
    terrible thanks thing things think time times today told tried try trying unacceptable want
    wanted way went worse worst
    """.split()  # noqa: SIM905
)
"""Feelings and fillers, which name no aspect."""
_NO_WORDS = re.compile(r"[@#]\w+|https?://\S+")


@dataclass(frozen=True)
class Suggestion:
    name: str
    description: str
    """Its commonest words."""
    share: float
    """Roughly, of all the reviews: those that are unhappy, uncovered and mostly about it."""
    examples: list[str]


@dataclass(frozen=True)
class Uncovered:
    share: float
    """Of all the reviews, by the person's answers or else the model's."""
    examples: list[str]
    suggestions: list[Suggestion]


def find_uncovered(store: Store, pool: Pool, learned: Learned) -> Uncovered:
    standing = learned.standing
    classes = np.where(standing.answered, standing.labels, learned.predicted)
    uncovered = classes == chosen_class([each.first_name for each in standing.classes])
    for each in learned.aspects.values():
        uncovered &= np.where(each.said == UNCHECKED, each.predicted, each.said) != 0
    read = pool.order[learned.known[pool.order]][:_MOST_TEXTS]
    rows = read[uncovered[read]]
    texts = [strip_markup(pool.texts[row]) for row in rows]
    # To call a review unhappy here would sway the person, if chance then drew it.
    may_show = (standing.answered | (standing.turns > FIRST_PICKED_TURN))[rows]
    shown = np.flatnonzero(may_show)[np.argsort(~standing.answered[rows][may_show], kind="stable")]
    taken = [each.name for each in [*standing.aspects, *store.aspects(dropped=True)]]
    others = [strip_markup(pool.texts[row]) for row in read[~uncovered[read]]]
    found = _suggestions(texts, others, may_show, set(map(plain, taken)))
    examples = list(dict.fromkeys(excerpt(texts[at], _LONGEST) for at in shown))[:_MOST_SHOWN]
    return Uncovered(len(rows) / len(read), examples, found)


def _suggestions(
    texts: Sequence[str], others: Sequence[str], may_show: np.ndarray, taken: Collection[str]
) -> list[Suggestion]:
    """The topics of a non-negative factorisation, on the words that name things."""
    from sklearn.decomposition import NMF
    from sklearn.exceptions import ConvergenceWarning

    uses, words = _topic_words(texts, others)
    if (count := min(_MOST_TOPICS, len(texts) // _TEXTS_A_TOPIC + 1, *uses.shape)) < 1:
        return []
    rarity = np.log(uses.shape[0] / uses.sum(axis=0)) + 1
    factors = NMF(count, init="nndsvd", max_iter=300, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        strengths = factors.fit_transform(unit_length(csr_array(uses * rarity)))
    strengths = strengths * np.linalg.norm(factors.components_, axis=1)
    found: dict[str, Suggestion] = {}
    for topic, weights in enumerate(factors.components_):
        order = np.argsort(-weights)[:_WORDS]
        top = order[weights[order] >= weights.max() / 10]
        own = np.flatnonzero((strengths.argmax(axis=1) == topic) & (uses[:, top].sum(axis=1) > 0))
        name = _name(words[top].tolist(), weights[top])
        if len(own) >= _FEWEST_TEXTS and plain(name) not in taken:
            typical = own[np.argsort(-(strengths[own, topic] * np.log1p(uses[own].sum(axis=1))))]
            examples = list(
                dict.fromkeys(excerpt(texts[at], _LONGEST) for at in typical if may_show[at])
            )[:_EXAMPLES]
            share = len(own) / (len(texts) + len(others))
            new = Suggestion(name, ", ".join(words[top]), share, examples)
            # Topics whose names start alike, as "late" and "late flight" do, are one.
            if (first := found.setdefault(name.split()[0], new)) is not new:
                found[name.split()[0]] = replace(first, share=first.share + share)
    return sorted(found.values(), key=lambda each: -each.share)


def _topic_words(texts: Sequence[str], others: Sequence[str]) -> tuple[csr_array, np.ndarray]:
    """Those that are commoner in these texts than in the others, and say more than a feeling."""
    uses, words = word_uses([_NO_WORDS.sub(".", text) for text in (*texts, *others)])
    here, there = uses[: len(texts)].sum(axis=0), uses[len(texts) :].sum(axis=0)
    kept = (here >= _FEWEST_TEXTS) & (here + there <= max(_COMMONEST * uses.shape[0], 30))
    kept &= here * len(others) >= _LEAST_LEAN * there * len(texts)
    kept &= np.array([not _VAGUE.intersection(each.split()) for each in words], bool)
    return uses[: len(texts)][:, kept], words[kept]


def _name(words: list[str], weights: np.ndarray) -> str:
    """The strongest word, or a strong phrase that holds it."""
    pairs = zip(words, weights, strict=True)
    phrases = (w for w, weight in pairs if " " in w and words[0] in w and weight >= weights[0] / 2)
    return next(phrases, words[0])
