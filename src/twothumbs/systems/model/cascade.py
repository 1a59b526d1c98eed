"""A cascade: one system answers, and passes the texts of which it is least sure to another."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Literal, NoReturn, Self

import numpy as np
from pydantic import Field, field_validator

from twothumbs.core.tasks.task import Call
from twothumbs.core.wording import quoted
from twothumbs.corpus.questions import Questions
from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.corpus.tokens.corpus_tokens import CASED
from twothumbs.systems.classifiers.contract import Classifier, FittedClassifier
from twothumbs.systems.classifiers.decisions import Answers, scores
from twothumbs.systems.classifiers.linear import LinearClassifier
from twothumbs.systems.features.contract import RowNumbers, Vectorizer
from twothumbs.systems.kinds.contract import Method, ModelPart, Sender, Unsaved, size_of
from twothumbs.systems.kinds.workspace import Workspace
from twothumbs.systems.llm.usage import total
from twothumbs.systems.model.model import FittedSystem, Model
from twothumbs.systems.model.on_corpus import FoldFit, MemberOnCorpus, SystemFit, SystemOnCorpus
from twothumbs.systems.model.over_others import OverOthers
from twothumbs.systems.model.targets import Targets

if TYPE_CHECKING:
    from twothumbs.systems.model.assembly import Assembly
    from twothumbs.systems.model.system import System


def sureness(decisions: np.ndarray, questions: Questions) -> np.ndarray:
    """That of each row's least sure answer. With no answer it is negative."""
    each = []
    for query in questions.each:
        own = decisions[:, query.columns]
        sure = np.where(np.isnan(own[:, 0]), -1, abs(scores(own)))
        if query.about == "polarity":  # It matters only after a mention, whose column is before.
            sure[decisions[:, query.start - 1] <= 0] = np.inf
        each.append(sure)
    return np.min(each, axis=0)


@dataclass(frozen=True, eq=False)
class CascadeOnRows(FittedClassifier):
    systems: tuple[SystemOnCorpus, SystemOnCorpus]
    fits: tuple[SystemFit, SystemFit]
    threshold: float
    text_passed: float

    @property
    def converged(self) -> bool:  # type: ignore[override]
        return all(each.converged for each in self.fits)

    def decide(self, inputs: np.ndarray) -> np.ndarray:
        return self.answer(inputs).decisions

    def answer(self, inputs: np.ndarray) -> Answers:
        first = self.systems[0].answer(self.fits[0], inputs)
        passed = sureness(first.decisions, self.systems[0].targets.asked) < self.threshold
        if not passed.any():
            return first
        second, decisions = (
            self.systems[1].answer(self.fits[1], inputs[passed]),
            first.decisions.copy(),
        )
        decisions[passed], seconds = second.decisions, (first.seconds or 0) + (second.seconds or 0)
        usage = total([first.usage, second.usage])
        return Answers(decisions, first.has_scores, second.strays, seconds, usage)


@dataclass(frozen=True, eq=False)
class CascadeLearner:
    first: SystemOnCorpus
    second: SystemOnCorpus
    passed: float
    targets: Targets
    lengths: np.ndarray
    """Of the corpus's texts."""

    def fit(self, inputs: np.ndarray, labels: np.ndarray, seed: int) -> CascadeOnRows:
        """The threshold comes from folds of the training rows, since a system is surer of those
        that it was fitted on. So a text's answer does not depend on the texts beside it."""
        first, folds = self.first, self.targets.inner_folds(inputs, "a cascade")
        held_out = np.concatenate([first.decide(first.fit(rows), held) for rows, held in folds])
        sure = sureness(held_out, first.targets.asked)
        threshold = max(float(np.quantile(sure, self.passed)), 0)
        lengths = self.lengths[np.concatenate([held for _, held in folds])]
        text_passed = float(np.average(sure < threshold, weights=lengths + 1))
        fits = first.fit(inputs), self.second.fit(inputs)
        return CascadeOnRows((first, self.second), fits, threshold, text_passed)


class CascadeMember(MemberOnCorpus):
    def for_new_text(self, fit: FoldFit) -> FittedSystem:
        fitted = fit.classifier
        assert isinstance(fitted, CascadeOnRows)
        first, second = (
            s.model(f, CASED) for s, f in zip(fitted.systems, fitted.fits, strict=True)
        )
        width = first.questions.width
        unchanged = LinearClassifier(np.eye(width), np.zeros(width))
        stages = TwoStages(first, second, fitted.threshold, fitted.text_passed)
        return FittedSystem(stages, unchanged)


@dataclass(frozen=True, eq=False)
class TwoStages(Vectorizer):
    """Its vectors are the decisions, since only a vectorizer sees how the texts are tokenised."""

    saved_as = "cascade"

    first: Model
    second: Model
    threshold: float
    text_passed: Annotated[float, Unsaved] = 1.0
    """The share of held-out texts' characters that go to the second."""

    def vectors(self, batch: TextBatch) -> np.ndarray:
        decisions = self.first.decide_batch(batch)
        sure = sureness(decisions, self.first.questions)
        if len(passed := np.flatnonzero(sure < self.threshold)):
            decisions[passed] = self.second.decide_batch(batch.select(passed))
        return decisions

    def times(self, batch: TextBatch, weights: np.ndarray, normalize: bool) -> np.ndarray:
        """One question with no answer leaves the others theirs."""
        decisions = self.vectors(batch)
        unanswered = np.isnan(decisions) @ (weights != 0)
        return np.where(unanswered, np.nan, np.nan_to_num(decisions) @ weights)

    def checked_width(self) -> int:
        for stage in self.first, self.second:
            stage.check_sizes()
        if self.first.questions != self.second.questions:
            raise ValueError("its stages answer different questions")
        return self.first.questions.width

    def count_words(self, batch: TextBatch) -> tuple[np.ndarray, np.ndarray]:
        return self.first.members[0].count_words(batch)

    def seconds_over(self, batch: TextBatch) -> float:
        """The timed texts may be its training texts, of which it would pass on too few."""
        first, second = (each.reading_seconds(batch) for each in (self.first, self.second))
        return first + self.text_passed * second

    def size(self) -> int | None:
        return size_of(self._parts)

    @property
    def reads_slowly(self) -> bool:  # type: ignore[override]
        return any(part.reads_slowly for part in self._parts)

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for part in self._parts for note in part.notes))

    @property
    def senders(self) -> list[Sender]:
        return [*self.first.senders, *self.second.senders]

    @property
    def _parts(self) -> list[ModelPart]:
        return [*self.first.parts, *self.second.parts]


class Cascade(OverOthers, Classifier):
    kind: Literal["cascade"] = "cascade"
    systems: tuple[str, ...]
    passed: float = Field(default=0.35, gt=0, lt=1)

    takes = ("rows",)
    keeps_others = True

    @field_validator("systems")
    @classmethod
    def _are_two(cls, systems: tuple[str, ...]) -> tuple[str, ...]:
        if len(systems) != 2 or systems[0] == systems[1]:
            raise ValueError("name two systems, the cheap one first. The second may be a cascade")
        return systems

    @property
    def uses(self) -> Sequence[str]:
        return self.systems

    def learner(self, workspace: Workspace) -> NoReturn:
        raise TypeError("a cascade's learner is made from its systems, in `member`")

    def member(self, system: "System", assembly: "Assembly") -> Call:
        first, second = map(assembly.system, self.others)
        lengths = np.array(list(map(len, assembly.workspace.corpus.texts)))
        learner = Call(
            CascadeLearner, [first, second, self.passed, assembly.targets_with_copies(), lengths]
        )
        return Call(CascadeMember, [Call(RowNumbers, []), learner])

    @property
    def name(self) -> str:
        return f"a cascade from {quoted(self.systems[0])} to {quoted(self.systems[1])}"

    @property
    def definition(self) -> str:
        return f"{self.name}, passing on {self.passed:.0%}"

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        text = (
            "In a cascade, one system answers, and passes the texts of which it is least sure to "
            "another. Its threshold comes from folds of the training documents."
        )
        return Method("a cascade", [text])
