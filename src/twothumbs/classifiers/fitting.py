"""From a classifier's settings to its solver."""

from typing import assert_never

import numpy as np

from twothumbs.classifiers.maxent import fit_maxent
from twothumbs.classifiers.naive_bayes import fit_majority, fit_naive_bayes
from twothumbs.classifiers.nbsvm import fit_nbsvm
from twothumbs.classifiers.rules import Rule
from twothumbs.classifiers.settings import (
    ClassifierSettings,
    Majority,
    MaxEnt,
    NaiveBayes,
    Nbsvm,
    Svm,
)
from twothumbs.classifiers.svm import fit_svm
from twothumbs.vectors import Matrix


def fit_classifier(
    settings: ClassifierSettings,
    vectors: Matrix,
    labels: np.ndarray,
    dots: np.ndarray | None = None,
) -> Rule:
    """Fit to `labels`, which number the classes from 0 and hold each of them."""
    match settings:
        case NaiveBayes():
            return fit_naive_bayes(settings, vectors, labels)
        case Svm():
            return fit_svm(settings, vectors, labels, dots)
        case MaxEnt():
            return fit_maxent(settings, vectors, labels)
        case Nbsvm():
            return fit_nbsvm(settings, vectors, labels)
        case Majority():
            return fit_majority(vectors, labels)
        case _:
            assert_never(settings)
