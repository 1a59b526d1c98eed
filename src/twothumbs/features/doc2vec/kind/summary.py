"""How a model's training went, and how well its background covers a corpus."""

from dataclasses import dataclass

from twothumbs.features.contract import Pretraining
from twothumbs.features.doc2vec.inference import Vectors
from twothumbs.features.doc2vec.kind.background import BackgroundOverlap
from twothumbs.features.doc2vec.model import Doc2VecModel


@dataclass(frozen=True)
class TrainingRecord:
    """The few figures that a report needs, so that it need not load the model."""

    documents: int
    losses: list[float]
    unknown_token_rate: float
    zero_vectors: int
    notes: list[str]


def record_training(model: Doc2VecModel, vectors: Vectors) -> TrainingRecord:
    unknown = 1 - vectors.known.sum() / max(vectors.tokens.sum(), 1)
    zero_vectors = int((vectors.known == 0).sum())
    return TrainingRecord(model.documents, model.losses, float(unknown), zero_vectors, model.notes)


def summarise(
    record: TrainingRecord, name: str | None, overlap: BackgroundOverlap, drops_evaluated: bool
) -> Pretraining:
    evaluated = len(overlap.evaluated)
    return Pretraining(
        background=name,
        citation=overlap.citation,
        documents=record.documents,
        dropped=evaluated if drops_evaluated else 0,
        evaluated_included=0 if drops_evaluated else evaluated,
        losses=record.losses,
        unknown_token_rate=record.unknown_token_rate,
        zero_vectors=record.zero_vectors,
        notes=[*(f"In the background: {note}" for note in overlap.notes), *record.notes],
    )
