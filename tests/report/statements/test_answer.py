"""The wording of the answer, for each way in which a study can come out."""

import random
import re
import shlex
from dataclasses import replace

import pytest

import twothumbs as tt
from twothumbs.corpus.corpus import Corpus
from twothumbs.judging.cost import Cost
from twothumbs.judging.metrics import ACCURACY
from twothumbs.judging.significance import SignificanceSettings
from twothumbs.judging.verdict import decide, with_costs
from twothumbs.report.ranking import Ranking
from twothumbs.report.statements.answer import answer_study

FIRST, SECOND, THIRD = "svm-1-presence", "svm-1-frequency", "naive-bayes-1-presence"
TIE = f"It is a tie between “{FIRST}” and “{SECOND}”."
JARGON = re.compile(r"signific|Holm|permutation|interval|\bp\b|power", re.IGNORECASE)


def words(results):
    """The headline, and the text or the command under each heading."""
    answer = answer_study(results, Ranking(results))
    said = {point.heading: point.text or point.command for point in answer.points}
    assert not JARGON.search(" ".join([answer.headline, *said.values()]))
    return answer.headline, said


def costing(results, *rates, margin=10):
    systems = {
        name: replace(system, cost=Cost(2, rate, 3_000_000))
        for (name, system), rate in zip(results.systems.items(), rates, strict=True)
    }
    costs = {name: system.cost for name, system in systems.items()}
    verdict, settings = (
        decide(ACCURACY, systems, results.comparisons),
        SignificanceSettings(margin=margin),
    )
    verdict = with_costs(verdict, results.comparisons, costs, settings)
    return replace(results, systems=systems, verdict=verdict)


def answering(run_systems, labels, metric="accuracy", **answers):
    """A study of the majority baseline and some columns of answers."""
    rows = list(map(str, range(len(labels))))
    corpus = Corpus(rows, [f"review {row}" for row in rows], labels, columns=answers)
    systems = {name: {"classifier": {"kind": "predictions", "column": name}} for name in answers}
    systems["majority"] = {"classifier": {"kind": "majority"}}
    return run_systems(corpus, systems, significance={"metric": metric})


def test_a_clear_winner(invent):
    headline, said = words(costing(invent([0.9, 0.7, 0.6]), 5_000, 9_000, 9_000))
    assert headline == f"Use “{FIRST}”. It is the clear winner."
    assert "right on 90.0% of 200 test reviews" in said["How often right"]
    assert "expect 85.1% to 93.4%" in said["How often right"]
    assert said["How sure"].startswith(f"We are sure that it is best: it beat “{SECOND}” and")
    assert "A lead that big comes by luck at most 1 time in 100." in said["How sure"]
    assert f"its lead over “{SECOND}”, the nearest, was 20.0 points." in said["How sure"]
    assert "trains in 2 s and labels about 5,000 reviews a second" in said["What it costs"]
    assert said[f"Train “{FIRST}”"] == f"twothumbs train study.toml --system {FIRST} --out model.tt"


def test_a_tie_names_the_winner_and_then_the_cheapest_that_is_shown_to_be_near(invent):
    headline, said = words(costing(invent([0.9, 0.89, 0.6]), 100, 10_000, 1_000_000))
    assert headline == (
        f"{TIE} Use “{FIRST}”, which scored highest, or “{SECOND}”, which costs less."
    )
    assert f"cannot tell it from “{SECOND}”" in said["How sure"]
    assert f"It did beat “{THIRD}”" in said["How sure"]
    assert (
        f"within 10 points of “{FIRST}” is “{SECOND}”, which trains in 2 s and labels about 10,000"
        in said["What it costs"]
    )
    assert list(said)[-2:] == [f"Train “{FIRST}”", f"Train “{SECOND}”"]


def test_a_tie_promises_no_saving_that_was_not_measured(invent):
    results = invent([0.9, 0.89])
    for each in results, costing(results, 10_000, 11_000), costing(results, 10_000, 100):
        assert words(each)[0] == f"{TIE} Use “{FIRST}”, which scored highest."
    assert words(results)[1]["What it costs"] == f"The cost of “{FIRST}” was not measured."
    _, said = words(costing(results, 10_000, 10_001))
    assert said["What it costs"].endswith(f"is shown to be within 10 points of “{FIRST}”.")
    assert SECOND not in said["What it costs"] and f"Train “{SECOND}”" not in said


@pytest.mark.parametrize(
    ("title", "aside"),
    [
        ("mine", "“mine” uses SVM on word n-grams."),
        ("svm", "“svm” uses word n-grams."),
        ("SVM on word n-grams", ""),
    ],
)
def test_a_name_is_not_explained_by_itself(invent, title, aside):
    results = invent([0.9])
    results = replace(results, systems={FIRST: replace(results.systems[FIRST], title=title)})
    assert answer_study(results, Ranking(results)).aside == aside


def test_one_system_is_not_called_best(invent):
    headline, said = words(invent([0.9]))
    assert headline == f"Only “{FIRST}” was tested."
    assert said["How sure"] == "No other system was tested, so another may be better."


@pytest.mark.parametrize("metric", ["accuracy", "macro-f1"])
def test_a_rare_class_is_told_beside_the_accuracy(run_systems, metric):
    labels = ["neg"] * 50 + ["pos"] * 950
    results = answering(run_systems, labels, metric, mine=["neg"] * 20 + ["pos"] * 980)
    headline, said = words(results)
    assert headline == "Use “mine”. It is the clear winner."
    assert "right on 97.0%" in said["How often right"]
    assert "Always answering “pos” would be right 95.0%" in said["Rarer labels"]
    assert "rare “neg” reviews, “mine” finds 40% and misses 60%." in said["Rarer labels"]
    assert ("macro-F1" in said.get("What decides", "")) == (metric == "macro-f1")
    assert ("read the caveats" in said["How sure"]) == (metric == "accuracy")
    assert said["Train “mine”"].startswith("twothumbs cannot save this system, since it")


def test_too_little_data_gets_no_recommendation(invent):
    headline, said = words(invent([0.9, 0.8], documents=30))
    assert headline == f"Too few reviews to choose. It is a tie, and “{FIRST}” scored highest."
    assert said["How sure"].endswith("label more, and test again.")


def test_nothing_better_than_the_majority(run_systems, invent):
    labels = ["neg"] * 40 + ["pos"] * 160
    with_baseline = answering(run_systems, labels, mine=["neg"] * 2 + ["pos"] * 198)
    for results, share in (with_baseline, "80.0%"), (invent([0.54, 0.3]), "50.0%"):
        headline, said = words(results)
        assert headline.startswith("Use none yet.")
        assert f"is right {share} of the time, and this test does not show" in said["How sure"]
        assert list(said)[-1] == "How sure"


@pytest.mark.parametrize("seed", range(20))
def test_it_never_claims_more_than_the_verdict(invent, seed):
    chance = random.Random(seed)
    accuracies = [chance.uniform(0.65, 0.98) for _ in range(chance.randint(2, 4))]
    results = invent(accuracies, seed=seed, test=chance.choice(["sign", "mcnemar"]))
    (headline, said), verdict = words(results), results.verdict
    assert f"“{verdict.winner}”" in headline
    assert ("clear winner" in headline) == (not verdict.tied) == ("tie" not in headline)
    if odds := re.search(r"1 time in ([\d,]+)", said["How sure"]):
        own = [pair for pair in results.comparisons if verdict.winner in (pair.a, pair.b)]
        assert max(pair.holm_p for pair in own) <= 1 / int(odds[1].replace(",", ""))


def test_the_command_trains_the_system(twothumbs, tmp_path):
    (study := tmp_path / "my study.toml").write_text('[corpus]\npath = "sample"\n[systems."a b"]\n')
    _, said = words(tt.run_study(study, jobs=1, analysis=False))
    assert twothumbs(*shlex.split(said["Train “a b”"])[1:], cwd=tmp_path).returncode == 0
    assert tt.load_model(tmp_path / "model.tt").card.system == "a b"
