"""Texts to a token table, applying the rules once to each distinct run of characters."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sized
from itertools import chain, count

import numpy as np

from twothumbs.progress import Progress, silent
from twothumbs.text.chunks import number_chunks
from twothumbs.text.table import TokenTable, offsets_of
from twothumbs.text.words import Convention

LOWER_CASE = Convention(lowercase=True)

_BATCH_BYTES = 1 << 23
_END = b"\xff"  # Ends each document: no UTF-8 text holds this byte.


def tokenize(
    texts: Iterable[str], convention: Convention = LOWER_CASE, progress: Progress = silent
) -> TokenTable:
    """Tokenise raw text. Text in Penn Treebank tokens gives what its raw form would.

    >>> tokenize(["It isn't bad (really)."]).tokens(0)
    ['it', 'is', "n't", 'bad', '(', 'really', ')', '.']
    """
    batches = _batches(map(convention.clean, _reported(texts, progress)))
    return _tabulate((_simplified(each, convention) for each in batches), convention.split)


def split_tokens(texts: Iterable[str]) -> TokenTable:
    """Tabulate text that is tokenised already. A no-break space stays inside its token."""
    return _tabulate(_batches(texts), lambda chunk: [chunk])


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


def _simplified(batch: bytes, convention: Convention) -> bytes:
    """Fold case and part letters from punctuation in bulk, so that few chunks need the rules."""
    # Treebank tells opening from closing quotes by their neighbours, so those stay attached.
    marks = b".,;:!?()/*" + (b"" if convention.treebank_escapes else b'"')
    classes = bytes(1 if bytes([code]).isalpha() else 2 * (code in marks) for code in range(256))
    kinds = np.frombuffer(batch.translate(classes), np.uint8)
    cuts = np.flatnonzero(kinds[:-1] + kinds[1:] == 3) + 1
    codes = np.frombuffer(batch.lower() if convention.lowercase else batch, np.uint8)
    return np.insert(codes, cuts, ord(" ")).tobytes()


def _tabulate(batches: Iterable[bytes], split: Callable[[str], list[str]]) -> TokenTable:
    lexicon = _Lexicon(split)
    ids, offsets = array("i"), array("q", [0])
    for batch in batches:
        chunks, numbers = number_chunks(batch)
        tokens, starts = lexicon.expand(chunks, numbers)
        ends = starts[:-1][numbers == chunks.index(_END)] if batch else starts[:0]
        offsets.frombytes((len(ids) + ends).tobytes())
        ids.frombytes(tokens.tobytes())
    return TokenTable.from_names(list(lexicon.types), np.asarray(ids), np.array(offsets))


class _Lexicon:
    """Remembers the tokens of each chunk that it has met."""

    def __init__(self, split: Callable[[str], list[str]]) -> None:
        self.types: defaultdict[str, int] = defaultdict(count().__next__)
        self._split = split
        self._entries: dict[bytes, int] = {_END: 0}
        self._tokens = array("i")
        self._offsets = array("q", [0, 0])

    def expand(self, chunks: list[bytes], numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tokens of a run of chunks, and where each chunk starts among them."""
        self._learn([chunk for chunk in dict.fromkeys(chunks) if chunk not in self._entries])
        entries = np.fromiter(map(self._entries.__getitem__, chunks), np.intp, len(chunks))
        offsets = np.asarray(self._offsets)
        first = offsets[entries]
        sizes = (offsets[entries + 1] - first)[numbers]
        starts = offsets_of(sizes)
        places = np.repeat(first[numbers] - starts[:-1], sizes)
        places += np.arange(len(places))
        return np.asarray(self._tokens)[places], starts

    def _learn(self, chunks: list[bytes]) -> None:
        self._entries.update(zip(chunks, count(len(self._entries))))
        tokens = [self._split(chunk.decode()) for chunk in chunks]
        self._offsets.frombytes((len(self._tokens) + offsets_of([*map(len, tokens)])[1:]).tobytes())
        self._tokens.extend(map(self.types.__getitem__, chain.from_iterable(tokens)))
