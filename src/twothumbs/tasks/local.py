"""Run tasks on this machine's cores, never more threads at once than there are cores."""

import os
import warnings
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import loky

from twothumbs.errors import InputError
from twothumbs.files import writing
from twothumbs.progress import Progress
from twothumbs.tasks.cache import Cache
from twothumbs.tasks.cores import MOST_THREADS
from twothumbs.tasks.inline import run_inline
from twothumbs.tasks.runner import Executor, Failure, Failures, cause_of, overall_label
from twothumbs.tasks.task import Task
from twothumbs.tasks.worker import holding_interrupts, read_gauge, start_worker, work

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_KILLED = Failure("its process was killed twice, most likely for lack of memory. Try --jobs 1.")


def cores_for(jobs: int | None) -> int:
    """`jobs` cores, or with None or -1, all that this process is allowed."""
    if jobs is not None and jobs < 1 and jobs != -1:
        raise InputError(f"jobs: give a number of cores from 1, not {jobs}.")
    allowed = loky.cpu_count()
    return allowed if jobs is None or jobs == -1 else min(jobs, allowed)


def local_executor(jobs: int | None) -> Executor:
    cores = cores_for(jobs)
    if cores == 1:
        return run_inline
    return lambda tasks, cache, progress: _Schedule(tasks, cache, progress, cores).run()


@dataclass
class _Running:
    task: Task[Any]
    threads: int
    gauge: Path
    done: float = 0


class _Schedule:
    def __init__(self, tasks: list[Task[Any]], cache: Cache, progress: Progress, cores: int):
        self.tasks, self.cache, self.progress, self.cores = tasks, cache, progress, cores
        # Long tasks go first so that short ones fill the gaps; those that share out go before all.
        self.waiting = sorted(tasks, key=lambda task: (not task.parallel, -task.cost))
        self.unfinished = set(tasks)
        self.running: dict[Future[None], _Running] = {}
        self.failures: Failures = {}
        self.killed: set[Task[Any]] = set()

    def run(self) -> Failures:
        with writing(Path("The temporary folder")):
            scratch = TemporaryDirectory(prefix="twothumbs-", ignore_cleanup_errors=True)
        with scratch as gauges, warnings.catch_warnings():
            # loky replaces a worker whose memory has grown, and says so.
            warnings.filterwarnings("ignore", "A worker (stopped|was restarted)")
            try:
                while self.unfinished:
                    self._start_what_fits(Path(gauges))
                    for future in wait(self.running, 0.2, FIRST_COMPLETED).done:
                        self._finish(self.running.pop(future).task, future.exception())
                    self._report()
            except BaseException:
                self._pool().shutdown(kill_workers=True)
                raise
        return self.failures

    def _pool(self) -> Any:
        return loky.get_reusable_executor(
            self.cores,
            timeout=60,
            initializer=start_worker,
            initargs=(os.getpid(),),
            env=_ONE_THREAD,
        )

    def _start_what_fits(self, gauges: Path) -> None:
        for task in [task for task in self.waiting if self.unfinished.isdisjoint(task.needs)]:
            if causes := [self.failures[need] for need in task.needs if need in self.failures]:
                self.failures[task] = causes[0]
                self.unfinished.remove(task)
            elif threads := self._threads_for(task):
                gauge = gauges / task.reference.key
                with holding_interrupts():
                    future = self._pool().submit(
                        work, task.call, task.reference, self.cache, threads, gauge
                    )
                self.running[future] = _Running(task, threads, gauge)
            else:
                return
            self.waiting.remove(task)

    def _threads_for(self, task: Task[Any]) -> int:
        """How many cores the task may take now. With none, those behind it wait too."""
        running = self.running.values()
        free = self.cores - sum(each.threads for each in running)
        if task in self.killed:
            return 0 if running else self.cores
        wanted = min(self.cores, MOST_THREADS) if task.parallel else 1
        soon_free = all(10 * each.task.cost < task.cost for each in running)
        return 0 if free < wanted and soon_free else min(free, wanted)

    def _finish(self, task: Task[Any], error: BaseException | None) -> None:
        self.progress(task.label, 1)
        if not isinstance(error, loky.BrokenProcessPool):
            if error:
                self.failures[task] = cause_of(error)
        elif task in self.killed:
            self.failures[task] = _KILLED
        else:
            # One death takes down every running task, so each gets a second try on its own.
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
