"""The given labels that are most likely to be wrong."""

from collections.abc import Sequence

import numpy as np

from twothumbs.corpus.corpus import Corpus
from twothumbs.evaluation.cross_validation import HeldOut
from twothumbs.exchange.suspects_file import Suspect
from twothumbs.model.blend import fit_blend
from twothumbs.model.targets import Targets

_MOST_JUDGES = 8


def find_suspects(corpus: Corpus, judges: Sequence[HeldOut]) -> list[Suspect]:
    """Doubt labels by a blend of some systems' held-out decisions. The best system comes first."""
    if not judges:
        return []
    rows, classes = judges[0].rows, corpus.classes
    labels = Targets.of(corpus).labels[rows]
    decisions = [judge.decisions for judge in judges[:_MOST_JUDGES]]
    probabilities = fit_blend(decisions, labels, with_bias=True).probabilities(decisions)
    places, scores = doubted(probabilities, labels)
    likeliest = probabilities[places].argmax(axis=1)
    return [
        Suspect(corpus.ids[row], corpus.labels[row], classes[meant], corpus.texts[row], score)
        for row, meant, score in zip(rows[places], likeliest, scores.round(6).tolist(), strict=True)
    ]


def doubted(probabilities: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places where another class is likelier than the label, and the chance of another class.

    >>> doubted(np.array([[0.25, 0.75], [0.5, 0.5], [0, 1]]), np.array([0, 0, 0]))
    (array([2, 0]), array([1.  , 0.75]))
    """
    given = probabilities[np.arange(len(labels)), labels]
    places = np.flatnonzero(given < probabilities.max(axis=1))
    places = places[np.argsort(given[places], kind="stable")]
    return places, 1 - given[places]
