"""The words that a system relies on, and those that misled it.

They are read from its weights or, if it has none, from a linear model that imitates it.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import regex

from twothumbs.core.vectors import unit_length
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.corpus.tokens.corpus_tokens import Tokens
from twothumbs.corpus.tokens.words import Convention
from twothumbs.judging.cross_validation import HeldOut
from twothumbs.study.analysis.bag_of_words import BagOfWords
from twothumbs.study.analysis.errors.mistakes import MarkedAnswers, surest_places
from twothumbs.study.analysis.estimates import sample
from twothumbs.study.analysis.excerpts import cut_into_words, readable, with_room
from twothumbs.study.analysis.explain.explanation import WeightedColumns
from twothumbs.study.analysis.findings import Contribution, Misleading
from twothumbs.systems.classifiers.decisions import unanswered_as_zero
from twothumbs.systems.model.model import Model

_IMITATED = 5_000
_FEWEST_IMITATED = 10

_SHOWN = 15

_MOST_WORDS = 10
_FAINTEST = 0.3
"""As a share of the strongest word's push."""
_WORD = regex.compile(r"\w(?:[^\s<]*\w)?")


@dataclass(frozen=True, eq=False)
class Imitation:
    words: list[str]
    weights: np.ndarray
    """A row for each word, and a column for each of the system's decisions."""
    fitted_on: int
    checked_on: int
    fidelity: float
    """The share of the variance in the system's scores that it explains, where it was checked."""
    convention: Convention

    def share_out(self, texts: list[list[str]], pretokenized: bool) -> Iterator[np.ndarray]:
        """For each text, a row of weights for each of its pieces. Equal pieces share one weight."""
        distinct = list({piece: None for pieces in texts for piece in pieces})
        batch = TextBatch(distinct, pretokenized, self.convention)
        bag = BagOfWords.of(batch.tokens(lowercase=True).words)
        row_of = {word: row for row, word in enumerate(self.words)}
        padded = np.vstack([self.weights, np.zeros(self.weights.shape[1])])
        by_piece = bag.presence() @ padded[[row_of.get(word, -1) for word in bag.words]]
        number = {piece: place for place, piece in enumerate(distinct)}
        for pieces in texts:
            uses = Counter(pieces)
            yield by_piece[[number[each] for each in pieces]] / [[uses[each]] for each in pieces]


def imitate(tokens: Tokens, held_out: HeldOut, seed: int) -> Imitation | None:
    """None if there are too few held-out words."""
    from sklearn.linear_model import Ridge

    places = np.random.default_rng(seed).permutation(sample(len(held_out.rows), _IMITATED, seed))
    bag = BagOfWords.of(tokens.words.select(held_out.rows[places]))
    bag = bag.keep(np.flatnonzero(bag.holding() > 1))
    if len(places) < _FEWEST_IMITATED or not bag.words:
        return None
    vectors, decisions = unit_length(bag.presence()), unanswered_as_zero(held_out.decisions[places])
    kept = len(places) // 5
    ridge = Ridge().fit(vectors[kept:], decisions[kept:])
    fidelity = max(0, ridge.score(vectors[:kept], decisions[:kept]))
    weights = np.atleast_2d(ridge.coef_).T
    return Imitation(bag.words, weights, len(places) - kept, kept, fidelity, tokens.convention)


@dataclass(frozen=True)
class Strongest:
    features: dict[str, list[Contribution]]
    measure: str


def by_weight(model: Model, fold: int) -> Strongest | None:
    """The largest weights of a linear n-gram system. Other models have none to read."""
    if not (exact := WeightedColumns.of(model)):
        return None
    return Strongest(
        _largest(exact.classifier.weights, model.classes, exact.vectorizer.names),
        f"Each value is the feature's weight in the model that was tested on fold {fold}.",
    )


def by_imitation(classes: list[str], imitation: Imitation | None) -> Strongest:
    if not imitation:
        return Strongest({}, "There are too few held-out words to find the strongest.")
    words = imitation.words
    return Strongest(
        _largest(imitation.weights, classes, lambda columns: [words[each] for each in columns]),
        "This system shows no weight for a word. Each value is a weight in a linear model fitted "
        f"to imitate its scores on {imitation.fitted_on:,} held-out reviews, which explains "
        f"{imitation.fidelity:.0%} of their variance on {imitation.checked_on:,} others.",
    )


def _largest(
    weights: np.ndarray, classes: list[str], names: Callable[[np.ndarray], list[str]]
) -> dict[str, list[Contribution]]:
    if weights.shape[1] == 1:
        weights = np.hstack([-weights, weights])
    largest = {}
    for label, column in zip(classes, weights.T, strict=True):
        top = np.argsort(-column, kind="stable")[:_SHOWN]
        top = top[column[top] > 0]
        largest[label] = list(map(Contribution, names(top), column[top].tolist()))
    return largest


@dataclass(frozen=True, eq=False)
class _Mistake:
    id: str
    fold: int
    pieces: list[str]
    """They join to give its text."""
    direction: np.ndarray
    """Turns decisions into the lead of the wrong answer over the right one."""


class MisleadingWords:
    """Gathers them for one system: exactly from each fold's model, and else by an estimate."""

    def __init__(self, corpus: Corpus, outcomes: MarkedAnswers, labels: np.ndarray) -> None:
        self._corpus, self._mistakes = corpus, _mistakes(corpus, outcomes, labels)
        self._found: dict[str, Misleading] = {}

    def read_weights(self, model: Model, fold: int) -> None:
        """From the model that was tested on this fold, if it has weights to read."""
        mistakes = [each for each in self._mistakes if each.fold == fold]
        if not (mistakes and (exact := WeightedColumns.of(model))):
            return

        def batch(texts: list[str]) -> TextBatch:
            return TextBatch(texts, self._corpus.pretokenized, model.convention)

        vectors = exact.vectors(batch(["".join(each.pieces) for each in mistakes]))
        for row, each in enumerate(mistakes):
            terms = exact.terms(vectors[[row]], each.direction)
            self._keep(each, exact.vectorizer.share_out(terms, batch(each.pieces)), exact=True)

    def completed(self, imitate: Callable[[], Imitation | None]) -> dict[str, Misleading]:
        """By id. The imitation is made only if some mistake still needs it."""
        rest = [each for each in self._mistakes if each.id not in self._found]
        if rest and (imitation := imitate()):
            weights = imitation.share_out([each.pieces for each in rest], self._corpus.pretokenized)
            for each, own in zip(rest, weights, strict=True):
                self._keep(each, own @ each.direction, exact=False)
        return self._found

    def _keep(self, mistake: _Mistake, pushes: np.ndarray, exact: bool) -> None:
        pieces = [readable(piece, self._corpus.pretokenized) for piece in mistake.pieces]
        self._found[mistake.id] = Misleading(_strongest(pieces, pushes), exact)


def _mistakes(corpus: Corpus, outcomes: MarkedAnswers, labels: np.ndarray) -> list[_Mistake]:
    """As many as a casebook could hold. One with no answer, or no text, has no such words."""
    held_out, wrong = outcomes.held_out, ~outcomes.correct & outcomes.answered
    columns = held_out.decisions.shape[1]
    sides = np.array([[0.0], [1.0]]) if columns == 1 else np.eye(columns)
    places = surest_places(wrong, [outcomes], int(wrong.sum()))
    places = places[with_room(corpus.texts[row] for row in held_out.rows[places])]
    return [
        _Mistake(
            corpus.ids[row],
            int(held_out.folds[place]),
            cut_into_words(corpus.texts[row], corpus.pretokenized),
            sides[outcomes.predicted[place]] - sides[labels[row]],
        )
        for place, row in zip(places, held_out.rows[places], strict=True)
        if corpus.texts[row]
    ]


def _strongest(pieces: list[str], pushes: np.ndarray) -> list[tuple[int, int]]:
    """Where the strongest pieces lie in their text. Neighbours join into a phrase."""
    starts = list(accumulate(map(len, pieces), initial=0))
    top = np.argsort(-pushes, kind="stable")[:_MOST_WORDS]
    top = np.sort(top[pushes[top] > max(_FAINTEST * pushes.max(), 0)])
    runs = [run for run in np.split(top, np.flatnonzero(np.diff(top) > 1) + 1) if len(run)]
    return [
        (starts[run[0]] + _core(pieces[run[0]])[0], starts[run[-1]] + _core(pieces[run[-1]])[1])
        for run in sorted(runs, key=lambda run: -pushes[run].sum())
    ]


def _core(piece: str) -> tuple[int, int]:
    """Without the punctuation and markup around its word, if it has one.

    >>> _core("(don't),<br />"), _core("?! ")
    ((1, 6), (0, 2))
    """
    word = _WORD.search(piece.partition("<")[0] or piece)
    return word.span() if word else (0, len(piece.rstrip()))
