"""The tasks that a study is made of. Equal work gets an equal key, so it is done once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from twothumbs.core.tasks.task import Call, Task
from twothumbs.corpus.tokens.corpus_tokens import CASED, convention_of
from twothumbs.judging.cost import sample_for_timing
from twothumbs.judging.cross_validation import HeldOut, cross_validate, pool_folds
from twothumbs.judging.deployment import TestSetRun, fit_and_deploy
from twothumbs.judging.protocol.plan import Split
from twothumbs.study.analysis.audit import Audit, audit_corpus
from twothumbs.study.analysis.errors.suspects import SuspectRows, find_suspects
from twothumbs.study.inputs import Inputs
from twothumbs.systems.features.contract import Use
from twothumbs.systems.kinds.workspace import Workspace
from twothumbs.systems.model.assembly import Assembly
from twothumbs.systems.model.system import System
from twothumbs.systems.model.targets import INNER_FOLDS, Targets


@dataclass
class Graph:
    inputs: Inputs
    workspace: Workspace

    @cached_property
    def audit(self) -> Task[Audit]:
        corpus, tokens, folds = self.inputs.corpus, self.workspace.tokens, self.inputs.dealt.folds
        cost = self.workspace.million_tokens / 20
        known = folds, tokens, self.inputs.search.task(corpus)
        return Task("Checking the corpus", audit_corpus, corpus, *known, cost=cost, here=True)

    def on_corpus(
        self,
        systems: Sequence[System],
        seed: int,
        with_vectorizers: bool = False,
        training_sets: Sequence[np.ndarray] = (),
    ) -> Call:
        """A system or ensemble ready to fit. Only `with_vectorizers` can it become a model.

        It can be fitted on any rows, but is prepared for `training_sets`, or else the first fold's.
        """
        workspace = self.workspace
        use = Use(seed, with_vectorizers, training_sets or [workspace.first_training_rows])
        return Assembly(workspace, use, self._targets, lambda: self._with_copies).system(systems)

    def held_out(
        self,
        label: str,
        systems: Sequence[System],
        splits: list[Split],
        seed: int,
        measured: bool = False,
    ) -> Task[HeldOut]:
        """Cross-validate. One that is `measured` also finds what its model costs."""
        measured &= not any(system.why_no_new_text for system in systems)
        cheap = all(system.cheap_to_refit for system in systems)
        fits = 1 if len(systems) == 1 else 1 + INNER_FOLDS
        cost = fits * sum(system.classifier.guess_fit_seconds(self.workspace) for system in systems)

        def task(label: str, some: list[Split]) -> Task[HeldOut]:
            measuring = measured and some[0] is splits[0]
            texts = self._for_timing if measuring else []
            system = self.on_corpus(systems, seed, measuring, [split.train for split in some])
            here = self.inputs.study.has_one_candidate and cheap
            return Task(
                label, cross_validate, system, some, *texts, cost=cost * len(some), here=here
            )

        if cheap or len(splits) == 1:
            return task(label, splits)
        by_fold = [task(f"{label}, fold {split.fold}", [split]) for split in splits]
        return Task(label, pool_folds, by_fold, cost=0.1)

    def suspects(self, judges: list[Task[HeldOut]]) -> Task[SuspectRows]:
        return Task(
            "Finding suspect labels",
            find_suspects,
            self._targets.labels,
            judges,
            cost=0.1,
            here=True,
        )

    def deployed(self, label: str, systems: Sequence[System], test_set: str) -> Task[TestSetRun]:
        study, rows = self.inputs.study, self.inputs.dealt.reportable
        return Task(
            label,
            fit_and_deploy,
            self.on_corpus(systems, study.heading.seed, True, [rows]),
            self.workspace.tokens,
            rows,
            self.inputs.test_sets[test_set],
            study.significance.level,
        )

    @cached_property
    def _for_timing(self) -> list[object]:
        """Some texts, and how to tokenise them. Only a tokenised corpus's tokens must show that."""
        corpus = self.inputs.corpus
        convention = Call(convention_of, [self.workspace.tokens]) if corpus.pretokenized else CASED
        return [sample_for_timing(corpus), convention]

    @cached_property
    def _targets(self) -> Targets:
        return Targets.of(self.inputs.corpus)

    @cached_property
    def _with_copies(self) -> Targets:
        together = self.inputs.dealt.protocol.duplicates == "together"
        return Targets.of(self.inputs.corpus, self.inputs.plan.groups if together else None)
