import subprocess
import sys

import pytest
from pydantic import ValidationError

from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ({"window": 9}, {}),
        ({"objective": "hierarchical", "negative": 9}, {"objective": "hierarchical"}),
        ({"engine": "gensim", "weight_decay": 0.01}, {"engine": "gensim"}),
        ({"orders": [2, 1, 2]}, {"orders": [1, 2]}),
    ],
)
def test_settings_that_train_the_same_model_are_equal(one, other):
    settings = Doc2VecSettings(**one)
    assert len({settings, Doc2VecSettings(**other), Doc2VecSettings(**settings.model_dump())}) == 1


def test_a_window_counts_wherever_it_is_used():
    assert Doc2VecSettings(architecture="dbow-words", window=9).window == 9


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"orders": [2]}, "Add 1"),
        ({"orders": [1, 2], "architecture": "dm-mean"}, "single words only"),
        ({"architecture": "dm-concat", "window": 50, "dimensions": 500}, "Lower window"),
        ({"learning_rate": 0}, "greater than 0"),
    ],
)
def test_impossible_settings_are_refused(changes, message):
    with pytest.raises(ValidationError, match=message):
        Doc2VecSettings(**changes)


def test_settings_and_models_import_nothing_heavy():
    code = (
        "import sys, twothumbs.systems.features.doc2vec.model;"
        "print(*{'numba', 'gensim', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""


@pytest.mark.parametrize(
    ("architecture", "rate", "targets", "shared"),
    [
        ("dbow", 0.025, 10**7, 1),
        ("dm-mean", 0.05, 10**7, 5),
        ("dm-mean", 0.05, 0, 1),
        ("dm-mean", 0.1, 10**7, 1),
        ("dm-sum", 0.025, 10**7, 5),
        ("dm-sum", 0.05, 10**7, 1),
    ],
)
def test_negative_samples_are_shared_only_where_that_does_no_harm(
    architecture, rate, targets, shared
):
    settings = Doc2VecSettings(architecture=architecture, window=2, learning_rate=rate)
    assert settings.sharing(targets) == shared
