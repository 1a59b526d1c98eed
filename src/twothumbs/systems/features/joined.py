"""The kind `joined`: several kinds of features side by side, for one classifier."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

import numpy as np
import scipy
from pydantic import Field, model_validator

from twothumbs.core.settings import suggestion
from twothumbs.core.tasks.task import Call
from twothumbs.core.vectors import Matrix, unit_length
from twothumbs.core.wording import joined, setting
from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.systems.features.contract import (
    AnyFeatures,
    AnyVectorizer,
    Features,
    Representation,
    Use,
    Vectorizer,
)
from twothumbs.systems.kinds.contract import Method, same_shape, size_of
from twothumbs.systems.kinds.workspace import Workspace


def side_by_side(blocks: Sequence[Matrix], weights: Sequence[float]) -> Matrix:
    """Each row of a block gets its weight for a length, so that no block drowns the others."""
    scaled = [weight * unit_length(block) for block, weight in zip(blocks, weights, strict=True)]
    if all(isinstance(block, np.ndarray) for block in scaled):
        return np.hstack(scaled)
    return scipy.sparse.hstack([scipy.sparse.csr_array(block) for block in scaled], format="csr")


@dataclass(frozen=True, eq=False)
class JoinedVectorizer(Vectorizer):
    saved_as = "joined"

    vectorizers: list[AnyVectorizer]
    weights: list[float]

    def vectors(self, batch: TextBatch) -> Matrix:
        return side_by_side(
            [vectorizer.vectors(batch) for vectorizer in self.vectorizers], self.weights
        )

    def checked_width(self) -> int | None:
        widths = [vectorizer.checked_width() for vectorizer in self.vectorizers]
        same_shape("parts' weights", (len(self.weights),), len(widths))
        return None if None in widths else sum(filter(None, widths))

    def count_words(self, batch: TextBatch) -> tuple[np.ndarray, np.ndarray]:
        known, words = np.max(
            [vectorizer.count_words(batch) for vectorizer in self.vectorizers], axis=0
        )
        return known, words

    def seconds_over(self, batch: TextBatch) -> float:
        return sum(vectorizer.seconds_over(batch) for vectorizer in self.vectorizers)

    def size(self) -> int | None:
        return size_of(self.vectorizers)

    @property
    def reads_slowly(self) -> bool:  # type: ignore[override]
        return any(vectorizer.reads_slowly for vectorizer in self.vectorizers)

    @property
    def notes(self) -> list[str]:
        return [note for vectorizer in self.vectorizers for note in vectorizer.notes]


@dataclass(frozen=True, eq=False)
class JoinedRepresentation(Representation[list[Any]]):
    parts: list[Representation[Any]]
    weights: list[float]

    def learn(self, rows: np.ndarray) -> list[Any]:
        return [part.learn(rows) for part in self.parts]

    def inputs(self, learned: list[Any], rows: np.ndarray) -> Matrix:
        pairs = zip(self.parts, learned, strict=True)
        return side_by_side([part.inputs(its, rows) for part, its in pairs], self.weights)

    def vectorizer(self, learned: list[Any]) -> JoinedVectorizer:
        vectorizers = [part.vectorizer(its) for part, its in zip(self.parts, learned, strict=True)]
        return JoinedVectorizer(list(filter(None, vectorizers)), self.weights)


class JoinedFeatures(Features):
    kind: Literal["joined"] = "joined"
    parts: dict[str, AnyFeatures]
    weights: dict[str, Annotated[float, Field(gt=0)]] = Field(default_factory=dict)
    """By the part's name. A part that has none weighs 1."""

    gives = "joined vectors"
    saved_parts = (JoinedVectorizer,)

    @model_validator(mode="after")
    def _check_parts(self) -> Self:
        if len(self.parts) < 2:
            raise ValueError("`parts` needs two tables of features or more, each under a name")
        if any(part.gives == "sequences of vectors" for part in self.parts.values()):
            raise ValueError(
                "sequences of vectors cannot be joined. Blend the systems in an ensemble"
            )
        if stray := next((name for name in self.weights if name not in self.parts), None):
            advice = suggestion(stray, list(self.parts))
            raise ValueError(f'`weights` names "{stray}", which is no part. {advice}')
        return self

    @property
    def components(self) -> list[Features]:
        return [self, *(each for part in self.parts.values() for each in part.components)]

    @property
    def cheap_to_refit(self) -> bool:
        return all(part.cheap_to_refit for part in self.parts.values())

    def representation(self, workspace: Workspace, use: Use) -> Call:
        parts = [part.representation(workspace, use) for part in self.parts.values()]
        return Call(JoinedRepresentation, [parts, [self.weights.get(n, 1.0) for n in self.parts]])

    def pretraining(self, workspace: Workspace, seed: int) -> Call | None:
        calls = (part.pretraining(workspace, seed) for part in self.parts.values())
        return next(filter(None, calls), None)

    def overridden(self, overrides: Mapping[str, Any]) -> Self:
        parts = {name: part.overridden(overrides) for name, part in self.parts.items()}
        return self.model_copy(update={"parts": parts})

    @property
    def name(self) -> str:
        return f"joined {joined(dict.fromkeys(part.name for part in self.parts.values()))}"

    @property
    def definition(self) -> str:
        return " + ".join(
            part.definition + (f" × {setting(self.weights[name])}" if name in self.weights else "")
            for name, part in self.parts.items()
        )

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        text = "Joined features are set side by side, each kind scaled to a fixed length."
        return Method("joined features", [text])
