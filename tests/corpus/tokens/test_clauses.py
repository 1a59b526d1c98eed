import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from twothumbs.corpus.tokens.clauses import LONGEST_CLAUSE, clause_starts
from twothumbs.corpus.tokens.tokenize import tokenize


def clauses_of(texts):
    table = tokenize(texts)
    starts, counts = clause_starts(table)
    pieces = iter(np.split(np.array(table.types, object)[table.ids], starts[1:]))
    return [[" ".join(next(pieces)) for _ in range(count)] for count in counts]


def test_a_clause_keeps_its_punctuation():
    assert clauses_of(["Slow (very), but good!? See it", "", "Fine."]) == [
        ["slow (", "very ) ,", "but good ! ?", "see it"],
        [""],
        ["fine ."],
    ]


def test_chinese_punctuation_ends_a_clause():
    assert len(clauses_of(["很好吃，但是太慢了。再也不买"])[0]) == 3


@given(st.lists(st.lists(st.sampled_from(["a", "b " * 50, ",", "."]), max_size=8), max_size=5))
def test_a_text_s_clauses_hold_it_whole_and_owe_nothing_to_the_others(words):
    texts = list(map(" ".join, words))
    for text, clauses in zip(texts, clauses_of(texts), strict=True):
        assert " ".join(clauses).split() == tokenize([text]).tokens(0)
        assert max(len(each.split()) for each in clauses) <= LONGEST_CLAUSE
        assert [clauses] == clauses_of([text])
