"""A study under way: its graph, and the choices that each stage's results settle."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from twothumbs.errors import InputError
from twothumbs.evaluation.cross_validation import HeldOut
from twothumbs.evaluation.tuning import Tuning, choose, try_out
from twothumbs.features.doc2vec.background import overlap
from twothumbs.model.system import System
from twothumbs.settings import in_brief
from twothumbs.study.graph import Graph, Survey
from twothumbs.study.inputs import Inputs, doc2vec_features
from twothumbs.tasks.inline import run_inline
from twothumbs.tasks.runner import Runner, TaskError
from twothumbs.tasks.task import Task
from twothumbs.text.tokenize import tokenize


@dataclass(frozen=True)
class Choice:
    """The candidate that a system goes on with."""

    system: System
    tuning: Tuning | None = None
    notes: list[str] = field(default_factory=list)


class Experiment:
    def __init__(self, inputs: Inputs, runner: Runner) -> None:
        self.inputs, self.runner, self.graph = inputs, runner, Graph(inputs)
        self.study, self.seed = inputs.study, inputs.study.heading.seed
        self._choices: dict[str, Choice] = {}

    def reading_tasks(self) -> list[Task[Any]]:
        backgrounds = [self.graph.background(name) for name in self._backgrounds()]
        return [*backgrounds, self.graph.doc2vec_tokens] if backgrounds else []

    def survey_backgrounds(self, read: bool = True) -> None:
        """Find the evaluated texts in each background. Unless told to `read`, use cached ones only.

        Reading happens in this process, since a cluster's workers may not see the files.
        """
        if read:
            self.runner.run(self.reading_tasks(), run_inline)
        for name in self._backgrounds():
            known = read or self.runner.is_done(self.graph.background(name))
            self.graph.surveys[name] = self._survey(name) if known else Survey()

    def trial_tasks(self, name: str) -> list[Task[HeldOut]]:
        """Score each candidate of a system, or of an ensemble's members, on the validation fold."""
        entry, validation = self.study.systems[name], self.inputs.plan.validation
        if not (entry.tuned and validation):
            return [task for member in entry.members for task in self.trial_tasks(member)]
        return [
            self.graph.held_out(
                f"Validating {name} {in_brief(candidate.changes)}",
                [candidate.system],
                [validation],
                self.seed,
            )
            for candidate in entry.candidates
        ]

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
        label = f"Testing {name}" if seed in (None, self.seed) else f"Testing {name} seed={seed}"
        seed = self.seed if seed is None else seed
        return self.graph.held_out(label, self.systems(name), self.inputs.plan.tests, seed)

    def settle(self, name: str) -> list[System]:
        """Tune one system alone, for the commands that need no other."""
        self.survey_backgrounds()
        self.runner.run(self.trial_tasks(name))
        return self.systems(name)

    def _backgrounds(self) -> Iterable[str | None]:
        return dict.fromkeys(features.background for features in doc2vec_features(self.study))

    def _survey(self, name: str | None) -> Survey:
        background = self.runner.result(self.graph.background(name))
        task = self.graph.doc2vec_tokens
        tokens = (
            self.runner.result(task) if self.runner.is_done(task) else self.runner.value(task.call)
        )
        evaluated = [tokens.select(self.inputs.plan.evaluated)]
        evaluated += [tokenize(each.texts) for each in self.inputs.test_sets.values()]
        rows = overlap(background.table, evaluated)
        using = [each for each in doc2vec_features(self.study) if each.background == name]
        if len(rows) == len(background.table) and any(each.drops_evaluated for each in using):
            raise InputError(
                f"{name}: every text of this background is also evaluated, so none is left to "
                "train doc2vec on. Give other texts, or set include_evaluated = true."
            )
        return Survey(background.citation, background.notes, len(background.table.ids), rows)

    def _choose(self, name: str) -> Choice:
        entry = self.study.systems[name]
        if not entry.tuned:
            return Choice(entry.candidates[0].system)
        systems, trials, notes = [], [], []
        for candidate, task in zip(entry.candidates, self.trial_tasks(name), strict=True):
            try:
                predictions = self.runner.result(task).predictions(self.inputs.corpus)
            except TaskError as error:
                notes.append(f"The candidate {in_brief(candidate.changes)} failed: {error}")
                continue
            systems.append(candidate.system)
            trials.append(try_out(candidate.changes, predictions, self.study.significance.level))
        if not trials:
            raise TaskError(notes[0])
        if entry.repeats:
            notes.append(f"Left out {entry.repeats} of the candidates for repeating another.")
        metric = self.inputs.plan.protocol.metric
        assert metric != "auto"
        tuning = choose(trials, metric)
        return Choice(systems[tuning.chosen], tuning, notes)
