"""Cut texts into windows that a model can take, counting from each text's end."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.corpus.tokens.words import strip_markup, unescape

_LONGEST_WORD = 8
"""A window gives up at most this many tokens, so as not to start within a word."""


@dataclass(frozen=True, kw_only=True)
class Windowing:
    size: int
    """In the model's tokens, counting the prefix and the marks at both ends."""
    most: int | None = None
    """How many windows of a text are read. None stands for all."""
    decay: float = 1.0
    """How much a token counts, against one in the window after it."""
    prefix: str = ""
    lowercase: bool = False


@dataclass(frozen=True)
class Coverage:
    """How much of some texts was read."""

    texts: int
    several_windows: int
    """How many were too long for one window."""
    cut: int
    """How many lost their beginning."""
    tokens: int
    tokens_read: int

    @property
    def share(self) -> str:
        """
        >>> Coverage(1, 1, 1, 1000, 999).share, Coverage(1, 0, 0, 0, 0).share
        ('99%', 'all')
        """
        return f"{100 * self.tokens_read // self.tokens}%" if self.cut else "all"


@dataclass(frozen=True, eq=False)
class Windows:
    ids: list[np.ndarray]
    """Each window's tokens, as the model takes them. A text's last window comes first."""
    owners: np.ndarray
    """The text that each window is from."""
    shares: np.ndarray
    """What each counts for. Those of one text add up to 1."""
    lead: int
    """How many tokens of every window are the opening mark and the prefix."""
    coverage: Coverage

    def combine(self, values: np.ndarray) -> np.ndarray:
        """From a row for each window, the weighted mean for each text."""
        starts = np.flatnonzero(np.diff(self.owners, prepend=-1))
        return np.add.reduceat(values * self.shares[:, None], starts)


def cut_windows(tokenizer: Any, texts: Sequence[str], windowing: Windowing) -> Windows:
    """`tokenizer` is one from the library `tokenizers`, which neither pads nor truncates."""
    ids: list[np.ndarray] = []
    owners: list[int] = []
    shares: list[float] = []
    unread: list[int] = []
    lead = several = tokens = 0
    for row, text in enumerate(texts):
        head, body, tail, words = _tokenise(tokenizer, text, windowing)
        room = windowing.size - len(head) - len(tail)
        if room < 1:
            raise InputError(
                f"a window of {windowing.size} tokens has no room for text after the prefix. "
                "Make `window` larger."
            )
        spans = list(spans_from_end(words, room))
        several += len(spans) > 1
        spans = spans[: windowing.most]
        weights = [max(end - start, 1) * windowing.decay**n for n, (start, end) in enumerate(spans)]
        # A model with no marks of its own still needs one token of an empty text.
        ids += [np.array(head + body[start:end] + tail or [0], np.int32) for start, end in spans]
        owners += [row] * len(spans)
        shares += np.divide(weights, sum(weights)).tolist()
        lead, tokens = len(head), tokens + len(body)
        unread.append(spans[-1][0])
    coverage = Coverage(len(texts), several, sum(map(bool, unread)), tokens, tokens - sum(unread))
    return Windows(ids, np.array(owners, int), np.array(shares, np.float32), lead, coverage)


def spans_from_end(words: Sequence[int], room: int) -> Iterator[tuple[int, int]]:
    """The starts and ends of the windows, from the last. `words` numbers each token's word.

    >>> list(spans_from_end([0, 1, 2, 2, 3, 4, 5], room=4))
    [(4, 7), (0, 4)]
    """
    end = len(words)
    while end > room:
        earliest = end - room
        later = range(earliest, min(earliest + _LONGEST_WORD + 1, end))
        start = next((at for at in later if words[at] != words[at - 1]), earliest)
        yield start, end
        end = start
    yield 0, end


def _tokenise(
    tokenizer: Any, text: str, windowing: Windowing
) -> tuple[list[int], list[int], list[int], list[int]]:
    """The tokens before the text, its own, those after it, and the word of each of its own."""
    # The prefix goes with the text, since some tokenisers join its last space to the next word.
    whole = windowing.prefix + unescape(strip_markup(text)).strip()
    whole = whole.lower() if windowing.lowercase else whole
    encoded = tokenizer.encode(whole.encode(errors="replace").decode())
    ids, words, prefix_end = encoded.ids, encoded.word_ids, len(windowing.prefix.rstrip())
    own = [
        at
        for at, (word, (_, end)) in enumerate(zip(words, encoded.offsets, strict=True))
        if word is not None and (end > prefix_end or not prefix_end)
    ]
    start, end = (own[0], own[-1] + 1) if own else (max(len(ids) - 1, 0),) * 2
    return ids[:start], ids[start:end], ids[end:], words[start:end]
