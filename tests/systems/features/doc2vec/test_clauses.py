import numpy as np
import pytest

import twothumbs as tt
from twothumbs.core.tasks.cores import limited_to
from twothumbs.corpus.tokens.tokenize import tokenize
from twothumbs.systems.features.doc2vec import clauses
from twothumbs.systems.features.doc2vec.clauses import PLACE_COLUMNS, clause_vectors
from twothumbs.systems.features.doc2vec.model import survival
from twothumbs.systems.kinds.contract import size_of

pytestmark = pytest.mark.filterwarnings("ignore::twothumbs.TwoThumbsWarning")

SETTINGS = {"dimensions": 20, "epochs": 20, "min_count": 1, "orders": [1, 2]}
ATTENDING = {
    "features": {"kind": "clauses", **SETTINGS},
    "classifier": {"kind": "attention", "networks": 1, "width": 8},
}


@pytest.fixture(scope="module")
def model(sample):
    return tt.Doc2Vec(**SETTINGS).fit(sample.texts).model_


def test_a_clause_points_as_the_centred_mean_of_the_targets_that_start_in_it(model):
    words, [pairs] = model.words, model.vocabulary.grams
    names = [*words, *(f"{words[a]} {words[b]}" for a, b in pairs)]
    kept = survival(counts := model.vocabulary.counts, model.settings.subsample)
    outputs = model.weights.outputs[:, :20]
    outputs = outputs - np.average(outputs, axis=0, weights=counts * kept)
    found = clause_vectors(model, tokenize(["The film, and the qqq"]))
    targets = [["the", "the film", "film", "film ,", ",", ", and"], ["and", "and the", "the"]]
    for vector, own in zip(found.values[:, :20], targets, strict=True):
        rows = [names.index(name) for name in own if name in names]
        expected = kept[rows] @ outputs[rows]
        cosine = vector @ expected / np.linalg.norm(vector) / np.linalg.norm(expected)
        assert len(rows) > 2 and cosine > 0.9995


def test_a_text_s_vectors_owe_nothing_to_the_others(model, sample, monkeypatch):
    monkeypatch.setattr(clauses, "_BLOCK_TOKENS", 200)
    texts = ["", *sample.texts[:30], "qqq", ""]
    with limited_to(3):
        together = clause_vectors(model, tokenize(texts))
    for row, text in enumerate(texts):
        alone = clause_vectors(model, tokenize([text])).values
        assert np.array_equal(together[np.array([row])].padded()[0][0], alone)
    assert not together.values[-2:, :-PLACE_COLUMNS].any()
    assert clause_vectors(model, tokenize([])).shape == (0, 20 + PLACE_COLUMNS)


def test_with_no_background_a_tested_text_moves_no_other_s_score(sample, run_systems):
    corpus, protocol = sample.select(range(60)), {"folds": 3, "test_fold": 1}
    systems = {"it": ATTENDING, "svm": {}, "both": {"ensemble": ["it", "svm"]}}
    [(_, tested)] = tt.study_splits({"protocol": protocol}, corpus=corpus)
    changed = [
        f"{text} new, words" if at == tested[0] else text for at, text in enumerate(corpus.texts)
    ]
    before, after = (
        run_systems(tt.read_corpus(texts, corpus.labels), systems, protocol=protocol).predictions
        for texts in (corpus.texts, changed)
    )
    for name in "it", "both":
        assert before[name].scores[0] != after[name].scores[0]
        assert before[name].scores[1:] == after[name].scores[1:]


def test_a_model_that_two_members_share_is_saved_once(sample, tmp_path):
    shared = {**SETTINGS, "dimensions": 200, "epochs": 5, "include_evaluated": True}
    systems = {
        "clauses": ATTENDING | {"features": {"kind": "clauses", **shared}},
        "whole": {"features": {"kind": "doc2vec", **shared}},
        "both": {"ensemble": ["clauses", "whole"]},
    }
    study = {"systems": systems, "protocol": {"folds": 2}}
    trained = tt.train_model(study, "both", corpus=sample, jobs=1)
    tt.save_model(trained, path := tmp_path / "model.tt")
    assert path.stat().st_size < 1.5 * trained.members[0].vectorizer.doc2vec.weights.outputs.nbytes
    assert size_of(trained.parts) < path.stat().st_size
    assert np.array_equal(tt.load_model(path).decide(sample.texts), trained.decide(sample.texts))


@pytest.mark.parametrize("given", [{"objective": "hierarchical"}, {"architecture": "dm-concat"}])
def test_a_model_with_no_vector_for_each_word_is_refused(given, sample, run_systems):
    with pytest.raises(tt.InputError, match="one vector for each word"):
        run_systems(sample, {"it": ATTENDING | {"features": {"kind": "clauses", **given}}})
