"""Keep a worker learning, and hold its latest lesson, so that no answer ever waits for it."""

import multiprocessing
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.tasks.workers import holding_interrupts, start_worker
from twothumbs.systems.llm.options import SendingOptions

SHEET, MODEL = "labelled.xlsx", "model.tt"
_SECONDS_BETWEEN_LESSONS = 1.5
"""When no answer comes. Reading goes on meanwhile, and another program may change the project."""
_STOPPED = "The model has stopped learning. Your answers are still saved. Run the command again."


class Lesson(NamedTuple):
    panel: str
    picks: list[int]
    classes: list[str]
    predicted: np.ndarray
    known: np.ndarray
    reading: tuple[str, float] | None = None
    """What is being read, and how much of it is done."""

    def guess(self, review: int) -> str | None:
        is_known = review < len(self.known) and self.known[review]
        return self.classes[self.predicted[review]] if is_known else None


class Background:
    """Its worker is a plain process. A pool would restart one whose memory grows, as this does."""

    def __init__(self, path: Path, sending: SendingOptions) -> None:
        self.lesson = Lesson("", [], [], np.zeros(0, int), np.zeros(0, bool))
        self.problem: str | None = None
        context = multiprocessing.get_context("spawn")
        self._pipe, self._far_end = context.Pipe()
        self._worker = context.Process(
            target=_work, args=(path, sending, self._far_end, os.getpid())
        )
        self._one_call, self._changed, self._ending = threading.Lock(), threading.Event(), False

    @contextmanager
    def running(self) -> Iterator[None]:
        with holding_interrupts():
            self._worker.start()
        self._far_end.close()
        threading.Thread(target=self._keep_learning, daemon=True).start()
        try:
            yield
        finally:
            self._ending = True
            self._worker.kill()

    def wake(self) -> None:
        self._changed.set()

    def file(self, name: str, grouping: object) -> bytes:
        return self._call("file", name, grouping)

    def uncovered(self) -> dict[str, Any]:
        return self._call("uncovered")

    def _keep_learning(self) -> None:
        while not self._ending:
            self._changed.clear()
            try:
                self.lesson, self.problem = self._call("lesson"), None
            except InputError as error:
                self.problem = str(error)
            self._changed.wait(_SECONDS_BETWEEN_LESSONS)

    def _call(self, method: str, *arguments: object) -> Any:
        try:
            with self._one_call:
                self._pipe.send((method, arguments))
                result = self._pipe.recv()
        except (EOFError, OSError) as error:  # If a bug ended it, it has printed the traceback.
            raise InputError(_STOPPED) from error
        if isinstance(result, InputError):
            raise result
        return result


def _work(path: Path, sending: SendingOptions, pipe: Any, parent: int) -> None:
    start_worker(parent)
    if hasattr(os, "nice"):  # The person's next review comes first.
        os.nice(10)
    # By name, so that the server's own process never imports what learning needs.
    opened = resolve_name(f"{__package__}.worker:learning_on")
    with opened(path, sending) as learning, pipe, suppress(EOFError, ConnectionError):
        while True:  # Until the server ends.
            method, arguments = pipe.recv()
            try:
                pipe.send(getattr(learning, method)(*arguments))
            except InputError as error:
                pipe.send(InputError(str(error)))
