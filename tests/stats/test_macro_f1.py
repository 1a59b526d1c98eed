from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from twothumbs.errors import InputError
from twothumbs.stats.macro_f1 import macro_f1_test


def rational_macro_f1(labels, predicted):
    classes = {*labels, *predicted}
    hits = [label for label, guess in zip(labels, predicted, strict=True) if label == guess]
    f1 = (Fraction(2 * hits.count(c), labels.count(c) + predicted.count(c)) for c in classes)
    return sum(f1) / len(classes)


@given(st.lists(st.tuples(*[st.sampled_from("xyz")] * 3), min_size=1, max_size=7))
def test_agrees_with_rational_enumeration_and_scikit_learn(rows):
    labels, a, b = zip(*rows, strict=True)
    gaps = []
    for pairs in product(*[[(first, second), (second, first)] for _, first, second in rows]):
        first, second = zip(*pairs, strict=True)
        gaps.append(abs(rational_macro_f1(labels, first) - rational_macro_f1(labels, second)))
    result = macro_f1_test(labels, a, b)
    assert result.p_value == Fraction(sum(gap >= gaps[0] for gap in gaps), len(gaps))
    expected = f1_score(labels, a, average="macro") - f1_score(labels, b, average="macro")
    assert result.difference == pytest.approx(expected)


@pytest.mark.parametrize("classes", [2, 4])
def test_sampling_approaches_enumeration(classes):
    random = np.random.default_rng(0)
    labels, a = random.integers(classes, size=(2, 40))
    b = np.where(np.arange(40) < 16, (a + 1) % classes, a)
    enumerated, sampled = (macro_f1_test(labels, a, b, r) for r in (2**16, 2**16 - 1))
    assert (enumerated.exact, sampled.exact) == (True, False)
    assert sampled.p_value == pytest.approx(enumerated.p_value, abs=0.007)


def test_refuses_unpaired_predictions():
    with pytest.raises(InputError, match="same items"):
        macro_f1_test([0, 1], [0, 1], [0])
