import os
import subprocess
import sys

import numpy as np
import pytest
from sklearn.preprocessing import normalize

from twothumbs.core.errors import InputError
from twothumbs.corpus.tokens.table import TokenTable
from twothumbs.systems.features.doc2vec.gensim_engine import copy_weights, fit_gensim
from twothumbs.systems.features.doc2vec.model import Doc2VecModel, huffman_tree
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings
from twothumbs.systems.features.doc2vec.text import StoredTable
from twothumbs.systems.features.doc2vec.training import infer_vectors, train_doc2vec
from twothumbs.systems.features.doc2vec.vocabulary import learn_targets

pytest.importorskip("gensim")

GENSIM = Doc2VecSettings(engine="gensim", dimensions=40, epochs=2)


def fit(table, settings):
    text = learn_targets(StoredTable.of(table), settings.orders, settings.min_count)
    vocabulary, peer = text.vocabulary, fit_gensim(text, settings, 0, lambda done: None)
    weights = copy_weights(peer, len(vocabulary.counts), settings)
    return peer, Doc2VecModel(settings, 0, vocabulary, weights, [], len(table), [])


def test_native_inference_agrees_with_infer_vector(settings, table):
    peer, model = fit(table, settings.model_copy(update={"infer_epochs": 100}))
    sample = table.select(range(20))
    ours = infer_vectors(model, sample).values
    numbered = [[str(model.words.index(w)) for w in sample.tokens(row)] for row in range(20)]
    rate = settings.learning_rate  # gensim would go on from the rate of its last call to train.
    theirs = np.array([peer.infer_vector(words, rate, 1e-4, epochs=100) for words in numbered])

    cosines = normalize(ours) @ normalize(theirs).T
    assert cosines.diagonal().mean() > 0.95
    # What all documents have in common would pass that, but not this.
    centred = normalize(ours - ours.mean(axis=0)) * normalize(theirs - theirs.mean(axis=0))
    assert centred.sum(axis=1).mean() > 0.95
    assert np.linalg.norm(ours) == pytest.approx(np.linalg.norm(theirs), rel=0.1)


def test_ngrams_are_trained_as_targets(table):
    model = train_doc2vec(table, GENSIM.model_copy(update={"orders": (1, 2)}), 0)
    bigram_rows = model.weights.outputs[len(model.words) :]
    assert len(bigram_rows) > 0
    assert bigram_rows.any(axis=1).all()


def test_the_huffman_tree_is_as_short_as_gensims(table):
    _, model = fit(table, GENSIM.model_copy(update={"objective": "hierarchical"}))
    counts = model.vocabulary.counts
    ours, theirs = huffman_tree(counts, [np.arange(len(counts))]), model.weights.tree
    assert np.diff(ours.offsets) @ counts == np.diff(theirs.offsets) @ counts


def test_tokens_past_ten_thousand_are_trained():
    ids = np.repeat(np.array([0, 1], np.int32), [11_000, 500])
    table = TokenTable(["early", "late"], ids, np.array([0, len(ids)]))
    settings = GENSIM.model_copy(update={"architecture": "dm-mean", "subsample": 0.0})
    late = train_doc2vec(table, settings, 0).word_vectors[1]
    assert abs(late).max() > 1 / settings.dimensions  # It started within that.


def test_a_new_process_trains_the_same_model():
    code = (
        "from twothumbs.systems.features.doc2vec.estimator import Doc2Vec;"
        "model = Doc2Vec(engine='gensim', architecture='dm-mean', dimensions=40, subsample=0);"
        "print(model.fit(['a fine film', 'a dull film'] * 9).model_.weights.outputs.tolist())"
    )
    one, other = (
        subprocess.check_output(
            [sys.executable, "-c", code], env=os.environ | {"PYTHONHASHSEED": s}
        )
        for s in "12"
    )
    assert one == other


def test_a_missing_gensim_is_explained(table, monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(InputError, match="use the native engine"):
        train_doc2vec(table, GENSIM, 0)
