"""The deployment test: a finished model on labelled reviews from somewhere else."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.labels import match_labels
from twothumbs.errors import InputError
from twothumbs.evaluation.metrics import Scores, score_system
from twothumbs.evaluation.predictions import Predictions
from twothumbs.model.model import Model


@dataclass(frozen=True, kw_only=True)
class Deployment(Scores):
    majority: float
    """The accuracy of always giving this test set's commonest label."""
    unknown_word_rate: float
    no_known_words: int
    """How many texts had no word that the model knows."""


@dataclass(frozen=True)
class Deployed:
    scores: Deployment
    predictions: Predictions


def with_classes(corpus: Corpus, classes: list[str], mapping: Mapping[str, str]) -> Corpus:
    """Respell a test set's labels as a model spells its classes."""
    try:
        return replace(corpus, labels=match_labels(corpus.labels, classes, dict(mapping)))
    except InputError as error:
        raise InputError(f"{corpus.name}: {error}") from None


def deploy(model: Model, corpus: Corpus, level: float = 0.05) -> Deployed:
    """Test `model` on a corpus whose labels are among its classes."""
    verdicts = model.classify(corpus.texts, pretokenized=corpus.pretokenized)
    predictions = Predictions(
        corpus.ids, None, corpus.labels, verdicts.predicted, verdicts.scores.tolist()
    )
    scores = Deployment(
        **vars(score_system(predictions, level)),
        majority=max(Counter(corpus.labels).values()) / len(corpus),
        unknown_word_rate=float(1 - verdicts.known_words.sum() / max(verdicts.words.sum(), 1)),
        no_known_words=int((verdicts.known_words == 0).sum()),
    )
    return Deployed(scores, predictions)


def evaluate(model: Model, corpus: Corpus, mapping: Mapping[str, str] | None = None) -> Deployment:
    """Test a model on labelled reviews. `mapping` says which of their labels is which class."""
    return deploy(model, with_classes(corpus, model.classes, mapping or {})).scores
