"""How kernels are compiled (on first use, and then kept on disk) and run on several threads."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from itertools import cycle, product
from pathlib import Path
from threading import Lock
from types import FunctionType
from typing import Any

import numba

from twothumbs.core.machine_code import numba_kernel

# Kernels allocate nothing, so they can do without numba's reference counting.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_lock = Lock()


def step(function: Callable[..., Any]) -> Callable[..., Any]:
    """Mark a part of a kernel, to be inlined into it."""
    options: dict[str, Any] = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True}
    return numba.njit(**options)(function)


def compiled(kernel: Callable[..., Any]) -> Callable[..., Any]:
    """The compiled form of a kernel. It releases the GIL."""
    with _lock:
        return _compile(kernel)


@cache
def _compile(kernel: Callable[..., Any]) -> Callable[..., Any]:
    # numba names its cache files after the function, and watches only that function's own source
    # file. This name makes it notice changes to the steps too.
    named = FunctionType(kernel.__code__, kernel.__globals__)
    named.__qualname__ = f"{kernel.__name__}_{_source_digest()}"
    return numba_kernel(named, **_OPTIONS)


@cache
def _source_digest() -> str:
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    return hashlib.sha256(sources).hexdigest()[:8]


@contextmanager
def threaded_map(threads: int) -> Iterator[Callable[..., Iterator]]:
    """A `map` that keeps its order. On Ctrl-C it drops the tasks that have not begun.

    An item's place decides its thread, so the rows that it uses stay in that core's caches.
    """
    if threads <= 1:
        yield map
        return
    pools = [ThreadPoolExecutor(1) for _ in range(threads)]

    def each(function: Callable[..., Any], *columns: Iterable[Any]) -> Iterator:
        dealt = zip(cycle(pools), *columns, strict=False)
        return map(Future.result, [pool.submit(function, *item) for pool, *item in dealt])

    try:
        yield each
    finally:
        for wait, pool in product([False, True], pools):
            pool.shutdown(wait, cancel_futures=True)
