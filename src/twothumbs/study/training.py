"""Fit one of a study's systems on the whole corpus, for keeping."""

from dataclasses import replace

import numpy as np

from twothumbs.corpus.labels import count_classes
from twothumbs.errors import InputError
from twothumbs.model.blend import fit_blend
from twothumbs.model.card import Card
from twothumbs.model.digests import text_digests
from twothumbs.model.model import Model
from twothumbs.model.prepared import Prepared
from twothumbs.model.system import Doc2VecFeatures
from twothumbs.study.experiment import Experiment
from twothumbs.study.stages.conduct import sign
from twothumbs.study.stages.disclosures import disclosures
from twothumbs.study.stages.scoring import score, scoring_tasks
from twothumbs.tasks.versions import versions


def train(experiment: Experiment, name: str) -> Model:
    """Tune and test the system as the study does, then fit it on every document."""
    graph, runner = experiment.graph, experiment.runner
    entries = experiment.study.systems.values()
    if any(candidate.system.needs_tags for entry in entries for candidate in entry.candidates):
        raise InputError(
            f"systems.{name}: needs part-of-speech tags, which new text will not have. "
            "Train a system without pos_tags and pos_filter."
        )
    systems = experiment.settle(name)
    runner.run(
        [
            graph.tokens,
            *(t for each in experiment.study.systems for t in scoring_tasks(experiment, each)),
        ]
    )
    held_out = runner.result(experiment.test_task(name))
    prepared: Prepared = runner.value(graph.prepared(systems, experiment.seed, reads_text=True))
    runner.progress(f"Training {name}", 0)
    fitted = prepared.fit(np.arange(len(experiment.inputs.corpus)))
    runner.progress(f"Training {name}", 1)
    labels = prepared.targets.labels[held_out.rows]
    return replace(
        prepared.model(fitted, runner.result(graph.tokens).convention),
        calibration=fit_blend([held_out.decisions], labels, with_bias=True),
        card=_card(experiment, name, fitted.converged),
        trained_on=text_digests(experiment.inputs.corpus.texts),
    )


def _card(experiment: Experiment, name: str, converged: bool) -> Card:
    corpus, members = experiment.inputs.corpus, experiment.members(name)
    results = {each: score(experiment, each).result for each in experiment.study.systems}
    result = results[name]
    results[name] = replace(result, converged=result.converged and converged)
    notes = list(disclosures(experiment.inputs, results))
    for member, system in members.items():
        if isinstance(system.features, Doc2VecFeatures) and system.features.engine == "gensim":
            notes.append(
                f'gensim trained "{member}". Its weights are saved as arrays, and vectors are '
                "inferred by the native engine."
            )
    return Card(
        system=name,
        settings=members,
        corpus=corpus.name,
        fingerprint=corpus.fingerprint,
        labels=count_classes(corpus.labels),
        correct=result.correct,
        total=result.total,
        interval=result.interval,
        signature=sign(experiment),
        versions=versions(),
        notes=notes,
    )
