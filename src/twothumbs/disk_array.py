"""An array that stays in a file, so that it may be larger than the memory.

It is read and written a slice at a time, and is never mapped: mapped pages count as memory in use.
"""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from tempfile import SpooledTemporaryFile, gettempdir
from typing import Any, Self

import numpy as np

from twothumbs.files import writing

BLOCK_BYTES = 1 << 24
"""An array no larger than this needs no file."""

_scratch: ContextVar[Path | None] = ContextVar("scratch", default=None)


@contextmanager
def scratch_in(folder: Path) -> Iterator[None]:
    """Make new arrays in this folder, and not in the temporary one, which may itself be memory."""
    earlier = _scratch.set(folder)
    try:
        yield
    finally:
        _scratch.reset(earlier)


class DiskArray:
    """`length` numbers in an open file, from the byte `start` on. For one thread at a time."""

    def __init__(self, file: Any, folder: Path, dtype: type, start: int, length: int) -> None:
        self.dtype: np.dtype = np.dtype(dtype)
        self._file, self._folder, self._start, self._length = file, folder, start, length
        weakref.finalize(self, file.close)

    @classmethod
    def within(cls, path: Path, dtype: type, start: int, length: int) -> Self:
        """A part of an existing file, for reading."""
        return cls(path.open("rb"), path.parent, dtype, start, length)

    @classmethod
    def scratch(cls, dtype: type, length: int = 0) -> Self:
        """A new array with no values set, whose file goes when it does.

        >>> array = DiskArray.scratch(np.int32)
        >>> array.append(np.arange(5))
        >>> array.read(1, 3).tolist()
        [1, 2]
        """
        folder = _scratch.get() or Path(gettempdir())
        file = SpooledTemporaryFile(BLOCK_BYTES, dir=str(folder))  # noqa: SIM115
        array = cls(file, folder, dtype, 0, length)
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            file.truncate(array.nbytes)
        return array

    def __len__(self) -> int:
        return self._length

    @property
    def shape(self) -> tuple[int]:
        return (self._length,)

    @property
    def nbytes(self) -> int:
        return self._length * self.dtype.itemsize

    def read(self, first: int, last: int) -> np.ndarray:
        values = np.empty(last - first, self.dtype)
        self.read_into(values, first)
        return values

    def read_into(self, values: np.ndarray, first: int) -> None:
        self._file.seek(self._start + first * self.dtype.itemsize)
        if self._file.readinto(values) != values.nbytes:
            raise OSError(f"a file in {self._folder} was cut short while it was in use")

    def blocks(self) -> Iterator[np.ndarray]:
        size = BLOCK_BYTES // self.dtype.itemsize
        for first in range(0, self._length, size):
            yield self.read(first, min(first + size, self._length))

    def write(self, values: np.ndarray, first: int) -> None:
        with writing(self._folder):
            self._file.seek(self._start + first * self.dtype.itemsize)
            self._file.write(np.ascontiguousarray(values, self.dtype))
            self._file.flush()
        self._length = max(self._length, first + values.size)

    def append(self, values: np.ndarray) -> None:
        self.write(values, self._length)
