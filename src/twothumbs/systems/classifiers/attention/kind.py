"""The kind `attention`: each question learns which of a text's tokens or clauses to read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from pydantic import Field

from twothumbs.core.errors import InputError
from twothumbs.core.progress import Progress, silent
from twothumbs.core.sequences import Sequences
from twothumbs.core.tasks.cores import map_on_cores
from twothumbs.corpus.questions import Questions
from twothumbs.systems.classifiers.attention.network import Weights, Wiring, forward, shapes_of
from twothumbs.systems.classifiers.attention.training import NetworkSettings, train
from twothumbs.systems.classifiers.contract import Classifier, FittedClassifier
from twothumbs.systems.classifiers.decisions import decisions_from_logits
from twothumbs.systems.kinds.contract import Method, same_shape
from twothumbs.systems.kinds.workspace import Workspace
from twothumbs.tables.labels import canonical_label


@dataclass(frozen=True, eq=False)
class AttentionClassifier(FittedClassifier):
    saved_as = "attention"

    wiring: Wiring
    networks: list[Weights]
    """Their logits are averaged."""

    def decide(self, inputs: Sequences) -> np.ndarray:
        """Each text is read alone, so that its decisions do not depend on the others."""
        if inputs.shape[1] != len(self.networks[0]["mean"]):
            raise InputError("The model's weights do not fit its encoder. Train it again.")
        logits = np.zeros((len(inputs), sum(self.wiring.sizes)))
        for row in range(len(inputs)):
            text = inputs[np.array([row])].padded()
            logits[row] = sum(forward(each, self.wiring, *text)[0][0] for each in self.networks)
        by_question = self.wiring.by_question(logits / len(self.networks))
        return np.hstack(list(map(decisions_from_logits, by_question)))

    def check_sizes(self, width: int | None, decisions: int) -> None:
        sizes, leaders = self.wiring.sizes, self.wiring.leaders
        own = sum(1 if size == 2 else size for size in sizes)
        same_shape("questions", (own, len(leaders)), decisions, len(sizes))
        known = set(leaders) <= set(range(len(sizes))) and min(map(min, self.wiring.values)) >= 0
        if not (known and self.networks):
            raise ValueError("its network is not whole")
        for weights in self.networks:
            shapes = {name: each.shape for name, each in weights.items()}
            units, inputs = shapes.get("hidden.weight", ())
            wanted = shapes_of(self.wiring, width := width or inputs, units)
            if shapes != wanted | {"mean": (width,), "scale": (width,)}:
                raise ValueError("the size of its network does not fit the rest")


class Attention(Classifier, NetworkSettings):
    kind: Literal["attention"] = "attention"
    networks: int = Field(default=3, ge=1, le=100)

    takes = ("sequences of vectors",)
    saved_parts = (AttentionClassifier,)
    depends_on_seed = True
    cheap_to_refit = False

    def learner(self, workspace: Workspace) -> Self:
        return self

    def fit(
        self, inputs: Sequences, labels: np.ndarray, seed: int, progress: Progress = silent
    ) -> AttentionClassifier:
        alone = Questions(list(map(str, range(labels.max() + 1))), {})
        return self.fit_together(inputs, alone, labels[:, None], seed, progress)

    def fit_together(
        self,
        inputs: Sequences,
        questions: Questions,
        labels: np.ndarray,
        seed: int,
        progress: Progress,
    ) -> AttentionClassifier:
        wiring = _wiring(questions)
        seeds = np.random.SeedSequence(seed).generate_state(self.networks).tolist()
        done = np.zeros(self.networks)

        def one(at: int) -> Weights:
            def report(what: str, share: float) -> None:
                done[at] = share
                progress(what, done.mean())

            return train(self, wiring, inputs, labels, seeds[at], report)

        return AttentionClassifier(wiring, list(map_on_cores(one, range(self.networks))))

    def guess_fit_seconds(self, workspace: Workspace) -> float:
        return 15 * workspace.million_tokens * self.epochs * self.networks

    @property
    def name(self) -> str:
        return "attention"

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        text = "With attention, a small network learns which parts of a text to read."
        detail = (
            "A hidden layer and a narrow convolution come first, and each question then takes a "
            "weighted mean of the parts’ scores. Several networks are averaged."
        )
        return Method("attention", [text], [detail])


def _wiring(questions: Questions) -> Wiring:
    """Polarities of one name share a value. An aspect's polarity looks where its mention does."""
    numbers: dict[tuple[str, str, str], int] = {}
    values = []
    for query in questions.each:
        owner = query.about, query.aspect if query.about == "mention" else ""
        keys = [(*owner, canonical_label(name)) for name in query.classes]
        values.append([numbers.setdefault(key, len(numbers)) for key in keys])
    return Wiring(values, [at - (q.about == "polarity") for at, q in enumerate(questions.each)])
