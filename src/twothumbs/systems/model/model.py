"""A fitted system or ensemble, which labels new text and needs no corpus."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import ceil, inf
from typing import Any

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.wording import listed
from twothumbs.corpus.questions import Query, Questions
from twothumbs.corpus.tokens.batch import TextBatch, as_texts
from twothumbs.corpus.tokens.words import Convention
from twothumbs.systems.classifiers.contract import AnyFittedClassifier
from twothumbs.systems.classifiers.decisions import scores, winning_labels
from twothumbs.systems.classifiers.linear import LinearClassifier
from twothumbs.systems.features.contract import AnyVectorizer
from twothumbs.systems.kinds.contract import ModelPart, Sender, same_shape
from twothumbs.systems.llm.line import Line
from twothumbs.systems.llm.server import Server
from twothumbs.systems.model.aspects import AspectAnswers, aspect_answers
from twothumbs.systems.model.blend import Blend
from twothumbs.systems.model.card import Card
from twothumbs.systems.model.likeness import WordSets
from twothumbs.systems.model.track_record import TrackRecord
from twothumbs.systems.model.training_texts import TrainingTexts
from twothumbs.tables.columns import Columns
from twothumbs.tables.files import is_frame, table_in_memory
from twothumbs.tables.options import CorpusSettings

_BATCH = 50_000


@dataclass(frozen=True, eq=False)
class FittedSystem:
    """One fitted system, from text to decisions."""

    vectorizer: AnyVectorizer | None
    """None where the classifier takes the text as it is."""
    classifier: AnyFittedClassifier
    conversion: np.ndarray | None = None
    """A matrix that turns its decisions into the model's, if it was fitted for another model."""

    @property
    def parts(self) -> list[ModelPart]:
        return [self.vectorizer, self.classifier] if self.vectorizer else [self.classifier]

    def inputs(self, batch: TextBatch) -> Any:
        return self.vectorizer.vectors(batch) if self.vectorizer else list(batch.texts)

    def decide(self, batch: TextBatch) -> np.ndarray:
        own = self._own_decisions(batch)
        return own if self.conversion is None else own @ self.conversion

    def _own_decisions(self, batch: TextBatch) -> np.ndarray:
        if self.vectorizer and len(batch.texts) > (most := self.vectorizer.texts_at_once or inf):
            parts = np.array_split(np.arange(len(batch.texts)), ceil(len(batch.texts) / most))
            return np.concatenate([self._own_decisions(batch.select(rows)) for rows in parts])
        if self.vectorizer and isinstance(linear := self.classifier, LinearClassifier):
            return self.vectorizer.times(batch, linear.weights, linear.normalize) + linear.bias
        return self.classifier.decide(self.inputs(batch))

    def of_columns(self, columns: slice, width: int) -> "FittedSystem":
        """It gives only these of its `width` decisions."""
        if self.conversion is None and isinstance(linear := self.classifier, LinearClassifier):
            weights = np.ascontiguousarray(linear.weights[:, columns])
            return replace(
                self, classifier=replace(linear, weights=weights, bias=linear.bias[columns])
            )
        whole = np.eye(width) if self.conversion is None else self.conversion
        return replace(self, conversion=whole[:, columns])

    def count_words(self, batch: TextBatch) -> tuple[np.ndarray, np.ndarray]:
        """For each text, how many of its words are known, and how many it has."""
        if self.vectorizer:
            return self.vectorizer.count_words(batch)
        return batch.word_counts, batch.word_counts


@dataclass(frozen=True, eq=False)
class Classified:
    """What a model says of each of some texts. An empty text gets "", and NaN for each number."""

    predicted: list[str]
    scores: np.ndarray
    """Positive for the second of two classes; with more, the winner's lead."""
    probabilities: np.ndarray | None
    """That the prediction is right, if the model is calibrated."""
    known_words: np.ndarray
    words: np.ndarray
    by_class: np.ndarray | None = None
    """The probability of each class, if the model is calibrated."""
    aspects: dict[str, AspectAnswers] = field(default_factory=dict)


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    classes: list[str]
    convention: Convention
    members: list[FittedSystem]
    blend: Blend | None
    """How an ensemble weighs its members."""
    calibration: Blend | None = None
    card: Card | None = None
    trained_on: TrainingTexts | None = None
    joined_columns: list[str] = field(default_factory=list)
    """The columns that its training texts were put together from, if there were several."""
    track_record: TrackRecord | None = None
    training_words: WordSets | None = None
    """Of a sample of the texts that it was made for, to compare new ones with."""
    aspects: dict[str, list[str]] = field(default_factory=dict)
    """Each one's polarities. With these, it has `classes` only if it gives an overall label."""

    def __repr__(self) -> str:
        name = self.card.system if self.card else ""
        return f"<Model {name!r} for {[*self.classes, *self.aspects]}>"

    @cached_property
    def questions(self) -> Questions:
        return Questions(self.classes, self.aspects)

    def answering(self, query: Query) -> "Model":
        """The model of one of its questions alone."""
        columns, width = query.columns, self.questions.width
        return replace(
            self,
            classes=query.classes,
            members=[member.of_columns(columns, width) for member in self.members],
            blend=self.blend and self.blend.of_columns(columns),
            calibration=self.calibration and self.calibration.of_columns(columns),
            aspects={},
        )

    @cached_property
    def for_the_label(self) -> "Model":
        if not self.aspects:
            return self
        if not (query := self.questions.find("label")):
            raise InputError(
                f"This model gives no label, only the aspects {listed([*self.aspects])}."
            )
        return self.answering(query)

    @property
    def reads_slowly(self) -> bool:
        """Whether it takes thousands of words a second, where others take millions."""
        return any(part.reads_slowly for part in self.parts)

    @property
    def parts(self) -> list[ModelPart]:
        return [part for member in self.members for part in member.parts]

    @property
    def senders(self) -> list[Sender]:
        return [each for part in self.parts for each in part.senders]

    @property
    def servers(self) -> list[Server]:
        """Those that it sends texts to."""
        return [each.server for each in self.senders]

    def connect(self, line: Line) -> None:
        """Whatever in it asks an LLM does so by this line from now on."""
        for each in self.senders:
            each.connect(line)

    def reading_seconds(self, batch: TextBatch) -> float:
        """How long its vectorizers take over these texts, on one core."""
        return sum(each.vectorizer.seconds_over(batch) for each in self.members if each.vectorizer)

    def check_sizes(self) -> None:
        """The kernels check no bounds, and NumPy stretches an array of one to fit any other."""
        classes = [self.classes, *self.aspects.values()]
        repeats = any(len(set(each)) < len(each) for each in classes)
        if repeats or len(self.classes) == 1 or not (all(classes[1:]) and any(classes)):
            raise ValueError("it lacks a class")
        decisions = self.questions.width
        by_column = [decisions] if self.aspects else []
        for member in self.members:
            width = member.vectorizer.checked_width() if member.vectorizer else None
            own = decisions if member.conversion is None else len(member.conversion)
            member.classifier.check_sizes(width, own)
            if member.conversion is not None:
                same_shape("conversion", member.conversion.shape, own, decisions)
        same_shape("members", (len(self.members),), len(self.blend.weights) if self.blend else 1)
        for blend, systems in (self.blend, len(self.members)), (self.calibration, 1):
            if blend:
                sizes = *blend.weights.shape, *blend.bias.shape
                same_shape("blend", sizes, systems, *by_column, decisions)
        if record := self.track_record:
            same_shape("record", record.probabilities.shape, max(len(record.right), 1))
        if (words := self.training_words) is not None:
            same_shape("training words", words.words.shape, words.lengths.sum())

    def predict(self, texts: Iterable[str], *, pretokenized: bool = False) -> list[str]:
        """The label of each text. An empty or missing text gets the empty string."""
        return winning_labels(self.for_the_label._answers(texts, pretokenized), self.classes)

    def predict_aspects(
        self, texts: Iterable[str], *, pretokenized: bool = False
    ) -> dict[str, list[str]]:
        """For each aspect, its polarity in each text, or "none" where it is not mentioned."""
        said = aspect_answers(self.questions, self._answers(texts, pretokenized))
        return {name: each.predicted for name, each in said.items()}

    def predict_proba(self, texts: Iterable[str], *, pretokenized: bool = False) -> np.ndarray:
        """Calibrated probabilities: a row for each text, and a column for each of `classes`."""
        if not (calibration := self.for_the_label.calibration):
            raise InputError("This model has no probabilities. Make one with `twothumbs train`.")
        decisions = self.for_the_label._answers(texts, pretokenized)
        return np.where(np.isnan(decisions[:, :1]), np.nan, calibration.probabilities([decisions]))

    def classify(self, texts: Iterable[str], *, pretokenized: bool = False) -> Classified:
        """The label of each text, with its score, its probability and how much of it was known."""
        return self.classify_batches(self.batches(texts, pretokenized))

    def classify_batches(self, batches: Iterable[TextBatch]) -> Classified:
        read = [
            (self._answer(batch), [member.count_words(batch) for member in self.members])
            for batch in batches
        ]
        decisions = np.concatenate([decided for decided, _ in read])
        known, words = np.concatenate([np.max(counts, axis=0) for _, counts in read], axis=1)
        aspects = aspect_answers(self.questions, decisions, self.calibration)
        if not (label := self.questions.find("label")):
            nothing = np.full(len(known), np.nan)
            return Classified([""] * len(known), nothing, None, known, words, None, aspects)
        decisions = decisions[:, label.columns]
        calibration = self.calibration and self.calibration.of_columns(label.columns)
        nan_if_none = np.where(np.isnan(decisions[:, 0]), np.nan, 1)
        return Classified(
            winning_labels(decisions, self.classes),
            scores(decisions) * nan_if_none,
            calibration.chances(decisions) * nan_if_none if calibration else None,
            known,
            words,
            calibration.probabilities([decisions]) * nan_if_none[:, None] if calibration else None,
            aspects,
        )

    def decide(self, texts: Iterable[str], *, pretokenized: bool = False) -> np.ndarray:
        """One column of decision values for two classes; otherwise a column for each class.

        An empty text has them too, as the baseline from which an explanation starts.
        """
        return np.concatenate(
            [self.decide_batch(each) for each in self.batches(texts, pretokenized)]
        )

    def was_trained_on(self, batch: TextBatch) -> np.ndarray:
        """For each text."""
        return self.trained_on.include(batch) if self.trained_on else np.zeros_like(batch.blank)

    def batches(self, texts: Iterable[str], pretokenized: bool) -> Iterator[TextBatch]:
        """Few enough texts at a time to bound the memory that they take."""
        if self.joined_columns and is_frame(texts):
            settings = CorpusSettings(path="The table", text_column=self.joined_columns)
            texts = Columns(table_in_memory(texts), settings).texts()
        texts = as_texts(texts, missing="")
        for start in range(0, max(len(texts), 1), _BATCH):
            yield TextBatch(texts[start : start + _BATCH], pretokenized, self.convention)

    def _answers(self, texts: Iterable[str], pretokenized: bool) -> np.ndarray:
        return np.concatenate(list(map(self._answer, self.batches(texts, pretokenized))))

    def _answer(self, batch: TextBatch) -> np.ndarray:
        return np.where(batch.blank[:, None], np.nan, self.decide_batch(batch))

    def decide_batch(self, batch: TextBatch) -> np.ndarray:
        decisions = [member.decide(batch) for member in self.members]
        return self.blend.combine(decisions) if self.blend else decisions[0]
