"""Write one of a study's systems in other programs' formats."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any
from urllib.parse import quote

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.outputs import writing_file, writing_folder
from twothumbs.core.wording import excerpt
from twothumbs.corpus.corpus import Corpus
from twothumbs.judging.svmlight import FoldVectors, options_for, write_folds
from twothumbs.study.experiment import Experiment
from twothumbs.systems.features.contract import DenseRepresentation, Use
from twothumbs.systems.model.on_corpus import SystemOnCorpus
from twothumbs.systems.model.system import System


def export_svmlight(experiment: Experiment, name: str, directory: Path) -> list[str]:
    """Write each fold's vectors as the classifier gets them. Return the commands to run on them."""
    system = _with_vectors(experiment, name)
    corpus, splits = experiment.inputs.corpus, experiment.inputs.plan.tests
    if corpus.aspects:
        raise InputError("SVMlight's files hold one label. Export an aspect as --label-column.")
    use = Use(experiment.seed, training_sets=[split.train for split in splits])
    call = experiment.graph.on_corpus([system], use.seed, training_sets=use.training_sets)
    on_corpus: SystemOnCorpus = experiment.runner.value(call)
    if system.features and not system.used_features:
        vectors = system.features.representation(experiment.workspace, use)
        member = replace(on_corpus.members[0], representation=experiment.runner.value(vectors))
        on_corpus = replace(on_corpus, members=[member])

    def folds() -> Iterator[FoldVectors]:
        for split in splits:
            (member,), (fit,) = on_corpus.members, on_corpus.fit(split.train).members
            train, test = (
                fit.classifier.scale(member.inputs(fit, rows)) for rows in (split.train, split.test)
            )
            trained, tested = corpus.select(split.train), corpus.select(split.test)
            options = options_for(system.classifier, train, on_corpus.targets.labels[split.train])
            yield FoldVectors(
                split.fold, train, trained.labels, test, tested.labels, tested.ids, options
            )

    return write_folds(directory, corpus.classes, folds(), experiment.paths)


def export_projector(experiment: Experiment, name: str, directory: Path) -> None:
    with writing_folder(directory, "export projector", experiment.paths) as draft:
        write_projector(draft, _embeddings(experiment, name), experiment.inputs.corpus)


def export_document_vectors(experiment: Experiment, name: str, path: Path) -> None:
    with writing_file(path, "export", experiment.paths) as draft:
        write_word2vec(draft, experiment.inputs.corpus.ids, _embeddings(experiment, name))


def export_word_vectors(experiment: Experiment, name: str, path: Path) -> None:
    with writing_file(path, "export", experiment.paths) as draft:
        dense, learned = _dense(experiment, name, with_vectorizer=True)
        vectors = dense.vectorizer(learned).word_vectors()
        if isinstance(vectors, str):
            raise InputError(f"systems.{name}: {vectors}.")
        write_word2vec(draft, vectors.words, np.asarray(vectors.values))


def _with_vectors(experiment: Experiment, name: str) -> System:
    if members := experiment.study.systems[name].members:
        raise InputError(
            f"systems.{name}: an ensemble has no vectors of its own. "
            f"Export one of its members: {', '.join(members)}."
        )
    if needs := experiment.study.systems[name].needs:
        raise InputError(f"systems.{name}: builds on others. Export {' or '.join(needs)}.")
    if not all(system.features for _, system in experiment.study.candidates()):
        raise InputError(f"systems.{name}: has no features, so it has no vectors to export.")
    return experiment.settle(name)[0]


def _embeddings(experiment: Experiment, name: str) -> np.ndarray:
    dense, learned = _dense(experiment, name, with_vectorizer=False)
    return dense.embeddings(learned)


def _dense(
    experiment: Experiment, name: str, with_vectorizer: bool
) -> tuple[DenseRepresentation[Any], Any]:
    """With what it learns from all the rows that a reported system may train on."""
    system = _with_vectors(experiment, name)
    if not system.features or system.features.gives != "dense vectors":
        raise InputError(
            f"systems.{name}: has no doc2vec vectors, nor other dense ones. "
            "Name a system that has them."
        )
    rows = experiment.inputs.plan.reportable
    use = Use(experiment.seed, with_vectorizer, [rows])
    dense = experiment.runner.value(system.features.representation(experiment.workspace, use))
    return dense, dense.learn(rows)


_UNSAFE_IN_NAME = re.compile(r"[\s\x00-\x1f\ud800-\udfff]|%(?=[0-9A-Fa-f]{2})")
_EXCERPT = 300


def write_projector(directory: Path, vectors: np.ndarray, corpus: Corpus) -> None:
    """Write `vectors.tsv` and `metadata.tsv`, which the TensorFlow Embedding Projector loads."""
    _check_rows(vectors, corpus.ids)
    documents = zip(corpus.ids, corpus.labels, corpus.texts, strict=True)
    rows = [(name, label, excerpt(text, _EXCERPT)) for name, label, text in documents]
    metadata = ("\t".join(map(_cell, row)) for row in [("id", "label", "text"), *rows])
    _write_lines(directory / "vectors.tsv", (_numbers(vector, "\t") for vector in vectors))
    _write_lines(directory / "metadata.tsv", metadata)


def write_word2vec(path: Path, names: Sequence[str], vectors: np.ndarray) -> None:
    """Write word2vec's text format. A name's spaces are percent-encoded, as it can hold none."""
    _check_rows(vectors, names)
    if len(set(names)) < len(names):
        raise InputError(f"{path.name}: two vectors have one name. Give each a name of its own.")
    lines = (
        f"{_UNSAFE_IN_NAME.sub(_percent_encoded, name)} {_numbers(vector, ' ')}"
        for name, vector in zip(names, vectors, strict=True)
    )
    _write_lines(path, chain([f"{len(names)} {vectors.shape[1]}"], lines))


def _check_rows(vectors: np.ndarray, names: Sequence[str]) -> None:
    if vectors.ndim != 2 or len(vectors) != len(names):
        raise InputError(
            f"There are {len(names):,} names, but the vectors' shape is {vectors.shape}. "
            "Give a row for each."
        )


def _cell(text: str) -> str:
    """One line with no tab, which a spreadsheet would not take for a formula or a quotation."""
    line = " ".join(text.split())
    return f" {line}" if line.startswith(("=", "+", "-", "@", '"')) else line


def _percent_encoded(match: re.Match[str]) -> str:
    return quote(match[0], errors="surrogatepass")


def _numbers(vector: np.ndarray, separator: str) -> str:
    # Nine digits give back a 32-bit float exactly.
    return separator.join(f"{value:.9g}" for value in vector.tolist())


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        file.writelines(f"{line}\n" for line in lines)
