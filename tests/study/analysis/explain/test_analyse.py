from dataclasses import replace

import numpy as np
import pytest
from pydantic import TypeAdapter
from scipy.stats import binom

from twothumbs.study.analysis.explain import manipulations, refitting
from twothumbs.study.analysis.explain.manipulations import remove_negations
from twothumbs.study.analysis.findings import Analysis
from twothumbs.systems.model.on_corpus import SystemOnCorpus

BIGRAMS = {"features": {"orders": [1, 2], "weight": "presence"}}
KERNEL = {"classifier": {"kernel": "rbf"}}
BAYES = {"classifier": {"kind": "naive-bayes"}}


def harmful(found):
    return {
        each.name
        for each in found.manipulations
        if each.accuracy_significance.significant and each.accuracy_change.value < 0
    }


@pytest.mark.parametrize("members", [[{}], [KERNEL], [BAYES, KERNEL]])
def test_finds_a_giveaway_word_and_where_it_lies(planted, experiment, members):
    found = experiment(planted(150, classes=3), *members).system()
    strongest = {label: features[0].feature for label, features in found.features.items()}
    assert strongest == {"neg": "dreary", "pos": "superb", "mixed": "uneven"}
    assert harmful(found) == {"keep the first quarter", "keep the middle quarter"}


@pytest.mark.parametrize(
    ("endings", "edit"),
    [
        ({"pos": "9/10", "neg": "2/10"}, "strip rating phrases"),
        ({"pos": "it is fun", "neg": "it isn't fun"}, "remove the negations"),
        ({"pos": "hate turned love", "neg": "love turned hate"}, "shuffle the words"),
    ],
)
def test_only_the_edit_that_removes_the_cause_does_harm(planted, experiment, endings, edit):
    found = experiment(planted(120, ending=endings.get), BIGRAMS).system()
    assert {name for name in harmful(found) if "quarter" not in name} == {edit}
    (tested,) = (each for each in found.manipulations if each.name == edit)
    assert tested.score_change.interval.high < 0 and tested.score_significance.significant


def test_random_text_raises_no_more_alarms_than_the_level_allows(planted, experiment):
    corpora = [planted(200, seed=seed, ending=lambda label: "") for seed in range(30)]
    runs = [experiment(corpus).system() for corpus in corpora]
    alarms = [
        any(
            each.accuracy_significance.significant or each.score_significance.significant
            for each in run.manipulations
        )
        for run in runs
    ]
    assert sum(alarms) <= binom.ppf(0.95, len(runs), 0.05)
    curves = [[point.accuracy.value for point in run.learning_curve] for run in runs]
    assert np.mean(curves, axis=0) == pytest.approx(0.5, abs=0.03)


def test_shuffling_cannot_move_a_system_of_unigrams(reviews, experiment):
    found = experiment(reviews).system()
    shuffled = found.manipulations[0]
    assert (shuffled.score_change.value, shuffled.score_significance.p_value) == (0, 1)


@pytest.mark.parametrize("kind", ["ngrams", "doc2vec", "ensemble"])
def test_heat_maps_explain_the_very_scores_that_were_held_out(
    reviews, experiment, small_doc2vec, kind
):
    members = {"ngrams": [BIGRAMS], "doc2vec": [small_doc2vec], "ensemble": [BAYES, BIGRAMS]}
    run = experiment(reviews.select(range(80)), *members[kind])
    maps, mistakes = run.system().heat_maps, run.errors().mistakes["it"]
    assert [each.id for each in maps] == [case.review.id for case in mistakes] != []
    for each, case in zip(maps, mistakes, strict=True):
        assert each.explanation.score == pytest.approx(case.verdicts["it"].score)
        text = reviews.texts[reviews.ids.index(each.id)]
        assert "".join(span.text for span in each.explanation.spans) == text and not each.cut


@pytest.mark.parametrize("members", [[BAYES, BIGRAMS], [BAYES, BAYES]])
def test_refitting_an_ensemble_gives_the_weights_that_fitting_does(reviews, experiment, members):
    run = experiment(reviews, *members, test_fold=1)
    (split,) = run.plan.tests
    weights = refitting.refit(run.on_corpus, split, run.held_out).blend.weights
    assert weights == pytest.approx(run.on_corpus.fit(split.train).blend.weights)


@pytest.mark.parametrize("classes", [2, 3])
def test_refitting_finds_the_thresholds_without_inner_folds(
    planted, experiment, monkeypatch, classes
):
    run = experiment(planted(90, classes=classes), {"classifier": {"kind": "f1-svm"}}, test_fold=1)
    (split,) = run.plan.tests
    [fitted], held_out = run.on_corpus.fit(split.train).members, run.held_out
    monkeypatch.delattr("twothumbs.systems.classifiers.f1_svm.best_shift")
    [again] = refitting.refit(run.on_corpus, split, held_out).members
    assert np.array_equal(again.classifier.weights, fitted.classifier.weights)
    assert again.classifier.bias == pytest.approx(fitted.classifier.bias)


@pytest.mark.parametrize("protocol", [{"folds": 5, "validation_fold": 0}, {"test_fold": 2}])
def test_the_learning_curve_keeps_to_the_protocol(reviews, experiment, monkeypatch, protocol):
    run = experiment(replace(reviews, groups=reviews.columns["film"]), BAYES, **protocol)
    calls, fit, decide = [], SystemOnCorpus.fit, SystemOnCorpus.decide
    monkeypatch.setattr(
        SystemOnCorpus, "fit", lambda *given: calls.append([given[1]]) or fit(*given)
    )
    monkeypatch.setattr(
        SystemOnCorpus, "decide", lambda *given: calls[-1].append(given[2]) or decide(*given)
    )
    curve = run.system().learning_curve
    films, tested = np.array(run.corpus.groups), [call for call in calls if len(call) == 2]
    assert len(tested) >= len(curve) - 1 >= 3
    for train, test in tested:
        assert set(films[train]).isdisjoint(films[test]) and set(train) <= set(run.plan.reportable)
    assert {point.accuracy.documents for point in curve} == {len(run.held_out.rows)}
    assert curve[0].accuracy.value < curve[-1].accuracy.value


def test_says_what_it_samples_and_cuts(planted, experiment, monkeypatch):
    monkeypatch.setattr(refitting, "_TOKENS_TO_FIT", 1)
    monkeypatch.setattr(manipulations, "MOST_EDITED", 6)
    corpus = planted(40, ending=lambda label: "")
    found = experiment(replace(corpus, texts=[f"{text} " * 200 for text in corpus.texts])).system()
    assert "1 of the 4 folds" in " ".join(found.notes) and "at most 6" in " ".join(found.notes)
    assert {each.before.documents for each in found.manipulations} == {6}
    assert found.heat_maps and all(each.cut for each in found.heat_maps)


def test_a_system_that_needs_tags_skips_what_needs_new_text(planted, experiment):
    corpus = planted(40)
    tags = [" ".join("JJ" for _ in text.split()) for text in corpus.texts]
    tagged = replace(corpus, pretokenized=True, tags=tags)
    found = experiment(tagged, {"features": {"pos_tags": True}}).system()
    assert found.features["pos"][0].feature == "superb_JJ"
    assert not found.manipulations and "needs part-of-speech tags" in found.notes[-1]


@pytest.mark.parametrize(
    ("size", "classes", "protocol"),
    [
        (20, 2, {"folds": 10}),
        (20, 3, {}),
        (20, 2, {"folds": 10, "test_fold": 0}),
        (6, 2, {"folds": 3}),
    ],
)
@pytest.mark.parametrize("words", [True, False])
def test_tiny_corpora_give_results_that_repeat_and_survive_json(
    planted, experiment, small_doc2vec, size, classes, protocol, words
):
    corpus = planted(size, classes)
    corpus = corpus if words else replace(corpus, texts=["!"] * size)
    run = experiment(corpus, small_doc2vec, **protocol)
    first, second = (
        Analysis(run.errors(), {"it": run.system()}, {"it": run.space()}, []) for _ in range(2)
    )
    stored = TypeAdapter(Analysis)
    assert stored.validate_json(stored.dump_json(first)) == second


def test_words_that_only_look_like_negations_are_kept():
    assert remove_negations("A notable, no-nonsense piano; nevertheless, a knot.") is None
    assert remove_negations("I CANNOT and won’t").split() == ["I", "can", "and", "will"]
