"""The tasks that a study is made of. Equal work gets an equal key, so it is done once."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from twothumbs.analysis.audit.audit import Audit, audit_corpus
from twothumbs.evaluation.cross_validation import HeldOut, cross_validate, fit_and_deploy
from twothumbs.evaluation.deployment import TestSetRun
from twothumbs.evaluation.protocol.plan import Split
from twothumbs.features.doc2vec.background import (
    Background,
    doc2vec_tokens,
    own_background,
    read_background,
    train_on_background,
)
from twothumbs.features.doc2vec.inference import Vectors, infer_vectors
from twothumbs.features.doc2vec.model import Doc2VecModel
from twothumbs.features.ngrams.counts import count_ngrams
from twothumbs.features.ngrams.settings import NgramFeatures
from twothumbs.model.prepared import Prepared, Targets
from twothumbs.model.represented import Counted, Embedded
from twothumbs.model.system import Doc2VecFeatures, System
from twothumbs.study import labels
from twothumbs.study.costs import doc2vec_cost
from twothumbs.study.inputs import Inputs
from twothumbs.tasks.task import Call, Task
from twothumbs.text.table import TokenTable
from twothumbs.text.tokens import Tokens, corpus_tokens


@dataclass(frozen=True)
class Survey:
    """What reading a background showed."""

    citation: str | None = None
    notes: list[str] = field(default_factory=list)
    tokens: int = 0
    evaluated: list[int] = field(default_factory=list)
    """Its documents that the study also validates or tests on."""


@dataclass
class Graph:
    inputs: Inputs
    surveys: dict[str | None, Survey] = field(default_factory=dict)
    """By background. Filled in before any doc2vec model's task is asked for."""

    @cached_property
    def tokens(self) -> Task[Tokens]:
        return Task("Tokenising the corpus", corpus_tokens, self.inputs.corpus)

    @cached_property
    def doc2vec_tokens(self) -> Task[TokenTable]:
        return Task("Tokenising the corpus for doc2vec", doc2vec_tokens, self.inputs.corpus)

    @cached_property
    def audit(self) -> Task[Audit]:
        folds = self.inputs.plan.folds.tolist()
        return Task("Checking the corpus", audit_corpus, self.inputs.corpus, folds, cost=self._size)

    def background(self, name: str | None) -> Task[Background]:
        if name in self.inputs.backgrounds:
            source = self.inputs.backgrounds[name]
            return Task(f"Reading the background {source.name}", read_background, source, cost=10)
        return Task("Tokenising the background", own_background, self.inputs.corpus)

    def doc2vec(self, features: Doc2VecFeatures, seed: int) -> Task[Doc2VecModel]:
        survey = self.surveys[features.background]
        return Task(
            f"Training {labels.doc2vec(features, seed)}",
            train_on_background,
            self.background(features.background),
            survey.evaluated if features.drops_evaluated else [],
            features.training,
            seed,
            cost=doc2vec_cost(features, survey.tokens),
            parallel=features.parallel,
        )

    def vectors(self, features: Doc2VecFeatures, seed: int) -> Task[Vectors]:
        return Task(
            f"Inferring with {labels.doc2vec(features, seed)}",
            infer_vectors,
            self.doc2vec(features, seed),
            self.doc2vec_tokens,
            cost=doc2vec_cost(features, round(self._size * 1e6)),
            parallel=True,
        )

    def prepared(self, systems: Sequence[System], seed: int, reads_text: bool = False) -> Call:
        """A system or ensemble that is ready to fit. One that `reads_text` can become a model."""
        members = [self._member(system, seed, reads_text) for system in systems]
        return Call(Prepared, [members, self._targets])

    def held_out(
        self, label: str, systems: Sequence[System], splits: list[Split], seed: int
    ) -> Task[HeldOut]:
        fits = len(splits) * (1 if len(systems) == 1 else 5 * len(systems))
        prepared = self.prepared(systems, seed)
        return Task(label, cross_validate, prepared, splits, cost=fits * self._size / 5)

    def deployed(self, label: str, systems: Sequence[System], test_set: str) -> Task[TestSetRun]:
        study = self.inputs.study
        return Task(
            label,
            fit_and_deploy,
            self.prepared(systems, study.heading.seed, reads_text=True),
            self.inputs.corpus,
            self.tokens,
            self.inputs.plan.reportable,
            self.inputs.test_sets[test_set],
            study.significance.level,
        )

    def _member(self, system: System, seed: int, reads_text: bool) -> Call:
        features = system.features
        if isinstance(features, NgramFeatures):
            label = f"Counting {labels.ngrams(features.counting)}"
            counts: Task[Any] = Task(label, count_ngrams, self.tokens, features.counting)
            return Call(Counted, [features, system.classifier, counts])
        model = self.doc2vec(features, seed) if reads_text else None
        return Call(Embedded, [system.classifier, self.vectors(features, seed), model])

    @cached_property
    def _targets(self) -> Targets:
        return Targets.of(self.inputs.corpus)

    @cached_property
    def _size(self) -> float:
        """Roughly how many million tokens the corpus has."""
        return sum(map(len, self.inputs.corpus.texts)) / 5e6
