"""Cascades and students."""

import numpy as np
import pandas as pd
import pytest

import twothumbs as tt
from twothumbs.systems.features.contract import Vectorizer

pytestmark = pytest.mark.filterwarnings("ignore::twothumbs.TwoThumbsWarning")
HOST = "127.0.0.1"
WEAK, NB = {"features": {"top_k": 60}}, {"classifier": {"kind": "naive-bayes"}}


def labelled(shop, size=300):
    return tt.read_corpus(shop.review[:size], shop.truth[:size])


def run(systems, corpus, **options):
    study = {"systems": systems, "protocol": {"folds": 4, "validation_fold": 0}}
    return tt.run_study(study, corpus=corpus, jobs=1, **{"analysis": False} | options)


def train(systems, corpus, tmp_path, **options):
    study = {"systems": systems, "protocol": {"folds": 4, "validation_fold": 0}}
    model = tt.train_model(study, list(systems)[-1], corpus=corpus, jobs=1, **options)
    tt.save_model(model, tmp_path / "model.tt")
    return tt.load_model(tmp_path / "model.tt", **options)


@pytest.fixture
def oracle(llm, shop):
    """An LLM that is always right about the shop."""
    llm.answer = dict(zip(shop.review, shop.truth, strict=True)).get
    return llm.system(prompt="{text}")


def test_a_cascade_passes_on_the_least_sure_and_pays_for_those_alone(shop, llm, oracle, tmp_path):
    systems = {"weak": WEAK, "llm": oracle, "both": {"cascade": ["weak", "llm"], "passed": 0.35}}
    results = run(systems, labelled(shop), allow_host=HOST, analysis=True, out=tmp_path / "out")
    weak, both = (results.predictions[name].to_frame() for name in ("weak", "both"))
    usage = results.systems["both"].cost.usage
    assert not results.failures and len(llm.requests) == len(weak)
    assert usage.requests / len(weak) == pytest.approx(0.35, abs=0.1)
    assert usage.money == pytest.approx(
        usage.requests / len(weak) * results.systems["llm"].cost.money
    )
    changed = weak.predicted != both.predicted
    assert changed.any() and (both.predicted == both.label)[changed].all()
    assert weak.score[changed].max() < weak.score.quantile(0.5)

    model, texts = train(systems, labelled(shop), tmp_path, allow_host=HOST), shop.review[300:400]
    asked, together = len(llm.requests), model.predict(texts)
    assert 15 < len(llm.requests) - asked < 55
    assert together == [model.predict([text])[0] for text in texts]
    with pytest.raises(tt.InputError, match="allow_host"):
        tt.load_model(tmp_path / "model.tt").predict(texts)


def test_a_cascades_speed_counts_what_it_passes_on_of_new_texts(shop, monkeypatch):
    """An SVM is sure of all its training texts, and those are most of the timed ones."""

    def seconds(vectorizer, batch):
        return len(batch.texts) * (vectorizer.checked_width() == 60)

    monkeypatch.setattr(Vectorizer, "seconds_over", seconds)
    sure = {"features": {"orders": [1, 2, 3]}, "classifier": {"c": 1000}}
    systems = {"sure": sure, "slow": WEAK, "both": {"cascade": ["sure", "slow"]}}
    results = run(systems, labelled(shop, 301))
    assert 1 / results.systems["both"].cost.documents_a_second == pytest.approx(0.35, abs=0.05)


def test_they_are_tuned_after_what_they_build_on_and_nest(shop, tmp_path):
    shop.review[300:700].to_csv(tmp_path / "more.csv", index=False)
    systems = {
        "weak": WEAK | {"tune": {"classifier.c": [0.01, 1]}},
        "nb": NB,
        "blend": {"ensemble": ["weak", "nb"]},
        "student": {"teacher": "blend", "unlabelled": str(tmp_path / "more.csv")}
        | {"tune": {"features.orders": [[1], [1, 2]]}},
        "both": {"cascade": ["student", "blend"], "tune": {"passed": [0.1, 0.9]}},
    }
    results = run(systems, labelled(shop), analysis=True, out=tmp_path / "out")
    assert not results.failures
    assert [len(results.systems[name].tuning.trials) for name in ("student", "both")] == [2, 2]
    assert "cascade" in (tmp_path / "out" / "report.md").read_text("utf-8")
    assert tt.load_results(tmp_path / "out").systems["student"].builds_on == ["blend"]
    model = train(systems, labelled(shop), tmp_path)
    assert np.mean(model.predict(shop.review[700:]) == shop.truth[700:]) > 0.75
    assert tt.explain(model, "Also, the lid leaks.").spans


@pytest.mark.parametrize("student", [{}, NB], ids=["from scores", "from labels"])
def test_a_student_gains_from_untested_texts_alone(shop, llm, oracle, student, tmp_path):
    corpus, more = labelled(shop, 48), tmp_path / "more.csv"
    copies = [*corpus.texts, *(f"{text.upper()} Thanks!" for text in corpus.texts)]
    pd.DataFrame({"text": [*copies, *shop.review[48:400]]}).to_csv(more, index=False)
    taught = student | {"teacher": "llm", "unlabelled": str(more)}
    model = train({"llm": oracle, "student": taught}, corpus, tmp_path, allow_host=HOST)
    assert not any(prompt.endswith("Thanks!") for prompt in llm.prompts)
    assert not model.senders and 330 < len(llm.requests) <= 36 + 352
    alone = train({"alone": student}, corpus, tmp_path)
    right = [
        np.mean(each.predict(shop.review[400:]) == shop.truth[400:]) for each in (alone, model)
    ]
    assert right[1] > right[0] + 0.05


def test_both_answer_aspects_and_use_the_corpuss_own_unlabelled(shop, said, tmp_path):
    rows = shop[["review"]].join(said[["leaks", "delivery"]][:200]).fillna("?")[:500]
    corpus = tt.read_corpus(rows, aspect_column=["leaks", "delivery"])
    svm = {"classifier": {"c": 30}}
    systems = {"svm": svm, "nb": NB | {"teacher": "svm"}, "both": {"cascade": ["nb", "svm"]}}
    given = train(systems, corpus, tmp_path).predict_aspects(shop.review[500:])
    assert np.mean(given["delivery"] == said.delivery[500:]) > 0.9


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ({"cascade": ["nb"]}, "name two systems"),
        ({"cascade": ["nb", "mb"]}, 'no system "mb"'),
        ({"cascade": ["nb", "new"]}, "builds on itself"),
        ({"passed": 0.3}, "goes with the key cascade"),
        ({"teacher": "nb"}, "no unlabelled text"),
    ],
)
def test_mistakes_are_named(shop, system, message):
    with pytest.raises(tt.InputError, match=message):
        run({"nb": NB, "new": system}, labelled(shop))
