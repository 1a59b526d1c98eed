"""The words and example reviews behind one class, in each group."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from twothumbs.core.wording import excerpt, listed
from twothumbs.corpus.tokens.words import strip_markup
from twothumbs.labelling.shares.checked import Answered, CheckedReviews, chosen_class
from twothumbs.labelling.shares.grouping import PERIOD, Grouping, Groups
from twothumbs.labelling.shares.sheets import LabelledSheet
from twothumbs.labelling.words import telling_words, word_uses
from twothumbs.stats.shares import UNCHECKED
from twothumbs.tables.columns import Columns

_EXAMPLES = 3
_LONGEST_EXAMPLE = 500
_MOST_TEXTS = 200_000
_WEAKEST_EXCESS = 0.2
"""As a share of the strongest word's. Weaker words tend to be those of other complaints."""
_USUAL_WORDS = 10
"""Added to a review's length, so that one of two words is not the most typical."""


@dataclass(frozen=True)
class Quote:
    text: str
    checked: bool
    """Whether a person gave it the class, and not the model."""


@dataclass(frozen=True)
class Quotes:
    """What the reviews of the chosen class say in one group."""

    group: dict[str, str]
    words: list[tuple[str, int]]
    """Each with how many of those reviews have it."""
    examples: list[Quote]


@dataclass(frozen=True, eq=False)
class SheetReviews:
    """Every review, for a page on which they can be read. Classes are given by their numbers."""

    ids: list[str]
    texts: list[str]
    predicted: np.ndarray
    chances: np.ndarray
    """That the prediction is right, or NaN."""
    truth: np.ndarray
    in_sample: np.ndarray
    """Whether it was drawn and checked."""
    groups: dict[str, dict[str, np.ndarray]]
    """For each column and each of its values, the reviews that have it."""
    words: dict[str, np.ndarray]
    """Likewise for each word that is quoted."""
    complaints: dict[str, "Complaining"]
    """By aspect."""


@dataclass(frozen=True, eq=False)
class Complaining:
    """The reviews that complain of one aspect, by the person's answer or else the model's."""

    rows: np.ndarray
    """The most typical come first."""
    words: list[tuple[str, int]]


def find_quotes(
    reviews: CheckedReviews, chosen: int, grouping: Grouping, quoted: Groups, notes: list[str]
) -> tuple[list[Quotes], SheetReviews | None]:
    """A row's class is the person's label where there is one, and else the model's."""
    columns = {s.table.names[at]: None for s in reviews.sheets for at in s.text_columns}
    if not columns:
        notes.append("No column holds text, so the page quotes none. Name one with --text-column.")
        return [], None
    notes.append(f"Took the words and examples from {listed(list(columns))}.")
    texts, sample = reviews.gather(_texts), reviews.sample
    checked = sample.truth != UNCHECKED
    in_class = np.where(checked, sample.truth, reviews.predicted) == chosen
    if (step := len(texts) // _MOST_TEXTS + 1) > 1:
        notes.append(f"Counted the words in one row of every {step}, to save memory.")
    uses, words = word_uses(texts[::step])
    found = []
    for group, rows in quoted or [({}, np.arange(len(texts)))]:
        own, read = rows[in_class[rows]], rows[rows % step == 0]
        inside, outside = (uses[read[side] // step] for side in (in_class[read], ~in_class[read]))
        # Those that a person checked come first, and then those that the model is surest of.
        order = own[np.lexsort((-sample.guesses[own, chosen], ~checked[own]))][:100]
        distinct: dict[str, bool] = {}
        for row in order:
            distinct.setdefault(
                excerpt(strip_markup(texts[row]), _LONGEST_EXAMPLE), bool(checked[row])
            )
        examples = [Quote(*each) for each in distinct.items() if each[0]][:_EXAMPLES]
        found.append(Quotes(group, telling_words(inside, outside, words), examples))
    named = np.flatnonzero(np.isin(words, [word for each in found for word, _ in each.words]))
    by_word = uses[:, named].T.tocsr()
    divisions = grouping.by_column | ({PERIOD: c.groups} if (c := grouping.calendar) else {})
    guesses = sample.guesses[np.arange(len(texts)), reviews.predicted]
    return found, SheetReviews(
        reviews.gather(lambda sheet: Columns(sheet.table, sheet.settings).ids([])),
        texts,
        reviews.predicted,
        np.where(guesses < 1, guesses.round(4), np.nan),  # A sheet with no probabilities has 1.
        sample.truth,
        sample.checked,
        {name: {group[name]: rows for group, rows in each} for name, each in divisions.items()},
        {str(words[at]): by_word[[n]].indices * step for n, at in enumerate(named)},
        {
            name: _complaining(each, in_class, uses, words, step)
            for name, each in reviews.aspects.items()
        },
    )


def _complaining(
    aspect: Answered, unhappy: np.ndarray, uses: csr_array, words: np.ndarray, step: int
) -> Complaining:
    """A review is typical if its words tell these from the rest, and from other `unhappy` ones."""
    sample, chosen = aspect.sample, chosen_class(aspect.classes)
    inside = np.where(sample.truth == UNCHECKED, aspect.predicted, sample.truth) == chosen
    here, there, alike = (uses[side[::step]] for side in (inside, ~inside, ~inside & unhappy))
    own, *others = (each.sum(axis=0) / max(each.shape[0], 1) for each in (here, there, alike))
    excess = own - np.maximum(*others)
    kept = excess >= _WEAKEST_EXCESS * excess.max(initial=0)
    likeness = np.zeros(len(inside))
    likeness[::step] = uses @ excess.clip(min=0) / np.sqrt(uses.sum(axis=1) + _USUAL_WORDS)
    sure = np.where(sample.truth == UNCHECKED, np.nan_to_num(sample.guesses[:, chosen], nan=0.5), 1)
    rows = np.flatnonzero(inside)
    order = np.argsort(-(likeness * sure)[rows], kind="stable")
    return Complaining(rows[order], telling_words(here[:, kept], there[:, kept], words[kept]))


def _texts(sheet: LabelledSheet) -> list[str]:
    rows, columns = sheet.table.rows, sheet.text_columns
    return ["\n".join(row[at] for at in columns) for row in rows]
