"""The kind `clauses`: a doc2vec model's vector for every clause, and not one for the whole text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from pydantic import model_validator

from twothumbs.core.sequences import Sequences
from twothumbs.core.tasks.task import Call, Task
from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.systems.features.contract import Representation, Use
from twothumbs.systems.features.doc2vec.by_fold import ByFold
from twothumbs.systems.features.doc2vec.clauses import PLACE_COLUMNS, clause_vectors
from twothumbs.systems.features.doc2vec.kind import LE, OnDoc2Vec
from twothumbs.systems.features.doc2vec.model import Doc2VecModel
from twothumbs.systems.features.doc2vec.representation import ReadsWithDoc2Vec
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings
from twothumbs.systems.kinds.contract import Method
from twothumbs.systems.kinds.workspace import Workspace


@dataclass(frozen=True, eq=False)
class ClauseVectorizer(ReadsWithDoc2Vec):
    saved_as = "clauses"

    def vectors(self, batch: TextBatch) -> Any:
        return clause_vectors(self.doc2vec, batch.plain)

    def checked_width(self) -> int:
        if fault := _fault(self.doc2vec.settings):
            raise ValueError(fault)
        return self.doc2vec.settings.dimensions + PLACE_COLUMNS


@dataclass(frozen=True, eq=False)
class ClauseRepresentation(Representation[None]):
    clauses: Sequences
    doc2vec: Doc2VecModel | None = None
    """Large, and needed only to read new text."""

    def learn(self, rows: np.ndarray) -> None:
        return None

    def inputs(self, learned: None, rows: np.ndarray) -> Sequences:
        return self.clauses[rows]

    def vectorizer(self, learned: None) -> ClauseVectorizer:
        assert self.doc2vec is not None
        return ClauseVectorizer(self.doc2vec)


class ClausesByFold(ByFold[ClauseRepresentation]):
    def of_model(self, model: Doc2VecModel) -> ClauseRepresentation:
        return ClauseRepresentation(clause_vectors(model, self.table), model)


class ClauseFeatures(OnDoc2Vec):
    kind: Literal["clauses"] = "clauses"

    gives = "sequences of vectors"
    saved_parts = (ClauseVectorizer,)
    for_folds = ClausesByFold

    def _of_model(self, workspace: Workspace, use: Use, rows: np.ndarray | None) -> Call:
        clauses = Task(
            f"Reading clauses with {self._label(workspace, use.seed, rows)}",
            clause_vectors,
            model := self._model(workspace, use.seed, rows),
            self._table(workspace),
            cost=1 + workspace.million_tokens * len(self.orders) * self.dimensions / 1000,
            parallel=self._shares_out(workspace, rows),
        )
        return Call(ClauseRepresentation, [clauses, model if use.with_vectorizer else None])

    @property
    def name(self) -> str:
        return "doc2vec’s clauses"

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        text = (
            "Each clause gets the mean of the vectors that doc2vec (Le and Mikolov, 2014) learned "
            "for its words and phrases, beside its length and its place in the text."
        )
        return Method("doc2vec’s vectors for clauses", [text], sources=LE)

    @model_validator(mode="after")
    def _need_a_vector_for_each_target(self) -> Self:
        if fault := _fault(self):
            raise ValueError(f"{fault}. Leave out architecture and objective.")
        return self


def _fault(settings: Doc2VecSettings) -> str | None:
    if settings.objective == "negative" and settings.slots == 1:
        return None
    return 'clauses need one vector for each word, which "hierarchical" and "dm-concat" do not give'
