"""Fit one of a study's systems on the whole corpus, for keeping."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.corpus.copies import text_digests
from twothumbs.corpus.questions import UNKNOWN
from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.judging.cross_validation import HeldOut
from twothumbs.stats.groups import mean_inflation
from twothumbs.study.experiment import Experiment
from twothumbs.study.file.study import Study
from twothumbs.study.stages.conduct import copies_caveat, library_versions, sign
from twothumbs.study.stages.disclosures import disclosures
from twothumbs.study.stages.scoring import score, scoring_tasks
from twothumbs.systems.classifiers.decisions import winners
from twothumbs.systems.model.card import Card
from twothumbs.systems.model.likeness import WordSets
from twothumbs.systems.model.model import Model
from twothumbs.systems.model.on_corpus import SystemOnCorpus
from twothumbs.systems.model.system import System
from twothumbs.systems.model.track_record import RISK, TrackRecord
from twothumbs.systems.model.training_texts import TrainingTexts


def train(experiment: Experiment, name: str, caveats: list[str] | None = None) -> Model:
    """Tune and test the system as the study does, then fit it on every document.

    `caveats` are those of the verdict, if that is what chose the system.
    """
    runner, workspace = experiment.runner, experiment.workspace
    if obstacle := why_not_saved(experiment.study, name):
        raise InputError(f"systems.{name}: cannot be saved, since {obstacle}.")
    systems = experiment.settle(name)
    tasks = [task for each in experiment.study.systems for task in scoring_tasks(experiment, each)]
    runner.run([workspace.tokens, *tasks])
    held_out, tokens = runner.result(experiment.test_task(name)), runner.result(workspace.tokens)
    rows = np.arange(len(experiment.inputs.corpus))
    call = experiment.graph.on_corpus(systems, experiment.seed, True, training_sets=[rows])
    on_corpus: SystemOnCorpus = runner.value(call)
    runner.progress(f"Training {name}", 0)
    fit = on_corpus.fit(rows, lambda _, done: runner.progress(f"Training {name}", min(done, 0.999)))
    runner.progress(f"Training {name}", 1)
    model = on_corpus.model(fit, tokens.convention)
    corpus, targets = experiment.inputs.corpus, on_corpus.targets
    texts = TextBatch(corpus.texts, corpus.pretokenized, tokens.convention)
    every_text = chain(corpus.texts, corpus.middle_texts)
    words = WordSets.of_sample(every_text, corpus.pretokenized, tokens.convention)
    model = replace(
        model,
        calibration=targets.fit_blend([held_out.decisions], held_out.rows, with_bias=True),
        card=_card(experiment, name, model, fit.converged, caveats),
        trained_on=TrainingTexts.of(text_digests(tokens.plain), texts),
        joined_columns=corpus.joined_columns,
        training_words=words.with_rare_words_shuffled(),
    )
    if not (query := model.questions.find("label")):
        return model
    labels = targets.labels[held_out.rows].reshape(len(held_out.rows), -1)[:, 0]
    known = labels != UNKNOWN
    of_label = replace(
        held_out, rows=held_out.rows[known], decisions=held_out.decisions[known, query.columns]
    )
    record = _track_record(experiment, model.for_the_label, of_label, labels[known])
    return replace(model, track_record=record)


def _track_record(
    experiment: Experiment, model: Model, held_out: HeldOut, labels: np.ndarray
) -> TrackRecord:
    """New reviews come with every rating, so those that training left out are counted too."""
    corpus, right = experiment.inputs.corpus, winners(held_out.decisions) == labels
    middle = [text for text in corpus.middle_texts if text.strip()]
    # As large a share of them as was tested of the others.
    size = math.ceil(len(middle) * len(right) / len(corpus))
    drawn = np.random.default_rng(experiment.seed).permutation(len(middle))[:size]
    said = model.classify([middle[at] for at in drawn], pretokenized=corpus.pretokenized)
    inflation = mean_inflation(right, experiment.inputs.plan.units[held_out.rows], 2 * RISK)
    assert model.calibration
    chances = model.calibration.chances(held_out.decisions)
    return TrackRecord.of(chances, right, inflation, in_no_class=said.probabilities)


def why_not_saved(study: Study, name: str) -> str | None:
    for each, system in _saved_candidates(study, name):
        if reason := system.why_not_saved:
            return f"it {reason}" if each == name else f'its member "{each}" {reason}'
    return None


def _saved_candidates(study: Study, name: str) -> Iterator[tuple[str, System]]:
    spec = study.systems[name]
    yield from ((name, each.system) for each in spec.candidates)
    if not any(each.system.over and not each.system.over.keeps_others for each in spec.candidates):
        for other in spec.needs:
            yield from _saved_candidates(study, other)


def _card(
    experiment: Experiment, name: str, model: Model, converged: bool, caveats: list[str] | None
) -> Card:
    corpus, members = experiment.inputs.corpus, experiment.members(name)
    scored = {each: score(experiment, each) for each in experiment.study.systems}
    results = {each: its.result for each, its in scored.items()}
    result = results[name]
    results[name] = replace(result, converged=result.converged and converged)
    notes = [
        *(caveats or copies_caveat(experiment.inputs, scored, name)),
        *disclosures(experiment, results),
    ]
    for member, fitted in zip(members, model.members, strict=True):
        notes += [f"{member}: {note}" for part in fitted.parts for note in part.notes]
    return Card(
        system=name,
        settings=members,
        corpus=corpus.name,
        fingerprint=corpus.fingerprint,
        labels={name: corpus.question.counts[name] for name in corpus.classes},
        aspects=corpus.mentions,
        pair_f1=result.aspects.pair_f1 if result.aspects else None,
        correct=result.correct,
        total=result.total,
        interval=result.interval,
        signature=sign(experiment),
        versions=library_versions(experiment, members.values()),
        notes=notes,
    )
