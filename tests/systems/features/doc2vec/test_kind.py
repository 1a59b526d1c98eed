"""With no background, doc2vec learns from no text that scores it."""

import numpy as np
import pytest
from sklearn.svm import SVC

import twothumbs as tt
from twothumbs.systems.features.doc2vec.by_fold import ByFold

pytestmark = pytest.mark.filterwarnings("ignore::twothumbs.TwoThumbsWarning")

SETTINGS = {"dimensions": 8, "epochs": 20, "min_count": 1}
DOC2VEC = {"kind": "doc2vec", **SETTINGS}
PROTOCOL = {"folds": 3, "validation_fold": 0}


class Spy(SVC):
    seen = []  # noqa: RUF012

    def fit(self, vectors, labels):
        self.seen.append(vectors)
        return super().fit(vectors, labels)


@pytest.fixture
def corpus(sample):
    return sample.select(range(60))


def rewritten(corpus, row):
    texts = [
        f"{text} utterly new words" if at == row else text for at, text in enumerate(corpus.texts)
    ]
    return tt.read_corpus(texts, corpus.labels)


def test_a_fold_s_vectors_are_those_of_a_model_of_its_training_texts(corpus, run_systems):
    Spy.seen.clear()
    spy = {"features": DOC2VEC, "classifier": {"kind": "python", "estimator": Spy}}
    results = run_systems(corpus, {"it": spy}, protocol=PROTOCOL)
    splits = tt.study_splits({"protocol": PROTOCOL}, corpus=corpus)
    for (train, _), given in zip(splits, Spy.seen, strict=True):
        vectors = tt.Doc2Vec(**SETTINGS).fit_transform(corpus.select(train).texts)
        np.testing.assert_allclose(given, vectors - vectors.mean(axis=0), atol=1e-6)
    trained = results.systems["it"].pretraining
    assert (trained.documents, trained.evaluated_included) == (len(splits[0][0]), 0)
    assert not any("vectors learned" in each for each in results.disclosures)


@pytest.mark.parametrize("name", ["alone", "joined", "blended", "asked"])
def test_one_tested_text_moves_no_other_s_score_unless_asked(corpus, run_systems, name):
    systems = {
        "alone": {"features": DOC2VEC},
        "joined": {"features": {"kind": "joined", "parts": {"a": DOC2VEC, "b": {}}}},
        "svm": {},
        "blended": {"ensemble": ["alone", "svm"]},
        "asked": {"features": DOC2VEC | {"include_evaluated": True}},
    }
    protocol = {"folds": 3, "test_fold": 1}
    [(_, tested)] = tt.study_splits({"protocol": protocol}, corpus=corpus)
    before, after = (
        run_systems(rewritten(corpus, row), systems, protocol=protocol).predictions[name].scores
        for row in (None, tested[0])
    )
    assert before[0] != after[0] and (before[1:] == after[1:]) == (name != "asked")


def test_tuning_learns_nothing_from_the_validation_fold(corpus, tmp_path):
    Spy.seen.clear()
    classifier = {"kind": "python", "estimator": Spy}
    tuned = {"features": DOC2VEC, "classifier": classifier, "tune": {"classifier.params.C": [1, 2]}}
    study, ran = {"protocol": PROTOCOL, "systems": {"it": tuned}}, []
    tt.run_study(
        study,
        corpus=corpus,
        jobs=1,
        analysis=False,
        cache=tmp_path,
        progress=lambda *at: ran.append(at),
    )
    train = np.union1d(*tt.study_splits(study, corpus=corpus)[0])
    vectors = tt.Doc2Vec(**SETTINGS).fit_transform(corpus.select(train).texts)
    np.testing.assert_allclose(Spy.seen[0], vectors - vectors.mean(axis=0), atol=1e-6)
    # The candidates share one model, and each of the two tested folds has its own.
    assert sum(what.startswith("Training doc2vec") and done == 1 for what, done in ran) == 3


def test_unlabelled_texts_are_learned_from_unless_they_are_evaluated(corpus, run_systems):
    extra = ["A new and quiet film.", corpus.texts[0].upper()]
    more = tt.read_corpus(corpus.texts + extra, corpus.labels + [None] * 2)
    results = run_systems(more, {"it": {"features": DOC2VEC}}, protocol={"folds": 3})
    train, _ = tt.study_splits({"protocol": {"folds": 3}}, corpus=more)[0]
    assert results.systems["it"].pretraining.documents == len(train) + 1


def test_its_space_is_measured_only_on_texts_that_it_did_not_learn_from(corpus, monkeypatch):
    monkeypatch.delattr(ByFold, "_train")  # Tasks have trained them all.
    study = {"protocol": {"folds": 3}, "systems": {"it": {"features": DOC2VEC}}}
    results = tt.run_study(study, corpus=corpus, jobs=1)
    space, (_, tested) = results.analysis.spaces["it"], tt.study_splits(study, corpus=corpus)[0]
    assert not results.failures and len(space.points) == len(corpus)
    assert {each.vectors.documents for each in space.closeness + space.probes} == {len(tested)}
