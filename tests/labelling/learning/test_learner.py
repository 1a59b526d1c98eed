import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

import twothumbs as tt
from twothumbs.labelling.learning import learner, views
from twothumbs.labelling.learning.learner import Learner
from twothumbs.labelling.project.headway import measure
from twothumbs.project.store import Store

pytestmark = pytest.mark.filterwarnings("ignore::twothumbs.TwoThumbsWarning")


@pytest.mark.parametrize("classes", [("neg", "pos"), ("Bad", "Good"), ("1", "5")])
def test_the_first_guesses_come_from_the_names(new_project, sample, classes):
    said = new_project(sample.texts, classes=classes).model().predict(sample.texts)
    truth = [classes[label == "pos"] for label in sample.labels]
    assert np.mean(np.array(said) == truth) > 0.7


def test_or_from_the_descriptions(new_project, export):
    classes = {"a": "lid, leaks, water", "b": "switch, flickers, shade", "c": "burns, lever, jam"}
    model = new_project(export, classes=classes).model()
    assert model.predict(["The lid leaks.", "It flickers.", "It burns one side."]) == [*"abc"]


def test_no_answer_has_a_part_in_its_own_guess(new_project, export, work):
    twice = pd.concat([export[:300], export[:300].assign(id=export.id[300:600].to_numpy())])
    project = new_project(twice)
    for review in (asked := project.next(60)):
        project.answer(review.id, "neg")
    columns, text = ["probability_neg", "probability_neu", "probability_pos"], asked[0].text
    before = project.to_frame().set_index("review")[columns]
    project.answer(asked[0].id, "pos")
    after = project.to_frame().set_index("review")[columns]
    assert len(after.loc[text]) == 2 and after.loc[text].equals(before.loc[text])
    assert not after.equals(before)


def test_random_answers_do_not_narrow_the_intervals(new_project, export):
    project, random = new_project(export, classes="neg,pos"), np.random.default_rng(0)
    for review in project.next(300, "shares"):
        project.answer(review.id, random.choice(["neg", "pos"]))
    found = project.headway()
    assert found.reach > 0.055 and found.accuracy.interval.low < 0.5 < found.accuracy.interval.high


def test_picks_are_the_least_sure_and_never_copies(new_project, export):
    project = new_project(list(export.review[:200]) * 3)
    texts, model = [review.text for review in project.next(10, "model")], project.model()

    def leads(some):
        return np.abs(model.classify(some).scores)

    assert len(set(texts)) == 10 and leads(texts).max() < np.quantile(
        leads(export.review[:200]), 0.25
    )


@pytest.fixture(scope="module")
def saved(shop, tmp_path_factory):
    """An ensemble for two classes, which has trained on some of the shop's reviews."""
    rows = shop[:400].query("truth != 'neu'")
    systems = {
        "svm": {},
        "nb": {"classifier": {"kind": "naive-bayes"}},
        "both": {"ensemble": ["svm", "nb"]},
    }
    model = tt.train_model(
        {"systems": systems}, "both", corpus=tt.read_corpus(rows.review, rows.truth), jobs=1
    )
    tt.save_model(model, path := tmp_path_factory.mktemp("saved") / "model.tt")
    return path


def test_a_saved_model_is_the_start_and_need_not_stay(new_project, export, saved, tmp_path):
    (copy := tmp_path / "copy.tt").write_bytes(saved.read_bytes())
    project = new_project(export, classes=(), model=["ngrams", copy])
    copy.unlink()
    theirs = tt.load_model(saved).predict(export.review)
    assert project.to_frame().predicted.tolist() == project.model().predict(export.review) == theirs


def test_it_learns_a_class_that_the_saved_model_lacks(
    new_project, export, shop, saved, work, tmp_path
):
    project = new_project(export, classes="pos,neu,neg", model=["ngrams", saved])
    answered = work(project, 240)
    tt.save_model(project.model(), tmp_path / "next.tt")
    rows = project.to_frame().set_index("id").drop(answered)
    assert tt.load_model(tmp_path / "next.tt").predict(rows.review) == rows.predicted.tolist()
    assert (rows.predicted[shop.truth[rows.index] == "neu"] == "neu").mean() > 0.5
    seen = project.to_frame().query("in_sample and trained_on")
    assert len(seen) and project.model().card.total == 180 - len(seen)


def test_a_saved_model_of_other_classes_is_refused(new_project, saved):
    with pytest.raises(tt.InputError, match="has none of them"):
        new_project(classes="ham,spam", model=saved)


def test_without_the_extra_it_uses_ngrams_and_says_what_it_would_gain(
    new_project, export, monkeypatch
):
    def missing():
        raise tt.InputError('pretrained models need the extra "pretrained".')

    monkeypatch.setattr(learner, "require_extra", missing)
    with pytest.warns(tt.TwoThumbsWarning, match='points better.* the extra "pretrained"'):
        assert not new_project(export, model=()).model().reads_slowly


@pytest.mark.parametrize(
    ("name", "texts"),
    [
        ("ENGLISH_ENCODER", ["It broke in a week.", "We love it."]),
        ("MULTILINGUAL_ENCODER", ["Leider nach einer Woche kaputt.", "Wir sind sehr zufrieden."]),
    ],
)
def test_the_encoder_suits_the_language(new_project, tiny, monkeypatch, name, texts):
    for each in "ENGLISH_ENCODER", "MULTILINGUAL_ENCODER":
        monkeypatch.setattr(views, each, str(tiny.encoder if each == name else tiny.folder / "no"))
    assert new_project(texts, model=()).model().reads_slowly


def test_it_learns_while_an_encoder_is_still_reading(new_project, export, tiny, work, monkeypatch):
    monkeypatch.setattr(views, "_CHARACTERS_A_STEP", 20_000)
    project = new_project(export, model=tiny.encoder)
    drawn = work(project, 60, "shares")
    ours = Learner(Store(project.path))
    pool, stages = ours.pool, []
    for _ in range(5):
        learned = pool.learned(ours.standing)
        stages.append((learned.priors.label.views.each[0].generalises, learned.known.all()))
        assert measure(learned, 0.05).checked == 60 and len(learned.picks(5, [])) == 5
        assert pool.learned(ours.standing, every_review=True).known.all()
        pool.read_more()
    assert (stages[0], stages[-1]) == ((False, True), (True, False))
    rows = project.to_frame().set_index("id").drop(drawn)
    assert project.model().predict(rows.review) == rows.predicted.tolist()


@pytest.mark.parametrize(("name", "floor"), [("alexa", 72), ("tweets", 60), ("chinese", 72)])
def test_ngrams_learn_from_200_answers_on_real_reviews(new_project, real_data, name, floor):
    rows = pd.read_csv(real_data / "suite" / f"{name}.csv", dtype=str, keep_default_na=False)
    pool, held = rows[rows.index % 3 > 0], rows[::3]
    project, truth = new_project(pool.text, classes=sorted(set(rows.label))), dict(pool.to_numpy())
    for _ in range(10):
        for review in project.next(20, "model"):
            project.answer(review.id, truth[review.text])
    assert 100 * f1_score(held.label, project.model().predict(held.text), average="macro") > floor
