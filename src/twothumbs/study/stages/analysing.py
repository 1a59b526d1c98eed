"""The analysis as tasks, for the few systems that matter."""

from dataclasses import dataclass
from typing import Any, TypeVar

from twothumbs.core.tasks.runner import Runner, TaskError
from twothumbs.core.tasks.task import Task
from twothumbs.judging.scores import ranked_by
from twothumbs.study.analysis.errors.analyse import analyse_errors
from twothumbs.study.analysis.explain.analyse import analyse_system
from twothumbs.study.analysis.explain.refitting import SystemTraits
from twothumbs.study.analysis.findings import Analysis, ErrorAnalysis, SpaceAnalysis, SystemAnalysis
from twothumbs.study.analysis.settings import AnalysisSettings, choose_focus
from twothumbs.study.analysis.space.analyse import analyse_space
from twothumbs.study.experiment import Experiment
from twothumbs.study.results.results import SystemResult
from twothumbs.systems.model.system import System
from twothumbs.tables.names import plain

T = TypeVar("T")


@dataclass(frozen=True)
class AnalysisTasks:
    errors: Task[ErrorAnalysis] | None
    systems: dict[str, Task[SystemAnalysis]]
    spaces: dict[str, Task[SpaceAnalysis]]
    notes: list[str]

    @property
    def all(self) -> list[Task[Any]]:
        return [*filter(None, [self.errors]), *self.systems.values(), *self.spaces.values()]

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

        errors = results({"": self.errors} if self.errors else {}).get("")
        return Analysis(errors, results(self.systems), results(self.spaces), self.notes)


def analysis_tasks(experiment: Experiment, results: dict[str, SystemResult]) -> AnalysisTasks:
    study, seed, tokens = experiment.study, experiment.seed, experiment.workspace.tokens
    corpus, plan, level = experiment.inputs.corpus, experiment.inputs.plan, study.significance.level
    members = {name: experiment.systems(name) for name in results}
    metric = experiment.inputs.significance.decided_by
    scores = {
        name: metric.direction * each.score(metric)
        for name, each in results.items()
        if not each.is_baseline
    }
    if not scores:
        return AnalysisTasks(None, {}, {}, ["The majority baseline is not analysed."])
    families = {name: "ensemble" if own[1:] else own[0].family for name, own in members.items()}
    focus = choose_focus(scores, families, study.analysis)
    dense = [name for name in focus if _has_dense_vectors(members[name])]
    held_out = {name: experiment.test_task(name) for name in results}

    def subject(name: str) -> tuple[Any, ...]:
        system = experiment.graph.on_corpus(members[name], seed, with_vectorizers=True)
        return system, corpus, tokens, plan, held_out[name]

    def of_system(name: str) -> Task[SystemAnalysis]:
        settings = SystemTraits.of(members[name]), study.analysis, level, seed
        return Task(f"Analysing {name}", analyse_system, *subject(name), *settings, cost=10)

    def of_space(name: str) -> Task[SpaceAnalysis]:
        label = f"Mapping the space of {name}"
        return Task(label, analyse_space, *subject(name), level, seed, cost=10)

    notes = []
    if len(focus) < len(results):
        notes.append(f"Of {len(results)} systems, these are analysed in depth: {', '.join(focus)}.")
    if sending := [name for name in focus if any(each.servers for each in members[name])]:
        notes.append(
            f"The analysis asks no LLM, so it has only the mistakes of {', '.join(sending)}."
        )
    if unmapped := [name for name in focus if name not in dense]:
        notes.append(f"Only dense vectors are mapped, so there is no map of {', '.join(unmapped)}.")
    if any((own := results[name].doc2vec) and own.evaluated_included for name in dense):
        notes.append(
            "The vectors were trained on the reviews that are analysed, which flatters half "
            "retrieval."
        )
    judges = [name for name in ranked_by(metric, results) if name in scores]
    settings = _without_answer_columns(experiment), level, seed, plan.groups, judges
    return AnalysisTasks(
        Task("Analysing errors", analyse_errors, corpus, tokens, held_out, focus, *settings),
        {name: of_system(name) for name in focus if name not in sending},
        {name: of_space(name) for name in dense},
        notes,
    )


def _has_dense_vectors(members: list[System]) -> bool:
    first, *others = members
    is_plain = not (others or first.over)
    return is_plain and first.features is not None and first.features.gives == "dense vectors"


def _without_answer_columns(experiment: Experiment) -> AnalysisSettings:
    """A system's accuracy varies with its own answers by definition, which is no finding."""
    study = experiment.study
    answers = {plain(c) for _, each in study.candidates() for c in each.classifier.corpus_columns}
    if study.analysis.columns is not None or not answers:
        return study.analysis
    spare = tuple(name for name in experiment.inputs.corpus.columns if plain(name) not in answers)
    return study.analysis.model_copy(update={"columns": spare})
