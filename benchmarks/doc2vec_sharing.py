"""What sharing negative samples among targets costs in accuracy, in training and in inference.

Usage: python benchmarks/doc2vec_sharing.py IMDB [--models bigrams dm-mean] [--seeds 6]

Models train on IMDB's unlabelled reviews. Logistic regression is then cross-validated on the
vectors of its training reviews, in runs of neighbours, which are mostly of one film. Each
difference is from the textbook's model with the same seed, and has a 95% interval over the seeds.
"""

import argparse
from dataclasses import replace
from unittest.mock import patch

import numpy as np
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import normalize, scale
from threadpoolctl import threadpool_limits

from twothumbs.corpus.reader import read_corpus
from twothumbs.corpus.tokens.tokenize import tokenize
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings
from twothumbs.systems.features.doc2vec.training import infer_vectors, train_doc2vec

MODELS = {
    "bigrams": Doc2VecSettings(orders=(1, 2), subsample=1e-4, learning_rate=0.05),
    **{name: Doc2VecSettings(architecture=name) for name in ["dbow-words", "dm-mean", "dm-concat"]},
}
TRIED_FOR_DBOW, TRIED_IN_INFERENCE = 4, 2


def scores(vectors, labels):
    """The accuracy in points, and the log loss, which chance moves less."""
    classifier = LogisticRegression(C=3, solver="newton-cholesky")
    inputs = normalize(scale(vectors.astype(float), with_std=False))
    margins = (2 * labels - 1) * cross_val_predict(
        classifier, inputs, labels, method="decision_function"
    )
    return 100 * (margins > 0).mean(), np.logaddexp(0, -margins).mean()


def with_interval(differences, digits):
    low, high = stats.ttest_1samp(differences, 0).confidence_interval()
    return f"{differences.mean():+.{digits}f} ({low:+.{digits}f} to {high:+.{digits}f})"


def compare(settings, background, table, labels, seed, threads):
    """The scores of the textbook, of sharing in training, and of sharing in inference."""

    def trained(sharing):
        with patch.object(Doc2VecSettings, "sharing", lambda *_: sharing):
            return train_doc2vec(background, settings, seed, threads)

    shared = settings.traits.sharing if settings.trains_words else TRIED_FOR_DBOW
    textbook = trained(1)
    models = textbook, trained(shared), replace(textbook, sharing=TRIED_IN_INFERENCE)
    return [scores(infer_vectors(each, table, threads).values, labels) for each in models]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("imdb")
    parser.add_argument("--models", nargs="+", choices=MODELS, default=list(MODELS))
    parser.add_argument("--seeds", type=int, default=6)
    parser.add_argument("--reviews", type=int, default=25_000, help="of the unlabelled ones")
    parser.add_argument("--threads", type=int, default=2)
    options = parser.parse_args()

    imdb = read_corpus(options.imdb)
    training = imdb.select(row for row, split in enumerate(imdb.splits) if split == "train")
    data = (
        tokenize(imdb.unlabelled.texts[: options.reviews]),
        tokenize(training.texts),
        training.question.numbers,
    )
    print(
        "| Model | Textbook (%) | Shared in | Accuracy (points) | Log loss |\n|---|--:|---|--:|--:|"
    )
    for name in options.models:
        runs = np.array(
            [compare(MODELS[name], *data, s, options.threads) for s in range(options.seeds)]
        )
        for column, where in enumerate(["training", "inference"], start=1):
            accuracy, loss = (runs[:, column] - runs[:, 0]).T
            cells = with_interval(accuracy, 2), with_interval(loss, 4)
            print(
                f"| {name} | {runs[:, 0, 0].mean():.2f} | {where} |",
                " | ".join(cells),
                "|",
                flush=True,
            )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
