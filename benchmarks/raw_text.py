"""IMDB from raw text, against a scikit-learn tf-idf pipeline: training, then labelling.

Usage: python benchmarks/raw_text.py IMDB
"""

import sys
import tempfile
import time
import warnings
from dataclasses import replace
from pathlib import Path

from measuring import measure
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import twothumbs as tt


def timed(function, *arguments, **options):
    start = time.perf_counter()
    return function(*arguments, **options), time.perf_counter() - start


def quickest(function, *arguments):
    """Short jobs are timed three times, since other work on the machine can only slow them."""
    return min(timed(function, *arguments)[1] for _ in range(3))


def part(corpus, split):
    return corpus.select(row for row, each in enumerate(corpus.splits) if each == split)


def compare(corpus, orders, folder):
    train, test = part(corpus, "train"), part(corpus, "test")
    peer = make_pipeline(
        TfidfVectorizer(ngram_range=(1, orders[-1]), sublinear_tf=True), LinearSVC()
    )
    _, fitting = timed(peer.fit, train.texts, train.labels)
    accuracy, labelling = timed(peer.score, test.texts, test.labels)
    print(f"orders {orders}\n  peer: {fitting + labelling:.1f} s, {accuracy:.2%}")

    system = {"features": {"orders": orders, "weight": "tfidf"}}
    study = {"protocol": {"split": "given"}, "systems": {"svm": system}}
    options = {"corpus": corpus, "cache": folder / str(orders)}
    results, seconds = timed(tt.run_study, study, analysis=False, **options)
    share = seconds / (fitting + labelling)
    print(f"  run_study: {seconds:.1f} s, {results.systems['svm'].accuracy:.2%}, {share:.2f} of it")

    # A model of the training part alone, so that it meets the test texts as the peer does.
    study["protocol"] = {"test_fold": 0}
    tt.save_model(tt.train_model(study, "svm", **options | {"corpus": train}), folder / "model.tt")
    ours = quickest(lambda: tt.load_model(folder / "model.tt").predict(test.texts))
    theirs = quickest(peer.predict, test.texts)
    print(f"  labelling: {ours:.1f} s against {theirs:.1f} s, {theirs / ours:.1f} times")
    (folder / "one.txt").write_text(test.texts[0], encoding="utf-8")
    cold = quickest(measure, "-m", "twothumbs", "predict", folder / "model.tt", folder / "one.txt")
    print(f"  one review from a cold start: {cold:.1f} s")


def main(path):
    warnings.simplefilter("ignore", tt.TwoThumbsWarning)
    # Both sides start from the same texts in memory.
    corpus = replace(tt.read_corpus(path), unlabelled=[])
    for orders in ([1], [1, 2]):
        with tempfile.TemporaryDirectory() as folder:
            compare(corpus, orders, Path(folder))


if __name__ == "__main__":
    main(sys.argv[1])
