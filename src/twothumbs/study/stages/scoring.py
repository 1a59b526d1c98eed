"""One system's result: the tasks that it needs, and putting theirs together."""

import statistics
from dataclasses import dataclass, replace
from typing import Any

from twothumbs.core.tasks.runner import Failure, TaskError
from twothumbs.core.tasks.task import Call, Task
from twothumbs.core.wording import listed
from twothumbs.judging.aspects import AspectPredictions, with_aspects
from twothumbs.judging.cost import Cost
from twothumbs.judging.cross_validation import HeldOut
from twothumbs.judging.deployment import TestSetRun
from twothumbs.judging.predictions import Predictions
from twothumbs.judging.scores import score_system
from twothumbs.study.experiment import Experiment
from twothumbs.study.results.results import Ensemble, SeedSpread, SystemResult, traits_of
from twothumbs.tables.answers.classes import count_strays


@dataclass(frozen=True)
class Scored:
    result: SystemResult
    predictions: Predictions
    deployed: dict[str, Predictions]
    """By test set."""
    judged: Predictions
    """What the verdict's metric is of. With a label and aspects, it may not be `predictions`."""
    aspects: AspectPredictions | None


def scoring_tasks(experiment: Experiment, name: str) -> list[Task[Any]]:
    """Needs the system's trials to have run."""
    tests = [experiment.test_task(name, seed) for seed in _seeds(experiment, name)]
    pretraining = call.needs if (call := _pretraining(experiment, name)) else []
    return [*tests, *pretraining, *_deployment_tasks(experiment, name).values()]


def score(experiment: Experiment, name: str) -> Scored:
    """Needs the system's scoring tasks to have run."""
    spec, runner, corpus = (
        experiment.study.systems[name],
        experiment.runner,
        experiment.inputs.corpus,
    )
    held_out = runner.result(experiment.test_task(name))
    strays = {} if corpus.aspects else count_strays(held_out.strays.values())
    if len(held_out.strays) == len(held_out.rows) and not corpus.aspects:
        cause = (
            f"it answered {listed(list(strays), 3)}, but the classes are {listed(corpus.classes)}."
        )
        raise TaskError(Failure(cause))
    predictions = experiment.inputs.predictions(held_out)
    deployed = {
        key: runner.result(task) for key, task in _deployment_tasks(experiment, name).items()
    }
    choice = None if spec.members else experiment.choice(name)
    pretraining = _pretraining(experiment, name)
    traits = traits_of(choice.system) if choice else {"settings": Ensemble(ensemble=spec.members)}
    level = experiment.study.significance.level
    scores = replace(score_system(predictions, level), strays=strays)
    aspects = experiment.inputs.of_aspects(held_out) if corpus.aspects else None
    result = SystemResult(
        **vars(scores) | with_aspects(scores, aspects, corpus, level),
        title=spec.title,
        kind=choice.system.parts[0].kind if choice else "ensemble",
        **traits,
        features=held_out.features,
        converged=held_out.converged,
        expected=spec.expected,
        tuning=choice.tuning if choice else None,
        doc2vec=runner.value(pretraining) if pretraining else None,
        seeds=_spread(experiment, name),
        test_sets={key: each.scores for key, each in deployed.items()},
        definition=choice.system.definition if choice else None,
        cost=_cost(experiment, name, held_out),
    )
    judged = (
        aspects.cells
        if aspects and experiment.inputs.significance.decided_by.needs_aspects
        else predictions
    )
    elsewhere = {key: each.predictions for key, each in deployed.items()}
    return Scored(result, predictions, elsewhere, judged, aspects)


def _cost(experiment: Experiment, name: str, held_out: HeldOut) -> Cost | None:
    systems = experiment.systems(name)
    if not all(system.has_cost for system in systems):
        return None
    # One that does not learn needs no fitting, though its answers are worked out in advance.
    learning = [system for system in systems if system.classifier.learns]
    call = experiment.graph.on_corpus(learning, experiment.seed)
    return held_out.cost(experiment.runner.seconds(call))


def _seeds(experiment: Experiment, name: str) -> list[int]:
    return list(dict.fromkeys([experiment.seed, *experiment.study.systems[name].seeds]))


def _spread(experiment: Experiment, name: str) -> SeedSpread | None:
    if len(seeds := _seeds(experiment, name)) < 2:
        return None
    runs = [experiment.runner.result(experiment.test_task(name, seed)) for seed in seeds]
    accuracies = [float(experiment.inputs.predictions(run).correct.mean()) for run in runs]
    return SeedSpread(seeds, accuracies, statistics.fmean(accuracies), statistics.stdev(accuracies))


def _deployment_tasks(experiment: Experiment, name: str) -> dict[str, Task[TestSetRun]]:
    systems = experiment.systems(name)
    if any(system.why_no_new_text for system in systems):
        return {}
    return {
        test_set: experiment.graph.deployed(f"Testing {name} on {test_set}", systems, test_set)
        for test_set in experiment.inputs.test_sets
    }


def _pretraining(experiment: Experiment, name: str) -> Call | None:
    """An ensemble's belongs to its members."""
    first, *others = experiment.systems(name)
    if others or first.over or not first.used_features:
        return None
    return first.used_features.pretraining(experiment.workspace, experiment.seed)
