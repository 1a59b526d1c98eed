"""Say in words what a system is, and what a setting means."""

from typing import Any

from twothumbs.classifiers.settings import Majority
from twothumbs.model.system import Doc2VecFeatures, System
from twothumbs.report.ranking import Ranking
from twothumbs.report.tables.layout import Column, Table
from twothumbs.settings import Settings
from twothumbs.study.results import Ensemble, Results
from twothumbs.wording import assignments, joined, quoted, short_key

_ORDERS = {1: "unigrams", 2: "bigrams", 3: "trigrams"}
_VALUES = {
    "naive-bayes": "Naive Bayes",
    "svm": "SVM",
    "maxent": "MaxEnt",
    "nbsvm": "NBSVM",
    "tfidf": "tf-idf",
}
_SWITCHES = {
    "features.stem": ("unstemmed text", "stemmed text"),
    "features.lowercase": ("cased text", "lower-cased text"),
    "features.negation": ("unmarked negation", "marked negation"),
    "features.position": ("unmarked position", "marked position"),
    "features.pos_tags": ("untagged words", "tagged words"),
}


def describe(key: str, value: Any) -> str:
    """
    >>> describe("features.orders", (1, 2)), describe("features.stem", False)
    ('unigrams+bigrams', 'unstemmed text')
    >>> describe("classifier.kind", "svm"), describe("classifier.c", 10)
    ('SVM', '“c = 10”')
    """
    if key == "features.orders":
        return "+".join(_ORDERS.get(order, f"{order}-grams") for order in value)
    if key in _SWITCHES and isinstance(value, bool):
        return _SWITCHES[key][value]
    if key.endswith((".kind", ".weight")):
        return _VALUES.get(value, value)
    if value is None:
        return f"the default {short_key(key)}"
    return quoted(assignments({key: value}))


def learners(results: Results) -> dict[str, System]:
    """The systems that have features and a classifier of their own, and use them."""
    return {
        name: system.settings
        for name, system in results.systems.items()
        if isinstance(system.settings, System)
        and not isinstance(system.settings.classifier, Majority)
    }


def definitions_table(results: Results, ranking: Ranking) -> Table:
    rows = [_define(results.systems[name].settings, ranking) for name in ranking.names]
    columns = [
        Column("System", [ranking.titles[name] for name in ranking.names], "words"),
        Column("Features", [features for features, _ in rows], "words"),
        Column("Classifier", [classifier for _, classifier in rows], "words"),
    ]
    caption = "The systems, after any tuning. Settings that are not shown have their defaults."
    return Table("definitions", caption, columns)


def _define(system: System | Ensemble, ranking: Ranking) -> tuple[str, str]:
    if isinstance(system, Ensemble):
        return f"scores of {joined(ranking.titles.get(n, n) for n in system.ensemble)}", "ensemble"
    features, classifier = system.features, system.classifier
    if isinstance(classifier, Majority):
        return "none", "majority class"
    if isinstance(features, Doc2VecFeatures):
        gist = f"doc2vec ({features.architecture}, {features.dimensions} dimensions)"
        said = {"architecture", "dimensions", "background"}
    else:
        weight = describe("features.weight", features.weight)
        gist = f"{weight} of {describe('features.orders', features.orders)}"
        said = {"weight", "orders"}
    kind = describe("classifier.kind", classifier.kind)
    return _with_changes(gist, features, said), _with_changes(kind, classifier, set())


def _with_changes(gist: str, settings: Settings, said: set[str]) -> str:
    changes = settings.model_dump(exclude_defaults=True, exclude={"kind", *said})
    return f"{gist}, {assignments(changes)}" if changes else gist
