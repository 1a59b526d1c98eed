"""Texts to a token table, applying the rules once to each distinct chunk."""

from array import array
from collections.abc import Iterable, Iterator, Sized
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from twothumbs.core.garbage import give_back_memory
from twothumbs.core.machine_code import Int32s, Int64s, kernel
from twothumbs.core.progress import Progress, silent
from twothumbs.core.tasks.cores import map_on_cores
from twothumbs.corpus.tokens.chunks import ChunkTable, Cutting
from twothumbs.corpus.tokens.table import TokenTable, offsets_of
from twothumbs.corpus.tokens.words import Convention

LOWER_CASE = Convention(lowercase=True)

_PLAINLY_UP_TO = 1 << 14
"""So few bytes are tokenised in plain Python before the kernels would have loaded."""
_BATCH_BYTES = 1 << 21
_MANY_BATCHES = 16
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
        self.types: list[str] = []
        """All that `number` has met, unsorted. The list only ever grows at its end."""
        self._convention = convention
        self._cutting = Cutting(convention.marks, convention.lowercase) if convention else Cutting()
        self._chunks, self._types = ChunkTable(self._cutting), ChunkTable(Cutting())
        # Chunk `c` is the tokens `_tokens[_starts[c]:_starts[c + 1]]`. `_END` is chunk 0.
        self._tokens, self._starts = array("i"), array("q", [0, 0])

    def table(self, texts: Iterable[str]) -> TokenTable:
        batches = self._batches(texts)
        first = list(islice(batches, 2))
        if len(first) == 1 and len(first[0]) <= _PLAINLY_UP_TO:
            return self._plainly(first[0])
        scanned = self._scanned(chain(first, batches))
        # Names that are made anew in this order lie in it in memory, so every pass is quicker.
        order, spelt = self._types.nearly_sorted(start=1)
        tokens = order.argsort()[np.asarray(self._tokens)]
        by_chunk = TokenTable.from_names(_names(spelt), tokens, np.array(self._starts))
        if len(scanned) > _MANY_BATCHES:
            give_back_memory()
        return _expanded(scanned, by_chunk)

    def number(self, texts: Iterable[str]) -> tuple[Int32s, Int64s]:
        """The texts' tokens as indices into `types`, and where each text's begin."""
        scanned = self._scanned(self._batches(texts))
        self.types += _names(self._types.spelt(len(self.types) + 1))
        by_chunk = TokenTable(self.types, np.asarray(self._tokens), np.asarray(self._starts))
        table = _expanded(scanned, by_chunk)
        return table.ids, table.offsets

    def _batches(self, texts: Iterable[str]) -> Iterator[bytes]:
        batch: list[bytes] = []
        size = 0
        for text in map(self._convention.clean, texts) if self._convention else texts:
            batch += text.encode(errors="replace"), _END
            size += len(text) + 1
            if size >= _BATCH_BYTES:
                yield b" ".join(batch)
                batch, size = [], 0
        yield b" ".join(batch)

    def _plainly(self, batch: bytes) -> TokenTable:
        """The same rules with no kernel. The tests hold the kernels to what this gives."""
        split = self._convention.split if self._convention else lambda chunk: [chunk]
        documents = [
            [token for chunk in self._cutting.chunks(text) for token in split(chunk.decode())]
            for text in batch.split(_END)[:-1]
        ]
        names, offsets = list(chain.from_iterable(documents)), offsets_of([*map(len, documents)])
        return TokenTable.from_names(names, np.arange(len(names)), offsets)

    def _scanned(self, batches: Iterable[bytes]) -> list["_ScannedBatch"]:
        """Other threads scan, while this one cleans the next texts and learns new chunks."""
        scanned = []
        for distinct, numbers, occurrences in map_on_cores(self._scan, batches):
            known = max(len(self._chunks), 1)
            scanned.append(_ScannedBatch(self._chunks.number(distinct), occurrences, numbers))
            self._learn(_names(self._chunks.spelt(known)))
        return scanned

    def _scan(self, batch: bytes) -> tuple[bytes, np.ndarray, Int64s]:
        table = ChunkTable(self._cutting)
        table.number(_END)
        numbers = table.number(batch)
        narrow = numbers.astype(np.min_scalar_type(len(table)))
        return table.spelt(), narrow, np.bincount(numbers, minlength=1)

    def _learn(self, chunks: list[str]) -> None:
        """Each chunk's tokens are written as a short text, whose words are numbered in turn."""
        texts = self._convention.spaced(chunks) if self._convention else chunks
        end = _END.decode(errors="surrogateescape")
        joined = f" {end} ".join(["", *texts, ""]).encode(errors="surrogateescape")
        numbers = self._types.number(joined)
        ends = np.flatnonzero(numbers == 0)
        self._starts.frombytes((len(self._tokens) + ends - np.arange(len(ends)))[1:].tobytes())
        self._tokens.frombytes((numbers[numbers > 0] - 1).tobytes())


@dataclass(frozen=True, eq=False)
class _ScannedBatch:
    chunks: Int32s
    """The distinct ones, by the tokeniser's numbers. The first is `_END`."""
    occurrences: Int64s
    text: np.ndarray
    """As indices into `chunks`, of as few bytes as will do."""


def _names(spelt: bytes) -> list[str]:
    return spelt.decode().split(" ")[:-1]


def _expanded(batches: list[_ScannedBatch], by_chunk: TokenTable) -> TokenTable:
    """The texts in tokens, given a table that has a document for each chunk.

    It takes each batch out of the list, so that the two forms are never both whole in memory.
    """
    lengths = by_chunk.lengths
    starts = offsets_of([lengths[batch.chunks] @ batch.occurrences for batch in batches])
    ids = np.empty(starts[-1], np.int32)

    def write(batch: _ScannedBatch, start: int) -> Int64s:
        sizes, firsts = lengths[batch.chunks], by_chunk.offsets[batch.chunks]
        ends, text = np.empty(batch.occurrences[0], np.int64), batch.text.astype(np.int32)
        _write_tokens(text, len(text), firsts, sizes, by_chunk.ids, ids[start:], ends)
        return start + ends

    batches.reverse()
    ends = map_on_cores(lambda pair: write(*pair), ((batches.pop(), at) for at in starts[:-1]))
    return TokenTable(by_chunk.types, ids, np.concatenate([starts[:1], *ends]))


@kernel
def _write_tokens(
    text: Int32s,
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
        chunk = text[at]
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
