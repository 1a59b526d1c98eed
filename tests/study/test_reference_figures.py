"""Figures on the real corpora: published, or from scikit-learn, SVMlight or an earlier release."""

import json
import runpy
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

import twothumbs as tt

pytestmark = pytest.mark.filterwarnings("ignore::twothumbs.TwoThumbsWarning")

TESTS = Path(__file__).parents[1]
surface = SimpleNamespace(**runpy.run_path(str(TESTS / "release" / "surface.py")))

# Correct of 2,000: Naive Bayes plain and stemmed, then the SVM plain and stemmed.
PART1 = {
    "unigrams-frequency": (1631, 1636, 1519, 1524),
    "unigrams-presence": (1659, 1651, 1748, 1720),
    "bigrams-frequency": (1679, 1682, 1616, 1633),
    "bigrams-presence": (1707, 1713, 1694, 1715),
    "both-frequency": (1674, 1668, 1548, 1557),
    "both-presence": (1722, 1716, 1763, 1751),
}


@pytest.fixture(scope="module")
def course(real_data):
    return tt.read_corpus(real_data / "cambridge.tar.xz")


@pytest.fixture(scope="module")
def results_of(real_data, tmp_path_factory):
    """A preset's results on its own corpus. They are slow to get, so the tests share them."""

    @cache
    def run(preset):
        corpus, folder = real_data / surface.REAL_CORPORA[preset], tmp_path_factory.mktemp(preset)
        return surface.ngram_results(preset, corpus, folder, jobs=2)

    return run


@pytest.mark.parametrize("preset", surface.REAL_CORPORA)
@pytest.mark.parametrize("record", sorted(TESTS.glob("fixtures/surface-*")), ids=lambda p: p.stem)
def test_every_row_is_predicted_as_in_earlier_releases(record, preset, results_of):
    then = json.loads(record.read_text("utf-8"))["on real corpora"]
    assert surface.row_hashes(results_of(preset)) == then[preset]


def test_part1(results_of):
    systems = results_of("part1").systems
    for cell, expected in PART1.items():
        names = [f"{kind}-{cell}{stem}" for kind in ("nb", "svm") for stem in ("", "-stemmed")]
        correct = tuple(systems[name].correct for name in names)
        assert correct[:2] == expected[:2]
        assert correct[2:] == pytest.approx(expected[2:], abs=6)


def test_held_out_naive_bayes(course, run_systems):
    vary = {"features.lowercase": [False, True], "features.weight": ["frequency", "presence"]}
    grid = {"classifier": {"kind": "naive-bayes"}, "vary": vary}
    results = run_systems(
        course, {}, grid=[grid], protocol={"split": "consecutive", "test_fold": 9}
    )
    found = [(each.correct, each.features) for each in results.systems.values()]
    assert found == [(165, 52_555), (173, 52_555), (165, 45_348), (174, 45_348)]


def test_pang_s_table(results_of):
    results = results_of("pang2002")
    assert len(results.systems) == 17
    assert results.mean_gap <= 0.012


def test_pang_s_tagged_rows(course):
    example = TESTS.parent / "examples" / "pang2002-tagged.toml"
    systems = tt.run_study(example, corpus=course, analysis=False).systems
    assert systems["row6-nb"].features < systems["row2-nb"].features / 3
    assert systems["row5-svm"].accuracy > systems["row6-svm"].accuracy > 0.7
