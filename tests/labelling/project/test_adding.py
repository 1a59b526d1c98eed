import pandas as pd
import pytest

import twothumbs as tt
from twothumbs.core import limits


def answers(project):
    rows = project.to_frame().set_index("id")
    return rows.checked.dropna().to_dict()


@pytest.mark.parametrize("dropped", [[], ["id"], ["id", "date", "product"]])
def test_rows_that_it_has_are_not_doubled(new_project, export, dropped):
    rows = export.drop(columns=dropped)
    project = new_project(rows[:300])
    project.answer(project.next()[0].id, "neg")
    assert "added 200 reviews, and had 20 already" in project.add(rows[280:500])[0]
    for again in rows[:300], rows[280:500], rows[:500].sample(frac=1, random_state=0):
        project.add(again)
    assert len(project) == 500 and len(answers(project)) == 1


def test_an_export_that_was_saved_again_is_the_same(new_project, export, tmp_path):
    rows = export.drop(columns="id").assign(votes=4)[:200]
    rows.to_csv(tmp_path / "a.csv", index=False)
    days = pd.to_datetime(rows.date)
    rows.assign(date=days).to_excel(tmp_path / "b.xlsx", index=False)
    respelt = rows.assign(date=days.dt.strftime("%d/%m/%Y"), votes="4,0").rename(columns=str.upper)
    respelt.to_csv(tmp_path / "c.csv", index=False, sep=";", encoding="utf-16")
    serial = rows.assign(date=(days - pd.Timestamp("1899-12-30")).dt.days)
    files = [tmp_path / name for name in ("a.csv", "b.xlsx", "c.csv")]
    assert len(new_project(*files, serial)) == 200
    assert len(new_project(["Caf\u00e9  noir"], ["Cafe\u0301 noir "], name="b.labels")) == 1


def test_people_who_say_the_same_are_different_reviews(new_project, export):
    def month(start, copies):
        return pd.DataFrame({"review": [*export.review[start : start + 50], *["Love it"] * copies]})

    project = new_project(month(0, 9), month(50, 6), month(98, 7))
    assert len(project) == 59 + 56 + 55
    dated = [
        pd.DataFrame({"text": ["Love it"], "date": [day]}) for day in ("2026-01-05", "2026-02-05")
    ]
    assert len(new_project(*dated, name="dated.labels")) == 2


def test_with_ids_a_changed_count_of_votes_makes_no_new_review(new_project, export):
    assert len(new_project(export[:50].assign(votes=0), export[:60].assign(votes=3))) == 60


def test_labels_become_answers_and_those_rows_are_known_in_full(new_project, shop, work):
    rows = shop.rename(columns={"truth": "Sentiment"})
    known = rows.Sentiment.where(rows.Sentiment == "neg").iloc[:600].dropna()
    project = new_project(rows.assign(Sentiment=known.replace("neg", "Negative")))
    assert answers(project) == known.to_dict()
    work(project, 200, "shares")
    interval = project.headway().shares[0].interval
    assert interval.low < (shop.truth == "neg").mean() < interval.high < interval.low + 0.12


def test_labels_give_a_new_project_its_classes(new_project, export):
    rows = export[:40].assign(label=["Spam", "ham"] * 20)
    assert new_project(rows, classes=()).classes == ["ham", "Spam"]
    assert new_project(export, classes=(), name="b.labels").classes == ["neg", "neu", "pos"]


def test_ratings_start_it_only_when_asked(new_project, export):
    rows = export[:50].assign(stars=[1, 2, 3, 4, 5] * 10)
    project = new_project(classes="neg,pos")
    assert any("--negative-max" in note for note in project.add(rows)) and not answers(project)
    project.add(rows, negative_max=2, positive_min=4)
    assert list(answers(project).values())[:4] == ["neg", "neg", "pos", "pos"]
    assert (len(project), len(answers(project)), project.classes) == (50, 40, ["neg", "pos"])


@pytest.mark.parametrize(
    "column", [{"sentiment": [0.31, -0.7] * 10}, {"label": ["A7", "B2"] * 10}, {"x": ["pos"] * 20}]
)
def test_a_column_that_may_not_be_labels_is_left_alone(new_project, export, column):
    project = new_project(export[:20].assign(**column))
    assert not answers(project) and project.classes == ["neg", "neu", "pos"]


def test_labels_of_another_kind_need_a_map(new_project, export):
    project, rows = new_project(), export[:20].assign(label=[0, 1] * 10)
    with pytest.raises(tt.InputError, match="--map"):
        project.add(rows, label_column="label")
    assert len(project) == 0
    project.add(rows, mapping={0: "neg", 1: "pos"})
    assert list(answers(project).values()) == ["neg", "pos"] * 10


def test_a_file_never_overrules_the_person(new_project, export):
    project = new_project(export[:10])
    project.answer("R0", "neu")
    notes = project.add(export[:10].assign(label="pos"))
    assert answers(project)["R0"] == "neu" and len(answers(project)) == 10
    assert "Kept your answers where the file has another label (1)." in notes


def test_labels_can_be_left_out_and_the_samples_always_are(new_project, export):
    assert not answers(new_project(export[:10].assign(label="pos"), labels=False))
    assert not answers(new_project("sample", name="sample.labels"))


def test_a_checked_sheet_keeps_its_random_sample(new_project, export, work):
    first = new_project(export)
    picked, drawn = work(first, 10, "model"), work(first, 100, "shares")
    first.answer(drawn[0], "?")
    first.withdraw(drawn[1])
    second = new_project(first.to_frame(), classes=(), name="second.labels")
    rows = second.to_frame().set_index("id")
    assert list(rows.columns) == list(first.to_frame().set_index("id").columns)
    assert answers(second) == answers(first)
    assert set(rows.index[rows.how_asked == "picked"]) == set(picked)
    assert work(second, 1, "shares") == [drawn[1]]
    work(second, 50, "shares")
    assert second.headway().checked == 150


def test_rows_with_no_text_are_kept_and_never_asked(new_project):
    project = new_project(["It broke at once.", " ", None, "It works well."])
    assert sorted(review.id for review in project.next(9)) == ["1", "4"]
    assert project.to_frame().predicted.isna().tolist() == [False, True, True, False]
    with pytest.raises(tt.InputError, match="has no text"):
        project.answer("2", "neg")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,date,product\n1,2026-01-02,Kettle\n2,2026-01-03,Desk lamp\n", "seems to hold text"),
        ("id,stars\n1,4\n2,5\n", "seems to hold text"),
        ("id,review\n1,\n2,\n", "every text is empty"),
        ("review\n", "holds no reviews"),
    ],
)
def test_a_file_with_no_texts_changes_nothing(new_project, export, save, content, message):
    project = new_project(export[:10])
    before = project.path.read_bytes()
    with pytest.raises(tt.InputError, match=message):
        project.add(save("bad.csv", content))
    assert project.path.read_bytes() == before


def test_too_many_reviews_are_refused(new_project, export, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PROJECT_REVIEWS", 15)
    with pytest.raises(tt.InputError, match="at most 15 reviews"):
        new_project(export[:10], export[10:20])


def test_a_folder_of_classes_brings_its_labels(new_project, save):
    save("films/neg/a.txt", "A dull film with no heart.")
    folder = save("films/pos/b.txt", "A warm and funny film.").parents[1]
    assert list(answers(new_project(folder)).values()) == ["neg", "pos"]
