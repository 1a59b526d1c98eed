"""Changes to tokens: stems, and Pang, Lee and Vaithyanathan's marks."""

from collections.abc import Sequence

import numpy as np
import snowballstemmer

from twothumbs.corpus.tokens.clauses import CLAUSE_ENDS
from twothumbs.corpus.tokens.table import Block, TokenTable, blocks_of, looked_up

_NEGATIONS = {"not", "no", "never", "cannot"}


def stem(table: TokenTable, algorithm: str = "porter") -> TokenTable:
    """Stem each type once. A token whose stem would be empty, such as `s`, is kept."""
    stemmer = snowballstemmer.stemmer(algorithm)
    stemmer.maxCacheSize = 0  # No type comes twice.
    return table.map_types(lambda name: stemmer.stemWord(name) or name)


def is_negation(token: str) -> bool:
    token = token.lower()
    return token in _NEGATIONS or token.endswith("n't")


def negated(table: TokenTable) -> np.ndarray:
    """For each token, whether it lies between a negation and the next clause's punctuation."""
    opens = np.fromiter(map(is_negation, table.types), bool)
    closes = np.fromiter((not name.strip(CLAUSE_ENDS) for name in table.types), bool)

    def in_block(block: Block) -> np.ndarray:
        ids = table.ids[block.tokens]
        places = np.arange(len(ids))
        last_opened = np.maximum.accumulate(np.where(opens[ids], places, -1))
        last_closed = np.maximum.accumulate(np.where(closes[ids], places, -1))
        opened_before = np.concatenate([[-1], last_opened])[:-1]
        document_start = np.repeat(block.offsets[:-1], np.diff(block.offsets))
        return (opened_before > last_closed) & (opened_before >= document_start)

    return np.concatenate([*map(in_block, blocks_of(table.offsets))])


def quarters(table: TokenTable) -> np.ndarray:
    """For each token: 0 in its document's first quarter, 1 in the middle half, 2 in the last."""
    lengths = np.repeat(table.lengths, table.lengths)
    places = np.arange(len(table.ids)) - np.repeat(table.offsets[:-1], table.lengths)
    return (4 * places >= lengths).astype(np.int64) + (4 * places >= 3 * lengths)


def mark(table: TokenTable, marks: np.ndarray, affixes: Sequence[tuple[str, str]]) -> TokenTable:
    """Put each token between the prefix and the suffix that its mark indexes."""
    pairs = table.ids * np.int64(len(affixes))
    pairs += marks
    occurs = np.zeros(len(table.types) * len(affixes), bool)
    occurs[pairs] = True
    names = [
        table.types[type_id].join(affixes[affix])
        for type_id, affix in zip(*np.divmod(np.flatnonzero(occurs), len(affixes)), strict=True)
    ]
    ids = looked_up(np.cumsum(occurs, dtype=np.int32) - 1, pairs)
    return TokenTable.from_names(names, ids, table.offsets)
