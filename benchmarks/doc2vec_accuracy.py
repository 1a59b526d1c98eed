"""Downstream accuracy of the native doc2vec engine beside gensim's, at equal settings.

Each engine trains on the same sample of IMDB's training reviews and infers their vectors in its
own way. A linear SVM is then cross-validated on those vectors.

    python benchmarks/doc2vec_accuracy.py [--reviews 5000] [--seeds 3] [--models dbow dm-mean]
"""

import argparse
import sys

import numpy as np
from gensim.models.doc2vec import Doc2Vec, TaggedDocument
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import Normalizer, StandardScaler
from sklearn.svm import LinearSVC
from threadpoolctl import threadpool_limits

from twothumbs.corpus.reader import read_corpus
from twothumbs.corpus.tokens.tokenize import tokenize
from twothumbs.systems.features.doc2vec.gensim_engine import gensim_options
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings
from twothumbs.systems.features.doc2vec.training import infer_vectors, train_doc2vec

MODELS = {
    "dbow": Doc2VecSettings(),
    "hierarchical": Doc2VecSettings(objective="hierarchical"),
    **{
        name: Doc2VecSettings(architecture=name)
        for name in ["dbow-words", "dm-mean", "dm-sum", "dm-concat"]
    },
    "dm-concat-hierarchical": Doc2VecSettings(architecture="dm-concat", objective="hierarchical"),
}


def native_vectors(table, settings, seed):
    return infer_vectors(train_doc2vec(table, settings, seed), table).values


def gensim_vectors(table, settings, seed):
    documents = [TaggedDocument(table.tokens(row), [row]) for row in range(len(table))]
    model = Doc2Vec(documents, **gensim_options(settings), workers=1, seed=seed)
    return np.array([model.infer_vector(document.words) for document in documents])


def accuracy(vectors, labels):
    svm = make_pipeline(StandardScaler(with_std=False), Normalizer(), LinearSVC())
    return 100 * cross_val_score(svm, vectors, labels, cv=5).mean()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--corpus", default="imdb")
    parser.add_argument("--reviews", type=int, default=5000)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    options = parser.parse_args()

    corpus = read_corpus(options.corpus)
    training = [row for row, split in enumerate(corpus.splits) if split == "train"]
    rows = np.random.default_rng(0).permutation(training)[: options.reviews]
    table, labels = tokenize(corpus.texts[row] for row in rows), [corpus.labels[r] for r in rows]

    scores = {name: [] for name in options.models}
    for seed in range(options.seeds):
        for name, found in scores.items():
            engines = native_vectors, gensim_vectors
            found.append([accuracy(run(table, MODELS[name], seed), labels) for run in engines])
            print(f"seed {seed}, {name}: {np.round(found[-1], 1)}", file=sys.stderr)

    print(f"{len(table):,} reviews; mean accuracy of {options.seeds} seeds\n")
    print("| Model | Native | gensim | Difference |\n|---|---|---|---|")
    for name, found in scores.items():
        ours, theirs = np.mean(found, axis=0)
        print(f"| {name} | {ours:.1f} | {theirs:.1f} | {ours - theirs:+.1f} |")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
