"""Split a linear n-gram system's score among the n-grams of a text, with nothing left over."""

import numpy as np
from scipy.sparse import csr_array

from twothumbs.analysis.explain.findings import Contribution, Span
from twothumbs.classifiers.rules import LinearRule
from twothumbs.model.member import NgramMember
from twothumbs.model.model import Model
from twothumbs.text.table import TokenTable
from twothumbs.text.tokens import Tokens


def linear_ngrams(model: Model) -> NgramMember | None:
    """The model's only member, if that has a weight for each n-gram."""
    member, *others = model.members
    linear = not others and isinstance(member.rule, LinearRule)
    return member if linear and isinstance(member, NgramMember) else None


def split_score(
    member: NgramMember, direction: np.ndarray, pieces: list[str], tokens: Tokens
) -> tuple[list[Contribution], list[Span]]:
    """`tokens` has a document for each piece, and `direction` turns decisions into the score."""
    rule, vocabulary, words = member.rule, member.vocabulary, tokens.words
    assert isinstance(rule, LinearRule)
    whole = Tokens(TokenTable(words.types, words.ids, words.offsets[[0, -1]]), tokens.convention)
    vector = csr_array(rule.scale(member.weighting.apply(vocabulary.count(whole))))
    columns = vector.indices
    values = np.zeros(vector.shape[1])
    values[columns] = vector.data * (rule.weights[columns] @ direction)

    # A feature's value is shared evenly among its occurrences, and among the tokens of each.
    heat = np.zeros(len(words.ids))
    blocks = zip(
        vocabulary.counting.orders, vocabulary.starts, vocabulary.locate(whole), strict=False
    )
    for order, start, at in blocks:
        places = np.flatnonzero(at >= 0)
        found = at[places]
        shares = values[start + found] / np.bincount(found)[found] / order
        for offset in range(order):
            heat[places + offset] += shares
    owners = np.repeat(np.arange(len(pieces)), words.lengths)
    by_piece = np.bincount(owners, heat, len(pieces)).astype(float)
    return (
        list(map(Contribution, vocabulary.names(columns), values[columns].tolist())),
        list(map(Span, pieces, by_piece.tolist())),
    )
