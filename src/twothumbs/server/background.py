"""Keep a worker learning, and hold its latest lesson, so that no answer ever waits for it."""

import logging
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, NamedTuple

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.tasks.workers import Worker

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
    def __init__(self, path: Path) -> None:
        self.lesson = Lesson("", [], [], np.zeros(0, int), np.zeros(0, bool))
        self.problem: str | None = None
        self._path, self._worker = path, Worker(idle_seconds=None)
        self._changed, self._ending = threading.Event(), False

    @contextmanager
    def running(self) -> Iterator[None]:
        threading.Thread(target=self._keep_learning, daemon=True).start()
        try:
            yield
        finally:
            self._ending = True
            self._worker.kill()

    def wake(self) -> None:
        self._changed.set()

    def file(self, name: str, grouping: object) -> bytes:
        try:
            return self._call("file", name, grouping)
        except BrokenExecutor as error:
            raise InputError(_STOPPED) from error

    def _keep_learning(self) -> None:
        while not self._ending:
            self._changed.clear()
            try:
                self.lesson, self.problem = self._call("lesson"), None
            except InputError as error:
                self.problem = str(error)
            except Exception:
                if not self._ending:  # It is a bug, or the memory ran out. Answering can go on.
                    self.problem = _STOPPED
                    logging.getLogger(__name__).exception(_STOPPED)
                return
            self._changed.wait(_SECONDS_BETWEEN_LESSONS)

    def _call(self, function: str, *arguments: object) -> Any:
        return self._worker.submit(_in_worker, function, self._path, *arguments).result()


def _in_worker(function: str, *arguments: object) -> Any:
    """By name, so that the server's process never imports what learning needs."""
    return resolve_name(f"{__package__}.worker:{function}")(*arguments)
