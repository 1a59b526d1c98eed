"""How many cores some work may use, and sharing work that releases the GIL among them."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import chain, islice
from typing import TypeVar

MOST_THREADS = 16
TASK_THREADS: ContextVar[int | None] = ContextVar("TASK_THREADS", default=None)
"""The threads that were given to the running task."""


def usable_cores() -> int:
    """Within a task, its own share. Elsewhere, as when a saved model labels texts, all of them."""
    if threads := TASK_THREADS.get():
        return threads
    import loky

    return min(loky.cpu_count(), MOST_THREADS)


@contextmanager
def limited_to(threads: int) -> Iterator[None]:
    """Have `usable_cores` give this number within the block."""
    earlier = TASK_THREADS.set(threads)
    try:
        yield
    finally:
        TASK_THREADS.reset(earlier)


T = TypeVar("T")
R = TypeVar("R")


def map_on_cores(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """As `map`, working a few items ahead. Each call counts as having one core.

    >>> list(map_on_cores(abs, [-1, 2, -3]))
    [1, 2, 3]
    """
    items = iter(items)
    first = list(islice(items, 2))
    if len(first) < 2 or (threads := usable_cores()) == 1:
        yield from map(function, chain(first, items))
        return
    with ThreadPoolExecutor(threads, initializer=TASK_THREADS.set, initargs=(1,)) as pool:
        started: deque[Future[R]] = deque()
        for item in chain(first, items):
            started.append(pool.submit(function, item))
            if len(started) > 2 * threads:
                yield started.popleft().result()
        while started:
            yield started.popleft().result()
