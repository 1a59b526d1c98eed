import numpy as np
import pytest
from scipy.stats import binomtest

import twothumbs as tt


def test_a_review_has_its_cell_as_it_was_read(new_project, save):
    text = '  =1+1 &amp; <b>"so"</b>\nsecond line '
    path = save("a.csv", 'n,review\n007,"{}"\n'.format(text.replace('"', '""')))
    (review,) = new_project(path).next()
    assert review.text == text and review.columns == {"n": "007", "review": text}


def test_both_goals_mix_three_random_reviews_with_each_picked(new_project, export):
    asked = new_project(export).next(40)
    assert len({review.id for review in asked}) == 40
    assert [review.asked for review in asked] == ["random", "random", "random", "picked"] * 10


def test_an_unanswered_review_is_offered_once_more_and_again_on_reopening(new_project, export):
    project = new_project(export)
    first, second, third = (project.next(3, "shares") for _ in range(3))
    assert first == second and not {each.id for each in first} & {each.id for each in third}
    assert tt.open_project(project.path).next(3, "shares") == first


@pytest.mark.parametrize("goal", ["both", "shares", "model"])
def test_every_review_is_asked_once_and_then_none(new_project, export, work, goal):
    project = new_project(export[:45])
    asked = [name for _ in range(8) for name in work(project, 7, goal)]
    assert sorted(asked) == sorted(export.id[:45]) and project.headway().can_stop


def test_the_history_keeps_every_change(new_project, export):
    project = new_project(export)
    (review,) = project.next()
    project.skip(review.id)
    project.answer(review.id, "Negative")
    project.answer(review.id, "pos")
    project.withdraw(review.id)
    history = project.history()
    assert history.event.tolist() == ["skipped", "answered", "answered", "withdrawn"]
    assert history.checked.dropna().tolist() == ["neg", "pos"] and set(history.how_asked) == {
        "random"
    }
    assert project.to_frame().checked.count() == 0


def test_classes_can_be_added_and_renamed(new_project, export, work):
    work(project := new_project(export), 60)
    before = project.to_frame()
    project.rename_class("neg", "cross")
    after = project.to_frame()
    assert after.checked.equals(before.checked.replace("neg", "cross"))
    assert after.predicted.equals(before.predicted.replace("neg", "cross"))
    project.add_class("spam", "adverts")
    assert tt.open_project(project.path, "neg,pos").classes == ["cross", "neu", "pos", "spam"]
    assert project.model().classes == project.classes


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda project: project.answer("R1", "poss"), 'Did you mean "pos"'),
        (lambda project: project.answer("R1", None), "is no class"),
        (lambda project: project.answer("X", "neg"), "no review has the id"),
        (lambda project: project.next(2, "speed"), "goal"),
        (lambda project: project.next(-1), "number of reviews"),
        (lambda project: project.headway(5), "precision"),
        (lambda project: project.rename_class("neg", "Positive"), "already"),
        (lambda project: project.add_class("?"), "cannot be the name"),
        (lambda project: project.add("a.csv", colum="x"), "unknown option"),
        (lambda project: project.add(project.path), "is a project"),
        (lambda project: tt.shares([project, project]), "read alone"),
    ],
)
def test_a_mistake_gets_a_message(new_project, export, misuse, message):
    project = new_project(export[:5])
    with pytest.raises(tt.InputError, match=message):
        misuse(project)
    assert project.history().empty


def test_a_project_that_cannot_be_made_leaves_no_file(tmp_path):
    with pytest.raises(tt.InputError, match="two or more"):
        tt.open_project(tmp_path / "a.labels", ["only"])
    assert not list(tmp_path.iterdir())


def test_its_sheet_gives_the_same_shares(new_project, export, work):
    project = new_project(export[:700])
    work(project, 120)
    project.add(export[700:])
    work(project, 40)
    project.skip(project.next(goal="shares")[0].id)
    ours, theirs = (
        tt.shares(each, by="product").to_frame() for each in (project, project.to_frame())
    )
    figures = ["rows", "checked", "counted", "estimate", "low", "high"]
    np.testing.assert_allclose(ours[figures], theirs[figures], atol=1e-4)
    assert project.headway().shares == tt.shares(project).whole.corrected


def test_each_export_may_spell_its_dates_its_own_way(new_project, export, work):
    def spelt(rows, form):
        return rows.assign(date=rows.date.astype("datetime64[s]").dt.strftime(form))

    project = new_project(spelt(export[:600], "%d/%m/%Y"), spelt(export[600:], "%m/%d/%Y"))
    work(project, 40)
    months = {
        t.group["period"]: t.rows for t in tt.shares(project, period="month").timeline.tallies
    }
    assert months == export.date.str[:7].value_counts().to_dict()


def test_the_model_is_an_ordinary_one(new_project, export, work, tmp_path):
    answered = work(project := new_project(export), 200)
    tt.save_model(project.model(), tmp_path / "model.tt")
    model, rows = tt.load_model(tmp_path / "model.tt"), project.to_frame().set_index("id")
    others = rows.drop(answered)
    assert model.predict(others.review) == others.predicted.tolist()
    assert model.predict_proba(others.review[:5]).sum(axis=1) == pytest.approx(1)
    assert tt.explain(model, "The lid leaks.").predicted == "neg"
    sample = rows[rows.in_sample]
    right = int((sample.checked == sample.predicted).sum())
    assert (model.card.correct, model.card.total) == (right, 150)
    exact = binomtest(right, 150).proportion_ci()
    interval = project.headway().accuracy.interval
    assert (interval.low, interval.high) == pytest.approx(exact, abs=0.01)
    with pytest.raises(tt.InputError, match="trained on every one"):
        tt.evaluate(model, tt.read_corpus(project))


def test_the_answers_needed_are_about_those_that_it_takes(new_project, export, work):
    foretold = taken = 0
    for seed in range(4):
        work(project := new_project(export, name=f"{seed}.labels", seed=seed), 100, "shares")
        foretold += project.headway().needed
        while not (found := project.headway()).can_stop:
            taken += len(work(project, 20, "shares"))
        assert found.needed == 0 and found.reach <= 0.05
    assert 0.6 * foretold < taken < 1.4 * foretold


def test_skips_keep_a_person_from_stopping(new_project, export, work):
    project = new_project(export)
    for review in project.next(40, "shares"):
        project.skip(review.id)
    work(project, 300, "shares")
    found = project.headway()
    assert (found.needed, found.skipped, found.can_stop) == (0, 40, False)


def test_intervals_hold_for_a_person_who_stops_when_told(new_project, export, shop, work):
    held, truth = [], shop.truth[:400].value_counts(normalize=True)
    for seed in range(25):
        project = new_project(export[:400], name=f"{seed}.labels", seed=seed)
        while not (found := project.headway(0.12)).can_stop:
            work(project, 30)
        for name, share in zip(found.classes, found.shares, strict=True):
            held.append(share.interval.low <= truth[name] <= share.interval.high)
    assert np.mean(held) >= 0.93
