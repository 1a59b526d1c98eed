"""Garbage: Python's search for its cycles, and the memory that it leaves behind."""

import atexit
import ctypes
import gc
import sys

_M_ARENA_MAX = -8


def manage_garbage() -> None:
    """Only for a process that is all ours."""
    # Imports and corpora make many objects and few cycles, and looking took a tenth of a run.
    gc.set_threshold(250_000)  # More objects than the imports of a short command make.
    atexit.register(gc.freeze)  # So that the last search, as Python exits, finds nothing to do.
    _call_glibc("mallopt", _M_ARENA_MAX, 1)  # A heap of a thread's own is never given back whole.


def give_back_memory() -> None:
    """glibc keeps freed blocks for later, so a process would stay as large as it ever was."""
    _call_glibc("malloc_trim", ctypes.c_size_t(0))


def _call_glibc(name: str, *arguments: object) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
