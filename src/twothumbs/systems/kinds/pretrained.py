"""What the kinds that use a pretrained model have in common."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from twothumbs.core.progress import Progress, silent
from twothumbs.core.tasks.task import Task
from twothumbs.core.timing import Stopwatch
from twothumbs.core.wording import counted, joined
from twothumbs.corpus.corpus import Corpus, Texts
from twothumbs.systems.kinds.contract import Kind
from twothumbs.systems.kinds.workspace import Workspace
from twothumbs.systems.pretrained.exposure import ANY_MODEL, known_exposure
from twothumbs.systems.pretrained.recipe import Recipe, read_recipe
from twothumbs.systems.pretrained.settings import ModelSettings, PinnedModel
from twothumbs.systems.pretrained.snapshot import (
    Snapshot,
    find_snapshot,
    require_extra,
    why_no_extra,
)
from twothumbs.systems.pretrained.windows import Coverage

TRANSFORMERS = {
    "Transformers": "Wolf et al. (2020). Transformers: state-of-the-art natural language "
    "processing. EMNLP System Demonstrations."
}
_WEIGHTS_A_SECOND = 8e10


class PretrainedKind(Kind, ModelSettings):
    @property
    def missing_extra(self) -> str | None:
        return str(error) if (error := why_no_extra()) else None

    def check(self, workspace: Workspace) -> None:
        snapshot = self.pin(workspace).snapshot
        if not workspace.dry_run:
            snapshot.folder(workspace.runner.progress)

    def pin(self, workspace: Workspace) -> PinnedModel:
        return self.pinned(*workspace.once(_find, self.model, self.revision))

    def recipe(self, workspace: Workspace) -> Recipe:
        return workspace.once(_find, self.model, self.revision)[1]

    def guess_seconds(self, workspace: Workspace) -> float:
        """To read the corpus once, on one core. It orders the tasks and steers the overall bar."""
        weights = self.recipe(workspace).layer_weights
        return 5 + self.guess_tokens(workspace) * weights / _WEIGHTS_A_SECOND

    def guess_tokens(self, workspace: Workspace) -> float:
        """How many of the corpus's it reads."""
        most = self.windows * self.pin(workspace).windowing.size if self.windows else math.inf
        return min(workspace.million_tokens * 1e6, most * len(workspace.corpus))

    @property
    def definition(self) -> str:
        return self._with_settings(self.name, "model", "revision")

    def disclosures(self, workspace: Workspace) -> list[str]:
        corpora = [workspace.corpus, *workspace.test_sets]
        texts = chain.from_iterable(each.texts for each in corpora)
        known = known_exposure(self.model, self.recipe(workspace).task, texts)
        clauses = [ANY_MODEL, *filter(None, [known])]
        for corpus in corpora if self.windows else []:
            if (read := self._coverage(workspace, corpus)).cut:
                clauses.append(
                    f"{self.short_name} read {read.share} of the text of {corpus.name}: it left "
                    f"out the beginning of {read.cut:,} of {counted(read.texts, 'text')}"
                )
        return clauses

    def notes(self, workspace: Workspace, seed: int) -> list[str]:
        model, read = self.pin(workspace), self._coverage(workspace, workspace.corpus)
        notes = [
            f"used {model.snapshot}. It read {read.share} of the text, in windows of "
            f"{model.windowing.size} tokens; {read.several_windows:,} of "
            f"{counted(read.texts, 'document')} had more than one."
        ]
        if self.recipe(workspace).brings_code:
            notes.append("ran transformers' own class, and not the code that the model brings.")
        return notes

    def libraries(self, workspace: Workspace) -> dict[str, str]:
        return require_extra()

    def _coverage(self, workspace: Workspace, corpus: Corpus) -> Coverage:
        label = f"Measuring what {self.short_name} reads"
        task = Task(label, measure_coverage, self.pin(workspace), corpus.without_labels)
        workspace.runner.run([task])
        return workspace.runner.result(task)


@dataclass(frozen=True, eq=False)
class CorpusOutputs:
    """What a model makes of each document. No fold changes that, so all of them share it."""

    values: np.ndarray
    seconds_each: float
    """On one core, with the model loaded."""


def timed_outputs(
    read: Callable[[PinnedModel, Sequence[str], int, Progress], np.ndarray],
    model: PinnedModel,
    corpus: Texts,
    threads: int,
    progress: Progress,
) -> CorpusOutputs:
    read(model, [], threads, silent)  # Loading it is no part of its speed.
    watch = Stopwatch(threads)
    values = read(model, corpus.texts, threads, progress)
    return CorpusOutputs(values, watch.seconds / len(corpus))


def measure_coverage(model: PinnedModel, corpus: Texts) -> Coverage:
    from twothumbs.systems.pretrained.network.running import windows_of

    return windows_of(model, corpus.texts).coverage


def model_names(used: Sequence[PretrainedKind]) -> str:
    return joined(dict.fromkeys(each.short_name for each in used), "or")


def reading_details(used: Sequence[PretrainedKind]) -> Iterator[str]:
    """Sentences for a report's methods."""
    extent = "in a limited number of" if any(each.windows for each in used) else "whole, in"
    yield f"A long text is read {extent} windows counted from its end, whose results are averaged."


def _find(workspace: Workspace, model: str, revision: str | None) -> tuple[Snapshot, Recipe]:
    snapshot = find_snapshot(model, revision, workspace.folder)
    if not snapshot.on_hub:
        workspace.paths += [str(snapshot.folder() / file) for file in snapshot.files]
    return snapshot, read_recipe(snapshot)
