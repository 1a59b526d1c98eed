"""Split bytes at white space and number the distinct chunks, with no Python step for each one."""

import numpy as np
import pandas as pd

_WORD = 8
_LONGEST_COMPARED = 3 * _WORD
_SPACES = np.uint64(int.from_bytes(b" " * _WORD))
_FIRST_BYTES = np.array([(1 << 8 * count) - 1 for count in range(_WORD + 1)], dtype=np.uint64)


def number_chunks(text: bytes) -> tuple[list[bytes], np.ndarray]:
    """Chunks, and `text.split()` as indices into them. Only very long ones are listed twice.

    >>> chunks, numbers = number_chunks(b"to be or not to be")
    >>> chunks, numbers.tolist()
    ([b'to', b'be', b'or', b'not'], [0, 1, 2, 3, 0, 1])
    """
    text = b" " + text + b" " * _WORD
    codes = np.frombuffer(text, np.uint8)
    blank = (codes == ord(" ")) | (codes - np.uint8(ord("\t")) <= ord("\r") - ord("\t"))
    edges = np.flatnonzero(blank[:-1] != blank[1:]) + 1
    starts, lengths = edges[::2], edges[1::2] - edges[::2]
    # Overlapping words: entry i is the eight bytes from i on, as one integer.
    words = np.ndarray(len(text) - _WORD + 1, "<u8", text, strides=(1,))

    numbers, distinct = pd.factorize(_padded(words[starts], lengths))
    count, longer = len(distinct), np.flatnonzero(lengths > _WORD)
    for skip in range(_WORD, _LONGEST_COMPARED, _WORD):
        # Chunks that agree so far stay together if their next eight bytes agree too.
        pieces, _ = pd.factorize(_padded(words[starts[longer] + skip], lengths[longer] - skip))
        refined, distinct = pd.factorize(numbers[longer] << 32 | pieces)
        numbers[longer] = count + refined
        count, longer = count + len(distinct), longer[lengths[longer] > skip + _WORD]
    numbers[longer] = count + np.arange(len(longer))

    example = np.full(count + len(longer), -1)
    example[numbers] = np.arange(len(numbers))
    used = example[example >= 0]
    spans = zip(starts[used].tolist(), (starts[used] + lengths[used]).tolist(), strict=True)
    return [text[start:end] for start, end in spans], (np.cumsum(example >= 0) - 1)[numbers]


def _padded(words: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Blank out whatever follows each chunk. No chunk holds a space, so none is mistaken."""
    return (words ^ _SPACES) & _FIRST_BYTES.take(lengths, mode="clip")
