import numpy as np
import pytest

from twothumbs import InputError
from twothumbs.systems.classifiers.decisions import NO_CLASS, decisions_from_logits, winners
from twothumbs.systems.classifiers.pretrained.ready import (
    logits_by_class,
    match_labels,
)

TWO, THREE = ["neg", "pos"], ["negative", "neutral", "positive"]


@pytest.mark.parametrize(
    ("labels", "classes", "mapping", "numbers"),
    [
        (["POSITIVE", "NEGATIVE"], TWO, {}, [1, 0]),
        (["LABEL_0", "LABEL_1"], TWO, {"label_0": "Negative", "LABEL_1": "pos"}, [0, 1]),
        (THREE, TWO, {"neutral": ""}, [0, NO_CLASS, 1]),
        (THREE, TWO, {"neutral": "neg"}, [0, 0, 1]),
        (["NEGATIVE", "POSITIVE"], THREE, {"NEGATIVE": "negative"}, [0, 2]),
    ],
)
def test_labels_meet_classes_in_any_spelling(labels, classes, mapping, numbers):
    assert match_labels("it", labels, classes, mapping) == numbers


@pytest.mark.parametrize(
    ("labels", "classes", "mapping", "message"),
    [
        (["LABEL_0", "LABEL_1"], TWO, {}, 'map = { "LABEL_0" = "CLASS" }'),
        (THREE, TWO, {}, 'map = { "neutral" = "CLASS" }'),
        (TWO, THREE, {}, 'can never answer "neutral".* map = '),
        (TWO, TWO, {"good": "pos"}, 'map: it has no label "good"'),
        (TWO, TWO, {"pos": "good"}, 'map: "good" is no class'),
        (TWO, TWO, {"pos": "neg"}, "at least two"),
    ],
)
def test_a_mismatch_names_map(labels, classes, mapping, message):
    with pytest.raises(InputError, match=message):
        match_labels("it", labels, classes, mapping)


def test_a_class_with_no_label_is_never_chosen():
    logits = np.random.default_rng(0).normal(size=(50, 2)) * 30
    chosen = winners(decisions_from_logits(logits_by_class(logits, [0, 2], classes=3)))
    assert chosen.tolist() == (2 * logits.argmax(axis=1)).tolist()
