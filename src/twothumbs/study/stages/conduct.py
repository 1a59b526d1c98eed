"""Take a study through its stages: tune, test, compare and analyse."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.tasks.runner import TaskError
from twothumbs.core.tasks.task import Task, versions
from twothumbs.core.wording import listed
from twothumbs.corpus.corpus import Corpus
from twothumbs.judging.caveats import about_balance, about_copies, about_groups, about_rare_aspects
from twothumbs.judging.comparison import count_groups
from twothumbs.judging.pairs import Pair, compare_pairs
from twothumbs.judging.protocol.units import group_names
from twothumbs.judging.scores import Scores, ranked_by, score_system
from twothumbs.judging.significance import signature
from twothumbs.judging.verdict import Verdict, decide, leader, with_costs
from twothumbs.study.analysis.errors.suspects import SuspectRows
from twothumbs.study.experiment import Experiment
from twothumbs.study.inputs import Inputs
from twothumbs.study.results.results import (
    CorpusSummary,
    Outcome,
    Results,
    SystemResult,
)
from twothumbs.study.stages.analysing import analysis_tasks
from twothumbs.study.stages.disclosures import disclosures, notes
from twothumbs.study.stages.scoring import Scored, score, scoring_tasks
from twothumbs.systems.model.system import System, describe_methods
from twothumbs.tables.options import CorpusSettings


def conduct(experiment: Experiment, command: str, analyse: bool = True) -> Outcome:
    """Run the study. A system that fails is named in the results, and the others go on."""
    names, runner = list(experiment.study.systems), experiment.runner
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
    corpus = experiment.inputs.corpus
    if analyse and not corpus.aspects:
        tasks = analysis_tasks(experiment, results.systems)
        runner.run(tasks.all)
        results = replace(results, analysis=tasks.collect(runner, failures))
    predictions = {name: each.predictions for name, each in scored.items()}
    deployed = {
        test_set: {name: each.deployed[test_set] for name, each in scored.items() if each.deployed}
        for test_set in results.test_sets
    }
    outcome = Outcome(replace(results, failures=failures), predictions, deployed)
    if corpus.aspects:
        cells = {name: each.aspects.cells for name, each in scored.items() if each.aspects}
        return replace(outcome, aspect_predictions=cells)
    runner.run([judged := suspects_task(experiment, results.systems)])
    return replace(outcome, suspects=runner.result(judged).suspects(corpus))


def first_tasks(experiment: Experiment) -> list[Task[Any]]:
    """All that need wait for no choice, together, so that the cores stay busy."""
    tasks: list[Task[Any]] = [experiment.graph.audit]
    for name in experiment.study.systems:
        tasks += experiment.trial_tasks(name) or scoring_tasks(experiment, name)
    return tasks


def suspects_task(experiment: Experiment, systems: dict[str, SystemResult]) -> Task[SuspectRows]:
    ranked = ranked_by(experiment.inputs.significance.decided_by, systems)
    judges = [name for name in ranked if not systems[name].is_baseline]
    return experiment.graph.suspects([experiment.test_task(name) for name in judges])


def sign(experiment: Experiment) -> str:
    inputs, settings = experiment.inputs, experiment.inputs.significance
    return signature(inputs.corpus.fingerprint, inputs.plan.summary, settings, experiment.seed)


def library_versions(experiment: Experiment, systems: Iterable[System]) -> dict[str, str]:
    parts = [part for system in systems for part in system.parts]
    theirs = [part.libraries(experiment.workspace) for part in parts]
    return versions() | {name: version for each in theirs for name, version in each.items()}


def _later_tasks(experiment: Experiment) -> list[Task[Any]]:
    tasks = []
    for name in experiment.study.systems:
        with suppress(TaskError):  # Scoring the system meets the failure again, and records it.
            tasks += scoring_tasks(experiment, name)
    return tasks


def _results(experiment: Experiment, scored: dict[str, Scored], command: str) -> Results:
    study, inputs, plan = experiment.study, experiment.inputs, experiment.inputs.plan
    systems = {name: each.result for name, each in scored.items()}
    predictions = {name: each.judged for name, each in scored.items()}
    tested = experiment.workspace.tested
    chosen = [experiment.choice(name).system for name in systems if not systems[name].members]
    pairs = compare_pairs(predictions, inputs.significance, experiment.seed)
    return Results(
        title=study.heading.title,
        question=study.heading.question,
        signature=sign(experiment),
        command=command,
        seed=experiment.seed,
        versions=library_versions(experiment, chosen),
        corpus=_summary(inputs.corpus, study.corpus),
        protocol=plan.protocol,
        own_test_part=plan.tests[0].fold == plan.protocol.folds,
        grouped=plan.grouped,
        validation_documents=len(plan.validation.test) if plan.validation else 0,
        significance=inputs.significance,
        report=study.report,
        analysis_settings=study.analysis,
        background_options=study.background.model_dump(exclude_defaults=True),
        systems=systems,
        comparisons=pairs,
        test_sets={
            name: _summary(inputs.test_sets[name], table) for name, table in study.test_sets.items()
        },
        disclosures=list(disclosures(experiment, systems)),
        notes=list(notes(experiment, systems)),
        failures={},
        audit=experiment.runner.result(experiment.graph.audit),
        analysis=None,
        methods=describe_methods(chosen, experiment.workspace.most_training_rows),
        verdict=_verdict(inputs, scored, pairs),
        groups=count_groups(group_names(inputs.corpus, plan.units[tested])),
        copies_together=plan.gathered,
        own_validation_part=plan.on_dev,
    )


def _verdict(inputs: Inputs, scored: Mapping[str, Scored], pairs: list[Pair]) -> Verdict:
    metric, level = inputs.significance.decided_by, inputs.significance.level
    systems = {name: each.result for name, each in scored.items()}
    references = [name for name, system in systems.items() if system.is_baseline]
    winner = leader(ranked_by(metric, systems), references)
    tested = np.concatenate([split.test for split in inputs.plan.tests])
    caveats = [
        *copies_caveat(inputs, scored, winner),
        *about_groups(group_names(inputs.corpus, inputs.plan.units[tested]), level, len(pairs)),
        *about_rare_aspects(inputs.corpus.mentions),
        *about_balance(systems, metric, references),
    ]
    if failed := [name for name in inputs.study.systems if name not in scored]:
        caveats.append(f"The verdict leaves out {listed(failed)}, which failed.")
    judged: Mapping[str, Scores] = systems
    if metric.needs_aspects:  # The fixed answer to beat is then one about aspects.
        judged = {name: score_system(each.judged, level, True) for name, each in scored.items()}
    costs = {name: s.cost for name, s in systems.items() if s.cost and not s.is_baseline}
    verdict = decide(metric, judged, pairs, references, caveats)
    return with_costs(verdict, pairs, costs, inputs.significance)


def copies_caveat(inputs: Inputs, scored: Mapping[str, Scored], subject: str) -> Iterator[str]:
    """If copies crossed from training to testing, say what `subject` scores without them."""
    seen = {inputs.corpus.ids[row] for row in inputs.plan.seen_in_training(inputs.copies)}
    rivals = {
        name: each.judged
        for name, each in scored.items()
        if name == subject or not each.result.is_baseline
    }
    own, aspects = scored[subject].judged, scored[subject].aspects
    documents = aspects.reviews if aspects and own is aspects.cells else own.ids
    return about_copies(rivals, documents, seen, subject, inputs.significance.decided_by)


def _summary(corpus: Corpus, settings: CorpusSettings) -> CorpusSummary:
    return CorpusSummary(
        name=corpus.name,
        fingerprint=corpus.fingerprint,
        documents=len(corpus),
        labels={name: corpus.question.counts[name] for name in corpus.classes},
        aspects=corpus.mentions,
        pretokenized=corpus.pretokenized,
        citation=corpus.citation,
        model_written=corpus.model_written,
        options=settings.model_dump(exclude={"path"}, exclude_defaults=True),
        notes=corpus.notes,
    )
