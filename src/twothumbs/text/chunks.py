"""Cut bytes into chunks and number the distinct ones, with no Python step for each chunk.

A chunk ends at white space, and where a letter meets one of some punctuation marks. So most chunks
are a plain word or a lone mark, and few of them are distinct.
"""

import re
import string
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from twothumbs.machine_code import Bytes, Int32s, Int64s, kernel, step

_OTHER, _LETTER, _MARK, _BLANK = 0, 1, 2, 4
_SPACE = ord(" ")
_FULL = -1


@dataclass(frozen=True)
class Cutting:
    """Where chunks end, and whether their ASCII letters are put in lower case."""

    marks: bytes = b""
    lowercase: bool = False

    def chunks(self, text: bytes) -> list[bytes]:
        """The plain way, which `ChunkTable` must agree with.

        >>> Cutting(b",!", lowercase=True).chunks(b"Well,it's 1,000 fun!!")
        [b'well', b',', b"it's", b'1,000', b'fun', b'!!']
        """
        if self.marks:
            text = self._between_letter_and_mark.sub(b" ", text)
        return (text.lower() if self.lowercase else text).split()

    @cached_property
    def _between_letter_and_mark(self) -> re.Pattern[bytes]:
        marks = re.escape(self.marks)
        return re.compile(rb"(?<=[A-Za-z])(?=[%b])|(?<=[%b])(?=[A-Za-z])" % (marks, marks))

    @cached_property
    def kinds(self) -> Bytes:
        """For each byte, whether it is a letter, a mark, a blank or something else."""
        kinds = np.full(256, _OTHER, np.uint8)
        kinds[list(string.ascii_letters.encode())] = _LETTER
        kinds[list(self.marks)] = _MARK
        kinds[list(string.whitespace.encode())] = _BLANK
        return kinds

    @cached_property
    def folded(self) -> Bytes:
        """For each byte, what a chunk holds in its place."""
        every = bytes(range(256))
        return np.frombuffer(every.lower() if self.lowercase else every, np.uint8)


class ChunkTable:
    """Numbers chunks in the order in which it first meets them.

    >>> table = ChunkTable(Cutting())
    >>> table.number(b"to be or not to be").tolist(), table.spelt(start=1)
    ([0, 1, 2, 3, 0, 1], b'be or not ')
    """

    def __init__(self, cutting: Cutting, room: int = 1 << 15) -> None:
        self._cutting = cutting
        self._clear(room)

    def __len__(self) -> int:
        return int(self._count[0])

    def spelt(self, start: int = 0) -> bytes:
        """The chunks from number `start` on, each followed by a space."""
        return self._spellings[self._starts[start] : self._starts[len(self)]].tobytes()

    def number(self, text: bytes) -> Int32s:
        """The number of each chunk of the text."""
        codes, numbers = np.frombuffer(text + b" ", np.uint8), np.empty(len(text), np.int32)
        while (found := self._try_to_number(codes, numbers)) == _FULL:
            known = self.spelt()
            self._clear(room=4 * len(self))
            self.number(known)
        return numbers[:found]

    def _clear(self, room: int) -> None:
        """`room` is how many chunks it can then hold, a power of two."""
        self._slots = np.full(4 * room, -1, np.int32)
        self._starts = np.zeros(room + 1, np.int64)
        self._spellings = np.empty(0, np.uint8)
        self._count = np.zeros(1, np.int64)

    def _try_to_number(self, codes: Bytes, numbers: Int32s) -> int:
        used = self._starts[len(self)]
        # At worst, each byte is a new chunk with a space after it.
        if len(self._spellings) < used + 2 * len(codes):
            spellings = np.empty(2 * (used + len(codes)), np.uint8)
            spellings[:used] = self._spellings[:used]
            self._spellings = spellings
        cutting, room = self._cutting, len(self._starts) - 1
        table = self._slots, self._starts, self._spellings, self._count
        return _number(codes, len(codes), cutting.kinds, cutting.folded, *table, room, numbers)


@kernel
def _number(
    text: Bytes,
    size: int,
    kinds: Bytes,
    folded: Bytes,
    slots: Int32s,
    starts: Int64s,
    spellings: Bytes,
    count: Int64s,
    room: int,
    numbers: Int32s,
) -> int:
    """Fill in `numbers`, and say how many there are. The text must end in a blank."""
    at = found = 0
    while at < size:
        if kinds[text[at]] == _BLANK:
            at += 1
            continue
        # Each chunk is spelt after the last known one, and stays there if it proves new.
        new = count[0]
        length, digest = _copy_chunk(text, at, kinds, folded, spellings, starts[new])
        slot = digest & (4 * room - 1)
        while slots[slot] >= 0 and not _spelt_alike(spellings, starts[slots[slot]], starts[new]):
            slot = (slot + 1) & (4 * room - 1)
        if slots[slot] < 0:
            if new == room:
                return _FULL
            slots[slot], starts[new + 1], count[0] = new, starts[new] + length + 1, new + 1
        numbers[found] = slots[slot]
        found += 1
        at += length
    return found


@step
def _copy_chunk(
    text: Bytes, start: int, kinds: Bytes, folded: Bytes, spellings: Bytes, to: int
) -> tuple[int, int]:
    """Copy the chunk that begins at `start`, with a space after it. Give its length and hash."""
    length = digest = 0
    kind = kinds[text[start]]
    while True:
        code = folded[text[start + length]]
        spellings[to + length] = code
        digest = (digest + code) * 0x5851F42D4C957F2D
        length += 1
        before, kind = kind, kinds[text[start + length]]
        if before | kind >= _LETTER | _MARK:  # One of each, or else a blank.
            spellings[to + length] = _SPACE
            return length, digest >> 32


@step
def _spelt_alike(spellings: Bytes, first: int, second: int) -> bool:
    while spellings[first] == spellings[second]:
        if spellings[first] == _SPACE:
            return True
        first, second = first + 1, second + 1
    return False
