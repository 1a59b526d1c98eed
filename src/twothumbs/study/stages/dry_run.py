"""List a study's tasks without running any."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from twothumbs.core.tasks.runner import TaskError
from twothumbs.core.tasks.task import in_order
from twothumbs.study.copies import CopySearch
from twothumbs.study.experiment import Experiment
from twothumbs.study.stages.analysing import analysis_tasks
from twothumbs.study.stages.conduct import first_tasks, suspects_task
from twothumbs.study.stages.scoring import score, scoring_tasks


@dataclass(frozen=True)
class Step:
    label: str
    state: Literal["cached", "to run", "not needed", "later"]
    """Work for later is that whose settings depend on results that are still to come."""


def list_steps(experiment: Experiment, analyse: bool) -> list[Step]:
    is_done, names = experiment.runner.is_done, list(experiment.study.systems)
    targets, later = first_tasks(experiment), []
    targets = [CopySearch.task(experiment.inputs.corpus), *experiment.workspace.read_here, *targets]
    for name in names:
        if all(map(is_done, experiment.trial_tasks(name))):
            targets += scoring_tasks(experiment, name)
        else:
            later.append(f"Testing {name}, as tuning chooses")
    if experiment.inputs.corpus.aspects:
        pass  # Nothing follows the tests.
    elif all(map(is_done, targets)):
        results = {}
        for name in names:
            with suppress(TaskError):  # A run would report the failure, and analyse the others.
                results[name] = score(experiment, name).result
        targets += analysis_tasks(experiment, results).all if results and analyse else []
        targets += [suspects_task(experiment, results)] if results else []
    else:
        later += ["Analysing the systems that turn out to matter"] * analyse
        later.append("Finding suspect labels")
    needed = set(in_order(targets, is_done))
    steps = [
        Step(
            task.label, "to run" if task in needed else "cached" if is_done(task) else "not needed"
        )
        for task in in_order(targets)
    ]
    return steps + [Step(label, "later") for label in later]
