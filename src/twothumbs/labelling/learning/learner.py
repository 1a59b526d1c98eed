"""Keep a project's model up to date, doing again only what a change has outdated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import PurePath
from typing import Any, TypeVar

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.progress import Progress, silent
from twothumbs.corpus.copies import text_digests
from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.corpus.tokens.corpus_tokens import CASED
from twothumbs.labelling.learning import views
from twothumbs.labelling.learning.choice import NGRAMS, ModelChoice, without_an_encoder
from twothumbs.labelling.learning.learned import Learned, Priors
from twothumbs.labelling.learning.seeds import (
    described,
    is_english,
    keyword_hits,
    polarities,
    seeds_for,
)
from twothumbs.labelling.learning.start import from_keywords, from_model, from_seeds
from twothumbs.labelling.learning.taught import Prior
from twothumbs.labelling.learning.views import EncoderView, NgramView, SlowReading, View, Views
from twothumbs.project.standing import POLARITIES, Standing
from twothumbs.project.store import Aspect, Class, Store
from twothumbs.systems.classifiers.decisions import unanswered_as_zero
from twothumbs.systems.llm.line import Line
from twothumbs.systems.pretrained.settings import PinnedModel
from twothumbs.systems.pretrained.snapshot import require_extra

T = TypeVar("T")

_MENTION_VARIANCE = 10
_FEWEST_READ = 300
"""Until a slow model has read so many, n-grams stand in for it."""
_MOST_TYPICAL, _MOST_FOR_VOCABULARY, _TEXTS_AT_ONCE = 5_000, 20_000, 5_000


class Learner:
    def __init__(self, store: Store, line: Line | None = None) -> None:
        self.store, self._line = store, line or Line()
        self.standing = Standing.of(store)
        self._pool: Pool | None = None

    @property
    def pool(self) -> "Pool":
        """As the project stands now."""
        self.standing, choice = self.standing.updated(self.store), ModelChoice.of(self.store)
        if not self.standing.has_text.any():
            raise InputError(f"{self.store.path}: has no reviews yet. Add some first.")
        size, pool = len(self.standing.turns), self._pool
        if not (pool and len(pool.texts) == size and pool.choice == choice):
            self._pool = pool = None  # Its memory goes before the new one's comes.
            texts = [review.text for review in self.store.reviews()][:size]
            self._pool = pool = Pool(texts, _reading_order(self.standing.turns), choice, self._line)
        return pool

    def learned(self, progress: Progress = silent) -> Learned:
        """Once every review has been read."""
        pool = self.pool
        while pool.read_more(progress):
            pass
        return pool.learned(self.standing)


def _reading_order(turns: np.ndarray) -> np.ndarray:
    """From both ends: the first turns are asked at random, and the last can be picked."""
    return np.argsort(np.minimum(turns, 1 - turns))[: np.count_nonzero(~np.isnan(turns))]


@dataclass(eq=False)
class Pool:
    """A project's texts, and all that is made of them without its answers.

    One thread may call `read_more` while another calls `learned`.
    """

    texts: list[str]
    order: np.ndarray
    choice: ModelChoice
    line: Line
    notes: list[str] = field(default_factory=list)
    _encoder: PinnedModel | None = None
    _readings: list[SlowReading] | None = None
    """The saved model's and then the encoder's, where there are such. None until that is known."""
    _made: dict[object, Any] = field(default_factory=dict)
    """The views and starts for what has been read."""
    _learned: Learned | None = None

    def __post_init__(self) -> None:
        self.saved = saved = self.choice.saved_model()
        if saved and (hosts := [each.server.host for each in saved.senders]):
            saved.connect(self.line)
            if not all(self.line.allows(each.server) for each in saved.senders):
                self.saved = None
                self.notes.append(
                    f"The model starts without its LLM, since {hosts[0]} is not allowed."
                )
        self.convention = self.saved.convention if self.saved else CASED
        self.english = is_english([self.texts[row] for row in self.order[:1_000]])

    @property
    def read(self) -> int:
        """How many of `order` every slow model has read."""
        if self._readings is None:
            return 0
        return min((each.done for each in self._readings), default=len(self.order))

    def read_more(self, progress: Progress = silent) -> bool:
        """Do a few seconds' reading, and say whether any is left."""
        if self._readings is None:
            self._readings = self._prepare(progress)
        if self.read < len(self.order):
            min(self._readings, key=lambda each: each.done).step(progress)
        return self.read < len(self.order)

    def learned(self, standing: Standing, every_review: bool = False) -> Learned:
        """From the reviews that have been read. N-grams stand in while those are too few."""
        read, total = self.read, len(self.order)
        stands_in = read < (total if every_review else min(total, _FEWEST_READ))
        if _FEWEST_READ <= read < total:  # So that reading alone seldom calls for new fits.
            read -= (read - _FEWEST_READ) % (total // 20)
        known = np.zeros(len(self.texts), bool)
        known[self.order if stands_in else self.order[:read]] = True
        # The start is made again each time that the reviews it can be made from have doubled.
        typical = total if stands_in or read == total else 2 ** (read.bit_length() - 1)
        priors = self._priors((stands_in, min(typical, _MOST_TYPICAL)), standing)
        last = self._learned
        same = last and (last.standing, last.priors) == (standing, priors)
        if not (last and same and np.array_equal(last.known, known)):
            self._learned = last = Learned(standing, priors, known, *self._digests_and_seen)
        return last

    def _prepare(self, progress: Progress) -> list[SlowReading]:
        readings = []
        if saved := self.saved:
            name = saved.card.system if saved.card else "the saved model"
            decide = lambda texts: unanswered_as_zero(saved.decide(texts))  # noqa: E731
            readings.append(SlowReading(name, decide, self.texts, self.order))
        if encoder := self._find_encoder(progress):
            name, embed = PurePath(encoder.snapshot.name).name, partial(views.embedded, encoder)
            readings.append(SlowReading(name, embed, self.texts, self.order))
        self._encoder = encoder
        return readings

    def _find_encoder(self, progress: Progress) -> PinnedModel | None:
        if self.choice.encoder == NGRAMS:
            return None
        usual = views.ENGLISH_ENCODER if self.english else views.MULTILINGUAL_ENCODER
        try:
            require_extra()
            encoder = views.pinned_encoder(self.choice.encoder or usual)
            encoder.snapshot.folder(progress)
        except InputError as error:
            # The answers are worth more than the model, so they can be used without it.
            self.notes.append(without_an_encoder(error))
            return None
        return encoder

    def _priors(self, stage: tuple[bool, int], standing: Standing) -> Priors:
        """Each part is made once for each `stage` of the reading."""
        (stands_in, typical), earlier = stage, self._made
        self._made = made = dict[object, Any]()

        def once(make: Callable[..., T], *arguments: Any) -> T:
            key = make.__name__, *arguments
            made[key] = earlier[key] if key in earlier else made.get(key) or make(*arguments)
            return made[key]

        readings = [] if stands_in else self._readings or []
        has_encoder = bool(readings and self._encoder)
        view = once(self._encoded, typical) if has_encoder else once(self._ngrams, False)
        if readings and self.saved:
            label = once(self._from_saved, view, tuple(standing.classes))
        else:
            label = once(self._from_seeds, view, tuple(standing.classes), typical)
        if not standing.aspects:
            return once(Priors, label, (), None)
        topics = once(Views, (*[view] * has_encoder, once(self._ngrams, True)))
        mentions = tuple(once(self._mention, topics, each, typical) for each in standing.aspects)
        polarities = tuple(Class(0, name, "", name) for name in POLARITIES)
        return once(Priors, label, mentions, once(self._from_seeds, view, polarities, typical))

    def _encoded(self, typical: int) -> View:
        assert self._encoder and self._readings
        sentences = [text for each in polarities().values() for text in each.sentences]
        raw = self._readings[-1].values
        some = np.vstack([raw[self.order[:typical]], views.embedded(self._encoder, sentences)])
        return EncoderView.of(self._encoder, raw, some)

    def _ngrams(self, for_topics: bool) -> View:
        own = [self.texts[row] for row in self.order[:_MOST_FOR_VOCABULARY]]
        seeds = [
            t for each in polarities().values() for t in (*each.sentences, *each.words.split())
        ]
        return NgramView.of(self.texts, [*own, *seeds], self.convention, self.english, for_topics)

    def _from_saved(self, view: View, classes: Sequence[Class]) -> Prior:
        assert self.saved and self._readings
        alone = Views((view,))
        start = from_model(self.saved, self._readings[0].values, classes, *alone.widths)
        return Prior(alone, start, view.variance)

    def _from_seeds(self, view: View, classes: Sequence[Class], typical: int) -> Prior:
        seeds = list(seeds_for(classes, view.words_weigh, self.english or view.generalises))
        return Prior(Views((view,)), from_seeds(view, seeds, self.order[:typical]), view.variance)

    def _mention(self, topics: Views, aspect: Aspect, typical: int) -> Prior:
        rows, words = self.order[:typical], (aspect.name, aspect.description)
        hits = keyword_hits(*words, [self.texts[row] for row in rows])
        return Prior(
            topics, from_keywords(topics, hits, described(*words), rows), _MENTION_VARIANCE
        )

    @cached_property
    def _digests_and_seen(self) -> tuple[np.ndarray, np.ndarray]:
        digests, seen = [], []
        for at in range(0, len(self.texts), _TEXTS_AT_ONCE):
            batch = TextBatch(self.texts[at : at + _TEXTS_AT_ONCE], False, self.convention)
            digests.append(text_digests(batch.plain))
            seen.append(self.saved.was_trained_on(batch) if self.saved else batch.blank & False)
        return np.concatenate(digests), np.concatenate(seen)
