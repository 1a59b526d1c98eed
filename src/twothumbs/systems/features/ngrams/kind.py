"""The kind `ngrams`: bags of words or of characters."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.settings import in_brief
from twothumbs.core.tasks.cores import map_on_cores
from twothumbs.core.tasks.task import Call, Task
from twothumbs.core.vectors import MOST_FOR_ALL_DOTS, SparseMatrix, dot_products
from twothumbs.core.wording import joined
from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.corpus.tokens.corpus_tokens import Tokens
from twothumbs.corpus.tokens.table import Block
from twothumbs.systems.features.contract import (
    Features,
    NamedColumnsVectorizer,
    Representation,
    Use,
)
from twothumbs.systems.features.ngrams.counts import Counts, NgramVocabulary, count_ngrams
from twothumbs.systems.features.ngrams.settings import NgramSettings
from twothumbs.systems.features.ngrams.units import UNITS
from twothumbs.systems.features.ngrams.weighting import Weighting, learn_weighting
from twothumbs.systems.kinds.contract import Method, same_shape
from twothumbs.systems.kinds.workspace import Workspace


@dataclass(frozen=True, eq=False)
class BagVectorizer(NamedColumnsVectorizer):
    saved_as = "ngrams"

    vocabulary: NgramVocabulary
    weighting: Weighting

    def vectors(self, batch: TextBatch) -> SparseMatrix:
        runs = self.vocabulary.runs(self._tokens(batch))
        return self.weighting.apply(self.vocabulary.count(runs))

    def checked_width(self) -> int:
        for order, block in zip(
            self.vocabulary.counting.orders, self.vocabulary.blocks, strict=True
        ):
            same_shape("n-grams", block.rows.shape, None, order)
            same_shape("vocabulary", (len(block.types),), block.rows.max(initial=-1) + 1)
        width = int(self.vocabulary.starts[-1])
        if self.weighting.idf is not None:
            same_shape("idf", self.weighting.idf.shape, width)
        return width

    def times(self, batch: TextBatch, weights: np.ndarray, normalize: bool) -> np.ndarray:
        """A block of texts at a time, on every core, with no matrix of them all."""
        if not self.vocabulary.unit.runs_are_documents:
            return super().times(batch, weights, normalize)
        runs = self.vocabulary.runs(self._tokens(batch))
        count = self.vocabulary.counter(runs)
        weights = np.ascontiguousarray(weights, np.float64)  # Once, and not for each block.

        def product(block: Block) -> np.ndarray:
            counts = count(block)
            values = self.weighting.weigh(counts.values, counts.columns)
            return replace(counts, values=values).times(weights, normalize)

        return np.concatenate([*map_on_cores(product, runs.blocks)])

    def count_words(self, batch: TextBatch) -> tuple[np.ndarray, np.ndarray]:
        tokens = self._tokens(batch)
        known = self.vocabulary.known_words(tokens)
        return known, np.maximum(known, tokens.words.count_words())

    def names(self, columns: np.ndarray) -> list[str]:
        return list(map(self.vocabulary.unit.shown, self.vocabulary.names(columns)))

    def share_out(self, values: np.ndarray, pieces: TextBatch) -> np.ndarray:
        """A value is shared evenly among its n-gram's occurrences, and among the units of each."""
        vocabulary, counting = self.vocabulary, self.vocabulary.counting
        tables, owners = vocabulary.unit.runs_of_pieces(pieces, counting)
        by_unit = np.zeros(len(owners))
        locators = vocabulary.locators(tables)
        blocks = zip(counting.orders, vocabulary.starts, locators, tables, strict=False)
        for order, start, locate, table in blocks:
            at = locate(Block(slice(None), table.offsets))
            places = np.flatnonzero(at >= 0)
            found = at[places]
            shares = values[start + found] / np.bincount(found)[found] / order
            for offset in range(order):
                by_unit[places + offset] += shares
        return np.bincount(owners, by_unit, len(pieces.texts)).astype(float)

    def _tokens(self, batch: TextBatch) -> Tokens:
        return self.vocabulary.unit.of_batch(batch, self.vocabulary.counting)


@dataclass(frozen=True, eq=False)
class NgramRepresentation(Representation[Weighting]):
    settings: NgramSettings
    counts: Counts

    def learn(self, rows: np.ndarray) -> Weighting:
        return learn_weighting(self.counts, rows, self.settings)

    def inputs(self, learned: Weighting, rows: np.ndarray) -> SparseMatrix:
        return learned.apply_to_rows(self.counts.values, rows)

    def vectorizer(self, learned: Weighting) -> BagVectorizer:
        return BagVectorizer(*learned.narrow(self.counts.vocabulary))

    def dot_products(self, rows: np.ndarray) -> np.ndarray | None:
        return None if self._dots is None else self._dots[np.ix_(rows, rows)]

    @cached_property
    def _dots(self) -> np.ndarray | None:
        """With no cutoff or idf, a fold drops only columns that are zero in its training rows."""
        settings, counts = self.settings, self.counts.values
        fixed = settings.min_count == 1 and settings.top_k is None and settings.weight != "tfidf"
        if not fixed or counts.shape[0] > MOST_FOR_ALL_DOTS:
            return None
        vectors = Weighting(None, settings.weight == "presence", None).apply(counts)
        return dot_products(vectors, vectors)


_ORDERS = {1: "unigrams", 2: "bigrams", 3: "trigrams"}
_SWITCHES = {
    "stem": ("unstemmed text", "stemmed text"),
    "lowercase": ("cased text", "lower-cased text"),
    "negation": ("unmarked negation", "marked negation"),
    "position": ("unmarked position", "marked position"),
    "pos_tags": ("untagged words", "tagged words"),
}
_PORTER = {"Stemming": "Porter (1980). An algorithm for suffix stripping. Program 14(3)."}


class NgramFeatures(Features, NgramSettings):
    kind: Literal["ngrams"] = "ngrams"

    gives = "counts"
    saved_parts = (BagVectorizer,)

    @property
    def why_no_new_text(self) -> str | None:
        return (
            "needs part-of-speech tags, which new text does not have" if self.needs_tags else None
        )

    def check(self, workspace: Workspace) -> None:
        if self.needs_tags and not workspace.corpus.tags:
            raise InputError(
                f"pos_tags and pos_filter need part-of-speech tags, and {workspace.corpus.name} "
                "has none. Use .tag files that have a tag column."
            )

    def representation(self, workspace: Workspace, use: Use) -> Call:
        counting = self.counting
        label = f"Counting n-grams {in_brief(counting.model_dump(exclude_defaults=True))}".strip()
        tokens = UNITS[self.unit].of_corpus(workspace, counting)
        cost = workspace.million_tokens / 10
        counts = Task(
            label, count_ngrams, tokens, counting, cost=cost * len(self.orders), here=True
        )
        return Call(NgramRepresentation, [self, counts])

    @property
    def name(self) -> str:
        return f"{self.unit} n-grams"

    @property
    def definition(self) -> str:
        gist = f"{self.phrase('weight')} of {self.phrase('orders')}"
        return self._with_settings(gist, "weight", "orders", "unit")

    def phrase(self, key: str) -> str:
        """
        >>> NgramFeatures(orders=(1, 2)).phrase("orders"), NgramFeatures().phrase("stem")
        ('unigrams+bigrams', 'unstemmed text')
        >>> NgramFeatures(unit="character", orders=(2, 3, 4)).phrase("orders")
        'character 2- to 4-grams'
        """
        value = getattr(self, key)
        if key in _SWITCHES and isinstance(value, bool):
            return _SWITCHES[key][value]
        phrases = {
            "orders": self._orders,
            "unit": self.name,
            "weight": self.weight.replace("tfidf", "tf-idf"),
        }
        return phrases.get(key) or super().phrase(key)

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        stemmers = {each.stem for each in used if each.stem}
        porter = bool(stemmers) and stemmers <= {True, "porter"}
        by_unit = {unit: [each for each in used if each.unit == unit] for unit in UNITS}
        sentences = [_describe(unit, alike, porter) for unit, alike in by_unit.items() if alike]
        return Method("n-grams", sentences, list(_details(used)), _PORTER if porter else {})

    def disclosures(self, workspace: Workspace) -> list[str]:
        whole = self.select_on == "corpus"
        return ["features were selected on the whole corpus, test folds too"] if whole else []

    @property
    def _orders(self) -> str:
        orders = self.orders
        if self.unit == "word":
            return "+".join(_ORDERS.get(order, f"{order}-grams") for order in orders)
        if len(orders) == orders[-1] - orders[0] + 1 > 2:
            return f"character {orders[0]}- to {orders[-1]}-grams"
        return f"character {joined(f'{order}-' for order in orders)}grams"


def _describe(unit: str, used: Sequence[NgramFeatures], porter: bool) -> str:
    by_size = sorted(used, key=lambda each: (len(each.orders), each.orders))
    orders = dict.fromkeys(each.phrase("orders").removeprefix(f"{unit} ") for each in by_size)
    weights = dict.fromkeys(each.phrase("weight") for each in used)
    text = (
        f"{unit.capitalize()} features are {joined(orders, 'or')}, "
        f"weighted by {joined(weights, 'or')}"
    )
    if stemmed := [each for each in used if each.stem]:
        how = "with" if len(stemmed) == len(used) else "with or without"
        text += f", {how} {'Porter (1980) ' * porter}stemming"
    return f"{text}, with {joined(dict.fromkeys(map(_cutoff, used)), 'or')}."


def _cutoff(features: NgramFeatures) -> str:
    least = f"a cutoff of {features.min_count}" if features.min_count > 1 else ""
    most = f"only the commonest {features.top_k:,}" if features.top_k else ""
    return " and ".join(filter(None, [least, most])) or "no frequency cutoff"


def _details(used: Sequence[NgramFeatures]) -> Iterator[str]:
    if any(each.unit == "character" for each in used):
        yield "Character n-grams stay within a word, which has a space (␣) at each end."
    if any(each.weight == "presence" for each in used):
        yield "Presence records whether a feature occurs in a document, not how often."
    if any(each.negation for each in used):
        yield "Negation marking tags each word between a negation and the next punctuation."
    if any(each.position for each in used):
        yield "Position marking tags each word with the part of the text that it lies in."
