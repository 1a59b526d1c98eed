"""Get back the models that made the held-out decisions. Cross-validation does not keep them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from twothumbs.corpus.tokens.corpus_tokens import Tokens
from twothumbs.judging.cross_validation import HeldOut
from twothumbs.judging.protocol.plan import Plan, Split
from twothumbs.systems.classifiers.contract import ShiftsThresholds
from twothumbs.systems.classifiers.decisions import unanswered_as_zero
from twothumbs.systems.classifiers.linear import LinearClassifier
from twothumbs.systems.model.blend import Blend
from twothumbs.systems.model.on_corpus import SystemFit, SystemOnCorpus
from twothumbs.systems.model.system import System

_MOST_FOLDS = 10
_TOKENS_TO_FIT = 40_000_000


@dataclass(frozen=True)
class SystemTraits:
    """What decides how far a system or an ensemble can be analysed."""

    learns: bool = True
    cheap_to_refit: bool = True
    why_no_new_text: str | None = None

    @classmethod
    def of(cls, members: Sequence[System]) -> Self:
        return cls(
            len(members) > 1 or members[0].classifier.learns,
            all(each.cheap_to_refit for each in members),
            next(filter(None, (each.why_no_new_text for each in members)), None),
        )


def affordable_splits(
    system: SystemOnCorpus, traits: SystemTraits, tokens: Tokens, plan: Plan
) -> list[Split]:
    """The first folds, up to a limit. It is lower if the corpus is large or a fit is dear."""
    cost = len(system.members) * int(tokens.words.lengths[plan.tests[0].train].sum())
    most = _MOST_FOLDS if traits.cheap_to_refit else 1
    return plan.tests[: np.clip(_TOKENS_TO_FIT // max(cost, 1), 1, most)]


def refit(system: SystemOnCorpus, split: Split, held_out: HeldOut) -> SystemFit:
    """The same as `system.fit(split.train)`, at a fifth of the cost where that cross-validates.

    What the inner folds chose can be solved for, from the decisions that it led to.
    """
    solve = _with_solved_blend if len(system.members) > 1 else _with_solved_shift
    return solve(system, split, _held_out_on(split, held_out)) or system.fit(split.train)


def _with_solved_shift(system: SystemOnCorpus, split: Split, made: np.ndarray) -> SystemFit | None:
    [member] = system.members
    if not isinstance(member.learner, ShiftsThresholds):
        return None
    member = replace(member, learner=member.learner.without_shift())
    fit = member.fit(split.train, system.targets.for_training(split.train), system.seed)
    shifts, linear = made - member.decide(fit, split.test), fit.classifier
    assert isinstance(linear, LinearClassifier)
    shifted = replace(fit, classifier=replace(linear, bias=linear.bias + shifts[0]))
    return SystemFit([shifted], None) if np.allclose(shifts, shifts[0]) else None


def _with_solved_blend(system: SystemOnCorpus, split: Split, made: np.ndarray) -> SystemFit | None:
    labels = system.targets.for_training(split.train)
    fits = [member.fit(split.train, labels, system.seed) for member in system.members]
    pairs = zip(system.members, fits, strict=True)
    apart = np.column_stack(
        [unanswered_as_zero(m.decide(fit, split.test)).ravel() for m, fit in pairs]
    )
    weights, _, rank, _ = np.linalg.lstsq(apart, made.ravel(), rcond=1e-6)
    if rank < len(fits) or not np.allclose(apart @ weights, made.ravel()):
        return None
    return SystemFit(fits, Blend(weights, np.zeros(made.shape[1])))


def repeats(system: SystemOnCorpus, fit: SystemFit, split: Split, held_out: HeldOut) -> bool:
    """Whether a second fit decides as the first did, and so can explain its decisions."""
    again, first = system.decide(fit, split.test), _held_out_on(split, held_out)
    return bool(np.allclose(again, first, atol=1e-3, equal_nan=True))


def _held_out_on(split: Split, held_out: HeldOut) -> np.ndarray:
    return held_out.decisions[np.searchsorted(held_out.rows, split.test)]
