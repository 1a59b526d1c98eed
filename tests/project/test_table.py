import pandas as pd
import pytest

import twothumbs as tt

SVM = {"systems": {"svm": {"tune": {"classifier.c": [0.1, 1]}}}, "protocol": {"validation_fold": 0}}
pytestmark = pytest.mark.filterwarnings("ignore::twothumbs.TwoThumbsWarning")


def test_a_corpus_has_the_answers_and_no_guess(new_project, export, shop, work):
    answered = work(project := new_project(export), 40)
    project.to_frame()
    corpus = tt.read_corpus(project)
    assert dict(zip(corpus.ids, corpus.labels, strict=True)) == shop.truth[answered].to_dict()
    assert len(corpus.unlabelled) == 1160 and corpus.columns["product"]


def test_a_study_trains_on_picked_reviews_and_never_tests_on_them(new_project, export, work):
    project = new_project(export)
    picked, drawn = work(project, 60, "model"), work(project, 150, "shares")
    project.to_frame().to_csv(sheet := project.path.with_suffix(".csv"), index=False)
    for source in project.path, sheet:
        results = tt.run_study(SVM, corpus=source, jobs=1, analysis=False)
        assert set(results.predictions["svm"].ids) < set(drawn)
        assert any("60 reviews were picked" in each for each in results.disclosures)
    ids = pd.Series(tt.read_corpus(project).ids)
    trained = {name for rows, _ in tt.study_splits({}, corpus=project.path) for name in ids[rows]}
    assert set(picked) < trained


def test_picked_reviews_alone_test_nothing(new_project, export, shop, work):
    work(project := new_project(export[:600]), 80, "model")
    with pytest.raises(tt.InputError, match="answer more at random"):
        tt.run_study(SVM, corpus=project.path, jobs=1)
    other = tt.read_corpus(shop[600:], label_column="truth")
    model = tt.train_model(SVM, "svm", corpus=other, jobs=1)
    work(project, 25, "shares")
    assert tt.evaluate(model, tt.read_corpus(project)).total == 25


def test_the_commands_take_a_project(new_project, export, work, twothumbs, tmp_path):
    work(project := new_project(export), 200)
    model, out = tmp_path / "model.tt", tmp_path / "out.csv"
    for command in (
        ["train", "baselines", "--system", "svm", "--corpus", project.path, "--out", model],
        ["predict", model, project.path, "--keep-columns", "--out", out],
        ["shares", project.path, "--by", "product", "--period", "month", "--out", tmp_path / "s"],
        ["check", project.path],
    ):
        assert (done := twothumbs(*command)).returncode == 0, done.stderr
    rows = pd.read_csv(out)
    assert rows.id.tolist() == export.id.tolist() and rows.predicted.notna().all()
    assert rows.checked.count() == 200 and tt.shares(out).whole.checked == 150


def test_exports_with_other_columns_line_up(new_project):
    first = pd.DataFrame({"Shop": ["A"], "review": ["It broke on the first day."], "id": [7]})
    second = pd.DataFrame(
        {"comment": ["It works very well."], "shop": ["B"], "id": [7], "n": [2.5]}
    )
    rows = new_project(first, second).to_frame()
    assert rows.iloc[:, :4].to_dict("list") == {
        "twothumbs_id": ["7", "7 (2)"],
        "Shop": ["A", "B"],
        "review": ["It broke on the first day.", "It works very well."],
        "id": [7, 7],
    }
    assert rows.n[1] == 2.5


def test_a_column_of_the_users_is_never_taken_for_ours(new_project, export, work):
    work(project := new_project(export.assign(checked="yes", predicted="pos")), 30, "shares")
    rows = project.to_frame()
    assert set(rows.checked) == {"yes"} and rows.twothumbs_checked.count() == 30
    assert tt.read_corpus(project).classes == ["neg", "neu", "pos"]
    assert tt.shares(project).whole.checked == tt.shares(rows).whole.checked == 30
