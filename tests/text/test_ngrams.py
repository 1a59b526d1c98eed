from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from twothumbs.text.ngrams import NgramFinder, learn_ngrams
from twothumbs.text.tokenize import split_tokens

documents = st.lists(st.lists(st.sampled_from("abcd"), max_size=9), min_size=1, max_size=6)


def starting_at_each_token(lists, order):
    return [tuple(each[start : start + order]) for each in lists for start in range(len(each))]


@given(documents, documents, st.integers(1, 4), st.integers(1, 3))
def test_ngrams_are_those_of_plain_slicing(training, new, order, min_count):
    table, other = (split_tokens(map(" ".join, each)) for each in (training, new))
    grams, at = learn_ngrams(table, order, min_count)
    names = [tuple(table.types[i] for i in row) for row in grams]
    counts = Counter(starting_at_each_token(training, order))
    assert names == sorted(g for g, n in counts.items() if len(g) == order and n >= min_count)

    found = NgramFinder(grams).find(other.recode(table.types), other.offsets)
    for lists, rows in (training, at), (new, found):
        expected = [
            names.index(g) if g in names else -1 for g in starting_at_each_token(lists, order)
        ]
        assert rows.tolist() == expected
