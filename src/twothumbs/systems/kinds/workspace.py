"""What a study offers to the kinds that work in it."""

import os
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from twothumbs.core.tasks.runner import Runner, run_inline
from twothumbs.core.tasks.task import Task
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.datasets import NAMES
from twothumbs.corpus.tokens.corpus_tokens import Tokens, tokenising
from twothumbs.systems.llm.line import Line
from twothumbs.tables.options import TextOptions

T = TypeVar("T")

OWN_TEXTS = "corpus"
"""The background that is the corpus itself."""


@dataclass(eq=False, kw_only=True)
class Workspace:
    corpus: Corpus
    test_sets: list[Corpus]
    tested: np.ndarray
    """The rows that the reported scores are on."""
    evaluated: np.ndarray
    """Those, and the validation rows."""
    training_rows: dict[int, np.ndarray]
    """For each fold that is tested, and lastly for the validation fold."""
    most_training_rows: int
    folder: Path
    """What the study's paths are relative to."""
    background: TextOptions
    runner: Runner
    dry_run: bool = False
    line: Line = field(default_factory=Line)
    """The way to any LLM."""
    paths: list[str] = field(default_factory=list)
    """The files that kinds have read, which no output may replace."""
    read_here: list[Task[Any]] = field(default_factory=list)
    """The tasks that `obtain` was asked for."""
    _remembered: dict[Hashable, Any] = field(default_factory=dict)

    @cached_property
    def tokens(self) -> Task[Tokens]:
        return tokenising(self.corpus.without_labels)

    @cached_property
    def cased_tokens(self) -> Task[Tokens]:
        return tokenising(self.corpus.without_labels, cased=True)

    @property
    def first_training_rows(self) -> np.ndarray:
        return next(iter(self.training_rows.values()))

    @cached_property
    def million_tokens(self) -> float:
        """Roughly how large the corpus is, for guessing what a task will cost."""
        return sum(map(len, self.corpus.texts)) / 5e6

    def with_corpus(self, corpus: Corpus) -> "Workspace":
        """For one that starts with this one's documents."""
        return replace(self, corpus=corpus, _remembered={})

    def path(self, given: str) -> str:
        """Where a path of the study leads. It is noted as an input."""
        self.paths.append(resolve(given, self.folder))
        return self.paths[-1]

    def obtain(self, task: Task[T]) -> T | None:
        """Run a task now, in this process, since a cluster's workers may not see the files.

        A dry run runs nothing, and gets None for a result that is not in the cache.
        """
        self.read_here.append(task)
        if self.dry_run and not self.runner.is_done(task):
            return None
        self.runner.run([task], run_inline)
        return self.runner.result(task)

    def once(self, function: Callable[..., T], *arguments: Hashable) -> T:
        """Call `function(self, *arguments)`, unless the study has done so already."""
        key = (function, *arguments)
        if key not in self._remembered:
            self._remembered[key] = function(self, *arguments)
        return self._remembered[key]


def resolve(path: str | os.PathLike[str], folder: Path) -> str:
    """A named set's name, or else a path that no longer depends on the working directory."""
    if not os.fspath(path) or path in NAMES:
        return os.fspath(path)
    return str(folder / os.path.expanduser(path))  # noqa: PTH111 (Path's raises on "~draft.csv")
