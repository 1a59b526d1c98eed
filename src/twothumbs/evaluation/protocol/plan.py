"""Which documents train, validate and test. Nothing else in the package decides this."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from twothumbs.corpus.corpus import Corpus
from twothumbs.errors import InputError
from twothumbs.evaluation.protocol.folds import at_random, by_group, consecutive, round_robin
from twothumbs.model.prepared import Targets
from twothumbs.settings import Settings

Metric = Literal["accuracy", "macro-f1"]

_UNBALANCED = 1.5


class Protocol(Settings):
    """The `[protocol]` table."""

    folds: int = Field(default=10, ge=2)
    split: Literal["round-robin", "consecutive", "random", "given"] = "round-robin"
    validation_fold: int | None = Field(default=None, ge=0)
    test_fold: int | None = Field(default=None, ge=0)
    metric: Metric | Literal["auto"] = "auto"

    @model_validator(mode="after")
    def _keep_validation_apart(self) -> Self:
        if self.validation_fold is not None and self.validation_fold == self.test_fold:
            raise ValueError("validation_fold and test_fold must be different folds")
        return self


@dataclass(frozen=True, eq=False)
class Split:
    fold: int
    train: np.ndarray
    test: np.ndarray


@dataclass(frozen=True, eq=False)
class Plan:
    protocol: Protocol
    """With the number of folds and the metric as they turned out."""
    folds: np.ndarray
    """Each document's fold. A corpus's own test part comes after the last fold."""
    validation: Split | None
    tests: list[Split]
    grouped: bool = False
    """Whether whole groups were dealt into the folds, in place of documents."""

    @property
    def evaluated(self) -> np.ndarray:
        """The rows that are ever validated or tested on."""
        splits = [*self.tests, self.validation] if self.validation else self.tests
        return np.sort(np.concatenate([split.test for split in splits]))

    @property
    def reportable(self) -> np.ndarray:
        """The rows that a reported system may train on."""
        return np.flatnonzero(self.folds != self.protocol.validation_fold)

    @property
    def summary(self) -> str:
        protocol = self.protocol
        special = {"validation": protocol.validation_fold, "test": protocol.test_fold}
        named = [f"{role}-{fold}" for role, fold in special.items() if fold is not None]
        return ",".join([f"{protocol.split}-{protocol.folds}", *["grouped"] * self.grouped, *named])


def make_plan(corpus: Corpus, protocol: Protocol, seed: int) -> Plan:
    """Deal the folds, refusing a corpus on which the protocol cannot be followed."""
    try:
        if len(corpus.classes) < 2:
            raise InputError(
                f'every document is of one class, "{corpus.classes[0]}". '
                "A classifier needs at least two."
            )
        folds, protocol = _assign(corpus, protocol, seed)
        plan = _split(folds, protocol.model_copy(update={"metric": _metric(corpus, protocol)}))
        targets = Targets.of(corpus)
        for split in filter(None, [*plan.tests, plan.validation]):
            targets.for_training(split.train)
    except InputError as error:
        raise InputError(f"{corpus.name}: {error}") from None
    return replace(plan, grouped=bool(corpus.groups) and protocol.split != "given")


def _assign(corpus: Corpus, protocol: Protocol, seed: int) -> tuple[np.ndarray, Protocol]:
    if protocol.split != "given":
        folds = _deal(corpus, protocol, seed)
    elif corpus.folds:
        folds = np.array(corpus.folds)
        protocol = protocol.model_copy(update={"folds": max(corpus.folds) + 1})
    elif corpus.splits and set(corpus.splits) == {"train", "test"}:
        if protocol.test_fold is not None:
            raise InputError("it has a test part of its own. Leave out protocol.test_fold.")
        training = np.flatnonzero(np.array(corpus.splits) == "train")
        folds = np.full(len(corpus), protocol.folds)
        # Without validation the training part's folds are never used, so none has to be filled.
        validates = protocol.validation_fold is not None
        folds[training] = _deal(corpus.select(training), protocol, seed) if validates else 0
    else:
        raise InputError(
            'protocol.split is "given", but there are no train and test parts and no fold column. '
            "Name one with fold_column, or choose another split."
        )
    _check_groups(corpus, folds)
    return folds, protocol


def _deal(corpus: Corpus, protocol: Protocol, seed: int) -> np.ndarray:
    count, largest = protocol.folds, max(Counter(corpus.labels).values())
    if largest < count:
        raise InputError(
            f"{len(corpus)} documents, at most {largest} of a class, are too few for {count} "
            "folds. Lower protocol.folds, or add documents."
        )
    if corpus.groups:
        if (groups := len(set(corpus.groups))) < count:
            raise InputError(
                f"{groups} groups cannot fill {count} folds. Lower protocol.folds in a study file; "
                "`twothumbs init` copies a preset to edit."
            )
        folds = by_group(corpus, count, seed if protocol.split == "random" else None)
    elif protocol.split == "random":
        folds = at_random(corpus, count, seed)
    elif protocol.split == "consecutive":
        folds = consecutive(corpus, count)
    else:
        folds = round_robin(corpus, count)
    if empty := set(range(count)) - set(folds.tolist()):
        raise InputError(
            f"fold {min(empty)} of {count} would be empty. "
            'Lower protocol.folds, or use split = "random".'
        )
    return folds


def _check_groups(corpus: Corpus, folds: np.ndarray) -> None:
    fold_of: dict[str, int] = {}
    for group, fold in zip(corpus.groups or [], folds, strict=False):
        if fold_of.setdefault(group, fold) != fold:
            raise InputError(
                f'the group "{group}" spans the given folds or parts. '
                "Mend them, or leave out the group column."
            )


def _split(folds: np.ndarray, protocol: Protocol) -> Plan:
    for key in ("validation_fold", "test_fold"):
        if (getattr(protocol, key) or 0) >= protocol.folds:
            raise InputError(f"protocol.{key} must be one of the folds 0 to {protocol.folds - 1}.")
    held = protocol.validation_fold
    if protocol.folds < 2 + (held is not None) and folds.max() < protocol.folds:
        raise InputError(
            f"{protocol.folds} folds are too few: one must train, one must test, "
            "and validation takes another."
        )
    only = protocol.folds if folds.max() == protocol.folds else protocol.test_fold

    def split(fold: int, left_out: int | None) -> Split:
        train = (folds != fold) & (folds != left_out)
        return Split(fold, np.flatnonzero(train), np.flatnonzero(folds == fold))

    tested = [fold for fold in range(protocol.folds) if fold != held] if only is None else [only]
    plan = Plan(protocol, folds, None, [split(fold, held) for fold in tested])
    # A lone test fold is left alone until the end: tuning does not even train on it.
    return plan if held is None else replace(plan, validation=split(held, only))


def _metric(corpus: Corpus, protocol: Protocol) -> Metric:
    if protocol.metric != "auto":
        return protocol.metric
    sizes = Counter(corpus.labels).values()
    return "macro-f1" if max(sizes) > _UNBALANCED * min(sizes) else "accuracy"
