"""How many cores some work may use, where nobody passes it a number."""

from contextvars import ContextVar

MOST_THREADS = 8
TASK_THREADS: ContextVar[int | None] = ContextVar("TASK_THREADS", default=None)
"""The threads that were given to the running task."""


def usable_cores() -> int:
    """Within a task, its own share. Elsewhere, as when a saved model labels texts, all of them."""
    import loky

    return TASK_THREADS.get() or min(loky.cpu_count(), MOST_THREADS)
