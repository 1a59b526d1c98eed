"""A study under way: its graph, and the choices that each stage's results settle."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.settings import in_brief
from twothumbs.core.tasks.runner import Failure, Runner, TaskError
from twothumbs.core.tasks.task import Task
from twothumbs.judging.cross_validation import HeldOut
from twothumbs.judging.tuning import SkippedCandidate, Tuning, choose, try_out
from twothumbs.study.analysis.errors.slices import check_columns
from twothumbs.study.graph import Graph
from twothumbs.study.inputs import Inputs
from twothumbs.systems.kinds.workspace import Workspace, resolve
from twothumbs.systems.llm.line import Line
from twothumbs.systems.model.system import System


@dataclass(frozen=True)
class Choice:
    """The candidate that a system goes on with."""

    system: System
    tuning: Tuning | None = None
    notes: list[str] = field(default_factory=list)


class Experiment:
    def __init__(
        self, inputs: Inputs, runner: Runner, dry_run: bool = False, line: Line | None = None
    ) -> None:
        study, plan = inputs.study, inputs.dealt
        self.inputs, self.runner, self.study, self.seed = inputs, runner, study, study.heading.seed
        self.workspace = Workspace(
            corpus=inputs.corpus,
            test_sets=list(inputs.test_sets.values()),
            tested=np.concatenate([split.test for split in plan.tests]),
            evaluated=plan.evaluated,
            training_rows={s.fold: s.train for s in [*plan.tests, plan.validation] if s},
            most_training_rows=max(len(split.train) for split in plan.tests),
            folder=study.folder,
            background=study.background,
            runner=runner,
            dry_run=dry_run,
            line=line or Line(),
        )
        self._test_common_rows_only()
        self.graph = Graph(self.inputs, self.workspace)
        self._choices: dict[str, Choice] = {}

    @property
    def paths(self) -> list[str]:
        """The files and folders that were read."""
        tables = [self.study.corpus, *self.study.test_sets.values()]
        corpora = [resolve(path, self.study.folder) for table in tables for path in table.paths]
        return [*map(str, filter(None, [self.study.file])), *corpora, *self.workspace.paths]

    def check(self) -> None:
        """Refuse what cannot work, before any long work starts."""
        check_columns(self.inputs.corpus, self.study.analysis)
        for name, system in self.study.candidates():
            for part in system.parts:
                with _naming(name):
                    part.check(self.workspace)
            if over := system.over:
                used = [
                    each
                    for other in over.uses
                    for _, each in self.study.narrowed_to(other).candidates()
                ]
                with _naming(name):
                    over.check_with([system, *used])

    def trial_tasks(self, name: str) -> list[Task[HeldOut]]:
        """Score a system's candidates on the validation fold, once those it needs are tuned."""
        spec = self.study.systems[name]
        earlier = [task for each in spec.needs for task in self.trial_tasks(each)]
        return (
            earlier + self._own_trials(name) if all(map(self.runner.is_done, earlier)) else earlier
        )

    def choice(self, name: str) -> Choice:
        """Needs the system's trials to have run."""
        if name not in self._choices:
            self._choices[name] = self._choose(name)
        return self._choices[name]

    def members(self, name: str) -> dict[str, System]:
        """The chosen settings of a system, or of each member of an ensemble."""
        return {
            each: self.choice(each).system for each in self.study.systems[name].members or [name]
        }

    def systems(self, name: str) -> list[System]:
        return list(self.members(name).values())

    def test_task(self, name: str, seed: int | None = None) -> Task[HeldOut]:
        systems, splits = self.systems(name), self.inputs.dealt.tests
        seeded = any(part.depends_on_seed for system in systems for part in system.parts)
        if seed is None or seed == self.seed or not seeded:
            return self.graph.held_out(f"Testing {name}", systems, splits, self.seed, measured=True)
        return self.graph.held_out(f"Testing {name} seed={seed}", systems, splits, seed)

    def settle(self, name: str) -> list[System]:
        """Tune one system alone, for the commands that need no other."""
        self.runner.run(self.trial_tasks(name))
        return self.systems(name)

    def _test_common_rows_only(self) -> None:
        unasked: list[int] = []
        for name, system in self.study.candidates():
            with _naming(name):
                unasked += system.classifier.unasked_rows(self.workspace)
        if unasked:
            self.inputs = replace(self.inputs, dealt=self.inputs.dealt.without_testing(unasked))
            self.workspace.tested = self.workspace.tested[~np.isin(self.workspace.tested, unasked)]

    def _settled(self, system: System) -> System:
        return system.using(list(map(self.systems, system.over.uses))) if system.over else system

    def _own_trials(self, name: str) -> list[Task[HeldOut]]:
        spec, validation = self.study.systems[name], self.inputs.dealt.validation
        if not (spec.tuned and validation):
            return []
        return [
            self.graph.held_out(
                f"Validating {name} {in_brief(candidate.changes)}",
                [self._settled(candidate.system)],
                [validation],
                self.seed,
            )
            for candidate in spec.candidates
        ]

    def _choose(self, name: str) -> Choice:
        spec = self.study.systems[name]
        if not spec.tuned:
            return Choice(self._settled(spec.candidates[0].system))
        self.runner.run(tasks := self._own_trials(name))  # They may have waited for another's.
        systems, trials, skipped = [], [], []
        metric = self.inputs.dealt.protocol.tuned_by
        for candidate, task in zip(spec.candidates, tasks, strict=True):
            try:
                predictions = self.inputs.predictions(self.runner.result(task), metric)
            except TaskError as error:
                if not error.failure.unsuitable:
                    cause = f"with {in_brief(candidate.changes)}: {error}"
                    raise TaskError(Failure(cause)) from error
                skipped.append(SkippedCandidate(candidate.changes, str(error)))
                continue
            systems.append(self._settled(candidate.system))
            trial = try_out(candidate.changes, predictions, self.study.significance.level, metric)
            trials.append(replace(trial, unchanged=spec.unchanged(candidate)))
        notes = [
            f"The candidate {in_brief(each.changes)} failed on this data, and was skipped: "
            f"{each.cause}"
            for each in skipped
        ]
        if not trials:
            raise TaskError(Failure(f"no candidate suits this data: {skipped[0].cause}"))
        if spec.repeats:
            notes.append(f"Left out {spec.repeats} of the candidates for repeating another.")
        tuning = replace(choose(trials, metric), skipped=skipped)
        return Choice(systems[tuning.chosen], tuning, notes)


@contextmanager
def _naming(system: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"systems.{system}: {error}") from error
