"""Tokenise a corpus and find its copies in this process, since the folds may depend on them."""

from collections.abc import Callable
from operator import call
from typing import Any, TypeVar

from twothumbs.core.garbage import give_back_memory
from twothumbs.core.progress import silent
from twothumbs.core.tasks.cores import map_on_cores, usable_cores
from twothumbs.core.tasks.runner import Runner
from twothumbs.core.tasks.task import Task
from twothumbs.core.timing import Stopwatch
from twothumbs.corpus.copies import Copies, corpus_copies
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.tokens.corpus_tokens import tokenising

T = TypeVar("T")


class CopySearch:
    """Writes nothing until told to `keep`, so a study that is refused leaves no trace."""

    def __init__(self, runner: Runner | None = None) -> None:
        self._runner = runner
        self._found: dict[Task[Any], Any] = {}
        self._unstored: list[tuple[Task[Any], float]] = []

    @staticmethod
    def task(corpus: Corpus) -> Task[Copies]:
        tokens = tokenising(corpus.without_labels)
        cost = sum(map(len, corpus.texts)) / 6e7
        return Task("Finding copies", corpus_copies, tokens, cost=cost, here=True)

    def find(self, corpus: Corpus) -> Copies:
        task = self.task(corpus)
        return self._result(
            task, lambda: self._result(task.needs[0], lambda: corpus.without_labels)
        )

    def keep(self, corpus: Corpus) -> None:
        """Put the tokens into the cache, where all other work finds them, and any copies too."""
        assert self._runner
        copies = self.task(corpus)
        jobs: list[Callable[[], object]] = [self._store]
        if not (self._runner.is_done(copies) or self._runner.is_done(copies.needs[0])):
            self._result(copies.needs[0], lambda: corpus.without_labels)
        jobs.append(corpus.cache_identity)  # Hashing, like writing, lets another thread run.
        list(map_on_cores(call, jobs))
        give_back_memory()

    def _store(self) -> None:
        assert self._runner
        while self._unstored:
            task, seconds = self._unstored.pop(0)
            self._runner.cache.store(task.reference, value := self._found.pop(task), seconds)
            self._runner.cache.in_memory[task.reference] = value

    def _result(self, task: Task[T], argument: Callable[[], object]) -> T:
        if task in self._found:
            return self._found[task]
        if self._runner and self._runner.is_done(task):
            return self._runner.result(task)
        given, progress = argument(), self._runner.progress if self._runner else silent
        progress(task.label, 0)
        give_back_memory()
        watch = Stopwatch(usable_cores())
        self._found[task] = task.call.function(given)
        self._unstored.append((task, watch.seconds))
        progress(task.label, 1)
        return self._found[task]
