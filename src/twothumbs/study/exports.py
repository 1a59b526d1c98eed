"""Write one of a study's systems in other programs' formats."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from twothumbs.classifiers.settings import Svm
from twothumbs.classifiers.svm import default_c
from twothumbs.errors import InputError
from twothumbs.exchange.svmlight import FoldVectors, Option, write_folds
from twothumbs.exchange.vector_files import write_projector, write_word2vec
from twothumbs.model.prepared import Prepared
from twothumbs.model.system import Doc2VecFeatures, System
from twothumbs.study.experiment import Experiment
from twothumbs.vectors import Kernel, Matrix


def export_svmlight(experiment: Experiment, name: str, directory: Path) -> list[str]:
    """Write each fold's vectors as the classifier gets them. Return the commands to run on them."""
    system = _single(experiment, name)
    svm = system.classifier if isinstance(system.classifier, Svm) else Svm()
    corpus, splits = experiment.inputs.corpus, experiment.inputs.plan.tests
    prepared: Prepared = experiment.runner.value(
        experiment.graph.prepared([system], experiment.seed)
    )

    def folds() -> Iterator[FoldVectors]:
        for split in splits:
            learned = prepared.fit(split.train).members[0]
            train, test = (
                learned.rule.scale(prepared.members[0].vectors(learned, rows))
                for rows in (split.train, split.test)
            )
            trained, tested = corpus.select(split.train), corpus.select(split.test)
            options = _svmlight_options(svm, train, prepared.targets.labels[split.train])
            yield FoldVectors(
                split.fold, train, trained.labels, test, tested.labels, tested.ids, options
            )

    return write_folds(directory, corpus.classes, folds())


def export_projector(experiment: Experiment, name: str, directory: Path) -> None:
    write_projector(directory, _document_vectors(experiment, name), experiment.inputs.corpus)


def export_document_vectors(experiment: Experiment, name: str, path: Path) -> None:
    write_word2vec(path, experiment.inputs.corpus.ids, _document_vectors(experiment, name))


def export_word_vectors(experiment: Experiment, name: str, path: Path) -> None:
    features = _doc2vec(experiment, name)
    if not features.trains_words:
        raise InputError(
            f'systems.{name}: plain DBOW trains no word vectors. Use "dbow-words" or a DM model.'
        )
    task = experiment.graph.doc2vec(features, experiment.seed)
    experiment.runner.run([task])
    model = experiment.runner.result(task)
    write_word2vec(path, model.words, np.asarray(model.word_vectors))


def _document_vectors(experiment: Experiment, name: str) -> np.ndarray:
    task = experiment.graph.vectors(_doc2vec(experiment, name), experiment.seed)
    experiment.runner.run([task])
    return experiment.runner.result(task).values


def _single(experiment: Experiment, name: str) -> System:
    if members := experiment.study.systems[name].members:
        raise InputError(
            f"systems.{name}: an ensemble has no vectors of its own. "
            f"Export one of its members: {', '.join(members)}."
        )
    return experiment.settle(name)[0]


def _doc2vec(experiment: Experiment, name: str) -> Doc2VecFeatures:
    features = _single(experiment, name).features
    if not isinstance(features, Doc2VecFeatures):
        raise InputError(f"systems.{name}: has no doc2vec vectors. Name a system that has them.")
    return features


def _svmlight_options(svm: Svm, vectors: Matrix, labels: np.ndarray) -> dict[Option, float]:
    kernels: dict[str, dict[Option, float]] = {
        "linear": {},
        "polynomial": {"t": 1, "d": svm.degree, "s": svm.gamma},
        "rbf": {"t": 2, "g": svm.gamma},
    }
    options = kernels[svm.kernel]
    if svm.class_weight:
        # SVMlight's C is the negative class's, and j times that is the positive class's.
        negative, positive = np.bincount(labels).tolist()
        c = svm.c or default_c(Kernel(svm.kernel, svm.gamma, svm.degree), vectors)
        options |= {"c": c * len(labels) / (2 * negative), "j": negative / positive}
    elif svm.c:
        options["c"] = svm.c
    return options
