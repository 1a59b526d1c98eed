"""Train a doc2vec model with the engine that its settings name, and infer vectors with it."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from twothumbs.core.progress import Progress, silent
from twothumbs.corpus.tokens.table import TokenTable
from twothumbs.systems.features.doc2vec.model import Doc2VecModel
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings, refuse_divergence
from twothumbs.systems.features.doc2vec.text import StoredTable, TrainingText
from twothumbs.systems.features.doc2vec.vocabulary import Encoder, learn_targets

LEAST_FALL = 0.02
"""A loss that falls by less than this share has barely moved."""


def train_doc2vec(
    table: TokenTable,
    settings: Doc2VecSettings,
    seed: int,
    threads: int = 1,
    progress: Progress = silent,
) -> Doc2VecModel:
    """Train on the table's documents. The model is the same on any number of threads."""
    text = learn_targets(StoredTable.of(table), settings.orders, settings.min_count)
    return train_on_targets(text, settings, seed, threads, progress)


def train_on_targets(
    text: TrainingText,
    settings: Doc2VecSettings,
    seed: int,
    threads: int = 1,
    progress: Progress = silent,
) -> Doc2VecModel:
    """Train on a text whose targets were learned with these settings' orders and minimum count."""
    vocabulary = text.vocabulary

    def report(done: float) -> None:
        progress("Training doc2vec", done)

    report(0.0)
    if settings.engine == "gensim":
        from twothumbs.systems.features.doc2vec.gensim_engine import copy_weights, fit_gensim

        fitted = fit_gensim(text, settings, seed, report)
        weights, losses = copy_weights(fitted, len(vocabulary.counts), settings), list[float]()
    else:
        from twothumbs.systems.features.doc2vec.native.fitting import fit_native

        weights, losses = fit_native(text, settings, seed, threads, report)
    refuse_divergence(settings, weights.inputs, weights.outputs)
    return Doc2VecModel(settings, seed, vocabulary, weights, losses, len(text), _notes(losses))


def _notes(losses: list[float]) -> list[str]:
    if len(losses) < 2 or losses[-1] < losses[0] * (1 - LEAST_FALL):
        return []
    return [
        f"doc2vec learned little: its loss went from {losses[0]:.2f} to {losses[-1]:.2f}. "
        "Give it more text or more epochs, or try another learning_rate."
    ]


_encoders: WeakKeyDictionary[Doc2VecModel, Encoder] = WeakKeyDictionary()


def encoder_of(model: Doc2VecModel) -> Encoder:
    if model not in _encoders:
        _encoders[model] = Encoder(model.vocabulary)
    return _encoders[model]


@dataclass(frozen=True, eq=False)
class Vectors:
    """A row for each document."""

    values: np.ndarray
    """Zero where the document has no known word."""
    known: np.ndarray
    """How many of its tokens the model knows."""
    tokens: np.ndarray
    """How many tokens it has."""


def infer_vectors(
    model: Doc2VecModel, table: TokenTable, threads: int = 1, progress: Progress = silent
) -> Vectors:
    """Give each document a vector that depends only on the model and on its own tokens."""
    from twothumbs.systems.features.doc2vec.native.inferring import infer_native

    passages, known = encoder_of(model).encode(table)
    values = infer_native(
        model, passages, len(table), threads, lambda done: progress("Inferring vectors", done)
    )
    refuse_divergence(model.settings, values)
    return Vectors(values, known, table.lengths)
