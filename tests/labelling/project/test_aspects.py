"""A project's aspects: naming, guessing, answering and suggesting them."""

import pandas as pd
import pytest

import twothumbs as tt

pytestmark = pytest.mark.filterwarnings("ignore::twothumbs.TwoThumbsWarning")


def frame(project):
    return project.to_frame().set_index("id")


def test_an_aspect_is_guessed_before_any_answer_and_then_learned(new_project, export, said, work):
    project = new_project(export)
    project.add_aspect("delivery", "a crushed box")
    first = frame(project).predicted_delivery
    assert (first[said.delivery == "neg"] != "none").mean() > 0.9
    assert (first[said.delivery == "none"] == "none").mean() > 0.9
    assert (first == said.delivery).mean() < 0.8
    work(project, 150)
    assert (frame(project).predicted_delivery == said.delivery).mean() > 0.9
    assert project.model().predict_aspects(["Also, it arrived a day early."])["delivery"] == ["pos"]


def test_an_aspect_that_is_added_later_is_unanswered_before(new_project, export, said, work):
    project = new_project(export)
    project.add_aspect("support")
    early = work(project, 100, "shares")
    project.add_aspect("leaks")
    assert set(frame(project).checked_leaks[early]) == {"?"}
    assert tt.shares(project).aspects["leaks"].whole.corrected is None
    late = work(project, 80, "shares")
    found = tt.shares(project).aspects
    assert (found["support"].whole.checked, found["leaks"].whole.checked) == (180, 80)
    share = found["leaks"].whole.corrected[found["leaks"].chosen].interval
    assert share.low < (said.leaks == "neg").mean() < share.high < share.low + 0.2

    corpus = tt.read_corpus(project)
    leaks = pd.Series(corpus.aspects["leaks"], corpus.ids)
    assert set(leaks[early]) == {""} and leaks[late].tolist() == said.leaks[late].tolist()


def test_its_sheet_gives_the_projects_shares(new_project, export, work):
    project = new_project(export)
    project.add_aspect("support")
    work(project, 60)
    project.add_aspect("leaks")
    work(project, 60)
    own, sheet = (tt.shares(each).to_frame() for each in (project, project.to_frame()))
    own, sheet = (each.query("label == 'neg'").set_index("aspect") for each in (own, sheet))
    assert sheet.checked["support"] == own.checked["support"]
    assert sheet.estimate["support"] == pytest.approx(own.estimate["support"], abs=0.005)
    assert sheet.low["leaks"] - 0.02 < own.estimate["leaks"] < sheet.high["leaks"]


def test_answers_outlive_renaming_dropping_and_a_new_class(new_project, export):
    project = new_project(export[:50])
    project.add_aspect("post")
    project.add_aspect("price")
    project.answer("R1", "neg", {"Post": "Negative"})
    project.answer("R1", "neu")
    project.answer("R2", "pos")
    project.rename_aspect("post", "delivery")
    project.drop_aspect("delivery")
    assert "checked_delivery" not in frame(project)
    project.add_aspect("delivery")
    checked = frame(project)[["checked_delivery", "checked_price"]]
    assert checked.loc["R1"].tolist() == ["neg", "none"]
    assert checked.loc["R2"].isna().all()


@pytest.mark.parametrize(
    ("marks", "message"),
    [
        ({"prize": "neg"}, "no aspect.*price"),
        ({"price": "dear"}, "no polarity"),
        (["price"], "give"),
    ],
)
def test_a_bad_mark_saves_nothing(new_project, export, marks, message):
    project = new_project(export[:50])
    project.add_aspect("price")
    with pytest.raises(tt.InputError, match=message):
        project.answer("R1", "neg", marks)
    assert project.history().empty


def test_a_new_problem_is_suggested_until_it_is_covered_or_dropped(new_project, shop, work):
    def suggested():
        return [each for each in project.uncovered().suggestions if "spark" in each.description]

    rows = shop.drop(columns="truth")
    sparking = rows.index[shop.truth == "neg"][::3]
    rows.loc[sparking, "review"] = [f"Awful. The plug sparks on try {n}." for n in sparking]
    project = new_project(rows)
    work(project, 150)
    (found,) = suggested()
    assert found.share == pytest.approx(len(sparking) / len(rows), abs=0.02)
    assert found.examples and all("sparks" in each for each in found.examples)
    project.drop_aspect(found.name)
    assert not suggested()
    project.add_aspect("wiring", "a plug that sparks")
    assert not any("sparks" in each for each in project.uncovered().examples)


def test_a_files_aspects_start_a_project_and_more_can_follow(new_project, export, shop, said, work):
    rows = export.assign(label=shop.truth, leaks=said.leaks)[:200]
    project = new_project(rows, aspect_column="leaks")
    assert frame(project).checked_leaks.tolist() == said.leaks[:200].tolist()
    project.add_aspect("support")
    assert len(work(project, 60, "shares")) == 60
    found = tt.shares(project)
    assert [each.whole.checked for each in (found, found.aspects["leaks"])] == [200, 200]
    assert (found.aspects["support"].whole.checked, found.aspects["support"].whole.unknown) == (
        60,
        0,
    )
