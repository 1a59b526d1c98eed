"""Where punctuation cuts documents into clauses."""

import numpy as np

from twothumbs.corpus.tokens.table import TokenTable, places_of

CLAUSE_ENDS = ".,;:!?"
"""Those that also end a negation."""
_PAUSES = CLAUSE_ENDS + "()-–—…。，、；：！？"
LONGEST_CLAUSE = 40


def clause_starts(table: TokenTable) -> tuple[np.ndarray, np.ndarray]:
    """The token at which each clause starts, and how many each document has: at least one.

    A clause keeps the punctuation that follows it. A long stretch is cut into equal parts.
    """
    pauses = table.where(lambda name: not name.strip(_PAUSES))
    opens = np.zeros(len(pauses) + 1, bool)
    opens[1:-1] = pauses[:-1] & ~pauses[1:]
    opens[table.offsets] = True
    sizes = np.diff(bounds := np.flatnonzero(opens))
    parts = -(-sizes // LONGEST_CLAUSE)
    within = places_of(np.zeros_like(parts), parts) * sizes.repeat(parts) // parts.repeat(parts)
    starts, empty = bounds[:-1].repeat(parts) + within, table.offsets[:-1][table.lengths == 0]
    counts = np.diff(starts.searchsorted(table.offsets)).clip(1)
    return np.insert(starts, starts.searchsorted(empty), empty), counts
