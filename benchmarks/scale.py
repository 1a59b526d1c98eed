"""How time and memory grow with ten times the reviews, beside scikit-learn and gensim.

Usage: python benchmarks/scale.py IMDB [labelled|background]
"""

import json
import random
import sys
import tempfile
from pathlib import Path

from measuring import measure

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


def write_background(imdb, count, folder):
    """Each review is the first half of one real review and the second half of another."""
    texts, rng = [" ".join(t.split()) for t in imdb.texts + imdb.unlabelled], random.Random(0)
    path = folder / "reviews.txt"
    with path.open("w", encoding="utf-8") as file:
        for _ in range(count):
            a, b = rng.choices(texts, k=2)
            print(
                a.rsplit(" ", a.count(" ") // 2)[0], b.split(" ", b.count(" ") // 2)[-1], file=file
            )
    return path


def growth(imdb, sizes, write, study, option, peer):
    costs = {"twothumbs": [], "peer": []}
    for size in sizes:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            path = write(imdb, size, folder)
            (folder / "study.toml").write_text(study)
            places = [option, path, "--cache", folder / "cache", "--out", folder / "out"]
            command = ["-m", "twothumbs", "run", folder / "study.toml", "--no-analysis", *places]
            costs["twothumbs"].append(measure(*command))
            costs["peer"].append(measure("-c", peer, path))
    for who, (small, large) in costs.items():
        time, memory = large.seconds / small.seconds, large.gigabytes / small.gigabytes
        print(f"{option} {who}: {sizes[0]:,}: {small}; {sizes[1]:,}: {large}")
        print(f"  time grew {time:.1f} times, and memory {memory:.1f}", flush=True)


def main(path, only=None):
    imdb = tt.read_corpus(path)
    if only != "background":
        growth(imdb, (2_000, 20_000), write_labelled, LABELLED, "--corpus", LABELLED_PEER)
    if only != "labelled":
        growth(
            imdb,
            (100_000, 1_000_000),
            write_background,
            BACKGROUND,
            "--background",
            BACKGROUND_PEER,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
