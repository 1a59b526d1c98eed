"""The kind `tokens`: a frozen encoder's vector for every token, and not one for the whole text."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

import numpy as np

from twothumbs.core import limits
from twothumbs.core.errors import InputError
from twothumbs.core.progress import Progress, silent
from twothumbs.core.sequences import Sequences
from twothumbs.core.tasks.cores import usable_cores
from twothumbs.core.tasks.task import Call, Task
from twothumbs.core.timing import Stopwatch
from twothumbs.corpus.corpus import Texts
from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.systems.features.contract import Features, Representation, Use, Vectorizer
from twothumbs.systems.kinds.contract import Method, Unsaved
from twothumbs.systems.kinds.pretrained import TRANSFORMERS, PretrainedKind, model_names
from twothumbs.systems.kinds.workspace import Workspace
from twothumbs.systems.pretrained.settings import EncoderSettings, PinnedModel


@dataclass(frozen=True, eq=False)
class TokenVectorizer(Vectorizer):
    saved_as = "tokens"
    reads_slowly = True
    texts_at_once = 500

    model: PinnedModel
    seconds_each: Annotated[float, Unsaved] = 0.0

    def vectors(self, batch: TextBatch) -> Any:
        from twothumbs.systems.pretrained.network.running import token_vectors

        return token_vectors(self.model, batch.texts, usable_cores())

    def seconds_over(self, batch: TextBatch) -> float:
        return self.seconds_each * len(batch.texts)

    def size(self) -> int:
        return self.model.snapshot.size()

    @property
    def notes(self) -> list[str]:
        return [self.model.needs]


@dataclass(frozen=True, eq=False)
class CorpusTokens:
    vectors: Sequences
    seconds_each: float


@dataclass(frozen=True, eq=False)
class TokenRepresentation(Representation[None]):
    model: PinnedModel
    tokens: CorpusTokens

    def learn(self, rows: np.ndarray) -> None:
        return None

    def inputs(self, learned: None, rows: np.ndarray) -> Sequences:
        return self.tokens.vectors[rows]

    def vectorizer(self, learned: None) -> TokenVectorizer:
        return TokenVectorizer(self.model, self.tokens.seconds_each)


class TokenFeatures(PretrainedKind, EncoderSettings, Features):
    kind: Literal["tokens"] = "tokens"

    gives = "sequences of vectors"
    saved_parts = (TokenVectorizer,)

    def check(self, workspace: Workspace) -> None:
        if self.guess_tokens(workspace) > limits.MAX_TOKEN_VECTORS:
            raise InputError(
                f"the vectors of over {limits.MAX_TOKEN_VECTORS:,} tokens would not fit in the "
                "memory. Use fewer reviews, or read only their ends, with windows = 1."
            )
        super().check(workspace)

    def representation(self, workspace: Workspace, use: Use) -> Call:
        model, cost = self.pin(workspace), self.guess_seconds(workspace)
        label, corpus = f"Reading tokens with {self.short_name}", workspace.corpus.without_labels
        tokens = Task(label, read_tokens, model, corpus, cost=cost, parallel=True)
        return Call(TokenRepresentation, [model, tokens])

    @property
    def name(self) -> str:
        return f"{self.short_name} token vectors"

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        text = (
            f"A pretrained encoder ({model_names(used)}) gives each token a vector in its context, "
            "and is not trained further."
        )
        return Method("a pretrained encoder’s tokens", [text], sources=TRANSFORMERS)


def read_tokens(
    model: PinnedModel, corpus: Texts, threads: int = 1, progress: Progress = silent
) -> CorpusTokens:
    from twothumbs.systems.pretrained.network.running import token_vectors

    token_vectors(model, [""])  # Loading it is no part of its speed.
    watch = Stopwatch(threads)
    vectors = token_vectors(model, corpus.texts, threads, progress)
    return CorpusTokens(vectors, watch.seconds / len(corpus))
