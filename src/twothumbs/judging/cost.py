"""What a system costs to fit, to run and to keep. Times are for one core."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from twothumbs.corpus.corpus import Corpus, Texts
from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.systems.kinds.contract import size_of
from twothumbs.systems.llm.usage import Usage
from twothumbs.systems.model.model import Model

_SAMPLE_SIZES = (16, 128, 2_048)
_LONG_ENOUGH = 0.5
_JOB = 100_000


@dataclass(frozen=True)
class Cost:
    fit_seconds: float
    """From raw text to one fitted system, with its settings given."""
    documents_a_second: float
    """From raw text to labels."""
    bytes: int | None
    """All that it needs in order to label, if that is known."""
    usage: Usage | None = None
    """What LLMs' replies about the tested documents took."""

    @property
    def money(self) -> float:
        """It can be set beside that of the study's other systems. With no price it is 0."""
        return (self.usage and self.usage.money) or 0

    @property
    def job_seconds(self) -> float:
        """One figure by which to rank costs: the time to train once and then label many texts."""
        return self.fit_seconds + _JOB / self.documents_a_second


@dataclass(frozen=True)
class ModelCost:
    """What only the form that reads new text can show."""

    reading_seconds: float
    """To turn one raw text into the classifier's input."""
    bytes: int | None


def sample_for_timing(corpus: Corpus) -> Texts:
    """As many texts as are ever timed, so that a worker need not be sent them all."""
    rows = np.linspace(0, len(corpus) - 1, min(_SAMPLE_SIZES[-1], len(corpus))).astype(int)
    return corpus.select(rows).without_labels


def measure_model(model: Model, texts: Sequence[str], pretokenized: bool) -> ModelCost:
    """Time its vectorizers on ever more texts, until that takes long enough to trust."""

    def seconds_each(count: int) -> float:
        sample = [texts[row] for row in np.linspace(0, len(texts) - 1, count).astype(int)]
        batch = TextBatch(sample, pretokenized, model.convention)
        return model.reading_seconds(batch) / count

    seconds = seconds_each(1)  # The first call also loads what the vectorizers need.
    for count in dict.fromkeys(min(size, len(texts)) for size in _SAMPLE_SIZES):
        if (seconds := seconds_each(count)) * count > _LONG_ENOUGH:
            break
    return ModelCost(seconds, size_of(model.parts))
