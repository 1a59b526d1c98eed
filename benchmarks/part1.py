"""All 24 cells of Part 1, against a plain scikit-learn pipeline on only four of them.

Usage: python benchmarks/part1.py CORPUS
"""

import sys
import tempfile
import time

from measuring import measure
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import SVC

import twothumbs as tt

OURS = """
import sys, warnings, twothumbs as tt
warnings.simplefilter("ignore")
tt.run_study("part1", corpus=sys.argv[1], cache=sys.argv[2], jobs=int(sys.argv[3]), analysis=False)
"""


def time_peer(corpus):
    """Seconds for each cell, refitted from text in every fold."""
    for highest in (1, 2):
        for steps in ([MultinomialNB()], [Normalizer(), SVC(kernel="linear")]):
            counts = CountVectorizer(token_pattern=r"[^ \n]+", ngram_range=(1, highest))
            start = time.perf_counter()
            accuracies = cross_val_score(
                make_pipeline(counts, *steps), corpus.texts, corpus.labels, cv=tt.RoundRobinKFold()
            )
            seconds = time.perf_counter() - start
            name = type(steps[-1]).__name__
            print(f"peer, {name}, up to {highest}-grams: {seconds:.0f} s, {accuracies.mean():.2%}")
            yield seconds


def main(path):
    ours = {}
    for jobs in (1, -1):
        with tempfile.TemporaryDirectory() as cache:
            ours["one core" if jobs == 1 else "all cores"] = measure("-c", OURS, path, cache, jobs)
    peer = sum(time_peer(tt.read_corpus(path)))
    print(f"peer, four cells, one core: {peer:.0f} s")
    for cores, cost in ours.items():
        print(f"twothumbs, 24 cells, {cores}: {cost}, {cost.seconds / peer:.3f} of the peer's time")


if __name__ == "__main__":
    main(sys.argv[1])
