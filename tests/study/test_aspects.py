"""A study of aspects, from its corpus to a saved model."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import twothumbs as tt
from twothumbs.systems.kinds import pretrained

pytestmark = pytest.mark.filterwarnings("ignore::twothumbs.TwoThumbsWarning")
NAMES = ["leaks", "delivery", "looks"]
NB = {"classifier": {"kind": "naive-bayes"}}
WORDS = {"features": {"orders": [1, 2], "weight": "tfidf"}, "classifier": {"c": 10}}
PROTOCOL = {"folds": 3}


@pytest.fixture(scope="module")
def rows(shop, said):
    return shop[["id", "review"]].join(said[NAMES])[:300]


def corpus_of(rows, **options):
    return tt.read_corpus(rows, **{"aspect_column": NAMES, "text_column": "review"} | options)


def answers(results, system):
    """With a row for each review, and a column for each aspect."""
    found = results.aspect_predictions[system].to_frame()
    found[["review", "aspect"]] = found.id.str.split(": ", expand=True)
    return found.pivot(index="review", columns="aspect", values="predicted")[NAMES]


def trained(corpus, **systems):
    study = {"systems": systems, "protocol": PROTOCOL}
    return tt.train_model(study, list(systems)[-1], corpus=corpus, jobs=1)


def test_the_scores_are_scikit_learns(rows, run_systems):
    results = run_systems(corpus_of(rows), {"nb": NB}, protocol=PROTOCOL)
    truth, given = rows[NAMES].to_numpy(), answers(results, "nb").loc[rows.id].to_numpy()
    found = json.loads(results.to_json())["systems"]["nb"]["aspects"]
    pairs = f1_score(truth.ravel(), given.ravel(), labels=["neg", "neu", "pos"], average="micro")
    assert 0.5 < found["pair_f1"] == pytest.approx(pairs) and pairs < 1
    assert found["detection_f1"] == pytest.approx(
        f1_score(truth != "none", given != "none", average="micro")
    )
    assert [found["each"][name]["detection_f1"] for name in NAMES] == pytest.approx(
        f1_score(truth != "none", given != "none", average=None)
    )
    assert results.verdict.metric == "pair-f1"


def test_an_aspect_gets_the_answers_that_it_would_get_alone(rows, run_systems):
    folded = rows.assign(fold=np.arange(len(rows)) % 3)
    together = answers(run_systems(corpus_of(folded), {"nb": NB}), "nb")
    alone = tt.read_corpus(folded[["id", "review", "fold", "leaks"]], label_column="leaks")
    own = run_systems(alone, {"nb": NB}).predictions["nb"]
    assert together.leaks[own.ids].tolist() == own.predicted


def test_rows_not_yet_labelled_neither_train_nor_count(rows, run_systems):
    hidden = (rows.leaks == "neg") & (np.arange(len(rows)) % 3 > 0)
    corpus = corpus_of(rows.assign(leaks=rows.leaks.mask(hidden, "?")))
    found = run_systems(corpus, {"svm": WORDS}, protocol=PROTOCOL).systems["svm"].aspects
    assert found.each["leaks"].answered == len(rows) - hidden.sum()
    assert found.each["delivery"].answered == len(rows)
    assert trained(corpus, svm=WORDS).predict_aspects(rows.review[hidden])["leaks"].count("neg") > (
        0.7 * hidden.sum()
    )


def test_a_rare_aspect_is_reported_and_stops_nothing(rows, run_systems, tmp_path):
    rare = rows.assign(smell=["neg"] + [""] * (len(rows) - 1), noise="", size="?")
    corpus = corpus_of(rare, aspect_column=[*NAMES, "smell", "noise", "size"])
    results = run_systems(corpus, {"svm": WORDS, "nb": NB}, protocol=PROTOCOL)
    each = results.systems["svm"].aspects.each
    assert [name for name in each if each[name].too_few] == ["smell", "noise", "size"]
    assert not results.failures and each["leaks"].pair_f1 > 0.9
    results.save(tmp_path)
    assert "too few" in (tmp_path / "report.md").read_text("utf-8")
    again = tt.load_results(tmp_path)
    assert again.systems["svm"].aspects == results.systems["svm"].aspects
    assert answers(again, "nb").equals(answers(results, "nb"))


def test_your_own_model_and_answers_made_elsewhere(rows, tmp_path):
    theirs = rows[["id", *NAMES]].rename(columns={"leaks": "predicted_leaks", "looks": "style"})
    theirs.assign(delivery="", style=rows.looks.replace("neg", "It is **negative**.")).to_csv(
        tmp_path / "llm.csv", index=False
    )
    llm = {"kind": "predictions", "path": str(tmp_path / "llm.csv"), "aspects": {"looks": "style"}}
    study = {"systems": {"llm": {"classifier": llm}}, "protocol": PROTOCOL}
    mine = make_pipeline(CountVectorizer(), MultinomialNB())
    results = tt.run_study(study, corpus=corpus_of(rows), systems={"mine": mine}, jobs=1)
    each = results.systems["llm"].aspects.each
    assert [each[name].pair_f1 for name in NAMES] == [1, 0, 1]
    assert results.systems["mine"].aspects.pair_f1 > 0.7


def test_every_other_kind_answers(rows, run_systems, tiny):
    encoder = {"model": str(tiny.encoder)}
    systems = {
        "nbsvm": {"classifier": {"kind": "nbsvm"}},
        "maxent": {"classifier": {"kind": "maxent"}},
        "rbf": {"classifier": {"kernel": "rbf", "c": 10}},
        "both": {"ensemble": ["nbsvm", "maxent"]},
        "doc2vec": {"features": {"kind": "doc2vec", "dimensions": 8, "epochs": 2}},
        "encoder": {"features": {"kind": "encoder", **encoder}},
        "ready": {"classifier": {"kind": "pretrained", "model": str(tiny.classifier)}},
        "tuned": {"classifier": {"kind": "finetune", "epochs": 1, **encoder}},
    }
    corpus = corpus_of(rows[:150], aspect_column=["delivery"])
    results = run_systems(corpus, systems, protocol={"folds": 3, "test_fold": 0})
    assert not results.failures
    scores = {name: results.systems[name].aspects.pair_f1 for name in systems}
    assert min(scores[name] for name in ("nbsvm", "maxent", "both")) > 0.8
    assert None not in scores.values()


def test_attention_learns_is_saved_and_shows_its_words(twothumbs, tiny, tmp_path):
    system = {
        "features": {"kind": "tokens", "model": str(tiny.encoder)},
        "classifier": {"kind": "attention", "networks": 1, "width": 32, "epochs": 30},
    }
    words = np.random.default_rng(0).choice(["film", "the", "good", "bad", "plot"], (300, 4))
    has = {word: (words == word).any(axis=1) for word in ("plot", "good")}
    plot = np.where(has["plot"], np.where(has["good"], "pos", "neg"), "none")
    frame = pd.DataFrame({"review": list(map(" ".join, words)), "plot": plot})
    tt.save_model(trained(corpus_of(frame, aspect_column="plot"), one=system), tmp_path / "m.tt")
    model = tt.load_model(tmp_path / "m.tt")
    texts = ["the good plot film the", "the plot film bad the", "the good film the film", ""]
    assert model.predict_aspects(texts) == {"plot": ["pos", "neg", "none", ""]}
    assert "[+plot]" in twothumbs("explain", tmp_path / "m.tt", texts[1]).stdout


def test_a_saved_model_predicts_explains_and_is_evaluated(shop, said, rows, twothumbs, tmp_path):
    both = {"nb": NB, "svm": WORDS, "both": {"ensemble": ["nb", "svm"]}}
    model = trained(corpus_of(rows.assign(label=shop.truth)), **both)
    tt.save_model(model, tmp_path / "model.tt")
    later = shop[["review"]].assign(label=shop.truth).join(said[NAMES])[300:500]
    later.to_csv(tmp_path / "later.csv", index=False)
    run = lambda *words: twothumbs(words[0], "model.tt", *words[1:], cwd=tmp_path)  # noqa: E731

    assert run("predict", "later.csv", "--out", "out.csv").returncode == 0
    out = pd.read_csv(tmp_path / "out.csv")
    assert out.predicted.tolist() == model.predict(later.review)
    given = model.predict_aspects(later.review)
    assert {name: out[f"predicted_{name}"].tolist() for name in NAMES} == given

    scores = json.loads(run("evaluate", "later.csv", "--json").stdout)
    truth, flat = later[NAMES].to_numpy().ravel(), pd.DataFrame(given).to_numpy().ravel()
    pairs = f1_score(truth, flat, labels=["neg", "neu", "pos"], average="micro")
    assert scores["aspects"]["pair_f1"] == pytest.approx(pairs) and pairs > 0.9
    assert scores["accuracy"] == pytest.approx((out.predicted == later.label.to_numpy()).mean())

    shown = run("explain", "Also, the lid leaks. Plus, the colour is grey.", "--aspect", "leaks")
    assert "leaks: neg" in shown.stdout and "[+lid] [+leaks.]" in shown.stdout
    assert run("explain", "Fine.", "--aspect", "leeks").returncode == 2


def test_tags_have_no_polarity_and_give_no_label(rows, run_systems):
    tags = (rows[NAMES] != "none").apply(lambda row: ";".join(row.index[row]), axis=1)
    corpus = tt.read_corpus(rows[["review"]].assign(topics=tags), tags_column="topics")
    found = run_systems(corpus, {"svm": WORDS}, protocol=PROTOCOL).systems["svm"].aspects
    assert found.polarity_accuracy is None and found.pair_f1 == found.detection_f1 > 0.9
    model = trained(corpus, svm=WORDS)
    assert model.predict_aspects(["Also, the lid leaks."])["leaks"] == ["yes"]
    with pytest.raises(tt.InputError, match="gives no label, only the aspects"):
        model.predict(["The lid leaks."])


def test_the_preset_runs_without_the_extra(rows, tmp_path, monkeypatch):
    monkeypatch.setattr(pretrained, "why_no_extra", lambda: tt.InputError("install pretrained"))
    results = tt.run_study("aspects", corpus=corpus_of(rows), jobs=1, out=tmp_path)
    assert results.verdict.winner == "ngrams" and not results.failures
    assert any("best" in note and "pretrained" in note for note in results.disclosures)
