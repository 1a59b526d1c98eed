"""Texts to a token table, applying the rules once to each distinct run of characters."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sized
from itertools import count, islice

import numpy as np

from twothumbs.progress import Progress, silent
from twothumbs.text.table import TokenTable, offsets_of
from twothumbs.text.words import Convention, strip_markup

LOWER_CASE = Convention(lowercase=True)
_BATCH = 2_000


def tokenize(
    texts: Iterable[str], convention: Convention = LOWER_CASE, progress: Progress = silent
) -> TokenTable:
    """Tokenise raw text. Text in Penn Treebank tokens gives what its raw form would.

    >>> tokenize(["It isn't bad (really)."]).tokens(0)
    ['it', 'is', "n't", 'bad', '(', 'really', ')', '.']
    """
    return _tabulate(map(strip_markup, _reported(texts, progress)), convention.split)


def split_tokens(texts: Iterable[str]) -> TokenTable:
    """Tabulate text that is tokenised already. A no-break space stays inside its token."""
    return _tabulate(iter(texts), lambda chunk: [chunk])


def _reported(texts: Iterable[str], progress: Progress) -> Iterator[str]:
    for done, text in enumerate(texts):
        if done % _BATCH == 0 and isinstance(texts, Sized):
            progress("Tokenising", done / len(texts))
        yield text
    progress("Tokenising", 1)


def _tabulate(texts: Iterator[str], split: Callable[[str], list[str]]) -> TokenTable:
    chunks = _Chunks(split)
    ids, lengths = array("i"), array("q")
    while batch := list(islice(texts, _BATCH)):
        numbers: list[int] = []
        ends = [0]
        for text in batch:
            # Bytes split on ASCII white space alone, and faster than strings do.
            numbers.extend(map(chunks.__getitem__, text.encode(errors="replace").split()))
            ends.append(len(numbers))
        tokens, starts = chunks.expand(np.fromiter(numbers, np.intp, len(numbers)))
        ids.frombytes(tokens.tobytes())
        lengths.frombytes(np.diff(starts[ends]).tobytes())
    return TokenTable.from_names(list(chunks.types), np.asarray(ids), offsets_of(lengths))


class _Chunks(dict[bytes, int]):
    """Numbers each distinct run of characters, and remembers its tokens."""

    def __init__(self, split: Callable[[str], list[str]]) -> None:
        self.types: defaultdict[str, int] = defaultdict(count().__next__)
        self._split = split
        self._tokens = array("i")
        self._offsets = array("q", [0])

    def __missing__(self, chunk: bytes) -> int:
        self._tokens.extend(map(self.types.__getitem__, self._split(chunk.decode())))
        self._offsets.append(len(self._tokens))
        number = self[chunk] = len(self)
        return number

    def expand(self, numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tokens of a run of chunks, and where each chunk starts among them."""
        offsets = np.asarray(self._offsets)
        first = offsets[numbers]
        sizes = offsets[numbers + 1] - first
        starts = offsets_of(sizes)
        places = np.repeat(first - starts[:-1], sizes) + np.arange(starts[-1])
        return np.asarray(self._tokens)[places], starts
