"""The native engine's inference loop.

Every document starts from zero and gets the same random draws. So its vector owes nothing to its
batch, and documents differ by their words and not by their luck.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import product
from threading import Event
from weakref import WeakKeyDictionary

import numpy as np

from twothumbs.systems.features.doc2vec.model import Doc2VecModel, zero_rows
from twothumbs.systems.features.doc2vec.native.batches import (
    Noise,
    Planner,
    batch_size,
    keep_chances,
    noise_over,
)
from twothumbs.systems.features.doc2vec.native.compiling import threaded_map
from twothumbs.systems.features.doc2vec.native.kernels import learn
from twothumbs.systems.features.doc2vec.settings import rate_at
from twothumbs.systems.features.doc2vec.text import Passages

SHARE_FLOATS = 5_000_000
"""Targets go through all their epochs together, in shares that have at most this many weights."""

_prepared: WeakKeyDictionary[Doc2VecModel, tuple[Planner, Noise]] = WeakKeyDictionary()


def infer_native(
    model: Doc2VecModel,
    passages: Passages,
    documents: int,
    threads: int,
    report: Callable[[float], None],
) -> np.ndarray:
    """Fit a vector to each document."""
    planner, noise = _prepare(model)
    vectors = zero_rows(documents, model.settings.dimensions)
    _fit(model, planner, noise, passages, vectors, threads, report)
    # Subsampling can drop all of a very short document in every epoch. Then it is read whole.
    unread = passages[~np.any(vectors, axis=1)[passages.owners]]
    if len(unread):
        whole = replace(planner, keep=keep_chances(model.vocabulary.counts, subsample=0))
        _fit(model, whole, noise, unread, vectors, threads, lambda done: None)
    return vectors[:, : model.settings.dimensions].copy()


def _fit(
    model: Doc2VecModel,
    planner: Planner,
    noise: Noise,
    passages: Passages,
    vectors: np.ndarray,
    threads: int,
    report: Callable[[float], None],
) -> None:
    settings = model.settings
    epochs, size = settings.infer_epochs or settings.epochs, batch_size(settings)
    keys = np.random.default_rng(planner.key).integers(2**63, size=epochs).tolist()
    abandoned = Event()

    def infer(share: Passages) -> None:
        for (epoch, key), run in product(enumerate(keys), share.runs(size)):
            if abandoned.is_set():
                return
            batch = planner.ask(planner.subsample(run, epoch).whole(), partial(noise.draw, key=key))
            rate = rate_at(settings, (epoch + 0.5) / epochs)
            stride = model.sharing  # Those that share their negatives make one step.
            learn(settings, model.weights, vectors, batch, rate, learning=False, stride=stride)

    shares = passages.runs(min(size, SHARE_FLOATS // vectors.shape[1]), whole_documents=True)
    with threaded_map(min(threads, len(shares))) as each:
        try:
            for finished, _ in enumerate(each(infer, shares), start=1):
                report(finished / len(shares))
        finally:
            abandoned.set()  # After Ctrl-C, no thread should go on through its epochs.


def _prepare(model: Doc2VecModel) -> tuple[Planner, Noise]:
    """Work out once what every call on a model needs."""
    if model not in _prepared:
        counts = model.vocabulary.counts
        keep = keep_chances(counts, model.settings.subsample)
        planner = Planner(
            settings=model.settings,
            keep=keep,
            key=model.seed % 2**63,
            tree=model.weights.tree,
            alone=True,
            words=len(model.words) if model.settings.traits.context_predicts else None,
            sharing=model.sharing,
        )
        _prepared[model] = planner, noise_over(np.arange(len(counts)), counts)
    return _prepared[model]
