"""This process's workers, and what runs in them. Each starts when needed, and stays a while."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from importlib import import_module
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any

import loky

from twothumbs.core.garbage import manage_garbage
from twothumbs.core.tasks.cache import Cache
from twothumbs.core.tasks.runner import perform
from twothumbs.core.tasks.task import Call, Reference

_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_idle: list["Worker"] = []
"""The last is taken first, since it is the likeliest to have imported what a task needs."""


class Worker:
    """One process. In loky's own pool all start at once, and one's death stops them all."""

    def __init__(self) -> None:
        self._executor = loky.ProcessPoolExecutor(
            1, timeout=60, initializer=start_worker, initargs=(os.getpid(),), env=_ONE_THREAD
        )

    def release(self) -> None:
        _idle.append(self)

    def kill(self) -> None:
        self._executor.shutdown(kill_workers=True)


def submit(function: Callable[..., None], *arguments: Any) -> tuple[Worker, Future[None]]:
    """Start a call on an idle worker, or a new one. The caller must release it or kill it."""
    while True:
        try:
            worker = _idle.pop()
        except IndexError:
            worker = Worker()
        try:
            with holding_interrupts():
                return worker, worker._executor.submit(function, *arguments)
        except loky.BrokenProcessPool:  # It was killed while it was idle.
            worker.kill()


def dismiss_idle_workers() -> None:
    """For a process that will run no more tasks. They then exit while it finishes its own work."""
    while _idle:
        _idle.pop()._executor.shutdown(wait=False)


@contextmanager
def importing_meanwhile(modules: Sequence[str]) -> Iterator[None]:
    """Have the next worker import some modules, while this process gets its first task ready.

    If that fails, the task that needs them fails in the same way, and says why.
    """
    worker, imported = submit(import_all, modules)
    worker.release()
    try:
        yield
    finally:
        if not imported.done() and worker in _idle:  # It had no task, and leaving would wait.
            _idle.remove(worker)
            worker.kill()


@contextmanager
def holding_interrupts() -> Iterator[None]:
    """Workers that start in this block never hear Ctrl-C, not even while they load."""
    if os.name != "posix":
        yield
        return
    resource_tracker.ensure_running()  # Starting it later would lift the block.
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


def start_worker(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""

    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    manage_garbage()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":  # Windows neither re-parents orphans nor starts workers directly.
        threading.Thread(target=follow_parent, daemon=True).start()


def import_all(modules: Iterable[str]) -> None:
    for module in modules:
        import_module(module)


def work(call: Call, result: Reference, cache: Cache, threads: int, gauge: Path) -> None:
    """Run one task, keeping its progress in the file `gauge`."""

    def report(what: str, done: float) -> None:
        with suppress(OSError):
            gauge.write_text(str(done))

    perform(call, result, cache, threads, report)


def read_gauge(gauge: Path) -> float | None:
    """The share that is done, unless the worker has not said or is just rewriting it."""
    with suppress(OSError, ValueError):
        return float(gauge.read_text())
    return None
