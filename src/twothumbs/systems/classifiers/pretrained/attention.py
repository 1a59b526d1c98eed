"""The kind `attention`: each question learns which of a text's tokens to read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from pydantic import Field

from twothumbs.core.progress import Progress, portion, silent
from twothumbs.corpus.questions import Questions
from twothumbs.systems.classifiers.contract import Classifier, FittedClassifier
from twothumbs.systems.classifiers.pretrained.ready import decisions_from_logits
from twothumbs.systems.kinds.contract import Method, same_shape
from twothumbs.systems.kinds.workspace import Workspace
from twothumbs.systems.pretrained.settings import Wiring
from twothumbs.systems.pretrained.windows import TokenVectors
from twothumbs.tables.labels import canonical_label


@dataclass(frozen=True, eq=False)
class AttentionClassifier(FittedClassifier):
    saved_as = "attention"

    wiring: Wiring
    networks: list[dict[str, np.ndarray]]
    """The weights of each. Their logits are averaged."""

    def decide(self, inputs: TokenVectors) -> np.ndarray:
        from twothumbs.systems.pretrained.network.attention import logits_of

        logits = np.mean([logits_of(each, self.wiring, inputs) for each in self.networks], axis=0)
        by_question = np.split(logits, np.cumsum(list(map(len, self.wiring.values)))[:-1], axis=1)
        return np.hstack(list(map(decisions_from_logits, by_question)))

    def check_sizes(self, width: int | None, decisions: int) -> None:
        """The weights are checked against the network, once that is built."""
        own = sum(1 if len(each) == 2 else len(each) for each in self.wiring.values)
        same_shape("questions", (own, len(self.wiring.leaders)), decisions, len(self.wiring.values))


class Attention(Classifier):
    kind: Literal["attention"] = "attention"
    epochs: int = Field(default=8, ge=1, le=1_000)
    width: int = Field(default=128, ge=1, le=4_096)
    networks: int = Field(default=3, ge=1, le=100)

    takes = ("token vectors",)
    saved_parts = (AttentionClassifier,)
    depends_on_seed = True
    cheap_to_refit = False

    def learner(self, workspace: Workspace) -> Self:
        return self

    def fit(
        self, inputs: TokenVectors, labels: np.ndarray, seed: int, progress: Progress = silent
    ) -> AttentionClassifier:
        alone = Questions(list(map(str, range(labels.max() + 1))), {})
        return self.fit_together(inputs, alone, labels[:, None], seed, progress)

    def fit_together(
        self,
        inputs: TokenVectors,
        questions: Questions,
        labels: np.ndarray,
        seed: int,
        progress: Progress,
    ) -> AttentionClassifier:
        from twothumbs.systems.pretrained.network.attention import train

        wiring, sizes = _wiring(questions), (self.width, self.epochs)
        seeds = np.random.SeedSequence(seed).generate_state(self.networks).tolist()
        networks = [
            train(wiring, inputs, labels, *sizes, own, portion(progress, at, self.networks))
            for at, own in enumerate(seeds)
        ]
        return AttentionClassifier(wiring, networks)

    def guess_fit_seconds(self, workspace: Workspace) -> float:
        return 15 * workspace.million_tokens * self.epochs * self.networks

    @property
    def name(self) -> str:
        return "attention"

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        text = (
            "With attention, each question learns which tokens to read, and averages their scores. "
            "All aspects share what makes a token positive or negative."
        )
        detail = (
            "A hidden layer and a narrow convolution come first. Several networks are averaged."
        )
        return Method("attention over tokens", [text], [detail])


def _wiring(questions: Questions) -> Wiring:
    """Polarities of one name share a value. An aspect's polarity looks where its mention does."""
    numbers: dict[tuple[str, str, str], int] = {}
    values = []
    for query in questions.each:
        owner = query.about, query.aspect if query.about == "mention" else ""
        keys = [(*owner, canonical_label(name)) for name in query.classes]
        values.append([numbers.setdefault(key, len(numbers)) for key in keys])
    return Wiring(values, [at - (q.about == "polarity") for at, q in enumerate(questions.each)])
