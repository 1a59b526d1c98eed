"""What a study's LLMs will be asked, before they are. It chooses examples, and sends nothing."""

from collections.abc import Iterator

import numpy as np

from twothumbs.core.tasks.task import Call
from twothumbs.study.experiment import Experiment
from twothumbs.systems.classifiers.questions import EachQuestion
from twothumbs.systems.llm.rehearsal import Rehearsal
from twothumbs.systems.model.system import System
from twothumbs.systems.model.targets import Targets

Work = Iterator[tuple[np.ndarray, list[str]]]
"""Training rows, and the texts that a system fitted on them will answer."""


def forecasts(experiment: Experiment) -> list[str]:
    """A sentence for each server. Of tuned candidates, the first stands for the chosen one."""
    line, corpus = Rehearsal(experiment.runner.cache), experiment.inputs.corpus
    for name, spec in experiment.study.systems.items():
        for number, candidate in enumerate(spec.candidates):
            if candidate.system.classifier.servers:
                work = [*_in_tuning(experiment, name), *(() if number else _work(experiment, name))]
                _rehearse(experiment, candidate.system, Targets.of(corpus), work, line)
    return line.forecasts


def _rehearse(
    experiment: Experiment,
    system: System,
    targets: Targets,
    work: list[tuple[np.ndarray, list[str]]],
    line: Rehearsal,
) -> None:
    learner, texts = system.classifier.learner(experiment.workspace), experiment.inputs.corpus.texts
    assert not isinstance(learner, Call)
    learner = EachQuestion(learner, targets.questions) if targets.questions else learner
    for rows, asked in work:
        for sender in learner.fit([texts[row] for row in rows], targets.labels[rows], 0).senders:
            sender.rehearse(line, asked)


def _in_tuning(experiment: Experiment, name: str) -> Work:
    split, texts = experiment.inputs.dealt.validation, experiment.inputs.corpus.texts
    if split and experiment.study.systems[name].tuned:
        yield split.train, [texts[row] for row in split.test]


def _work(experiment: Experiment, name: str) -> Work:
    study, plan, texts = experiment.study, experiment.inputs.dealt, experiment.inputs.corpus.texts
    users = [each for each in study.systems if name in study.with_needs(each) and each != name]
    overs = [s.over for user, s in study.candidates() if user in users and s.over]
    more = [text for over in overs for text in over.more_texts(experiment.workspace)]
    targets = Targets.of(experiment.inputs.corpus)
    for split in plan.tests:
        yield split.train, [*(texts[row] for row in split.test), *more]
        if any(study.systems[user].members for user in users):
            for rows, held in targets.inner_folds(split.train, "an ensemble"):
                yield rows, [texts[row] for row in held]
    for user in users:
        for rows, asked in _in_tuning(experiment, user):
            yield rows, [*asked, *more]
    for test_set in experiment.inputs.test_sets.values():
        yield plan.reportable, test_set.texts
