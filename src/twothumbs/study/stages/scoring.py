"""One system's result: the tasks that it needs, and putting theirs together."""

import statistics
from dataclasses import dataclass
from typing import Any, Literal

from twothumbs.evaluation.deployment import TestSetRun
from twothumbs.evaluation.metrics import score_system
from twothumbs.evaluation.predictions import Predictions
from twothumbs.features.doc2vec.background import Fit, describe_fit
from twothumbs.model.system import Doc2VecFeatures
from twothumbs.study.experiment import Experiment
from twothumbs.study.results import Doc2VecSummary, Ensemble, SeedSpread, SystemResult
from twothumbs.tasks.task import Task


@dataclass(frozen=True)
class Scored:
    result: SystemResult
    predictions: Predictions
    deployed: dict[str, Predictions]
    """By test set."""


def scoring_tasks(experiment: Experiment, name: str) -> list[Task[Any]]:
    """Needs the system's trials to have run."""
    tests = [experiment.test_task(name, seed) for seed in _seeds(experiment, name)]
    fits = [_fit_task(experiment, each) for each in _own_doc2vec(experiment, name)]
    return [*tests, *fits, *_deployment_tasks(experiment, name).values()]


def score(experiment: Experiment, name: str) -> Scored:
    """Needs the system's scoring tasks to have run."""
    entry, runner = experiment.study.systems[name], experiment.runner
    held_out = runner.result(experiment.test_task(name))
    predictions = held_out.predictions(experiment.inputs.corpus)
    deployed = {
        key: runner.result(task) for key, task in _deployment_tasks(experiment, name).items()
    }
    choice = None if entry.members else experiment.choice(name)
    result = SystemResult(
        **vars(score_system(predictions, experiment.study.significance.level)),
        title=entry.title,
        kind=kind_of(experiment, name),
        settings=choice.system if choice else Ensemble(ensemble=entry.members),
        features=held_out.features,
        converged=held_out.converged,
        expected=entry.expected,
        tuning=choice.tuning if choice else None,
        doc2vec=next((_summary(experiment, each) for each in _own_doc2vec(experiment, name)), None),
        seeds=_spread(experiment, name),
        test_sets={key: each.scores for key, each in deployed.items()},
    )
    return Scored(result, predictions, {key: each.predictions for key, each in deployed.items()})


def kind_of(experiment: Experiment, name: str) -> Literal["ngrams", "doc2vec", "ensemble"]:
    first, *others = experiment.systems(name)
    return "ensemble" if others else first.features.kind


def _seeds(experiment: Experiment, name: str) -> list[int]:
    return list(dict.fromkeys([experiment.seed, *experiment.study.systems[name].seeds]))


def _spread(experiment: Experiment, name: str) -> SeedSpread | None:
    if len(seeds := _seeds(experiment, name)) < 2:
        return None
    runs = [experiment.runner.result(experiment.test_task(name, seed)) for seed in seeds]
    accuracies = [float(run.predictions(experiment.inputs.corpus).correct.mean()) for run in runs]
    return SeedSpread(seeds, accuracies, statistics.fmean(accuracies), statistics.stdev(accuracies))


def _deployment_tasks(experiment: Experiment, name: str) -> dict[str, Task[TestSetRun]]:
    systems = experiment.systems(name)
    if any(system.needs_tags for system in systems):
        return {}
    return {
        test_set: experiment.graph.deployed(f"Testing {name} on {test_set}", systems, test_set)
        for test_set in experiment.inputs.test_sets
    }


def _own_doc2vec(experiment: Experiment, name: str) -> list[Doc2VecFeatures]:
    """The system's doc2vec features, if it has them. An ensemble's belong to its members."""
    first, *others = experiment.systems(name)
    return [first.features] if isinstance(first.features, Doc2VecFeatures) and not others else []


def _fit_task(experiment: Experiment, features: Doc2VecFeatures) -> Task[Fit]:
    graph, seed = experiment.graph, experiment.seed
    model, vectors = graph.doc2vec(features, seed), graph.vectors(features, seed)
    return Task("Describing doc2vec", describe_fit, model, vectors, cost=0.2)


def _summary(experiment: Experiment, features: Doc2VecFeatures) -> Doc2VecSummary:
    fit = experiment.runner.result(_fit_task(experiment, features))
    survey = experiment.graph.surveys[features.background]
    source = experiment.inputs.backgrounds.get(features.background or "")
    evaluated = len(survey.evaluated)
    return Doc2VecSummary(
        background=source.name if source else None,
        citation=survey.citation,
        documents=fit.documents,
        dropped=evaluated if features.drops_evaluated else 0,
        evaluated_included=0 if features.drops_evaluated else evaluated,
        losses=fit.losses,
        unknown_token_rate=fit.unknown_token_rate,
        zero_vectors=fit.zero_vectors,
        notes=[*(f"In the background: {note}" for note in survey.notes), *fit.notes],
    )
