"""What the data were, and what was done with them."""

from collections.abc import Iterator

from twothumbs.classifiers.settings import Svm
from twothumbs.report.formats import confidence, percent
from twothumbs.report.prose.sentence import Need, Sentence
from twothumbs.report.prose.usage import Usage
from twothumbs.report.ranking import Ranking
from twothumbs.report.tables.definitions import describe
from twothumbs.study.results import Results
from twothumbs.wording import counted, joined, quoted

_MOST_CLASSES = 5
_MANY_COPIES = 0.01
_CLASSIFIERS = {
    "naive-bayes": "multinomial Naive Bayes",
    "svm": "a support vector machine (SVM; Joachims, 1999)",
    "maxent": "logistic regression (MaxEnt)",
    "nbsvm": "an SVM on Naive Bayes weights (NBSVM; Wang and Manning, 2012)",
    "majority": "a majority-class baseline",
}
_FOLDS = {
    "round-robin": "stratified round-robin folds",
    "consecutive": "consecutive folds",
    "random": "random folds",
    "grouped": "stratified folds that keep each group together",
    "given": "folds given with the corpus",
}


def describe_data(results: Results, ranking: Ranking) -> Iterator[Sentence]:
    corpus, audit = results.corpus, results.audit
    classes = f" in {len(corpus.labels)} classes"
    if len(corpus.labels) <= _MOST_CLASSES:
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
    copies = [audit.exact_duplicates, audit.near_duplicates]
    if sets := sum(each.across_splits.count or each.across_folds.count for each in copies):
        text = (
            f"Copies or near-copies of one text span training and test data in "
            f"{counted(sets, 'case')}, which can inflate scores."
        )
        yield Sentence(text, Need.HIGH if sets > _MANY_COPIES * corpus.documents else Need.LOW)
    models = [model for name in ranking.names if (model := results.systems[name].doc2vec)]
    sources = dict.fromkeys(
        f"{counted(model.documents, 'document')} of "
        + (
            model.citation
            or (quoted(model.background) if model.background else "the corpus itself")
        )
        for model in models
    )
    if sources:
        text = f"For doc2vec, the training text was {joined(sources, 'or')}, without labels."
        yield Sentence(text, Need.HIGH)
        rates = {model.unknown_token_rate for model in models}
        unknown = "up to " * (len(rates) > 1) + percent(max(rates))
        text = f"Its vocabulary misses {unknown} of the corpus’s tokens."
        yield Sentence(text, Need.LOW, follows=True)


def describe_method(results: Results) -> Iterator[Sentence]:
    usage = Usage.of(results)
    yield from _classifiers(results, usage)
    yield from _ngrams(usage)
    yield from _doc2vec(usage)
    yield from _protocol(results)
    settings = results.significance
    if results.comparisons:
        text = "Tests are paired by document, and assume that documents are independent."
        yield Sentence(text, Need.HIGH)
        if settings.test == "permutation":
            text = (
                "The permutation test swaps two systems’ outcomes at random, up to "
                f"{settings.resamples:,} times, to see how often chance gives such a gap."
            )
            yield Sentence(text, Need.LOW)
        elif settings.test == "sign":
            text = "The sign test splits ties evenly, which makes it conservative."
            yield Sentence(text, Need.LOW)
    if len(results.comparisons) > 1:
        text = f"Holm’s (1979) adjustment allows for testing {len(results.comparisons):,} pairs."
        yield Sentence(text, Need.LOW)
    yield Sentence(
        f"Intervals on accuracy are Wilson’s, at {confidence(settings.level)}.", Need.LOW
    )


def _classifiers(results: Results, usage: Usage) -> Iterator[Sentence]:
    kinds, systems = usage.classifier_kinds, counted(len(results.systems), "system")
    classifiers = joined(text for kind, text in _CLASSIFIERS.items() if kind in kinds)
    yield Sentence(f"The study uses {classifiers}, in {systems}.", Need.ESSENTIAL, "definitions")
    if usage.ensembles:
        subject = "One combines" if usage.ensembles == 1 else "Some combine"
        yield Sentence(f"{subject} the scores of several others, as an ensemble.", Need.HIGH)
    if "naive-bayes" in kinds:
        text = "Naive Bayes is smoothed, and assumes that features are independent given the class."
        yield Sentence(text, Need.MEDIUM)
    if svms := [each for each in usage.classifiers if isinstance(each, Svm)]:
        kernels = joined(dict.fromkeys(each.kernel.replace("rbf", "RBF") for each in svms), "or")
        text = f"The SVM is scikit-learn’s, set up as SVMlight; its kernel is {kernels}."
        yield Sentence(text, Need.MEDIUM)


def _ngrams(usage: Usage) -> Iterator[Sentence]:
    if not (ngrams := usage.ngrams):
        return
    sizes = sorted({each.orders for each in ngrams}, key=lambda each: (len(each), each))
    orders = joined((describe("features.orders", each) for each in sizes), "or")
    weights = dict.fromkeys(describe("features.weight", each.weight) for each in ngrams)
    text = f"Word features are {orders}, weighted by {joined(weights, 'or')}"
    if stemmed := [each for each in ngrams if each.stem]:
        how = "with" if stemmed == ngrams else "with or without"
        text += f", {how} {'Porter (1980) ' * usage.porter}stemming"
    yield Sentence(f"{text}.", Need.HIGH)
    if "presence" in weights:
        text = "Presence records whether a feature occurs in a document, not how often."
        yield Sentence(text, Need.LOW, follows=True)
    if any(each.negation for each in ngrams):
        text = "Negation marking tags each word between a negation and the next punctuation."
        yield Sentence(text, Need.LOW)
    if any(each.position for each in ngrams):
        text = "Position marking tags each word with the part of the text that it lies in."
        yield Sentence(text, Need.LOW)


def _doc2vec(usage: Usage) -> Iterator[Sentence]:
    if not (engines := {each.engine for each in usage.doc2vec}):
        return
    text = (
        "Document vectors come from doc2vec (Le and Mikolov, 2014), which learns a dense "
        "vector for each text by predicting its words."
    )
    yield Sentence(text, Need.HIGH)
    trainer = "twothumbs’s own engine, which"
    if "gensim" in engines:
        trainer = f"gensim or {trainer}" if "native" in engines else "gensim; twothumbs"
    text = f"Training used {trainer} then inferred each review’s vector with the model fixed."
    yield Sentence(text, Need.MEDIUM, follows=True)


def _protocol(results: Results) -> Iterator[Sentence]:
    protocol = results.protocol
    tested = counted(next(iter(results.systems.values())).total, "document")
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
    if validates:
        tuned = any(system.tuning for system in results.systems.values())
        role = "served to choose settings" if tuned else "was set aside"
        text = (
            f"A validation fold of {counted(results.validation_documents, 'document')} {role}, "
            "and neither trained nor tested a reported system."
        )
        yield Sentence(text, Need.HIGH)
