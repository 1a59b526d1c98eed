"""The features that speak most for each class."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.linear_model import Ridge

from twothumbs.analysis.bag import Bag
from twothumbs.analysis.explain.exact import WeightedColumns
from twothumbs.analysis.explain.findings import Contribution
from twothumbs.analysis.sampling import sample
from twothumbs.classifiers.decisions import unanswered_as_zero
from twothumbs.evaluation.cross_validation import HeldOut
from twothumbs.model.model import Model
from twothumbs.text.tokens import Tokens
from twothumbs.vectors import unit_length

_SHOWN = 15
_IMITATED = 5_000
_FEWEST_IMITATED = 10


@dataclass(frozen=True)
class Strongest:
    features: dict[str, list[Contribution]]
    measure: str


def by_weight(model: Model, fold: int) -> Strongest | None:
    """The largest weights of a linear n-gram system. Other models have none to read."""
    if not (exact := WeightedColumns.of(model)):
        return None
    return Strongest(
        _largest(exact.classifier.weights, model.classes, exact.reader.names),
        f"Each value is the feature's weight in the model that was tested on fold {fold}.",
    )


def by_imitation(classes: list[str], tokens: Tokens, held_out: HeldOut, seed: int) -> Strongest:
    """The largest weights of a linear model over words that imitates the held-out scores."""
    places = np.random.default_rng(seed).permutation(sample(len(held_out.rows), _IMITATED, seed))
    bag = Bag.of(tokens.words.select(held_out.rows[places]))
    bag = bag.keep(np.flatnonzero(bag.holding() > 1))
    if len(places) < _FEWEST_IMITATED or not bag.words:
        return Strongest({}, "There are too few held-out words to find the strongest.")
    vectors, decisions = unit_length(bag.presence()), unanswered_as_zero(held_out.decisions[places])
    kept = len(places) // 5
    imitation = Ridge().fit(vectors[kept:], decisions[kept:])
    fidelity = max(0, imitation.score(vectors[:kept], decisions[:kept]))
    weights = np.atleast_2d(imitation.coef_).T
    return Strongest(
        _largest(weights, classes, lambda columns: [bag.words[column] for column in columns]),
        "This system shows no weight for a word. Each value is a weight in a linear model fitted "
        f"to imitate its scores on {len(places) - kept:,} held-out reviews, which explains "
        f"{fidelity:.0%} of their variance on {kept:,} others.",
    )


def _largest(
    weights: np.ndarray, classes: list[str], names: Callable[[np.ndarray], list[str]]
) -> dict[str, list[Contribution]]:
    if weights.shape[1] == 1:
        weights = np.hstack([-weights, weights])
    largest = {}
    for label, column in zip(classes, weights.T, strict=True):
        top = np.argsort(-column, kind="stable")[:_SHOWN]
        top = top[column[top] > 0]
        largest[label] = list(map(Contribution, names(top), column[top].tolist()))
    return largest
