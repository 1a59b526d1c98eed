"""Take a study through its stages: tune, test, compare and analyse."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from twothumbs.corpus.corpus import Corpus
from twothumbs.errors import InputError
from twothumbs.evaluation.comparison import compare_pairs
from twothumbs.evaluation.predictions import Predictions
from twothumbs.evaluation.signature import signature
from twothumbs.study.analysing import analysis_tasks
from twothumbs.study.disclosures import disclosures, notes
from twothumbs.study.experiment import Experiment
from twothumbs.study.results import CorpusSummary, Results
from twothumbs.study.scoring import Scored, score, scoring_tasks
from twothumbs.study.tasks.runner import TaskError
from twothumbs.study.tasks.task import Task
from twothumbs.study.tasks.versions import versions


@dataclass(frozen=True)
class Outcome:
    results: Results
    predictions: dict[str, Predictions]
    """By system, and by "test set/system" for the extra test sets."""


def conduct(experiment: Experiment, command: str, analyse: bool = True) -> Outcome:
    """Run the study. A system that fails is named in the results, and the others go on."""
    names, runner = list(experiment.study.systems), experiment.runner
    experiment.survey_backgrounds()
    runner.run(first_tasks(experiment))
    runner.run(_later_tasks(experiment))
    scored: dict[str, Scored] = {}
    failures: dict[str, str] = {}
    for name in names:
        try:
            scored[name] = score(experiment, name)
        except TaskError as error:
            failures[name] = str(error)
    if not scored:
        raise InputError("\n".join(f"systems.{name}: {why}" for name, why in failures.items()))
    results = _results(experiment, scored, command)
    if analyse:
        tasks = analysis_tasks(experiment, results.systems)
        runner.run(tasks.all)
        results = replace(results, analysis=tasks.collect(runner, failures))
    predictions = {name: each.predictions for name, each in scored.items()}
    for name, each in scored.items():
        predictions |= {f"{test_set}/{name}": rows for test_set, rows in each.deployed.items()}
    return Outcome(replace(results, failures=failures), predictions)


def first_tasks(experiment: Experiment) -> list[Task[Any]]:
    """All that need wait for no choice, together, so that the cores stay busy."""
    tasks: list[Task[Any]] = [experiment.graph.audit]
    for name in experiment.study.systems:
        tasks += experiment.trial_tasks(name) or scoring_tasks(experiment, name)
    return tasks


def sign(experiment: Experiment) -> str:
    inputs, settings = experiment.inputs, experiment.study.significance
    return signature(inputs.corpus.fingerprint, inputs.plan.summary, settings, experiment.seed)


def _later_tasks(experiment: Experiment) -> list[Task[Any]]:
    tasks = []
    for name in experiment.study.systems:
        with suppress(TaskError):  # Scoring the system meets the failure again, and records it.
            tasks += scoring_tasks(experiment, name)
    return tasks


def _results(experiment: Experiment, scored: dict[str, Scored], command: str) -> Results:
    study, inputs, plan = experiment.study, experiment.inputs, experiment.inputs.plan
    systems = {name: each.result for name, each in scored.items()}
    predictions = {name: each.predictions for name, each in scored.items()}
    return Results(
        title=study.heading.title,
        question=study.heading.question,
        signature=sign(experiment),
        command=command,
        seed=experiment.seed,
        versions=versions(),
        corpus=_summary(inputs.corpus),
        protocol=plan.protocol,
        own_test_part=plan.tests[0].fold == plan.protocol.folds,
        validation_documents=len(plan.validation.test) if plan.validation else 0,
        significance=study.significance,
        report=study.report,
        systems=systems,
        comparisons=compare_pairs(predictions, study.significance, experiment.seed),
        test_sets={name: _summary(corpus) for name, corpus in inputs.test_sets.items()},
        disclosures=list(disclosures(inputs, systems)),
        notes=list(notes(experiment, systems)),
        failures={},
        audit=experiment.runner.result(experiment.graph.audit),
        analysis=None,
    )


def _summary(corpus: Corpus) -> CorpusSummary:
    return CorpusSummary(
        name=corpus.name,
        fingerprint=corpus.fingerprint,
        documents=len(corpus),
        labels=dict(sorted(Counter(corpus.labels).items())),
        pretokenized=corpus.pretokenized,
        citation=corpus.citation,
        model_written=corpus.model_written,
        notes=corpus.notes,
    )
