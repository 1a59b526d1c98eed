"""Read the corpora that a study names, and deal the folds."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from twothumbs.core.errors import InputError
from twothumbs.core.progress import Progress
from twothumbs.core.tasks.runner import Failure, TaskError
from twothumbs.corpus.copies import Copies
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.datasets import locate
from twothumbs.corpus.reader import load_corpus
from twothumbs.judging.aspects import AspectPredictions
from twothumbs.judging.cross_validation import HeldOut
from twothumbs.judging.deployment import with_answers
from twothumbs.judging.metrics import ACCURACY, METRICS, Metric
from twothumbs.judging.predictions import Predictions
from twothumbs.judging.protocol.plan import Plan, make_plan, resampling_copies
from twothumbs.judging.protocol.settings import Protocol
from twothumbs.judging.protocol.units import group_names
from twothumbs.judging.significance import SignificanceSettings
from twothumbs.study.copies import CopySearch
from twothumbs.study.file.study import Study
from twothumbs.systems.kinds.workspace import resolve
from twothumbs.tables.options import CorpusSettings


@dataclass(frozen=True)
class Inputs:
    study: Study
    corpus: Corpus
    dealt: Plan
    """The plan, but for its `groups`. Fitting needs no more, and so need not wait for `copies`."""
    test_sets: dict[str, Corpus]
    search: CopySearch

    @cached_property
    def copies(self) -> Copies:
        return self.search.find(self.corpus)

    @cached_property
    def plan(self) -> Plan:
        if self.dealt.follows_copies:
            return self.dealt
        return resampling_copies(self.dealt, self.corpus, self.copies)

    @property
    def significance(self) -> SignificanceSettings:
        """The study's, with "auto" settled as it was for tuning."""
        return self.study.significance.settled(self.dealt.protocol.tuned_by)

    @property
    def notes(self) -> list[str]:
        """What a user should hear before waiting."""
        corpus, plan, notes = self.corpus, self.dealt, [*self.corpus.notes, *self.dealt.notes]
        asked = self.study.protocol.split
        if asked not in ("given", "auto") and (corpus.folds or "test" in (corpus.splits or ())):
            own = "folds" if corpus.folds else "train and test parts"
            notes.append(f'The corpus\'s own {own} are not used, since split is "{asked}".')
        if plan.on_dev:
            notes.append("The corpus's dev part is the validation fold.")
        elif corpus.validation and asked != "auto":
            notes.append(f'The dev part is training data, since split is "{asked}".')
        if self.study.protocol.refit and not plan.protocol.refit:
            notes.append("protocol.refit has no effect, since no given test part is used.")
        if plan.grouped:
            notes.append("Whole groups are dealt into the folds, keeping the classes even.")
        if plan.gathered:
            notes.append("Copies and near-copies of a text share a fold.")
        return notes

    def predictions(self, held_out: HeldOut, metric: Metric[Any] = ACCURACY) -> Predictions:
        """What this metric judges: the label, unless it needs aspects or there are only those.

        They come with the groups that tests and intervals must resample.
        """
        if metric.needs_aspects or not self.corpus.questions.classes:
            return self.of_aspects(held_out).cells
        rows = [row for row in held_out.rows.tolist() if self.corpus.labels[row]]
        if not rows:
            raise TaskError(Failure("no document that was tested has an overall label."))
        groups = group_names(self.corpus, self.plan.units[rows])
        return replace(held_out.predictions(self.corpus), groups=groups)

    def of_aspects(self, held_out: HeldOut) -> AspectPredictions:
        units = group_names(self.corpus, self.plan.units[held_out.rows])
        if not (found := held_out.of_aspects(self.corpus, units)).aspects:
            raise TaskError(Failure("no document that was tested is labelled for an aspect."))
        return found


def gather(
    study: Study, progress: Progress, corpus: Corpus | None = None, search: CopySearch | None = None
) -> Inputs:
    """Read the study's corpus, unless it is given, and its test sets."""
    if corpus is None:
        settings = _resolved(study.corpus, study)
        locate(settings.paths[0], progress, how=" with --corpus (in a study, under [corpus])")
        corpus = load_corpus(settings, progress)
    _check_metrics(study, corpus)
    search = search or CopySearch()
    plan = _deal(corpus, _tuning_as_judged(study), study.heading.seed, search)
    if not plan.validation and (tuned := [n for n, spec in study.systems.items() if spec.tuned]):
        raise InputError(
            f"systems.{tuned[0]}.tune: tuning needs a validation fold, and {corpus.name} has no "
            "dev part to serve as one. Set validation_fold = 0 under [protocol]."
        )
    test_sets = {}
    for name, table in study.test_sets.items():
        settings = CorpusSettings(**table.model_dump(exclude={"map"}))
        settings = _resolved(settings, study)
        test_set = load_corpus(settings, progress, corpus.joined_columns, corpus.questions.aspects)
        test_sets[name] = with_answers(test_set, corpus.questions, table.map)
    return Inputs(study, corpus, plan, test_sets, search)


def _deal(corpus: Corpus, protocol: Protocol, seed: int, search: CopySearch) -> Plan:
    """Wait for the copies only if the folds depend on them. Else fitting starts meanwhile."""
    may_be_given = protocol.split in ("given", "auto") and (corpus.folds or corpus.splits)
    if may_be_given or protocol.duplicates == "ignore":
        plan = make_plan(corpus, protocol, seed)
        if not plan.follows_copies:
            return plan
    return make_plan(corpus, protocol, seed, search.find(corpus))


def _check_metrics(study: Study, corpus: Corpus) -> None:
    for key in (study.significance.metric, study.protocol.metric):
        if key != "auto":
            try:
                if METRICS[key].needs_aspects and not corpus.aspects:
                    raise InputError(
                        f'the metric "{key}" needs aspects. Name them with --aspect-column or '
                        "--tags-column (in a study, aspect_column or tags_column)."
                    )
                METRICS[key].check_classes(corpus.classes)
            except InputError as error:
                raise InputError(f"{corpus.name}: {error}") from None


def _tuning_as_judged(study: Study) -> Protocol:
    """A study that names the verdict's metric, and no other, tunes by it too."""
    if study.protocol.metric == "auto":
        return study.protocol.model_copy(update={"metric": study.significance.metric})
    return study.protocol


def _resolved(settings: CorpusSettings, study: Study) -> CorpusSettings:
    paths = tuple(resolve(path, study.folder) for path in settings.paths)
    return settings.model_copy(update={"path": paths})
