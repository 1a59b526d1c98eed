import dataclasses
import itertools

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.preprocessing import scale

from twothumbs.core.errors import InputError
from twothumbs.corpus.tokens.tokenize import tokenize
from twothumbs.systems.features.doc2vec import text as pieces
from twothumbs.systems.features.doc2vec.model import Tree
from twothumbs.systems.features.doc2vec.native import fitting, schedule
from twothumbs.systems.features.doc2vec.native.fitting import fit_native
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings
from twothumbs.systems.features.doc2vec.training import infer_vectors, train_doc2vec

SMALL = Doc2VecSettings(dimensions=40)


def changed(**changes):
    return Doc2VecSettings(**SMALL.model_dump() | changes)


def topic_accuracy(model, table):
    vectors = scale(infer_vectors(model, table).values.astype(float))
    return cross_val_score(LogisticRegression(), vectors, np.arange(len(table)) % 2, cv=2).mean()


def test_every_model_learns_the_topics_of_unseen_documents(settings, table, make_table):
    model = train_doc2vec(table, settings, 0)
    assert len(model.losses) == settings.epochs
    assert model.losses[-1] < model.losses[0]
    assert topic_accuracy(model, make_table(100, 60, 200, seed=1)) > 0.9
    if settings.architecture == "dbow":
        assert model.word_vectors is None
    else:
        assert model.word_vectors.shape == (len(model.words), settings.dimensions)


def test_a_model_depends_on_its_seed_alone(settings, table):
    one, again, other = (train_doc2vec(table, settings, s).weights.outputs for s in (1, 1, 2))
    assert np.array_equal(one, again)
    assert not np.array_equal(one, other)


@pytest.mark.parametrize("engine", ["native", "gensim"])
def test_each_architecture_differs(engine, table):
    names = ["dbow", "dbow-words", "dm-mean", "dm-sum", "dm-concat"]
    models = [train_doc2vec(table, changed(architecture=n, engine=engine), 0) for n in names]
    for one, other in itertools.combinations(models, 2):
        assert not np.array_equal(one.weights.outputs, other.weights.outputs)


def test_sixteen_shards_learn_and_give_the_same_bits_on_any_number_of_threads(
    settings, make_table, monkeypatch
):
    monkeypatch.setattr(schedule, "LEAST_SHARD", 10)
    monkeypatch.setattr(fitting, "deal_shards", lambda counts, _: schedule.deal_shards(counts, 256))
    table, settings = make_table(200, 100, 400), settings.model_copy(update={"epochs": 4})
    one, sixteen = (train_doc2vec(table, settings, 0, threads) for threads in (1, 16))
    assert np.array_equal(one.weights.outputs, sixteen.weights.outputs)
    assert np.array_equal(one.weights.inputs, sixteen.weights.inputs)
    assert one.losses == sixteen.losses
    assert topic_accuracy(one, make_table(100, 100, 400, seed=1)) > 0.9


@pytest.mark.parametrize("engine", ["native", "gensim"])
def test_a_text_sorted_by_topic_is_learned_in_many_loads(engine, make_table, monkeypatch):
    monkeypatch.setattr(pieces, "SEGMENT", 200)
    monkeypatch.setattr(pieces, "SEGMENTS_IN_A_LOAD", 16)
    table = make_table(200, 60, 200).select([*range(0, 200, 2), *range(1, 200, 2)])
    settings = changed(engine=engine, epochs=15, subsample=0.01, learning_rate=0.05)
    model = train_doc2vec(table, settings, 0)
    assert topic_accuracy(model, make_table(100, 60, 200, seed=1)) > 0.9


def test_training_leaves_the_table_as_it_was(make_table):
    table = make_table(500, 200, 3000)
    train_doc2vec(table, changed(epochs=1), 0)
    assert np.array_equal(table.ids, make_table(500, 200, 3000).ids)


def test_inference_shares_no_negative_samples(settings, table):
    assert train_doc2vec(table, settings.model_copy(update={"epochs": 1}), 0).sharing == 1


def test_progress_rises_to_one(table):
    shares = []
    train_doc2vec(table, SMALL, 0, progress=lambda _, done: shares.append(done))
    assert shares == sorted(shares)
    assert (shares[0], shares[-1]) == (0, 1)


@pytest.mark.parametrize("engine", ["native", "gensim"])
@pytest.mark.parametrize("words", [2, 30])
def test_a_tiny_corpus_trains(settings, engine, words, make_table):
    table = make_table(20, 4, words)
    model = train_doc2vec(table, settings.model_copy(update={"engine": engine}), 0)
    assert np.isfinite(infer_vectors(model, table).values).all()


def test_no_frequent_word_is_an_error(table):
    with pytest.raises(InputError, match="Lower min_count"):
        train_doc2vec(table, changed(min_count=10**6), 0)


def test_divergence_is_an_error(table):
    with pytest.raises(InputError, match="diverged"):
        train_doc2vec(table, changed(architecture="dm-sum", learning_rate=1, subsample=0), 0)


def test_a_model_that_learned_little_says_so(table):
    assert "learned little" in train_doc2vec(table, changed(learning_rate=1e-4), 0).notes[0]
    assert not train_doc2vec(table, changed(learning_rate=0.1), 0).notes


def test_arrays_that_would_send_a_kernel_out_of_bounds_are_refused(table):
    model = train_doc2vec(table, changed(objective="hierarchical"), 0)
    tree = model.weights.tree
    for damage in [
        {"outputs": model.weights.outputs[:-1]},
        {"tree": None},
        {"tree": Tree(tree.turns + 1000, tree.offsets)},
        {"tree": Tree(tree.turns[:-1], tree.offsets)},
    ]:
        with pytest.raises(InputError, match="damaged"):
            dataclasses.replace(model, weights=dataclasses.replace(model.weights, **damage))
    with pytest.raises(InputError, match="damaged"):
        dataclasses.replace(train_doc2vec(table, SMALL, 0), sharing=0)


def test_a_common_negative_sample_does_not_make_long_steps_run_away(monkeypatch):
    words = np.random.default_rng(0).zipf(1.5, (2_000, 200)).clip(max=3_000)
    table = tokenize(" ".join(f"w{word}" for word in row) for row in words)
    settings = Doc2VecSettings(subsample=1e-4, learning_rate=0.05)
    assert np.abs(train_doc2vec(table, settings, 0).weights.outputs).max() < 20
    monkeypatch.setattr(f"{fit_native.__module__}.MOST_PUSH_TO_STRIDE", np.inf)
    with pytest.raises(InputError, match="diverged"):
        train_doc2vec(table, settings, 0)


@pytest.mark.parametrize("run", ["* ", "= - "])
def test_a_run_of_one_word_does_not_run_away(run, monkeypatch):
    words = np.random.default_rng(0).integers(2_000, size=(1_000, 100))
    texts = [" ".join(f"w{word}" for word in row) for row in words]
    table = tokenize(text + f" {run * 30}" * (at % 50 == 0) for at, text in enumerate(texts))
    settings = Doc2VecSettings(architecture="dbow-words", negative=1, subsample=0, window=10)
    monkeypatch.setattr(fitting, "_stride", lambda *_: 12)
    trained = train_doc2vec(table, settings.model_copy(update={"learning_rate": 0.05}), 0)
    assert np.abs(trained.weights.inputs).max() < 5
