"""What is in a corpus, and what in it could make a score misleading."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from twothumbs.core.wording import counted, listed
from twothumbs.corpus.copies import Copies, equal_sets, find_copies, first_alike
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.tokens.corpus_tokens import Tokens, corpus_tokens
from twothumbs.study.analysis.rating_phrases import find_rating_phrase, may_state_ratings

_EXAMPLES = 5
_MOST_RATINGS = 20
_UNBALANCED = 3


@dataclass(frozen=True)
class Lengths:
    """Documents' lengths in words."""

    shortest: int
    median: float
    mean: float
    longest: int


@dataclass(frozen=True)
class Sets:
    """Sets of documents that repeat one text, with a few ids from each of the largest."""

    count: int
    documents: int
    examples: list[list[str]]


@dataclass(frozen=True)
class Duplicates:
    all: Sets
    across_folds: Sets
    across_splits: Sets
    conflicting: Sets
    """Those whose documents differ in label."""


@dataclass(frozen=True)
class RatingPhrases:
    documents: int
    examples: dict[str, str]
    """The phrase, by document id."""


@dataclass(frozen=True)
class Audit:
    documents: int
    labels: dict[str, int]
    unlabelled: int
    empty: int
    between_thresholds: int
    ratings: dict[str, int]
    """How many documents have each rating, if there are few enough ratings to list."""
    lengths: Lengths
    exact_duplicates: Duplicates
    near_duplicates: Duplicates
    rating_phrases: RatingPhrases
    warnings: list[str] = field(default_factory=list)


def audit_corpus(
    corpus: Corpus,
    folds: ArrayLike | None = None,
    tokens: Tokens | None = None,
    found: Copies | None = None,
) -> Audit:
    """Describe a corpus. `folds` has each document's fold; the default is the corpus's own."""
    dealt = corpus.folds if folds is None else np.asarray(folds).tolist()
    plain = (tokens or corpus_tokens(corpus.without_labels)).plain
    found = found or find_copies(plain)
    firsts = first_alike(found.same, plain.select)
    cued = np.flatnonzero((firsts == np.arange(len(firsts))) & may_state_ratings(plain))
    lengths = plain.count_of_types(plain.has_letter_or_digit) if len(plain) else np.zeros(1)
    near = [
        rows
        for rows in _repeated(found.near)
        if any(firsts[row] != firsts[rows[0]] for row in rows)
    ]
    phrases = ((row, find_rating_phrase(corpus.texts[row])) for row in cued.tolist())
    rated = {row: phrase for row, phrase in phrases if phrase}
    labels = dict(corpus.question.counts)
    ratings = Counter(rating for rating in corpus.ratings or () if rating is not None)
    without_label = labels.pop("", 0)
    audit = Audit(
        documents=len(corpus),
        unlabelled=len(corpus.unlabelled) + (0 if corpus.aspects else without_label),
        labels=labels,
        empty=corpus.empty,
        between_thresholds=corpus.between_thresholds,
        ratings={f"{r:g}": ratings[r] for r in sorted(ratings) if len(ratings) <= _MOST_RATINGS},
        lengths=Lengths(
            int(lengths.min()), float(np.median(lengths)), float(lengths.mean()), int(lengths.max())
        ),
        exact_duplicates=_duplicates(_repeated(firsts), corpus, dealt),
        near_duplicates=_duplicates(near, corpus, dealt),
        rating_phrases=RatingPhrases(
            int(np.bincount(firsts)[list(rated)].sum()),
            {corpus.ids[row]: phrase for row, phrase in islice(rated.items(), _EXAMPLES)},
        ),
    )
    about_classes = _about_classes(audit) if labels or not corpus.aspects else ()
    return replace(audit, warnings=[*about_classes, *_about_leaks(audit)])


def _repeated(sets: np.ndarray) -> list[list[int]]:
    """The rows of each set that has several, given each row's set."""
    rows = np.flatnonzero(np.bincount(sets)[sets] > 1)
    return [rows[places].tolist() for places in equal_sets(sets[rows].tolist())]


def _duplicates(sets: list[list[int]], corpus: Corpus, folds: Sequence[int] | None) -> Duplicates:
    def summary(chosen: list[list[int]]) -> Sets:
        largest = sorted(chosen, key=len, reverse=True)[:_EXAMPLES]
        examples = [[corpus.ids[row] for row in rows[:_EXAMPLES]] for rows in largest]
        return Sets(len(chosen), sum(map(len, chosen)), examples)

    def spanning(values: Sequence[Hashable] | None) -> Sets:
        if values is None:
            return summary([])
        # One document for each value, put first, so that the examples show the difference.
        apart = [(list({values[row]: row for row in rows[::-1]}.values()), rows) for rows in sets]
        return summary([list(dict.fromkeys(sorted(a) + rows)) for a, rows in apart if len(a) > 1])

    return Duplicates(summary(sets), *map(spanning, (folds, corpus.splits, corpus.labels)))


def _about_classes(audit: Audit) -> Iterator[str]:
    counts = audit.labels
    if not counts:
        yield "No document has a label, so nothing can be trained or tested on them."
    elif len(counts) == 1:
        yield f"Every document is {listed(list(counts))}, and training needs at least two classes."
    elif max(counts.values()) >= _UNBALANCED * min(counts.values()):
        most, least = max(counts, key=counts.__getitem__), min(counts, key=counts.__getitem__)
        yield (
            f'Classes are unbalanced: {counts[most]:,} "{most}" to {counts[least]:,} "{least}". '
            f'Always answering "{most}" is right {counts[most] / audit.documents:.0%} of the time.'
        )
    if (lone := [label for label, count in counts.items() if count == 1]) and len(counts) > 2:
        yield f"Only one document has the label {listed(lone)}. Is it a slip, or a stray row?"
    if audit.empty:
        yield f"Left out {counted(audit.empty, 'document')} with no text."


def _about_leaks(audit: Audit) -> Iterator[str]:
    kinds = {"identical": audit.exact_duplicates, "near-identical": audit.near_duplicates}
    memory = "A classifier can score on them from memory."
    for kind, found in kinds.items():
        findings = [
            (found.across_splits, " in both train and test", memory),
            (found.across_folds, " in more than one fold", memory),
            (found.conflicting, " with conflicting labels", "Some of those labels may be wrong."),
        ]
        if not any(sets.count for sets, _, _ in findings):
            findings = [(found.all, "", "A study tests each set as one unit.")]
        for sets, where, consequence in findings:
            if sets.count:
                yield (
                    f"Found {counted(sets.count, 'set')} of {kind} texts{where} "
                    f"({sets.documents:,} documents, such as {listed(sets.examples[0][:2])}). "
                    f"{consequence}"
                )
    if phrases := audit.rating_phrases.examples:
        name, phrase = next(iter(phrases.items()))
        count = audit.rating_phrases.documents
        yield (
            f"Found a rating in the text of {counted(count, 'document')} of {audit.documents:,} "
            f'(such as "{phrase}" in "{name}"). It can give the label away.'
        )
