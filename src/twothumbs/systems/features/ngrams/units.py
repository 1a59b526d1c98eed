"""What an n-gram is made of: words, or the characters within a word."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.tasks.task import Task
from twothumbs.core.vectors import SparseMatrix
from twothumbs.corpus.corpus import Texts
from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.corpus.tokens.corpus_tokens import CASED, Tokens
from twothumbs.corpus.tokens.ngrams import count_types
from twothumbs.corpus.tokens.stems_and_marks import mark, negated, quarters, stem
from twothumbs.corpus.tokens.table import Block, TokenTable, TypeIndex, blocks_of, offsets_of
from twothumbs.corpus.tokens.tokenize import split_tokens
from twothumbs.corpus.tokens.words import Convention
from twothumbs.systems.features.ngrams.settings import Counting
from twothumbs.systems.kinds.workspace import Workspace

_FILLER = -1


@dataclass(frozen=True, eq=False)
class Runs:
    """For each order, the runs of units that its n-grams come from. Their offsets are the same."""

    tables: list[TokenTable]
    occurrences: "SparseMatrix | None" = None
    """How often each document holds each run, unless each run is a whole document."""

    @property
    def blocks(self) -> list[Block]:
        return blocks_of(self.tables[0].offsets)


class Unit(ABC):
    joiner: str
    runs_are_documents: bool

    @abstractmethod
    def of_corpus(self, workspace: Workspace, counting: Counting) -> Task[Tokens]: ...

    @abstractmethod
    def of_batch(self, batch: TextBatch, counting: Counting) -> Tokens: ...

    @abstractmethod
    def runs(self, tokens: Tokens, counting: Counting) -> Runs: ...

    @abstractmethod
    def runs_of_pieces(
        self, pieces: TextBatch, counting: Counting
    ) -> tuple[list[TokenTable], np.ndarray]:
        """The runs of the one text that the pieces make up, and the piece that each unit is in."""

    @abstractmethod
    def known_words(self, tokens: Tokens, counting: Counting, known: TypeIndex) -> np.ndarray:
        """For each document, how many words are known, given the units that are."""

    def shown(self, name: str) -> str:
        """An n-gram, as people should read it."""
        return name


class Words(Unit):
    joiner = " "
    runs_are_documents = True

    def of_corpus(self, workspace: Workspace, counting: Counting) -> Task[Tokens]:
        return workspace.cased_tokens if _needs_case(counting, CASED) else workspace.tokens

    def of_batch(self, batch: TextBatch, counting: Counting) -> Tokens:
        return batch.tokens(not _needs_case(counting, batch.convention))

    def runs(self, tokens: Tokens, counting: Counting) -> Runs:
        """Negation and position mark unigrams only."""
        plain, convention = tokens.words, tokens.convention
        folded = counting.lowercase or (convention.lowercase and convention.unify_spellings)
        if counting.stem:  # Before case is folded, which merges letters that Turkish stems need.
            plain = plain.map_types(str.lower) if counting.lowercase else plain
            plain = stem(plain, "porter" if counting.stem is True else counting.stem)
            plain = plain.map_types(convention.lower) if folded else plain
        elif folded:
            plain = tokens.folded
        if counting.pos_tags:
            tags = _tags(tokens)
            plain = mark(plain, tags.ids, [("", f"_{tag}") for tag in tags.types])
        marked = plain
        if counting.negation:
            marked = mark(marked, negated(tokens.words), [("", ""), ("NOT_", "")])
        if counting.position:
            marked = mark(marked, quarters(plain), [("", "@first"), ("", "@middle"), ("", "@last")])
        tables = [marked if order == 1 else plain for order in counting.orders]
        if counting.pos_filter:
            kept = _tags(tokens).where(lambda tag: tag.startswith(counting.pos_filter))
            tables = [table.keep_tokens(kept) for table in tables]
        return Runs(tables)

    def runs_of_pieces(
        self, pieces: TextBatch, counting: Counting
    ) -> tuple[list[TokenTable], np.ndarray]:
        words = self.of_batch(pieces, counting).words
        whole = Tokens(
            TokenTable(words.types, words.ids, words.offsets[[0, -1]]), pieces.convention
        )
        return self.runs(whole, counting).tables, np.repeat(np.arange(len(words)), words.lengths)

    def known_words(self, tokens: Tokens, counting: Counting, known: TypeIndex) -> np.ndarray:
        table = self.runs(tokens, counting).tables[0]
        return table.count_of_types(table.is_word & (known.find(table.types) >= 0))


class Characters(Unit):
    """As scikit-learn's `char_wb`: a word is what lies between white space, with a space each side.

    Each distinct word is spelt out once, however often it occurs.
    """

    joiner = ""
    runs_are_documents = False

    def of_corpus(self, workspace: Workspace, counting: Counting) -> Task[Tokens]:
        if workspace.corpus.pretokenized:
            return workspace.tokens
        return Task(
            "Splitting the corpus at spaces", split_at_spaces, workspace.corpus.without_labels
        )

    def of_batch(self, batch: TextBatch, counting: Counting) -> Tokens:
        return batch.between_spaces

    def runs(self, tokens: Tokens, counting: Counting) -> Runs:
        words = _words(tokens.words, counting)
        spelt = _spelt(words.types, counting.orders[0])
        return Runs([spelt] * len(counting.orders), count_types(words))

    def runs_of_pieces(
        self, pieces: TextBatch, counting: Counting
    ) -> tuple[list[TokenTable], np.ndarray]:
        fold = str.lower if counting.lowercase else str
        piece_at = np.repeat(np.arange(len(pieces.texts)), [len(fold(p)) for p in pieces.texts])
        words = list(re.finditer(r"\S+", fold("".join(pieces.texts))))
        spelt = _spelt([word[0] for word in words], counting.orders[0])
        # The spaces around a word go with its first and last characters.
        places = [
            np.clip(word.start() - 1 + np.arange(length), word.start(), word.end() - 1)
            for word, length in zip(words, spelt.lengths, strict=True)
        ]
        return [spelt] * len(counting.orders), piece_at[np.concatenate([spelt.ids[:0], *places])]

    def known_words(self, tokens: Tokens, counting: Counting, known: TypeIndex) -> np.ndarray:
        words = _words(tokens.words, counting)
        letters = set(filter(str.isalnum, known.types))
        return words.count_words({word for word in words.types if not letters.isdisjoint(word)})

    def shown(self, name: str) -> str:
        return name.replace(" ", "␣")


UNITS: dict[str, Unit] = {"word": Words(), "character": Characters()}


def split_at_spaces(corpus: Texts) -> Tokens:
    return Tokens(split_tokens(corpus.texts), CASED)


def _needs_case(counting: Counting, convention: Convention) -> bool:
    stems_first = bool(counting.stem) and convention.unify_spellings
    return stems_first or not counting.lowercase


def _tags(tokens: Tokens) -> TokenTable:
    if tokens.tags is None:
        raise InputError(
            "pos_tags and pos_filter need part-of-speech tags, and this text has none. "
            "Use .tag files that have a tag column."
        )
    return tokens.tags


def _words(chunks: TokenTable, counting: Counting) -> TokenTable:
    """Chunks end at ASCII white space. Words end at any."""
    chunks = chunks.map_types(str.lower) if counting.lowercase else chunks
    parts = [chunk.split() for chunk in chunks.types]
    names = list(chain.from_iterable(parts))
    if names == chunks.types:
        return chunks
    offsets = offsets_of(list(map(len, parts)))
    return chunks.expand(TokenTable.from_names(names, np.arange(len(names)), offsets))


def _spelt(words: Sequence[str], lowest_order: int) -> TokenTable:
    """A document for each word. One too short for any n-gram is filled out, and so counts whole."""
    text = "".join(f" {word} " for word in words).encode("utf-32-le", "surrogatepass")
    lengths = np.fromiter(map(len, words), np.int64, len(words)) + 2
    missing = np.maximum(lowest_order - lengths, 0)
    codes = np.insert(np.frombuffer(text, "<i4"), np.repeat(np.cumsum(lengths), missing), _FILLER)
    distinct, ids = np.unique(codes, return_inverse=True)
    types = ["" if code == _FILLER else chr(code) for code in distinct.tolist()]
    return TokenTable(types, ids.astype(np.int32), offsets_of(lengths + missing))
