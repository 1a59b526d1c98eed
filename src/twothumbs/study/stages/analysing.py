"""The analysis as tasks, for the few systems that matter."""

from dataclasses import dataclass
from typing import Any, TypeVar

from twothumbs.analysis.errors.analyse import analyse_errors
from twothumbs.analysis.errors.findings import ErrorAnalysis
from twothumbs.analysis.explain.analyse import analyse_system
from twothumbs.analysis.explain.findings import SystemAnalysis
from twothumbs.analysis.findings import Analysis
from twothumbs.analysis.focus import choose_focus
from twothumbs.analysis.space.analyse import analyse_space
from twothumbs.analysis.space.findings import SpaceAnalysis
from twothumbs.study.experiment import Experiment
from twothumbs.study.results import SystemResult
from twothumbs.tasks.runner import Runner, TaskError
from twothumbs.tasks.task import Task

T = TypeVar("T")


@dataclass(frozen=True)
class AnalysisTasks:
    errors: Task[ErrorAnalysis]
    systems: dict[str, Task[SystemAnalysis]]
    spaces: dict[str, Task[SpaceAnalysis]]
    notes: list[str]

    @property
    def all(self) -> list[Task[Any]]:
        return [self.errors, *self.systems.values(), *self.spaces.values()]

    def collect(self, runner: Runner, failures: dict[str, str]) -> Analysis:
        """Needs the tasks to have run. Those that failed are added to `failures`."""

        def results(tasks: dict[str, Task[T]]) -> dict[str, T]:
            found = {}
            for name, task in tasks.items():
                try:
                    found[name] = runner.result(task)
                except TaskError as error:
                    failures[task.label] = str(error)
            return found

        errors = results({"": self.errors}).get("")
        return Analysis(errors, results(self.systems), results(self.spaces), self.notes)


def analysis_tasks(experiment: Experiment, results: dict[str, SystemResult]) -> AnalysisTasks:
    study, graph, seed = experiment.study, experiment.graph, experiment.seed
    corpus, plan = experiment.inputs.corpus, experiment.inputs.plan
    accuracies = {name: result.accuracy for name, result in results.items()}
    kinds = {name: result.kind for name, result in results.items()}
    focus = choose_focus(accuracies, kinds, study.analysis)
    held_out = {name: experiment.test_task(name) for name in results}
    level = study.significance.level
    settings = (study.analysis, level, seed)

    def subject(name: str) -> tuple[Any, ...]:
        prepared = graph.prepared(experiment.systems(name), seed, reads_text=True)
        return prepared, corpus, graph.tokens, plan, held_out[name]

    notes = []
    if len(focus) < len(results):
        notes.append(f"Of {len(results)} systems, these are analysed in depth: {', '.join(focus)}.")
    if any((own := results[name].doc2vec) and own.evaluated_included for name in focus):
        notes.append(
            "doc2vec trained on the reviews that are analysed, which flatters half retrieval."
        )
    return AnalysisTasks(
        Task("Analysing errors", analyse_errors, corpus, graph.tokens, held_out, focus, *settings),
        {
            name: Task(f"Analysing {name}", analyse_system, *subject(name), *settings, cost=10)
            for name in focus
        },
        {
            name: Task(
                f"Mapping the space of {name}", analyse_space, *subject(name), level, seed, cost=10
            )
            for name in focus
            if kinds[name] == "doc2vec"
        },
        notes,
    )
