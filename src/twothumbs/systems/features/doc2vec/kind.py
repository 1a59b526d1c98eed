"""The kind `doc2vec`: a model, and the text that it is trained on."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, Literal, Self

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.settings import in_brief
from twothumbs.core.tasks.task import Call, Task
from twothumbs.core.wording import counted
from twothumbs.corpus.tokens.corpus_tokens import plain_tokens
from twothumbs.systems.features.contract import Features, Use
from twothumbs.systems.features.doc2vec.background import (
    BackgroundOverlap,
    background_targets,
    background_task,
    find_file,
    find_overlap,
)
from twothumbs.systems.features.doc2vec.by_fold import ByFold
from twothumbs.systems.features.doc2vec.gensim_engine import import_gensim
from twothumbs.systems.features.doc2vec.model import Doc2VecModel
from twothumbs.systems.features.doc2vec.representation import (
    Doc2VecByFold,
    Doc2VecRepresentation,
    Doc2VecVectorizer,
)
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings
from twothumbs.systems.features.doc2vec.summary import describe, summarise
from twothumbs.systems.features.doc2vec.training import infer_vectors, train_on_targets
from twothumbs.systems.kinds.contract import Method
from twothumbs.systems.kinds.workspace import Workspace

_TOKENS_A_SECOND = 10e6
_SECONDS_TO_SHARE_OUT = 10
LE = {
    "doc2vec": "Le and Mikolov (2014). Distributed representations of sentences and documents. "
    "ICML."
}
_GENSIM = {
    "gensim": "Řehůřek and Sojka (2010). Software framework for topic modelling with large "
    "corpora. LREC Workshop on New Challenges for NLP Frameworks."
}


class OnDoc2Vec(Features, Doc2VecSettings):
    """Features that need a model. Those with the same settings share one."""

    background: str | None = None
    include_evaluated: bool = False

    depends_on_seed = True
    for_folds: ClassVar[type[ByFold[Any]]]

    @property
    def by_fold(self) -> bool:
        """Whether each fold trains a model on its own training texts, and on unlabelled ones."""
        return self.background is None and not self.include_evaluated

    @property
    def cheap_to_refit(self) -> bool:
        return not self.by_fold

    @property
    def training(self) -> Doc2VecSettings:
        return Doc2VecSettings(**{key: getattr(self, key) for key in Doc2VecSettings.model_fields})

    def check(self, workspace: Workspace) -> None:
        if self.engine == "gensim":
            import_gensim()
        workspace.once(find_file, self.background)

    def representation(self, workspace: Workspace, use: Use) -> Call:
        if not self.by_fold:
            return self._of_model(workspace, use, None)
        prepared = [[rows, self._of_model(workspace, use, rows)] for rows in use.training_sets]
        texts = background_task(workspace, None), self._held_back(workspace), self._table(workspace)
        return Call(self.for_folds, [prepared, *texts, self.training, use.seed])

    def pretraining(self, workspace: Workspace, seed: int) -> Call:
        rows = workspace.first_training_rows if self.by_fold else None
        label, model = self._label(workspace, seed, rows), self._model(workspace, seed, rows)
        facts = Task(f"Describing {label}", describe, model, self._table(workspace))
        file, overlap = workspace.once(find_file, self.background), self._overlap(workspace)
        protocol = self.include_evaluated, self.by_fold
        return Call(summarise, [facts, file and file.name, overlap, *protocol])

    @property
    def definition(self) -> str:
        gist = f"{self.name} ({self.architecture}, {self.dimensions} dimensions)"
        return self._with_settings(gist, "architecture", "dimensions", "background")

    def disclosures(self, workspace: Workspace) -> list[str]:
        seen = self.include_evaluated and self._overlap(workspace).evaluated
        return ["the vectors learned from the evaluated texts, not their labels"] if seen else []

    def notes(self, workspace: Workspace, seed: int) -> list[str]:
        summary, notes = workspace.runner.value(self.pretraining(workspace, seed)), []
        if summary.dropped:
            dropped = counted(summary.dropped, "evaluated text")
            notes.append(f"left {dropped} out of doc2vec's background.")
        if summary.zero_vectors:
            zero = counted(summary.zero_vectors, "document")
            notes.append(f"{zero} had no word that doc2vec knows, and got a zero vector.")
        return notes

    def _overlap(self, workspace: Workspace) -> BackgroundOverlap:
        overlap = workspace.once(find_overlap, self.background)
        nothing_left = 0 < overlap.documents == len(overlap.evaluated)
        if nothing_left and self.background and not self.include_evaluated:
            raise InputError(
                f"{self.background}: every text of this background is also evaluated, so none is "
                "left to train doc2vec on. Give other texts, or leave out `background` to train "
                "on each fold's training texts."
            )
        return overlap

    def _held_back(self, workspace: Workspace) -> list[int]:
        """The background's documents that a model sees only if they are its training rows."""
        evaluated = [] if self.include_evaluated else self._overlap(workspace).evaluated
        return sorted({*evaluated, *range(len(workspace.corpus))}) if self.by_fold else evaluated

    @abstractmethod
    def _of_model(self, workspace: Workspace, use: Use, rows: np.ndarray | None) -> Call:
        """The representation by one model. `rows` are a fold's, if it has its own."""

    def _table(self, workspace: Workspace) -> Call:
        return Call(plain_tokens, [workspace.tokens])

    def _model(
        self, workspace: Workspace, seed: int, rows: np.ndarray | None
    ) -> Task[Doc2VecModel]:
        tokens, dropped = self._overlap(workspace).tokens, self._held_back(workspace)
        if rows is not None:
            dropped = np.setdiff1d(dropped, rows).tolist()
        parallel = self._shares_out(workspace, rows)
        targets = Task(
            f"Listing doc2vec's targets, up to order {max(self.orders)}{_fold(workspace, rows)}",
            background_targets,
            background_task(workspace, self.background),
            dropped,
            self.orders,
            self.min_count,
            cost=max(self.orders) * (1 + tokens / _TOKENS_A_SECOND),
            parallel=parallel,
        )
        return Task(
            f"Training {self._label(workspace, seed, rows)}",
            train_on_targets,
            targets,
            self.training,
            seed,
            cost=self._guess_seconds(tokens),
            parallel=parallel and self.parallel,
        )

    def _shares_out(self, workspace: Workspace, rows: np.ndarray | None) -> bool:
        """Short tasks of many folds fill the cores better side by side."""
        cost = self._guess_seconds(self._overlap(workspace).tokens)
        return rows is None or cost > _SECONDS_TO_SHARE_OUT

    def _label(self, workspace: Workspace, seed: int, rows: np.ndarray | None) -> str:
        unusual = self.training.model_dump(exclude_defaults=True, exclude={"architecture"})
        seeded = unusual | {"seed": seed} if seed else unusual
        return f"doc2vec {self.architecture} {in_brief(seeded)}".strip() + _fold(workspace, rows)

    def _guess_seconds(self, tokens: float) -> float:
        """On one core. The guess orders the tasks and steers the overall bar."""
        work = {
            "dbow": len(self.orders),
            "dbow-words": 1 + self.window,
            "dm-mean": 2,
            "dm-sum": 2,
            "dm-concat": self.slots,
        }[self.architecture]
        work *= 3 if self.objective == "hierarchical" else 1
        work *= 5 if self.engine == "gensim" else 1
        return 1 + work * self.epochs * self.dimensions / 100 * tokens / _TOKENS_A_SECOND


class Doc2VecFeatures(OnDoc2Vec):
    kind: Literal["doc2vec"] = "doc2vec"

    gives = "dense vectors"
    saved_parts = (Doc2VecVectorizer,)
    for_folds = Doc2VecByFold

    def _of_model(self, workspace: Workspace, use: Use, rows: np.ndarray | None) -> Call:
        vectors = Task(
            f"Inferring with {self._label(workspace, use.seed, rows)}",
            infer_vectors,
            model := self._model(workspace, use.seed, rows),
            self._table(workspace),
            cost=self._guess_seconds(workspace.million_tokens * 1e6),
            parallel=self._shares_out(workspace, rows),
        )
        return Call(Doc2VecRepresentation, [vectors, model if use.with_vectorizer else None])

    @property
    def name(self) -> str:
        return "doc2vec"

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        engines = {each.engine for each in used}
        trainer = "twothumbs’s own engine, which"
        if "gensim" in engines:
            trainer = f"gensim or {trainer}" if "native" in engines else "gensim; twothumbs"
        return Method(
            "doc2vec",
            [
                "Document vectors come from doc2vec (Le and Mikolov, 2014), which learns a dense "
                "vector for each text by predicting its words."
            ],
            [
                f"Training used {trainer} then inferred each review’s vector with the model fixed. "
                "The architecture DBOW predicts from that vector alone, and DM also from the "
                "neighbouring words."
            ],
            LE | (_GENSIM if "gensim" in engines else {}),
        )


def _fold(workspace: Workspace, rows: np.ndarray | None) -> str:
    """The end of a task's label."""
    if rows is None:
        return ""
    folds = [fold for fold, its in workspace.training_rows.items() if np.array_equal(its, rows)]
    return f", fold {folds[0]}" if folds else ""
