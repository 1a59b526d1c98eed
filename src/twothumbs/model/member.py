"""One fitted system, from text to decisions."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from twothumbs.classifiers.rules import Rule
from twothumbs.features.centring import Centring
from twothumbs.features.doc2vec.inference import infer_vectors
from twothumbs.features.doc2vec.model import Doc2VecModel
from twothumbs.features.ngrams.counts import NgramVocabulary
from twothumbs.features.ngrams.weighting import Weighting
from twothumbs.text.table import TokenTable
from twothumbs.text.tokenize import tokenize
from twothumbs.text.tokens import Tokens, text_tokens
from twothumbs.text.words import Convention
from twothumbs.vectors import Matrix


@dataclass(frozen=True, eq=False)
class Reading:
    """Some texts, tokenised on demand and once, however many members read them."""

    texts: Sequence[str]
    pretokenized: bool
    convention: Convention

    @cached_property
    def for_ngrams(self) -> Tokens:
        return text_tokens(self.texts, self.pretokenized, self.convention)

    @cached_property
    def for_doc2vec(self) -> TokenTable:
        return tokenize(self.texts)


@dataclass(frozen=True, eq=False)
class NgramMember:
    vocabulary: NgramVocabulary
    weighting: Weighting
    rule: Rule

    def vectors(self, reading: Reading) -> Matrix:
        """What the classifier is given."""
        return self.weighting.apply(self.vocabulary.count(reading.for_ngrams))

    def words(self, reading: Reading) -> tuple[np.ndarray, np.ndarray]:
        """For each text, how many words are known, and how many there are."""
        tokens = reading.for_ngrams
        return self.vocabulary.known_words(tokens), tokens.words.count_words()


@dataclass(frozen=True, eq=False)
class Doc2VecMember:
    doc2vec: Doc2VecModel
    centring: Centring
    rule: Rule

    def vectors(self, reading: Reading) -> Matrix:
        return self.centring.apply(infer_vectors(self.doc2vec, reading.for_doc2vec).values)

    def words(self, reading: Reading) -> tuple[np.ndarray, np.ndarray]:
        table = reading.for_doc2vec
        return table.count_words(self._known), table.count_words()

    @cached_property
    def _known(self) -> frozenset[str]:
        return frozenset(self.doc2vec.words)


Member = NgramMember | Doc2VecMember
