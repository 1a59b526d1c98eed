"""Run tasks on this machine's cores, never more threads at once than there are cores."""

import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import loky

from twothumbs.core.errors import InputError
from twothumbs.core.files import writing
from twothumbs.core.garbage import give_back_memory
from twothumbs.core.progress import Progress, silent
from twothumbs.core.tasks.cache import Cache
from twothumbs.core.tasks.cores import MOST_THREADS
from twothumbs.core.tasks.runner import (
    Executor,
    Failure,
    Failures,
    cause_of,
    overall_label,
    perform,
    run_inline,
)
from twothumbs.core.tasks.task import Task
from twothumbs.core.tasks.workers import Worker, read_gauge, submit, work

_SECONDS_TO_HAND_OVER = 3
_TURNS = 3
"""A grid's tasks share the cores once they would take more turns than this."""
_BYTES_FOR_A_CORE = 750_000_000
"""Tasks that would load more than this between them take turns, so that a laptop can run them."""
_KILLED = Failure("its process was killed twice, most likely for lack of memory. Try --jobs 1.")


def cores_for(jobs: int | None) -> int:
    """`jobs` cores, or with None or -1, all that this process is allowed."""
    if jobs is not None and jobs < 1 and jobs != -1:
        raise InputError(f"jobs: give a number of cores from 1, not {jobs}.")
    allowed = loky.cpu_count()
    return allowed if jobs is None or jobs == -1 else min(jobs, allowed)


def local_executor(
    jobs: int | None, background_tasks: Iterable[Callable[[], object]] = ()
) -> Executor:
    """`background_tasks` only save time later. They run if this process waits with a core free."""
    cores, left = cores_for(jobs), iter(background_tasks)
    if cores == 1:
        return run_inline
    return lambda tasks, cache, progress: _Schedule(tasks, cache, progress, cores).run(left)


@dataclass
class _Running:
    task: Task[Any]
    worker: Worker
    threads: int
    gauge: Path
    done: float = 0


class _Schedule:
    def __init__(self, tasks: list[Task[Any]], cache: Cache, progress: Progress, cores: int):
        self.tasks, self.cache, self.progress, self.cores = tasks, cache, progress, cores
        self._shared = not all(task.here and task.cost < _SECONDS_TO_HAND_OVER for task in tasks)
        """Whether a worker is needed at all. Each loads the libraries and the data anew."""
        # Long tasks go first so that short ones fill the gaps; those that share out go before all.
        self.waiting = sorted(tasks, key=lambda task: (not task.parallel, -task.cost))
        if not self._shared:  # What is in memory can then go before the rest is loaded.
            self.waiting.sort(key=lambda task: not self._is_at_hand(task))
        self.unfinished = set(tasks)
        self.running: dict[Future[None], _Running] = {}
        self.failures: Failures = {}
        self.killed: set[Task[Any]] = set()

    def run(self, background_tasks: Iterator[Callable[[], object]]) -> Failures:
        with writing(Path("The temporary folder")):
            scratch = TemporaryDirectory(prefix="twothumbs-", ignore_cleanup_errors=True)
        with scratch as gauges, warnings.catch_warnings():
            # loky replaces a worker whose memory has grown, and says so.
            warnings.filterwarnings("ignore", "A worker (stopped|was restarted)")
            try:
                while self.unfinished:
                    left = len(self.unfinished)
                    self._start_what_fits(Path(gauges))
                    # A task that ran here may have made others ready.
                    patience = 0.2 if len(self.unfinished) == left else 0
                    if patience and self._free and (extra := next(background_tasks, None)):
                        extra()
                        patience = 0
                    for future in wait(self.running, patience, FIRST_COMPLETED).done:
                        self._finish(self.running.pop(future), future.exception())
                    self._report()
            except BaseException:
                for each in self.running.values():
                    each.worker.kill()
                raise
        return self.failures

    def _start_what_fits(self, gauges: Path) -> None:
        for task in [task for task in self.waiting if self.unfinished.isdisjoint(task.needs)]:
            if causes := [self.failures[need] for need in task.needs if need in self.failures]:
                self.failures[task] = causes[0]
                self.unfinished.remove(task)
            elif not (threads := self._threads_for(task)):
                return
            elif self._is_quicker_here(task):
                self._run_here(task)
                return
            else:
                gauge = gauges / task.reference.key
                on_disk = replace(self.cache, in_memory={})
                worker, future = submit(work, task.call, task.reference, on_disk, threads, gauge)
                self.running[future] = _Running(task, worker, threads, gauge)
            self.waiting.remove(task)

    def _is_quicker_here(self, task: Task[Any]) -> bool:
        """Whether it would be done before a worker had started, and been given what it needs."""
        at_hand = self._is_at_hand(task)
        return task.here and task.cost < _SECONDS_TO_HAND_OVER and (at_hand or not self._shared)

    def _is_at_hand(self, task: Task[Any]) -> bool:
        return any(need.reference in self.cache.in_memory for need in task.needs)

    def _run_here(self, task: Task[Any]) -> None:
        self.progress(task.label, 0)
        try:
            perform(task.call, task.reference, self.cache, min(self._free, MOST_THREADS), silent)
        except Exception as error:
            self.failures[task] = cause_of(error)
        self.progress(task.label, 1)
        self.waiting.remove(task)
        self.unfinished.remove(task)
        self._forget_unneeded()

    def _forget_unneeded(self) -> None:
        needed = {need.reference for task in self.waiting if task.here for need in task.needs}
        for reference in self.cache.in_memory.keys() - needed:
            del self.cache.in_memory[reference]
        give_back_memory()

    @property
    def _free(self) -> int:
        return self.cores - sum(each.threads for each in self.running.values())

    def _threads_for(self, task: Task[Any]) -> int:
        """How many cores the task may take now. With none, those behind it wait too."""
        running, free = self.running.values(), self._free
        if task in self.killed:
            return 0 if running else self.cores
        held, own = sum(self._bytes_loaded(each.task) for each in running), self._bytes_loaded(task)
        if held + own > self.cores * _BYTES_FOR_A_CORE:
            return 0 if held else min(free, MOST_THREADS)  # Nothing can run beside it.
        wanted = min(self.cores, self._most_threads(task)) if task.parallel else 1
        soon_free = all(10 * each.task.cost < task.cost for each in running)
        return 0 if free < wanted and soon_free else min(free, wanted)

    def _most_threads(self, task: Task[Any]) -> int:
        """Tasks side by side wait less than one on all the threads, but take more memory."""
        parallel = [each for each in self.waiting if each.parallel]
        ready = sum(self.unfinished.isdisjoint(each.needs) for each in parallel)
        alike = sum(each.call.function is task.call.function for each in parallel)
        most = MOST_THREADS if ready == 1 else MOST_THREADS // 2
        return max(1, min(most, _TURNS * self.cores // alike))

    def _bytes_loaded(self, task: Task[Any]) -> int:
        return sum(map(self.cache.bytes_loaded, {need.reference for need in task.needs}))

    def _finish(self, finished: _Running, error: BaseException | None) -> None:
        task = finished.task
        self.progress(task.label, 1)
        if not isinstance(error, loky.BrokenProcessPool):
            finished.worker.release()
            if error:
                self.failures[task] = cause_of(error)
        elif task in self.killed:
            self.failures[task] = _KILLED
        else:
            # The others may have filled the memory, so it gets a second try on its own.
            self.killed.add(task)
            self.waiting.append(task)
            return
        self.unfinished.remove(task)

    def _report(self) -> None:
        for each in self.running.values():
            each.done = min(read_gauge(each.gauge) or each.done, 0.999)
        left = sum(task.cost for task in self.unfinished)
        left -= sum(each.done * each.task.cost for each in self.running.values())
        self.progress(overall_label(self.tasks), 1 - left / sum(task.cost for task in self.tasks))
        for each in self.running.values():
            self.progress(each.task.label, each.done)
