"""What the data were, what was done with them, and whose work that used."""

from collections.abc import Iterator

from twothumbs.core.wording import counted, joined, percent, quoted
from twothumbs.report.formats import confidence
from twothumbs.report.ranking import Ranking
from twothumbs.report.statements.parts import Need, Sentence
from twothumbs.report.statements.verdict import describe_resampling
from twothumbs.study.results.results import Results
from twothumbs.systems.kinds.contract import SCIKIT_LEARN

_MOST_CLASSES, _MOST_ASPECTS = 5, 10
_FOLDS = {
    "round-robin": "stratified round-robin folds",
    "consecutive": "consecutive folds",
    "random": "random folds",
    "grouped": "stratified folds that keep each group together",
    "given": "folds given with the corpus",
}


def introduce(results: Results) -> Iterator[Sentence]:
    yield Sentence(results.question or results.title, Need.ESSENTIAL)
    if aspects := list(results.corpus.aspects):
        named = (
            joined(map(quoted, aspects))
            if len(aspects) <= _MOST_ASPECTS
            else f"{len(aspects)} aspects"
        )
        yield Sentence(f"The task is to find what each review says of {named}.", Need.HIGH)
    elif len(classes := list(results.corpus.labels)) <= _MOST_CLASSES:
        text = f"The task is to label each review {joined(map(quoted, classes), 'or')}."
        yield Sentence(text, Need.MEDIUM)


def describe_data(results: Results, ranking: Ranking) -> Iterator[Sentence]:
    corpus, audit = results.corpus, results.audit
    classes = f" in {len(corpus.labels)} classes"
    if not corpus.labels:
        classes = f", with {counted(sum(corpus.aspects.values()), 'mention')} of an aspect"
    elif len(corpus.labels) <= _MOST_CLASSES:
        classes = ": " + joined(f"{n:,} {quoted(label)}" for label, n in corpus.labels.items())
    documents = counted(
        corpus.documents, "model-written review" if corpus.model_written else "document"
    )
    source = corpus.citation or quoted(corpus.name)
    yield Sentence(f"The corpus, {source}, has {documents}{classes}.", Need.ESSENTIAL)
    yield Sentence(
        f"The median length is {counted(round(audit.lengths.median), 'word')}.", Need.LOW
    )
    if corpus.pretokenized:
        yield Sentence("It comes already tokenised.", Need.LOW, follows=True)
    if rated := audit.rating_phrases.documents:
        text = f"A rating, which can give the label away, appears in {counted(rated, 'text')}."
        yield Sentence(text, Need.LOW)
    models = [model for name in ranking.names if (model := results.systems[name].pretraining)]
    sources = dict.fromkeys(
        f"{counted(model.documents, 'document')} of "
        + (model.citation or (quoted(model.background) if model.background else model.source))
        for model in models
    )
    if sources:
        text = f"The vectors were learned from {joined(sources, 'or')}, without labels."
        yield Sentence(text, Need.HIGH)
        rates = {model.unknown_token_rate for model in models}
        unknown = "up to " * (len(rates) > 1) + percent(max(rates))
        text = f"Their vocabulary misses {unknown} of the corpus’s tokens."
        yield Sentence(text, Need.LOW, follows=True)


def describe_method(results: Results) -> Iterator[Sentence]:
    yield from _systems(results)
    yield from describe_protocol(results)
    settings = results.significance
    if results.comparisons:
        need = Need.HIGH if results.groups else Need.LOW
        yield Sentence(describe_resampling(results.groups), need)
        if settings.test == "permutation":
            text = (
                "The permutation test swaps two systems’ outcomes at random, up to "
                f"{settings.resamples:,} times, to see how often chance gives such a gap."
            )
            yield Sentence(text, Need.MEDIUM)
        elif settings.test == "sign":
            text = "The sign test splits ties evenly, which makes it conservative."
            yield Sentence(text, Need.MEDIUM)
    if len(results.comparisons) > 1:
        text = f"Holm’s (1979) adjustment allows for testing {len(results.comparisons):,} pairs."
        yield Sentence(text, Need.LOW)
    metric = results.verdict.decided_by
    if not metric.is_common_knowledge:
        yield Sentence(f"The verdict is by {metric.name}. {metric.definition}", Need.MEDIUM)
    level = confidence(settings.level)
    yield Sentence(
        f"Intervals on {metric.name} use {metric.interval_method}, at {level}.", Need.LOW
    )


def _systems(results: Results) -> Iterator[Sentence]:
    """In the words that each kind stored."""
    methods, systems = results.methods, counted(len(results.systems), "system")
    classifiers = joined(method.phrase for method in methods.classifiers)
    yield Sentence(f"The study uses {classifiers}, in {systems}.", Need.ESSENTIAL, "definitions")
    if ensembles := sum(bool(system.members) for system in results.systems.values()):
        subject = "One combines" if ensembles == 1 else "Some combine"
        yield Sentence(f"{subject} the scores of several others, as an ensemble.", Need.HIGH)
    for method in [*methods.classifiers, *methods.features]:
        yield from (Sentence(text, Need.HIGH) for text in method.sentences)
        for place, text in enumerate(method.details):
            follows = bool(method.sentences) and not place
            yield Sentence(text, Need.LOW if place else Need.MEDIUM, follows=follows)


def describe_protocol(results: Results) -> Iterator[Sentence]:
    protocol = results.protocol
    tested = counted(next(iter(results.systems.values())).reviews, "document")
    folds = f"{protocol.folds} {_FOLDS['grouped' if results.grouped else protocol.split]}"
    validates = protocol.validation_fold is not None
    if results.own_test_part:
        text = f"Scores are on the corpus’s own test part ({tested})."
    elif protocol.test_fold is not None:
        text = f"Scores are on one of {folds} ({tested}), held out from training."
    else:
        used = f"{protocol.folds - 1} of {folds}" if validates else folds
        text = f"Scores are pooled from cross-validation over {used} ({tested})."
    yield Sentence(text, Need.ESSENTIAL, opens=True)
    if results.copies_together:
        yield Sentence("Copies and near-copies of a text were dealt into one fold.", Need.HIGH)
    if validates:
        tuned = any(system.tuning for system in results.systems.values())
        role = "served to choose settings" if tuned else "was set aside"
        part = "The corpus’s dev part" if results.own_validation_part else "A validation fold"
        afterwards = "neither trained nor tested a reported system"
        if protocol.refit:
            afterwards = "then joined the training data"
        size = counted(results.validation_documents, "document")
        yield Sentence(f"{part} of {size} {role}, and {afterwards}.", Need.HIGH)


_WORKS = {
    "Holm": "Holm (1979). A simple sequentially rejective multiple test procedure. Scandinavian "
    "Journal of Statistics 6(2).",
    "Maaten": "van der Maaten and Hinton (2008). Visualizing data using t-SNE. JMLR 9.",
    "McNemar": "McNemar (1947). Note on the sampling error of the difference between correlated "
    "proportions or percentages. Psychometrika 12(2).",
    "Noreen": "Noreen (1989). Computer-Intensive Methods for Testing Hypotheses. Wiley.",
    "Siegel": "Siegel and Castellan (1988). Nonparametric Statistics for the Behavioral Sciences. "
    "McGraw-Hill.",
    "Wilson": "Wilson (1927). Probable inference, the law of succession, and statistical "
    "inference. JASA 22(158).",
}
_DATA = {
    "(Pang and Lee, 2004)": "Pang and Lee (2004). A sentimental education: sentiment analysis "
    "using subjectivity summarization based on minimum cuts. ACL.",
    "(Pang, Lee and Vaithyanathan, 2002)": "Pang, Lee and Vaithyanathan (2002). Thumbs up? "
    "Sentiment classification using machine learning techniques. EMNLP.",
    "(Maas et al., 2011)": "Maas, Daly, Pham, Huang, Ng and Potts (2011). Learning word vectors "
    "for sentiment analysis. ACL.",
}


def list_sources(results: Results, *, mapped: bool) -> list[tuple[str, str]]:
    """Name each thing that was used, and the work to cite for it. `mapped` is for t-SNE's map."""
    test = results.comparisons and results.significance.test
    uses = [
        ("t-SNE", "Maaten", mapped),
        ("Permutation test", "Noreen", test == "permutation"),
        ("Sign test", "Siegel", test == "sign"),
        ("McNemar test", "McNemar", test == "mcnemar"),
        ("Adjustment", "Holm", len(results.comparisons) > 1),
        ("Intervals", "Wilson", True),
    ]
    models = [system.pretraining for system in results.systems.values() if system.pretraining]
    corpora = [results.corpus, *results.test_sets.values()]
    credits = dict.fromkeys([*(c.citation for c in corpora), *(m.citation for m in models)])
    data = [("Data", _in_full(credit)) for credit in credits if credit]
    if (original := results.report.replicates) and original.reference:
        data = [("Replicated", original.reference), *data]
    methods = [*results.methods.classifiers, *results.methods.features]
    works = {use: work for method in methods for use, work in method.sources.items()}
    works |= results.verdict.decided_by.sources
    works |= SCIKIT_LEARN if results.analysis else {}
    return data + list(works.items()) + [(use, _WORKS[work]) for use, work, used in uses if used]


def _in_full(credit: str) -> str:
    return next((work for short, work in _DATA.items() if credit.endswith(short)), credit)
