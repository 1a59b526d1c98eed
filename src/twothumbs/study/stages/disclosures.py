"""What a reader must be told beside a study's figures, and lesser notes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from twothumbs.core.wording import listed
from twothumbs.study.experiment import Experiment
from twothumbs.study.inputs import Inputs
from twothumbs.study.results.results import SystemResult
from twothumbs.systems.llm.usage import Usage
from twothumbs.tables.answers.pairing import only_common_rows

MODEL_WRITTEN = "model-written and model-labelled, so its scores say nothing about real reviews"


def disclosures(experiment: Experiment, results: Mapping[str, SystemResult]) -> Iterator[str]:
    yield from _of_the_data(experiment.inputs, results)
    concerned = defaultdict(list)
    for name, result in results.items():
        parts = [part for system in experiment.systems(name) for part in system.parts]
        clauses = [clause for part in parts for clause in part.disclosures(experiment.workspace)]
        if not result.converged:
            clauses.append("the solver stopped before it converged")
        if result.cost and result.cost.usage:
            clauses += _of_replies(result.cost.usage)
        for clause in dict.fromkeys(clauses):
            concerned[clause].append(name)
    for clause, names in concerned.items():
        whom = "every system" if len(names) == len(results) > 1 else listed(names, most=3)
        yield f"For {whom}, {clause}."


def notes(experiment: Experiment, results: Mapping[str, SystemResult]) -> Iterator[str]:
    inputs = experiment.inputs
    yield from (note for note in inputs.notes if note not in inputs.corpus.notes)
    if inputs.corpus.aspects and inputs.corpus.classes:
        yield "The overall label's mistakes are analysed only in a study that has no aspects."
    for name in results:
        own = []
        if not experiment.study.systems[name].members:
            choice, workspace = experiment.choice(name), experiment.workspace
            own += choice.notes
            own += [
                n
                for part in choice.system.own_parts
                for n in part.notes(workspace, experiment.seed)
            ]
        reasons = [system.why_no_new_text for system in experiment.systems(name)]
        if inputs.test_sets and (reason := next(filter(None, reasons), None)):
            own.append(f"was not run on the extra test sets, since it {reason}.")
        yield from (f"{name}: {note}" for note in own)


def _of_replies(usage: Usage) -> Iterator[str]:
    what_happened = [
        (usage.cut_off, "the reply was cut off at max_tokens, and only its whole sentences count"),
        (usage.refused, "the LLM refused, which counts as wrong"),
        (usage.shortened, "the text was too long, and only its end was read"),
        (usage.estimated, "the server counted no tokens, so they are estimated"),
    ]
    return (f"in {n:,} of {usage.requests:,} requests {what}" for n, what in what_happened if n)


def _of_the_data(inputs: Inputs, results: Mapping[str, SystemResult]) -> Iterator[str]:
    if untested := inputs.dealt.untested:
        tested = sum(len(split.test) for split in inputs.dealt.tests)
        yield only_common_rows(tested, tested + untested)
    if picked := sum(inputs.corpus.picked or ()):
        yield f"{picked:,} reviews were picked because they teach, so they train and never test."
    for name, reason in inputs.study.left_out.items():
        yield f'The system "{name}" was left out, since {reason}'
    if inputs.corpus.model_written:
        yield f"The corpus is {MODEL_WRITTEN}."
    for name, test_set in inputs.test_sets.items():
        if test_set.model_written:
            yield f'The test set "{name}" is {MODEL_WRITTEN}.'
        scores = next((r.test_sets[name] for r in results.values() if r.test_sets), None)
        if scores and scores.seen_in_training:
            yield f'Test set "{name}": {scores.left_out}'
