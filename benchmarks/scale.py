"""How time and memory grow with the reviews, beside scikit-learn, gensim and the earlier version.

Usage: python benchmarks/scale.py IMDB [labelled|background|release]

For the last, TWOTHUMBS_RELEASE names the earlier version's Python.
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from backgrounds import write_background
from measuring import measure, release_python

import twothumbs as tt

LABELLED = """
[systems.nb]
classifier = { kind = "naive-bayes" }
[systems.svm]
features = { weight = "presence" }
"""
LABELLED_PEER = """
import sys, pandas
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer
from sklearn.svm import LinearSVC
reviews = pandas.read_json(sys.argv[1], lines=True)
for steps in (
    [CountVectorizer(), MultinomialNB()],
    [CountVectorizer(binary=True), Normalizer(), LinearSVC()],
):
    cross_val_score(make_pipeline(*steps), reviews.text, reviews.label, cv=10, n_jobs=-1)
"""
BACKGROUND = """
[corpus]
path = "sample"
[systems.dbow]
features = { kind = "doc2vec", epochs = 1 }
"""
BACKGROUND_PEER = """
import os, sys
from gensim.models import Doc2Vec
Doc2Vec(corpus_file=sys.argv[1], dm=0, epochs=1, workers=os.cpu_count())
"""


def write_labelled(imdb, count, folder):
    rows = random.Random(0).sample(range(len(imdb)), count)
    path = folder / "reviews.jsonl"
    with path.open("w", encoding="utf-8") as file:
        for row in rows:
            print(json.dumps({"text": imdb.texts[row], "label": imdb.labels[row]}), file=file)
    return path


def run(study, option, path, python=sys.executable):
    """A study on the file, from an empty cache."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "study.toml").write_text(study)
        places = [option, path, "--cache", folder / "cache", "--out", folder / "out"]
        command = ["-m", "twothumbs", "run", folder / "study.toml", "--no-analysis", *places]
        return measure(*command, python=python)


def growth(imdb, sizes, write, study, option, peer):
    costs = {"twothumbs": [], "peer": []}
    for size in sizes:
        with tempfile.TemporaryDirectory() as folder:
            path = write(imdb, size, Path(folder))
            costs["twothumbs"].append(run(study, option, path))
            costs["peer"].append(measure("-c", peer, path))
    for who, (small, large) in costs.items():
        time = large.processor_seconds / small.processor_seconds
        memory = large.gigabytes / small.gigabytes
        print(f"{option} {who}: {sizes[0]:,}: {small}; {sizes[1]:,}: {large}")
        print(f"  processor time grew {time:.1f} times, and memory {memory:.1f}", flush=True)


def against_the_release(imdb, size):
    with tempfile.TemporaryDirectory() as folder:
        path = write_background(imdb, size, Path(folder))
        pythons = sys.executable, release_python()
        ours, theirs = (run(BACKGROUND, "--background", path, python) for python in pythons)
    print(f"--background {size:,}: twothumbs: {ours}; the release: {theirs}")
    print(f"  {ours.gigabytes / theirs.gigabytes:.2f} of its memory", flush=True)


def main(path, only=None):
    imdb = tt.read_corpus(path)
    if only in (None, "labelled"):
        growth(imdb, (2_000, 20_000), write_labelled, LABELLED, "--corpus", LABELLED_PEER)
    if only in (None, "background"):
        sizes = 100_000, 1_000_000
        growth(imdb, sizes, write_background, BACKGROUND, "--background", BACKGROUND_PEER)
    if only in (None, "release"):
        against_the_release(imdb, 400_000)


if __name__ == "__main__":
    main(*sys.argv[1:])
