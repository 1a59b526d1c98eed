"""Find a corpus's copies, which the folds depend on, before any task may run."""

from typing import Any, TypeVar

from twothumbs.corpus.corpus import Corpus
from twothumbs.progress import silent
from twothumbs.tasks.cores import usable_cores
from twothumbs.tasks.runner import Runner
from twothumbs.tasks.task import Task
from twothumbs.text.near_copies import Copies, corpus_copies
from twothumbs.text.tokens import corpus_tokens
from twothumbs.timing import Stopwatch

T = TypeVar("T")


class CopySearch:
    """Writes nothing until told to `keep`, so a study that is refused leaves no trace."""

    def __init__(self, runner: Runner | None = None) -> None:
        self._runner = runner
        self._unstored: list[tuple[Task[Any], object, float]] = []

    @staticmethod
    def task(corpus: Corpus) -> Task[Copies]:
        tokens = Task("Tokenising the corpus", corpus_tokens, corpus)
        return Task("Finding copies", corpus_copies, tokens)

    def find(self, corpus: Corpus) -> Copies:
        task = self.task(corpus)
        if self._runner and self._runner.is_done(task):
            return self._runner.result(task)
        return self._perform(task, self._perform(task.needs[0], corpus))

    def _perform(self, task: Task[T], argument: object) -> T:
        progress = self._runner.progress if self._runner else silent
        progress(task.label, 0)
        watch = Stopwatch(usable_cores())
        value = task.call.function(argument)
        self._unstored.append((task, value, watch.seconds))
        progress(task.label, 1)
        return value

    def keep(self) -> None:
        """Put the tokens into the cache, where all other work finds them, and the copies too."""
        while self._runner and self._unstored:
            task, value, seconds = self._unstored.pop(0)
            self._runner.cache.store(task.reference, value, seconds)
            self._runner.cache.in_memory[task.reference] = value
