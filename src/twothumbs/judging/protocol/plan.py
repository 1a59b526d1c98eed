"""Which documents train, validate and test. Nothing else in the package decides this."""

from dataclasses import dataclass, field, replace

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.settings import validated
from twothumbs.corpus.copies import Copies
from twothumbs.corpus.corpus import Corpus
from twothumbs.judging.metrics import PAIR_F1, fitting_metric
from twothumbs.judging.protocol.folds import deal, deal_around_dev, own_folds
from twothumbs.judging.protocol.settings import Protocol
from twothumbs.judging.protocol.units import (
    Units,
    check_unchained,
    group_units,
    resampled_units,
    with_copies,
)
from twothumbs.systems.model.targets import Targets


@dataclass(frozen=True, eq=False)
class Split:
    fold: int
    train: np.ndarray
    test: np.ndarray


@dataclass(frozen=True, eq=False)
class Plan:
    protocol: Protocol
    """With the split, the number of folds, the metric and `refit` as they turned out."""
    folds: np.ndarray
    """Each document's fold. A corpus's own test part comes after the last fold."""
    validation: Split | None
    tests: list[Split]
    grouped: bool = False
    """Whether the corpus's groups were dealt whole into the folds."""
    all_given: bool = False
    """Whether the corpus itself gave every fold, so that no copy could be moved."""
    gathered: bool = False
    """Whether copies were moved into one fold."""
    on_dev: bool = False
    """Whether the validation fold is the corpus's own `dev` part."""
    groups: np.ndarray | None = None
    """What the tests resample whole, if not documents: the first row of each one's group."""
    notes: list[str] = field(default_factory=list)
    """Where the protocol could not be followed to the letter, and why."""
    untested: int = 0
    """How many documents were taken out of the tests, since some system has no answer for them."""

    def without_testing(self, rows: list[int]) -> "Plan":
        """The same folds and training rows, with these rows in no test."""
        tests = [replace(each, test=each.test[~np.isin(each.test, rows)]) for each in self.tests]
        untested = sum(len(a.test) - len(b.test) for a, b in zip(self.tests, tests, strict=True))
        if not (tests := [each for each in tests if len(each.test)]):
            raise InputError("No document that is tested has an answer from every system.")
        return replace(self, tests=tests, untested=untested)

    @property
    def follows_copies(self) -> bool:
        """Whether its folds were dealt with the copies in mind."""
        return self.protocol.duplicates == "together" and not self.all_given

    @property
    def evaluated(self) -> np.ndarray:
        """The rows that are ever validated or tested on."""
        splits = [*self.tests, self.validation] if self.validation else self.tests
        return np.sort(np.concatenate([split.test for split in splits]))

    @property
    def reportable(self) -> np.ndarray:
        """The rows that a reported system may train on."""
        return np.flatnonzero((self.folds != self.protocol.validation_fold) | self.protocol.refit)

    @property
    def units(self) -> np.ndarray:
        """`groups`, or if there are none, a number of its own for each document."""
        return np.arange(len(self.folds)) if self.groups is None else self.groups

    @property
    def summary(self) -> str:
        protocol = self.protocol
        traits = {"grouped": self.grouped, "copies-together": self.gathered}
        traits[f"untested-{self.untested}"] = bool(self.untested)
        held = "dev" if self.on_dev else protocol.validation_fold
        special = {"validation": held, "test": protocol.test_fold}
        return ",".join(
            [
                f"{protocol.split}-{protocol.folds}",
                *(name for name, holds in traits.items() if holds),
                *(f"{role}-{fold}" for role, fold in special.items() if fold is not None),
                *["refit"] * protocol.refit,
            ]
        )

    def seen_in_training(self, copies: Copies) -> np.ndarray:
        """The tested rows that have a near-copy among the rows that trained for them."""
        sets = copies.near
        seen = [split.test[np.isin(sets[split.test], sets[split.train])] for split in self.tests]
        return np.sort(np.concatenate(seen))


def make_plan(corpus: Corpus, protocol: Protocol, seed: int, copies: Copies | None = None) -> Plan:
    """Deal the folds, refusing a corpus on which the protocol cannot be followed.

    Without `copies`, no text counts as a copy of another.
    """
    copies = copies or Copies(*[np.arange(len(corpus))] * 2)
    if protocol.metric == "auto":
        metric = PAIR_F1 if corpus.aspects else fitting_metric(corpus.labels)
        protocol = protocol.model_copy(update={"metric": metric.key})
    if corpus.aspects and not all(corpus.labels):  # Then the folds cannot be stratified by them.
        corpus = replace(corpus, labels=[""] * len(corpus))
    try:
        if len(corpus.classes) < 2 and not corpus.aspects:
            raise InputError(
                f'every document is of one class, "{corpus.classes[0]}". '
                "A classifier needs at least two."
            )
        planner = _on_own_parts_if_any if protocol.split == "auto" else _with_copies_if_asked
        return _without_testing_picked(planner(corpus, protocol, copies, seed), corpus)
    except InputError as error:
        raise InputError(f"{corpus.name}: {error}") from None


def resampling_copies(plan: Plan, corpus: Corpus, copies: Copies) -> Plan:
    """For a plan whose folds took no notice of copies: have its tests allow for them."""
    however_few = plan.protocol.duplicates == "together"
    units = resampled_units(group_units(corpus), copies, however_few)
    return replace(plan, groups=_if_shared(units))


def _without_testing_picked(plan: Plan, corpus: Corpus) -> Plan:
    """Picked documents only train. They are the hard ones, so they would misjudge every system."""
    if not any(corpus.picked or ()):
        return plan
    picked = np.array(corpus.picked)

    def fair(split: Split) -> Split | None:
        rows = split.test[~picked[split.test]]
        return replace(split, test=rows) if len(rows) else None

    tests, validation = list(filter(None, map(fair, plan.tests))), plan.validation
    if not tests or (validation and not (validation := fair(validation))):
        raise InputError(
            f"{picked.sum():,} of its {len(picked):,} answers are for picked reviews, which train "
            "but never test. Too few are left to fill the folds, so answer more at random."
        )
    return replace(plan, tests=tests, validation=validation)


def _on_own_parts_if_any(corpus: Corpus, protocol: Protocol, copies: Copies, seed: int) -> Plan:
    has_test_part, use_dev = "test" in (corpus.splits or ()), bool(corpus.validation)
    dealt = protocol.model_copy(update={"split": "round-robin", "refit": False})
    notes = []
    if has_test_part or use_dev or corpus.folds:
        held = protocol.validation_fold
        own = {
            "split": "round-robin" if use_dev and not has_test_part else "given",
            "validation_fold": (held or 0) if use_dev else held,
            "refit": protocol.refit and has_test_part,
        }
        try:
            following = validated(Protocol, protocol.model_dump() | own, "protocol")
            return _with_copies_if_asked(corpus, following, copies, seed, use_dev)
        except InputError as error:
            notes.append(f"The corpus's own parts could not be used: {error}")
    plan = _with_copies_if_asked(corpus, dealt, copies, seed)
    return replace(plan, notes=notes + plan.notes)


def _with_copies_if_asked(
    corpus: Corpus, protocol: Protocol, copies: Copies, seed: int, use_dev: bool = False
) -> Plan:
    """Keep together as many kinds of copy as the corpus allows."""
    groups = group_units(corpus)
    notes: list[str] = []
    for units in with_copies(groups, copies) if protocol.duplicates == "together" else ():
        try:
            check_unchained(units, groups, copies)
            return replace(_plan(corpus, protocol, units, seed, use_dev), notes=notes)
        except InputError as error:
            notes.append(f"Not all {units.copies} could be kept in one fold: {error}")
    plan = _plan(corpus, protocol, groups, seed, use_dev)
    return resampling_copies(replace(plan, notes=notes), corpus, copies)


def _plan(corpus: Corpus, protocol: Protocol, units: Units, seed: int, use_dev: bool) -> Plan:
    if given := protocol.split == "given":
        folds, protocol = own_folds(corpus, protocol, units, seed, use_dev)
    else:
        folds = (deal_around_dev if use_dev else deal)(corpus, protocol, units, seed)
    plan, targets = _split(folds, protocol), Targets.of(corpus)
    for split in filter(None, [*plan.tests, plan.validation]):
        targets.for_training(split.train)
    all_given = given and bool(corpus.folds or use_dev or plan.validation is None)
    return replace(
        plan,
        grouped=bool(corpus.groups) and not given,
        all_given=all_given,
        gathered=bool(units.copies) and not all_given,
        on_dev=use_dev,
        groups=_if_shared(units),
    )


def _if_shared(units: Units) -> np.ndarray | None:
    return units.first_rows if units.sizes.max() > 1 else None


def _split(folds: np.ndarray, protocol: Protocol) -> Plan:
    for key in ("validation_fold", "test_fold"):
        if (getattr(protocol, key) or 0) >= protocol.folds:
            raise InputError(f"protocol.{key} must be one of the folds 0 to {protocol.folds - 1}.")
    held, has_test_part = protocol.validation_fold, folds.max() == protocol.folds
    if protocol.folds < 2 + (held is not None) and not has_test_part:
        raise InputError(
            f"{protocol.folds} folds are too few: one must train, one must test, "
            "and validation takes another."
        )
    if protocol.refit and not has_test_part:
        raise InputError("it has folds, but no test part of its own. Leave out protocol.refit.")
    only = protocol.folds if has_test_part else protocol.test_fold

    def split(fold: int, left_out: int | None) -> Split:
        train = (folds != fold) & (folds != left_out)
        return Split(fold, np.flatnonzero(train), np.flatnonzero(folds == fold))

    tested = [fold for fold in range(protocol.folds) if fold != held] if only is None else [only]
    tests = [split(fold, None if protocol.refit else held) for fold in tested]
    # A lone test fold is left alone until the end: tuning does not even train on it.
    return Plan(protocol, folds, None if held is None else split(held, only), tests)
