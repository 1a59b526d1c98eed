"""What a report says of how a doc2vec model was trained."""

from dataclasses import dataclass

import numpy as np

from twothumbs.corpus.tokens.table import TokenTable
from twothumbs.systems.features.contract import Pretraining
from twothumbs.systems.features.doc2vec.background import BackgroundOverlap
from twothumbs.systems.features.doc2vec.model import Doc2VecModel


@dataclass(frozen=True)
class ModelFacts:
    """The few that a report needs, so that it loads no model."""

    documents: int
    losses: list[float]
    notes: list[str]
    unknown_token_rate: float
    zero_vectors: int


def describe(model: Doc2VecModel, table: TokenTable) -> ModelFacts:
    words = set(model.words)
    known = table.count_of_types(np.array([name in words for name in table.types], bool))
    unknown = float(1 - known.sum() / max(len(table.ids), 1))
    return ModelFacts(model.documents, model.losses, model.notes, unknown, int((known == 0).sum()))


def summarise(
    facts: ModelFacts,
    name: str | None,
    overlap: BackgroundOverlap,
    include_evaluated: bool,
    by_fold: bool,
) -> Pretraining:
    evaluated = 0 if by_fold else len(overlap.evaluated)
    return Pretraining(
        background=name,
        by_fold=by_fold,
        citation=None if by_fold else overlap.citation,
        documents=facts.documents,
        dropped=0 if include_evaluated else evaluated,
        evaluated_included=evaluated if include_evaluated else 0,
        losses=facts.losses,
        unknown_token_rate=facts.unknown_token_rate,
        zero_vectors=facts.zero_vectors,
        notes=[*(f"In the background: {note}" for note in overlap.notes), *facts.notes],
    )
