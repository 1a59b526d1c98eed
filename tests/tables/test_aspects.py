"""Aspects as people really write them."""

import pandas as pd
import pytest

import twothumbs as tt

TEXTS = ["The soup was cold.", "Kind staff.", "We came on a Monday.", "Not read yet."]


def read(**columns):
    option = {"tags_column": "tags"} if "tags" in columns else {"aspect_column": list(columns)}
    return tt.read_corpus(pd.DataFrame({"text": TEXTS, **columns}), **option)


@pytest.mark.parametrize("nothing", ["", "none", "None", "NOT MENTIONED", " ", "N/A", None])
def test_no_mention_and_no_answer_are_kept_apart(nothing):
    corpus = read(food=["neg", nothing, nothing, "?"], staff=[nothing, "pos", "?", "?"])
    assert corpus.aspects == {"food": ["neg", "none", "none"], "staff": ["none", "pos", ""]}
    assert corpus.unlabelled.texts == TEXTS[3:]


def test_a_polarity_has_one_spelling_in_all_the_columns():
    corpus = read(food=["Negative", "neg", "neg", ""], staff=["NEG.", "", "pos", ""])
    assert set(corpus.aspects["food"][:3] + corpus.aspects["staff"][:1]) == {"neg"}


@pytest.mark.parametrize(
    "flags", [[1, 0, 0, 1], [True, False, False, True], ["yes", "", "", "yes"]]
)
def test_a_column_of_flags_is_an_aspect_with_no_polarity(flags):
    assert read(food=flags).aspects == {"food": ["yes", "none", "none", "yes"]}


@pytest.mark.parametrize(
    "both", ["food;staff", "food, staff", "Food | staff", '["food", "staff"]', "['staff', 'food']"]
)
def test_tags_in_any_list(both):
    assert read(tags=["food", both, "", "food"]).aspects == {
        "food": ["yes", "yes", "none", "yes"],
        "staff": ["none", "yes", "none", "none"],
    }


def test_a_label_may_be_missing_where_the_aspects_are_not():
    rows = pd.DataFrame({"text": TEXTS, "label": ["neg", "pos", "", ""], "food": list("-+-?")})
    corpus = tt.read_corpus(rows, aspect_column="food")
    assert (corpus.labels, corpus.aspects["food"]) == (["neg", "pos", ""], ["-", "+", "-"])


def test_a_column_of_free_text_is_refused_with_its_cause():
    rows = pd.DataFrame({"text": [f"Text {n}" for n in range(300)], "topic": range(300)})
    with pytest.raises(tt.InputError, match=r"no polarities.*--tags-column"):
        tt.read_corpus(rows, aspect_column="topic")
    with pytest.raises(tt.InputError, match="300 aspects or tags, and the limit is 200"):
        tt.read_corpus(rows, tags_column="topic")
