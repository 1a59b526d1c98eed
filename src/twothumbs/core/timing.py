"""Time work in a way that other programs on the machine do not inflate."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from twothumbs.core.tasks.cores import TASK_THREADS

# Windows counts a process's time in steps of 16 ms.
_TOO_SHORT_TO_COUNT = 0.05 if sys.platform == "win32" else 0.0
_waited: ContextVar[float] = ContextVar("waited", default=0.0)
_spared: ContextVar[float] = ContextVar("spared", default=0.0)


class Stopwatch:
    """Starts when it is made. The work may use `threads`, or else the running task's."""

    def __init__(self, threads: int | None = None) -> None:
        threads = threads or TASK_THREADS.get() or 1
        self._threads, self._started, self._worked = threads, time.perf_counter(), _work_done()
        self._spared = _spared.get()

    @property
    def seconds(self) -> float:
        """How long one core would have taken, had it nothing else to do."""
        elapsed = (time.perf_counter() - self._started) * self._threads
        worked = _work_done() - self._worked
        # The process's time also counts any other tasks on its threads, so it may be the longer.
        spent = min(elapsed, worked) if worked > _TOO_SHORT_TO_COUNT else elapsed
        return spent + _spared.get() - self._spared


def count_earlier_work(seconds: float) -> None:
    """Have stopwatches count work that an earlier run did, and whose result is used again."""
    _spared.set(_spared.get() + seconds)


@contextmanager
def working_elsewhere(really: bool = True) -> Iterator[None]:
    """Have stopwatches count all of this block, whose work may be on a GPU or another machine."""
    started, worked = time.perf_counter(), _work_done()
    try:
        yield
    finally:
        idle = (time.perf_counter() - started) - (_work_done() - worked)
        _waited.set(_waited.get() + really * max(idle, 0.0))


def _work_done() -> float:
    return time.process_time() + _waited.get()
