"""What a reader must be told beside a study's figures, and lesser notes."""

from collections.abc import Iterator, Mapping

from twothumbs.features.ngrams.settings import NgramFeatures
from twothumbs.model.system import System
from twothumbs.study.experiment import Experiment
from twothumbs.study.inputs import Inputs
from twothumbs.study.results import SystemResult
from twothumbs.wording import counted, listed

MODEL_WRITTEN = "model-written and model-labelled, so its scores say nothing about real reviews"


def disclosures(inputs: Inputs, results: Mapping[str, SystemResult]) -> Iterator[str]:
    def naming(affected: list[str]) -> str:
        """Those systems, and the ensembles that hold any of them."""
        entries = inputs.study.systems
        names = [n for n in results if not {n, *entries[n].members}.isdisjoint(affected)]
        return "every system" if len(names) == len(results) > 1 else listed(names, most=3)

    if inputs.corpus.model_written:
        yield f"The corpus is {MODEL_WRITTEN}."
    for name, test_set in inputs.test_sets.items():
        if test_set.model_written:
            yield f'The test set "{name}" is {MODEL_WRITTEN}.'
        tested = next((r.test_sets[name] for r in results.values() if r.test_sets), None)
        if tested and tested.seen_in_training:
            yield f'In the test set "{name}", {tested.leak}'
    if seen := [n for n, r in results.items() if r.doc2vec and r.doc2vec.evaluated_included]:
        yield f"For {naming(seen)}, doc2vec trained on the evaluated texts, without their labels."
    if whole := [name for name, result in results.items() if _selects_on_corpus(result)]:
        yield f"For {naming(whole)}, features were selected on the whole corpus, test folds too."
    if unconverged := [name for name, result in results.items() if not result.converged]:
        yield f"For {naming(unconverged)}, the solver stopped before it converged."


def notes(experiment: Experiment, results: Mapping[str, SystemResult]) -> Iterator[str]:
    inputs = experiment.inputs
    yield from (note for note in inputs.notes if note not in inputs.corpus.notes)
    for name, result in results.items():
        if result.kind != "ensemble":
            yield from (f"{name}: {note}" for note in experiment.choice(name).notes)
        if inputs.test_sets and not result.test_sets:
            yield f"{name}: needs part-of-speech tags, so it was not run on the extra test sets."
        if doc2vec := result.doc2vec:
            if doc2vec.dropped:
                dropped = counted(doc2vec.dropped, "evaluated text")
                yield f"{name}: left {dropped} out of doc2vec's background."
            if doc2vec.zero_vectors:
                zero = counted(doc2vec.zero_vectors, "document")
                yield f"{name}: {zero} had no word that doc2vec knows, and got a zero vector."


def _selects_on_corpus(result: SystemResult) -> bool:
    features = result.settings.features if isinstance(result.settings, System) else None
    return isinstance(features, NgramFeatures) and features.select_on == "corpus"
