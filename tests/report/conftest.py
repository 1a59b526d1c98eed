"""Made-up results. The predictions are random; the scores and tests on them are the real ones."""

import random
from dataclasses import replace
from itertools import product

import pytest

from twothumbs.judging.cost import Cost
from twothumbs.judging.deployment import TestSetScores
from twothumbs.judging.metrics import ACCURACY, METRICS
from twothumbs.judging.pairs import compare_pairs
from twothumbs.judging.predictions import Predictions
from twothumbs.judging.protocol.settings import Protocol
from twothumbs.judging.scores import score_system
from twothumbs.judging.significance import SignificanceSettings
from twothumbs.judging.tuning import choose, try_out
from twothumbs.judging.verdict import decide
from twothumbs.report.render import render_reports
from twothumbs.stats.intervals import wilson_interval
from twothumbs.study.analysis import findings as vectors
from twothumbs.study.analysis import findings as wrong
from twothumbs.study.analysis.audit import Audit, Duplicates, Lengths, RatingPhrases, Sets
from twothumbs.study.analysis.findings import (
    Analysis,
    Contribution,
    ErrorAnalysis,
    Estimate,
    Explanation,
    HeatMap,
    LearningPoint,
    Manipulation,
    Review,
    Significance,
    SpaceAnalysis,
    Span,
    SystemAnalysis,
)
from twothumbs.study.analysis.settings import AnalysisSettings
from twothumbs.study.file.tables import ReportSettings
from twothumbs.study.results.results import (
    CorpusSummary,
    Ensemble,
    Results,
    SeedSpread,
    SystemResult,
    traits_of,
)
from twothumbs.systems.features.contract import Pretraining
from twothumbs.systems.model.system import System, describe_methods

MARKUP = r"=1+1 <script>alert(1)</script> #import \input{x} 100% $5_a"
GRID = {
    f"{kind}-{'and'.join(map(str, orders))}-{weight}{'-stemmed' * stem}": System(
        features={"orders": orders, "weight": weight, "stem": stem}, classifier={"kind": kind}
    )
    for orders, stem, kind, weight in product(
        [(1,), (2,), (1, 2)], [False, True], ["svm", "naive-bayes"], ["presence", "frequency"]
    )
}


def predictions(chance, accuracy, documents, classes):
    labels = [classes[row % len(classes)] for row in range(documents)]
    right = set(chance.sample(range(documents), round(accuracy * documents)))
    predicted = [
        label if row in right else chance.choice([c for c in classes if c != label])
        for row, label in enumerate(labels)
    ]
    ids, folds = list(map(str, range(documents))), [row % 5 for row in range(documents)]
    return Predictions(ids, folds, labels, predicted, [0.0] * documents)


def invent_results(
    accuracies,
    *,
    seed=0,
    documents=200,
    classes=("neg", "pos"),
    test="permutation",
    metric="accuracy",
    **report,
):
    """Results with an accuracy for each of the first systems of the grid."""
    chance = random.Random(seed)
    made = {
        name: predictions(chance, accuracy, documents, classes)
        for name, accuracy in zip(GRID, accuracies, strict=False)
    }
    significance = SignificanceSettings(test=test, resamples=200, metric=metric)
    pairs = compare_pairs(made, significance, seed)
    scores = {name: score_system(rows) for name, rows in made.items()}
    labels = {label: next(iter(made.values())).labels.count(label) for label in sorted(classes)}
    no_copies = Duplicates(*[Sets(0, 0, [])] * 4)
    return Results(
        title="A made-up study",
        question="Which system is most accurate?",
        signature="corpus:abc|seed:0",
        command="twothumbs run study.toml",
        seed=0,
        versions={"twothumbs": "0.1.0"},
        corpus=CorpusSummary(
            name="reviews",
            fingerprint="abc",
            documents=documents,
            labels=labels,
            pretokenized=False,
            citation=None,
            model_written=False,
            options={},
            notes=[],
        ),
        protocol=Protocol(split="round-robin", folds=5, metric="accuracy"),
        own_test_part=False,
        grouped=False,
        validation_documents=0,
        significance=significance,
        report=ReportSettings(**report),
        analysis_settings=AnalysisSettings(),
        background_options={},
        systems={
            name: SystemResult(
                **vars(score_system(rows)),
                title=None,
                kind="ngrams",
                **traits_of(GRID[name]),
                features=1234,
                converged=True,
                definition=GRID[name].definition,
            )
            for name, rows in made.items()
        },
        comparisons=pairs,
        test_sets={},
        disclosures=[],
        notes=[],
        failures={},
        audit=Audit(
            documents,
            labels,
            0,
            0,
            0,
            {},
            Lengths(3, 20, 21, 80),
            no_copies,
            no_copies,
            RatingPhrases(0, {}),
        ),
        analysis=None,
        methods=describe_methods([GRID[name] for name in made], documents),
        verdict=decide(METRICS[metric], scores, pairs),
    )


def add_extras(results, seed=0, text="A slow, warm film."):
    """Give results every optional part. The last two systems become doc2vec and an ensemble."""
    chance, classes = random.Random(seed), list(results.corpus.labels)
    *_, dense, blend = names = list(results.systems)
    trials = [
        try_out({"classifier.c": c}, predictions(chance, chance.random(), 40, classes), 0.05)
        for c in (0.1, 1, 10)
    ]
    elsewhere = vars(score_system(predictions(chance, 0.7, 30, classes)))
    embedded = System(features={"kind": "doc2vec"}, classifier={})
    systems = {
        name: replace(system, cost=Cost(chance.random(), 10 ** chance.uniform(1, 5), 10**6))
        for name, system in results.systems.items()
    }
    systems[dense] = replace(
        systems[dense],
        kind="doc2vec",
        **traits_of(embedded),
        definition=embedded.definition,
        expected=0.8,
        tuning=choose(trials, ACCURACY),
        seeds=SeedSpread([0, 1], [0.7, 0.8], 0.75, 0.07),
        doc2vec=Pretraining(
            background=None,
            citation=None,
            documents=200,
            dropped=0,
            evaluated_included=200,
            losses=[3.0, 2.0, 1.5],
            unknown_token_rate=0.02,
            zero_vectors=0,
            notes=[],
        ),
        test_sets={
            "recent": TestSetScores(
                **elsewhere, majority=0.5, unknown_word_rate=0.1, no_known_words=0
            )
        },
    )
    systems[blend] = replace(
        systems[blend],
        kind="ensemble",
        settings=Ensemble(ensemble=names[:-1]),
        definition=None,
        parts={},
    )
    return replace(
        results,
        systems=systems,
        methods=describe_methods([*map(GRID.get, names[:-2]), embedded], 160),
        corpus=replace(results.corpus, model_written=True),
        protocol=Protocol(split="round-robin", folds=6, validation_fold=0, metric="accuracy"),
        validation_documents=40,
        test_sets={"recent": results.corpus},
        disclosures=["The corpus is model-written.", "doc2vec trained on the evaluated texts."],
        notes=["A lesser thing happened."],
        failures={"broken": "it ran out of memory."},
        analysis=invent_analysis(chance, names, dense, classes, text),
    )


def invent_analysis(chance, names, dense, classes, text):
    def estimate():
        right = chance.randint(0, 50)
        return Estimate(right / 50, wilson_interval(right, 50), 50)

    def significance():
        p = chance.choice([0.001, 0.4])
        return Significance("permutation", p, p, p < 0.05)

    reviews = [Review(f"r{n}", classes[n % len(classes)], f"{text} {n}") for n in range(6)]
    case = wrong.Case(reviews[0], {name: wrong.Answer(classes[1], 1.5) for name in names})
    errors = ErrorAnalysis(
        documents=200,
        mistakes={name: [case] for name in names},
        constant=[],
        all_wrong=1,
        all_wrong_examples=[case],
        disagreements=[wrong.Disagreement(*names[:2], 9, 5, 4, [case])],
        slices={
            dense: [
                wrong.Slice(aspect, name, estimate(), estimate(), significance())
                for aspect, name in product(["length", "topic"], ["one", "another"])
            ]
        },
        confidence={
            dense: wrong.Confidence(
                [wrong.CoveragePoint(share, estimate()) for share in (0.5, 1)],
                [wrong.CalibrationBin(share, estimate()) for share in (0.6, 0.9)],
                0.03,
            )
        },
        notes=[],
    )
    spans = [Span(f"{word} ", chance.uniform(-1, 1)) for word in text.split()]
    why = Explanation(classes[1], 1.5, classes[1], classes[0], 0, "exact", [], spans, [])
    change = [estimate(), estimate(), estimate(), significance(), estimate(), significance()]
    system = SystemAnalysis(
        features={label: [Contribution("warm", 0.5)] for label in classes},
        feature_measure="Values are weights.",
        heat_maps=[HeatMap(f"r{n}", classes[0], why, cut=False) for n in range(2)],
        manipulations=[Manipulation("shuffle the words", *change)],
        learning_curve=[LearningPoint(size, estimate()) for size in (20, 160)],
        notes=[],
    )
    space = SpaceAnalysis(
        neighbourhoods=[vectors.Neighbourhood(reviews[0], [vectors.Neighbour(reviews[1], 0.4)])],
        nearest_words={"warm": [vectors.NearWord("tender", 0.7)]},
        closeness=[],
        probes=[
            vectors.ProbeResult(
                "sentiment", "accuracy", estimate(), estimate(), 0.5, significance()
            )
        ],
        points=[vectors.MapPoint(each, n, n % 2, n != 3) for n, each in enumerate(reviews)],
        perplexity=2.0,
        similarities=vectors.Similarities(reviews[:2], [[1, 0.2], [0.2, 1]]),
        notes=[],
    )
    return Analysis(errors, {dense: system}, {dense: space}, [])


@pytest.fixture(scope="session")
def invent():
    return invent_results


@pytest.fixture(scope="session")
def with_extras():
    return add_extras


@pytest.fixture(scope="session")
def markup():
    """Text that HTML, Markdown, typst, LaTeX and matplotlib would each obey."""
    return MARKUP


@pytest.fixture(scope="session")
def full_results():
    """Results with every part, and markup as a review, a label, a title and the author's text."""
    plain = invent_results(
        [0.9, 0.6, 0.8, 0.85], classes=("neg", MARKUP), conclusion=f"So: {MARKUP}", code="run.py"
    )
    results = add_extras(plain, text=MARKUP)
    systems = dict(results.systems)
    (dense,) = results.analysis.systems
    systems[dense] = replace(systems[dense], title=f"T {MARKUP}")
    return replace(results, systems=systems)


@pytest.fixture(scope="session")
def rendered(full_results, tmp_path_factory):
    directory = tmp_path_factory.mktemp("reports")
    render_reports(full_results, directory)
    return directory


@pytest.fixture
def visit(browser):
    """Open a folder's report.html, and afterwards require that it asked for nothing and logged
    nothing. Other keywords are those of a browser's context, such as `color_scheme`."""
    pages, problems, requests = [], [], []

    def open_report(directory, width=1100, fragment="", **options):
        viewport = {"width": width, "height": 800}
        pages.append(page := browser.new_page(offline=True, viewport=viewport, **options))
        page.set_default_timeout(10_000)
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error.message))
        page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: requests.append(request.url))
        page.goto((directory / "report.html").as_uri() + fragment)
        return page

    yield open_report
    for page in pages:
        page.close()
    assert problems == []
    assert [
        url for url in requests if not url.startswith("data:") and "/report.html" not in url
    ] == []


@pytest.fixture(scope="session")
def follow_counts():
    """Follow each link that is a count, require that many reviews, and give the addresses."""

    def follow(page):
        found = page.evaluate(
            r"""async () => {
                const counts = [];
                for (const link of document.querySelectorAll("a[href^='#'][href*='?']")) {
                    const words = link.matches(".chips a") && link.closest("#words")
                        ? link.nextElementSibling.textContent : link.textContent;
                    if (link.closest("#evidence") || !/^[\d,]+( reviews?)?$/.test(words)) continue;
                    const same = link.hash === location.hash;
                    link.click();
                    if (!same) await new Promise((go) => addEventListener("hashchange", go));
                    const status = document.querySelector("[role=status]").textContent;
                    const [said, shown] = [words, status].map((n) => parseInt(n.replace(",", "")));
                    counts.push([link.hash, said, shown]);
                }
                return counts;
            }"""
        )
        assert [each for each in found if each[1] != each[2]] == []
        return [address for address, _, _ in found]

    return follow
