"""Cross-validation: every decision comes from a system that never trained on that document."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from twothumbs.core.progress import Progress, portion, silent
from twothumbs.core.timing import Stopwatch
from twothumbs.corpus.corpus import Corpus, Texts
from twothumbs.corpus.tokens.corpus_tokens import CASED
from twothumbs.corpus.tokens.words import Convention
from twothumbs.judging.aspects import AspectPredictions
from twothumbs.judging.cost import Cost, ModelCost, measure_model
from twothumbs.judging.predictions import Predictions
from twothumbs.judging.protocol.plan import Split
from twothumbs.systems.classifiers.decisions import NO_CLASS, scores, winners, winning_labels
from twothumbs.systems.llm.usage import Usage, total
from twothumbs.systems.model.aspects import aspect_answers
from twothumbs.systems.model.on_corpus import SystemOnCorpus


@dataclass(frozen=True)
class FoldRecord:
    features: int
    converged: bool
    fit_seconds: float
    answer_seconds: float
    """For one document, once the representation has it."""
    usage: Usage | None = None


@dataclass(frozen=True, eq=False)
class HeldOut:
    """Decisions on some rows of a corpus, in its order."""

    rows: np.ndarray
    folds: np.ndarray
    decisions: np.ndarray
    has_scores: bool
    """Whether the size of a decision says how sure the system was."""
    strays: dict[int, str]
    """For each row that got no class, what was said in its place."""
    records: list[FoldRecord]
    model_cost: ModelCost | None = None

    @property
    def features(self) -> int:
        """How many a fold had, on average."""
        return round(statistics.fmean(record.features for record in self.records))

    @property
    def converged(self) -> bool:
        return all(record.converged for record in self.records)

    def predictions(self, corpus: Corpus) -> Predictions:
        """Of the overall label, where a document has one."""
        if corpus.aspects:
            query, known = corpus.questions.each[0], [bool(corpus.labels[r]) for r in self.rows]
            own = self.rows[known], self.folds[known], self.decisions[known, query.columns]
            return self._of_label(corpus, *own)
        return self._of_label(corpus, self.rows, self.folds, self.decisions)

    def of_aspects(self, corpus: Corpus, units: list[str] | None = None) -> AspectPredictions:
        said, tested = aspect_answers(corpus.questions, self.decisions), corpus.select(self.rows)
        found = AspectPredictions.of(tested, said, self.folds.tolist(), units)
        return found if self.has_scores else replace(found, cells=replace(found.cells, scores=None))

    def _of_label(
        self, corpus: Corpus, rows: np.ndarray, folds: np.ndarray, decisions: np.ndarray
    ) -> Predictions:
        return Predictions(
            ids=[corpus.ids[row] for row in rows],
            folds=folds.tolist(),
            labels=[corpus.labels[row] for row in rows],
            predicted=winning_labels(decisions, corpus.classes),
            scores=scores(decisions).tolist() if self.has_scores else None,
        )

    def cost(self, representation_seconds: float) -> Cost:
        """A median over the folds, since the first also loads libraries."""
        model = self.model_cost or ModelCost(0, None)
        fitting = statistics.median(record.fit_seconds for record in self.records)
        answering = statistics.median(record.answer_seconds for record in self.records)
        rate = 1 / max(model.reading_seconds + answering, 1e-9)
        usage = total(record.usage for record in self.records)
        return Cost(representation_seconds + fitting, rate, model.bytes, usage)


def cross_validate(
    system: SystemOnCorpus,
    splits: Sequence[Split],
    sample: Texts | None = None,
    convention: Convention = CASED,
    progress: Progress = silent,
) -> HeldOut:
    """Given a sample of the corpus, it also measures the first fold's model on those texts."""
    parts = []
    for done, split in enumerate(splits, start=1):
        own = portion(progress, done - 1, len(splits))
        parts.append(_test_fold(system, split, sample if done == 1 else None, convention, own))
        progress("Cross-validating", done / len(splits))
    return pool_folds(parts)


def pool_folds(parts: list[HeldOut]) -> HeldOut:
    rows = np.concatenate([part.rows for part in parts])
    order = np.argsort(rows)
    return HeldOut(
        rows[order],
        np.concatenate([part.folds for part in parts])[order],
        np.concatenate([part.decisions for part in parts])[order],
        all(part.has_scores for part in parts),
        {row: said for part in parts for row, said in part.strays.items()},
        [record for part in parts for record in part.records],
        parts[0].model_cost,
    )


def _test_fold(
    system: SystemOnCorpus,
    split: Split,
    sample: Texts | None,
    convention: Convention,
    progress: Progress,
) -> HeldOut:
    watch = Stopwatch()
    fit = system.fit(split.train, progress)
    fitting, watch = watch.seconds, Stopwatch()
    answers = system.answer(fit, split.test)
    answering = (answers.seconds or watch.seconds) / len(split.test)
    features = sum(member.features for member in fit.members)
    unanswered = split.test[winners(answers.decisions) == NO_CLASS].tolist()
    held_out = HeldOut(
        split.test,
        np.full(len(split.test), split.fold),
        answers.decisions,
        answers.has_scores,
        dict(zip(unanswered, answers.strays or [""] * len(unanswered), strict=True)),
        [FoldRecord(features, fit.converged, fitting, answering, answers.usage)],
    )
    if sample is None:
        return held_out
    model = system.model(fit, convention)
    return replace(held_out, model_cost=measure_model(model, sample.texts, sample.pretokenized))
