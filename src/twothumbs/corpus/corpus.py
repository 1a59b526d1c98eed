"""A corpus: its documents, their texts alone, and the question that its labels answer."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from twothumbs.corpus.questions import Questions
from twothumbs.tables.aspects import NOT_MENTIONED, UNANSWERED, Aspects
from twothumbs.tables.labels import count_classes

_HASHED_AT_ONCE = 4_096
"""Texts. One long piece is hashed sooner than many short ones."""


@dataclass(frozen=True, repr=False)
class Texts:
    """All that a representation may see of a corpus, so that no label enters its cache key."""

    texts: list[str]
    pretokenized: bool = False
    tags: list[str] | None = None

    def __len__(self) -> int:
        return len(self.texts)

    def cache_identity(self) -> str:
        return self._digest

    @cached_property
    def _digest(self) -> str:
        return _sha256(self.pretokenized, self.texts, self.tags or [])


@dataclass(frozen=True, repr=False)
class Question:
    """One thing that is asked of every document, such as its sentiment, with the true answers.

    >>> question = Question(["pos", "neg", "pos"])
    >>> question.counts, question.numbers.tolist()
    ({'neg': 1, 'pos': 2}, [1, 0, 1])
    """

    answers: list[str]

    @cached_property
    def counts(self) -> dict[str, int]:
        """How many documents each class has, in the order of the classes."""
        return count_classes(self.answers)

    @property
    def classes(self) -> list[str]:
        return list(self.counts)

    @property
    def numbers(self) -> np.ndarray:
        """Each answer's position among the classes."""
        number = {name: index for index, name in enumerate(self.counts)}
        return np.array([number[answer] for answer in self.answers], int)


@dataclass(frozen=True, repr=False)
class Documents:
    """Texts, and what is known of each apart from its label. Every list has an entry for each."""

    ids: list[str]
    texts: list[str]
    _: KW_ONLY
    columns: dict[str, list[str]] = field(default_factory=dict)
    """A table's other columns."""
    splits: list[str] | None = None
    """Either "train" or "test"."""
    validation: list[bool] | None = None
    """Which documents are the corpus's own validation part. `splits` counts them as "train"."""
    folds: list[int] | None = None
    """The corpus's own folds, numbered from 0."""
    groups: list[str] | None = None
    ratings: list[float | None] | None = None
    picked: list[bool] | None = None
    """Which were picked for labelling because they teach. They are no fair test."""

    _LISTS: ClassVar[tuple[str, ...]] = (
        "ids", "texts", "splits", "validation", "folds", "groups", "ratings", "picked",
    )  # fmt: skip

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<{len(self):,} documents>"

    def select(self, rows: Iterable[int]) -> Self:
        """The documents at these positions, in this order."""
        chosen = list(rows)

        def pick(values: Any) -> Any:
            return values and [values[row] for row in chosen]

        columns = {name: pick(values) for name, values in self.columns.items()}
        return replace(self, columns=columns, **{n: pick(getattr(self, n)) for n in self._LISTS})


@dataclass(frozen=True, repr=False)
class Corpus(Documents):
    """Labelled documents.

    >>> Corpus(["a", "b"], ["A delight.", "A chore."], ["pos", "neg"]).classes
    ['neg', 'pos']
    """

    labels: list[str]
    pretokenized: bool = False
    tags: list[str] | None = None
    """Part-of-speech tags joined by spaces, one for each token."""
    unlabelled: Documents = field(default_factory=lambda: Documents([], []))
    """The documents that were set aside for having no label."""
    middle_texts: list[str] = field(default_factory=list)
    """The texts that were left out for a rating that is neither negative nor positive."""
    empty: int = 0
    """How many documents were left out for having no text."""
    name: str = "corpus"
    citation: str | None = None
    model_written: bool = False
    notes: list[str] = field(default_factory=list)
    """What reading chose, skipped or merged."""
    joined_columns: list[str] = field(default_factory=list)
    """The columns that each text was put together from, if there were several."""
    aspects: Aspects = field(default_factory=dict)
    """Where it has any, a document's label may be empty."""

    _LISTS = (*Documents._LISTS, "labels", "tags")

    def __repr__(self) -> str:
        return f"<Corpus {self.name!r}: {len(self):,} documents in {self.classes}>"

    def select(self, rows: Iterable[int]) -> Self:
        chosen = list(rows)
        aspects = {name: [said[row] for row in chosen] for name, said in self.aspects.items()}
        return replace(super().select(chosen), aspects=aspects)

    @property
    def mentions(self) -> dict[str, int]:
        """How many documents mention each aspect."""
        return {
            name: len(said) - said.count(NOT_MENTIONED) - said.count(UNANSWERED)
            for name, said in self.aspects.items()
        }

    @cached_property
    def questions(self) -> Questions:
        """All that is asked of it: the label if it has one, and each aspect."""
        return Questions.of(self.labels, self.aspects)

    @cached_property
    def question(self) -> Question:
        """The question that is being asked, whose answers are the labels."""
        return Question(self.labels)

    def asking(self, question: Question) -> "Corpus":
        """The same documents under another question. Their representations are shared."""
        return replace(self, labels=question.answers)

    @property
    def classes(self) -> list[str]:
        """The distinct labels, in order."""
        return [name for name in self.question.classes if name or not self.aspects]

    @property
    def documents(self) -> Documents:
        return Documents(**{each.name: getattr(self, each.name) for each in fields(Documents)})

    @cached_property
    def without_labels(self) -> Texts:
        """What to give a task that needs the texts alone."""
        return Texts(self.texts, self.pretokenized, self.tags)

    @property
    def between_thresholds(self) -> int:
        return len(self.middle_texts)

    @property
    def left_out(self) -> int:
        """How many of the file's rows are not among the documents."""
        return self.empty + len(self.unlabelled) + self.between_thresholds

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the content, whatever it is called and wherever it was read from."""
        small = [self.ids, self.labels, self.pretokenized, self.splits, self.folds, self.groups]
        texts = self.texts, self.tags or [], self.unlabelled.texts
        aspects = [self.aspects] if self.aspects else []
        return _sha256([*small, self.ratings, self.columns, *aspects], *texts)

    def cache_identity(self) -> list[object]:
        """All but its name and notes, which say where it came from. No result may hold those."""
        return [self.fingerprint, self._beyond_fingerprint]

    @cached_property
    def _beyond_fingerprint(self) -> str:
        small = [self.citation, self.model_written, self.empty, self.validation, self.picked]
        unlabelled = {**vars(self.unlabelled), "texts": None}
        return _sha256([*small, unlabelled], self.middle_texts)


def _sha256(small: object, *lists_of_texts: Sequence[str]) -> str:
    digest = hashlib.sha256(json.dumps(small).encode())
    for texts in lists_of_texts:
        # The bytes FE and FF occur in no UTF-8 text, so they mark the ends unmistakably.
        for start in range(0, len(texts), _HASHED_AT_ONCE):
            some = texts[start : start + _HASHED_AT_ONCE]
            encoded = [text.encode("utf-8", "surrogatepass") for text in some]
            digest.update(b"\xff".join([*encoded, b""]))
        digest.update(b"\xfe")
    return digest.hexdigest()
