"""A doc2vec model for each set of training rows, which learns from no other row's text."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np

from twothumbs.core.tasks.cores import usable_cores
from twothumbs.corpus.tokens.table import TokenTable
from twothumbs.systems.features.contract import Representation
from twothumbs.systems.features.doc2vec.background import Background, background_targets
from twothumbs.systems.features.doc2vec.model import Doc2VecModel
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings
from twothumbs.systems.features.doc2vec.training import train_on_targets

R = TypeVar("R", bound=Representation[Any])


@dataclass(frozen=True, eq=False)
class OfFold(Generic[R]):
    rows: np.ndarray
    representation: R
    learned: Any


@dataclass(frozen=True, eq=False)
class ByFold(Representation[OfFold[R]]):
    prepared: list[tuple[np.ndarray, R]]
    """What tasks have made of some such sets. Any other is trained when it is met."""
    background: Background
    held_back: list[int]
    """Its documents that no model sees, unless they are among its training rows."""
    table: TokenTable
    settings: Doc2VecSettings
    seed: int

    @abstractmethod
    def of_model(self, model: Doc2VecModel) -> R:
        """The table, as this model sees it."""

    def learn(self, rows: np.ndarray) -> OfFold[R]:
        ready = (each for its, each in self.prepared if np.array_equal(its, rows))
        representation = next(ready, None) or self.of_model(self._train(rows))
        return OfFold(rows, representation, representation.learn(rows))

    def inputs(self, learned: OfFold[R], rows: np.ndarray) -> Any:
        return learned.representation.inputs(learned.learned, rows)

    def vectorizer(self, learned: OfFold[R]) -> Any:
        return learned.representation.vectorizer(learned.learned)

    def _train(self, rows: np.ndarray) -> Doc2VecModel:
        settings, dropped = self.settings, np.setdiff1d(self.held_back, rows).tolist()
        text = background_targets(self.background, dropped, settings.orders, settings.min_count)
        return train_on_targets(text, settings, self.seed, usable_cores())
