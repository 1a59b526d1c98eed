"""The kinds of classifiers, in the order in which reports describe them."""

from twothumbs.classifiers.contract import CLASSIFIERS
from twothumbs.classifiers.majority import Majority
from twothumbs.classifiers.maxent import MaxEnt
from twothumbs.classifiers.naive_bayes import NaiveBayes
from twothumbs.classifiers.nbsvm import Nbsvm
from twothumbs.classifiers.predictions.kind import OutsideAnswers
from twothumbs.classifiers.pretrained.finetuned import Finetune
from twothumbs.classifiers.pretrained.ready import PretrainedClassifier
from twothumbs.classifiers.python.kind import PythonClassifier
from twothumbs.classifiers.svm.kind import Svm

CLASSIFIERS.add(
    NaiveBayes,
    Svm,
    MaxEnt,
    Nbsvm,
    PretrainedClassifier,
    Finetune,
    PythonClassifier,
    OutsideAnswers,
    Majority,
    default=Svm,
)
