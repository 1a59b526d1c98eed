"""Texts to a token table, applying the rules once to each distinct chunk."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sized
from itertools import chain, count, islice

import numpy as np

from twothumbs.machine_code import Int32s, Int64s, kernel
from twothumbs.progress import Progress, silent
from twothumbs.tasks.threads import map_on_cores
from twothumbs.text.chunks import ChunkTable, Cutting
from twothumbs.text.table import TokenTable, offsets_of
from twothumbs.text.words import Convention

LOWER_CASE = Convention(lowercase=True)

_PLAINLY_UP_TO = 1 << 14
"""So few bytes are tokenised in plain Python before the kernels would have loaded."""
_BATCH_BYTES = 1 << 20
_END = b"\xff"  # Ends each document: no UTF-8 text holds this byte.


def tokenize(
    texts: Iterable[str], convention: Convention = LOWER_CASE, progress: Progress = silent
) -> TokenTable:
    """Tokenise raw text. Text in Penn Treebank tokens gives what its raw form would.

    >>> tokenize(["It isn't bad (really)."]).tokens(0)
    ['it', 'is', "n't", 'bad', '(', 'really', ')', '.']
    """
    return Tokeniser(convention).table(_reported(texts, progress))


def split_tokens(texts: Iterable[str]) -> TokenTable:
    """Tabulate text that is tokenised already. A no-break space stays inside its token."""
    return Tokeniser(None).table(texts)


class Tokeniser:
    """Remembers the tokens of each chunk, so that a long text can come a block at a time.

    With no convention, a token is whatever lies between spaces.
    """

    def __init__(self, convention: Convention | None = LOWER_CASE) -> None:
        self._clean: Callable[[str], str] = convention.clean if convention else str
        self._split = convention.split if convention else lambda chunk: [chunk]
        self._cutting = Cutting(convention.marks, convention.lowercase) if convention else Cutting()
        self._type_numbers: defaultdict[str, int] = defaultdict(count().__next__)
        self._chunks = ChunkTable(self._cutting)
        # Chunk `c` is the tokens `_tokens[_starts[c]:_starts[c + 1]]`.
        self._tokens, self._starts = array("i"), array("q", [0])

    @property
    def types(self) -> list[str]:
        """All that it has met, unsorted. The list only ever grows at its end."""
        return list(self._type_numbers)

    def table(self, texts: Iterable[str]) -> TokenTable:
        ids, offsets = self.number(texts)
        return TokenTable.from_names(self.types, ids, offsets)

    def number(self, texts: Iterable[str]) -> tuple[Int32s, Int64s]:
        """The texts' tokens as indices into `types`, and where each text's begin."""
        batches = _batches(map(self._clean, texts))
        first = list(islice(batches, 2))
        if len(first) == 1 and len(first[0]) <= _PLAINLY_UP_TO:
            return self._number_plainly(first[0])
        scanned = map_on_cores(self._scan, chain(first, batches))
        ids, lengths = zip(*(self._expand(*each) for each in scanned), strict=True)
        return np.concatenate(ids), offsets_of(np.concatenate(lengths))

    def _number_plainly(self, batch: bytes) -> tuple[Int32s, Int64s]:
        documents = [
            [token for chunk in self._cutting.chunks(text) for token in self._split(chunk.decode())]
            for text in batch.split(_END)[:-1]
        ]
        ids = [self._type_numbers[token] for tokens in documents for token in tokens]
        return np.array(ids, np.int32), offsets_of([*map(len, documents)])

    def _scan(self, batch: bytes) -> tuple[bytes, Int32s]:
        """A batch's distinct chunks, and its text as their numbers. `_END` is number 0."""
        table = ChunkTable(self._cutting)
        numbers = table.number(_END + b" " + batch)
        return table.spelt(), numbers[1:]

    def _expand(self, distinct: bytes, numbers: Int32s) -> tuple[Int32s, Int64s]:
        """A batch's tokens, and how many each of its documents has."""
        known = len(self._chunks)
        chunks = self._chunks.number(distinct)
        self._learn(self._chunks.spelt(known).split())
        starts, tokens = np.asarray(self._starts), np.asarray(self._tokens)
        firsts, sizes = starts[chunks], starts[chunks + 1] - starts[chunks]
        occurrences = np.bincount(numbers, minlength=len(chunks))
        ids, ends = np.empty(sizes @ occurrences, np.int32), np.empty(occurrences[0], np.int64)
        _write_tokens(numbers, len(numbers), firsts, sizes, tokens, ids, ends)
        return ids, np.diff(ends, prepend=0)

    def _learn(self, chunks: list[bytes]) -> None:
        tokens = [[] if chunk == _END else self._split(chunk.decode()) for chunk in chunks]
        self._starts.frombytes((len(self._tokens) + offsets_of([*map(len, tokens)])[1:]).tobytes())
        self._tokens.extend(map(self._type_numbers.__getitem__, chain.from_iterable(tokens)))


@kernel
def _write_tokens(
    numbers: Int32s,
    size: int,
    firsts: Int64s,
    sizes: Int64s,
    tokens: Int32s,
    ids: Int32s,
    ends: Int64s,
) -> int:
    """Fill `ids` with each chunk's tokens, and `ends` with where each document's stop."""
    written = documents = 0
    for at in range(size):
        chunk = numbers[at]
        if sizes[chunk] == 1:  # As nearly all are. A loop would first ready itself for many.
            ids[written] = tokens[firsts[chunk]]
        elif chunk == 0:
            ends[documents] = written
            documents += 1
        else:
            for each in range(sizes[chunk]):
                ids[written + each] = tokens[firsts[chunk] + each]
        written += sizes[chunk]
    return written


def _reported(texts: Iterable[str], progress: Progress) -> Iterator[str]:
    for done, text in enumerate(texts):
        if done % 5_000 == 0 and isinstance(texts, Sized):
            progress("Tokenising", done / len(texts))
        yield text
    progress("Tokenising", 1)


def _batches(texts: Iterable[str]) -> Iterator[bytes]:
    batch: list[bytes] = []
    size = 0
    for text in texts:
        batch += text.encode(errors="replace"), _END
        size += len(text) + 1
        if size >= _BATCH_BYTES:
            yield b" ".join(batch)
            batch, size = [], 0
    yield b" ".join(batch)
