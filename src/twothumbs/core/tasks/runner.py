"""Bring tasks' results into the cache, running only those that it lacks."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from twothumbs.core.disk_array import scratch_in
from twothumbs.core.errors import HaltError, InputError, UnsuitableError
from twothumbs.core.garbage import give_back_memory
from twothumbs.core.progress import Progress, silent
from twothumbs.core.tasks.cache import Cache
from twothumbs.core.tasks.cores import TASK_THREADS
from twothumbs.core.tasks.kept_answers import keeping_answers_in
from twothumbs.core.tasks.task import Call, Reference, Task, in_order
from twothumbs.core.timing import Stopwatch

T = TypeVar("T")


@dataclass(frozen=True)
class Failure:
    cause: str
    unsuitable: bool = False
    """Whether the settings merely do not suit the data. Any other failure may be a bug."""


Failures = dict[Task[Any], Failure]
Executor = Callable[[list[Task[Any]], Cache, Progress], Failures]
"""Runs tasks that are in order, and whose other needs are cached. Says which failed, and why."""


class TaskError(InputError):
    """A task that was needed has failed."""

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure)
        self.failure = failure

    def __str__(self) -> str:
        return self.failure.cause


@dataclass
class Runner:
    cache: Cache
    executor: Executor
    progress: Progress = silent
    _done: set[Task[Any]] = field(default_factory=set)
    _failures: Failures = field(default_factory=dict)

    def is_done(self, task: Task[Any]) -> bool:
        if task not in self._done and self.cache.holds(task.reference):
            self._done.add(task)
        return task in self._done

    def run(self, targets: Iterable[Task[Any]], executor: Executor | None = None) -> None:
        """Run what is missing. A failure is kept until someone asks for that result."""
        missing = in_order(targets, lambda task: task in self._failures or self.is_done(task))
        held: set[Task[Any]] = set()  # Those that must stay here, and those that wait for them.
        for task in missing:
            if task.only_here or not held.isdisjoint(task.needs):
                held.add(task)
        if ready := [
            task for task in missing if task.only_here and self._done.issuperset(task.needs)
        ]:
            self._run_all(ready, run_inline)  # First, since they may find that nothing can go on.
        self._run_all([task for task in missing if task not in held], executor or self.executor)
        self._run_all([task for task in missing if task in held and task not in ready], run_inline)

    def _run_all(self, tasks: list[Task[Any]], executor: Executor) -> None:
        for task in tasks:
            if causes := [self._failures[need] for need in task.needs if need in self._failures]:
                self._failures[task] = causes[0]
        if runnable := [task for task in tasks if task not in self._failures]:
            self._failures |= executor(runnable, self.cache, self.progress)
            self._done.update(task for task in runnable if task not in self._failures)

    def result(self, task: Task[T]) -> T:
        if task in self._failures:
            raise TaskError(self._failures[task])
        return self.cache.load(task.reference)

    def seconds(self, call: Call) -> float:
        """How long one core took over all the tasks behind a call, whenever they ran."""
        return sum(self.cache.seconds(task.reference) for task in in_order(call.needs))

    def value(self, call: Call) -> Any:
        """Run the tasks that a call needs, then make it in this process, storing nothing."""
        task: Task[Any] = Task("", call.function, *call.arguments)
        self.run(task.needs)
        results = {need.reference: self.result(need) for need in task.needs}
        return task.call.evaluate(results.__getitem__)


def cause_of(error: BaseException) -> Failure:
    """Say why a task failed, unless the failure concerns every task."""
    if isinstance(error, HaltError) or not isinstance(error, Exception):
        raise error
    if isinstance(error, InputError):
        return Failure(str(error), isinstance(error, UnsuitableError))
    return Failure(f"{type(error).__name__}: {error}")


def overall_label(tasks: list[Task[Any]]) -> str:
    return f"{len(tasks)} task{'' if len(tasks) == 1 else 's'}"


_LONG_SECONDS = 2
"""After a shorter task, taking the memory again would cost too large a share of the time."""


def run_inline(tasks: list[Task[Any]], cache: Cache, progress: Progress) -> Failures:
    failures: Failures = {}
    total, finished = sum(task.cost for task in tasks), 0.0

    def report(task: Task[Any], what: str, done: float) -> None:
        progress(overall_label(tasks), min((finished + done * task.cost) / total, 0.999))
        progress(task.label, min(done, 0.999))

    for task in tasks:
        if causes := [failures[need] for need in task.needs if need in failures]:
            failures[task] = causes[0]
            continue
        report(task, "", 0)
        try:
            perform(task.call, task.reference, cache, 1, partial(report, task))
        except Exception as error:
            failures[task] = cause_of(error)
        finished += task.cost
        progress(task.label, 1)
    progress(overall_label(tasks), 1)
    return failures


def perform(call: Call, result: Reference, cache: Cache, threads: int, progress: Progress) -> None:
    """Run one task, from the cache and into it."""
    # BLAS sums in another order on more threads, and results must not depend on the cores.
    with threadpool_limits(1), scratch_in(cache.folder), keeping_answers_in(cache):
        watch, earlier = Stopwatch(threads), TASK_THREADS.set(threads)
        try:
            value = call.evaluate(_loading_once(call, cache), threads, progress)
        finally:
            TASK_THREADS.reset(earlier)
        cache.store(result, value, watch.seconds)
    del value
    if watch.seconds > _LONG_SECONDS:
        give_back_memory()


def _loading_once(call: Call, cache: Cache) -> Callable[[Reference], Any]:
    """What a call needs twice is loaded once. The rest is freed as soon as it has been used."""
    shared = {each: cache.load(each) for each, uses in Counter(call.references).items() if uses > 1}
    return lambda reference: shared[reference] if reference in shared else cache.load(reference)
