"""The deployment test: a finished model on labelled reviews from somewhere else."""

import warnings
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from twothumbs.core.errors import InputError, TwoThumbsWarning, warn
from twothumbs.core.progress import Progress, silent
from twothumbs.core.wording import counted, listed
from twothumbs.corpus.copies import Copies, text_digests
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.questions import Questions
from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.corpus.tokens.corpus_tokens import Tokens
from twothumbs.corpus.tokens.tokenize import split_tokens
from twothumbs.corpus.tokens.words import Convention
from twothumbs.judging.aspects import AspectPredictions, AspectScores, with_aspects
from twothumbs.judging.predictions import Predictions
from twothumbs.judging.protocol.units import group_names, group_units, resampled_units
from twothumbs.judging.scores import Scores, score_system
from twothumbs.systems.model.model import Model
from twothumbs.systems.model.on_corpus import SystemOnCorpus
from twothumbs.systems.model.training_texts import TrainingTexts
from twothumbs.tables.aspects import NOT_MENTIONED, TAGGED, UNANSWERED
from twothumbs.tables.labels import canonical_label, mapping_as_text, match_labels
from twothumbs.tables.names import plain


@dataclass(frozen=True, kw_only=True)
class TestSetScores(Scores):
    majority: float
    """The accuracy of always giving this test set's commonest label."""
    unknown_word_rate: float
    no_known_words: int
    """How many texts had no word that the model knows."""
    seen_in_training: int = 0
    """How many texts were left out of every figure, since the model was trained on them."""
    aspects: AspectScores | None = None
    """With these, the other scores are the overall label's, or with none, the aspects' together."""

    @property
    def left_out(self) -> str:
        return (
            f"Left out {counted(self.seen_in_training, 'text')} that the model was trained on, and "
            f"scored the other {self.aspects.reviews if self.aspects else self.total:,}."
        )


@dataclass(frozen=True)
class TestSetRun:
    scores: TestSetScores
    predictions: Predictions


def with_answers(corpus: Corpus, questions: Questions, mapping: Mapping[str, str]) -> Corpus:
    """A test set's answers to a model's questions, spelt as the model spells them.

    Picked reviews are left out, and so is whatever the model is not asked.
    """
    pairs, own = mapping_as_text(mapping), {plain(name): name for name in corpus.aspects}

    def respelt(said: list[str], classes: list[str]) -> list[str]:
        meant = set(map(canonical_label, classes))
        kept = {
            a: b for a, b in pairs.items() if canonical_label(b) in meant or not questions.aspects
        }
        given = list(set(said) - {UNANSWERED})
        matched = dict(zip(given, match_labels(given, classes, kept), strict=True))
        return [matched.get(each, UNANSWERED) for each in said]

    try:
        labels = (
            respelt(corpus.labels, questions.classes) if questions.classes else [""] * len(corpus)
        )
        polarities = [NOT_MENTIONED, TAGGED, *questions.every_class]
        aspects = {
            name: respelt(corpus.aspects[own[plain(name)]], [*polarities, *its])
            for name, its in questions.aspects.items()
            if plain(name) in own
        }
    except InputError as error:
        raise InputError(f"{corpus.name}: {error}") from None
    answered = list(map(any, zip(labels, *aspects.values(), strict=True)))
    if not any(answered):
        asked = listed([*questions.classes, *questions.aspects])
        raise InputError(
            f"{corpus.name}: has no answers for the model's {asked}. Name their columns with "
            "--label-column, --aspect-column or --tags-column."
        )
    picked = corpus.picked or [False] * len(corpus)
    if not (rows := [row for row, has in enumerate(answered) if has and not picked[row]]):
        raise InputError(f"{corpus.name}: picked reviews are no fair test. Answer random ones.")
    return replace(corpus, labels=labels, aspects=aspects).select(rows)


def deploy(model: Model, corpus: Corpus, level: float = 0.05) -> TestSetRun:
    """Test `model` on the texts that it was not trained on. Their labels are among its classes."""
    seen: list[bool] = []
    digests = []

    def new_texts() -> Iterator[TextBatch]:
        for batch in model.batches(corpus.texts, _tokenised_alike(model, corpus)):
            known = model.was_trained_on(batch)
            seen.extend(known)
            if known.any():
                batch = batch.select(np.flatnonzero(~known))
            digests.append(text_digests(batch.plain))
            yield batch

    said = model.classify_batches(new_texts())
    if all(seen):
        raise InputError(
            f"{corpus.name}: the model was trained on every one of its labelled texts, so none can "
            "test it. Test it on other reviews. `train` gives its score on held-out ones."
        )
    tested = corpus.select(row for row, known in enumerate(seen) if not known)
    _, first_rows, texts = np.unique(
        np.concatenate(digests), return_index=True, return_inverse=True
    )
    units = resampled_units(group_units(tested), Copies(first_rows[texts], first_rows[texts]))
    groups = group_names(tested, units.first_rows)
    aspects = AspectPredictions.of(tested, said.aspects, None, groups)
    predictions = Predictions(
        tested.ids, None, tested.labels, said.predicted, np.nan_to_num(said.scores).tolist(), groups
    )
    labelled = [row for row, label in enumerate(tested.labels) if label]
    predictions = predictions.select(labelled) if labelled else aspects.cells
    found = score_system(predictions, level)
    scores = TestSetScores(
        **vars(found) | with_aspects(found, aspects if aspects.aspects else None, corpus, level),
        majority=max(Counter(predictions.labels).values()) / len(predictions),
        unknown_word_rate=float(1 - said.known_words.sum() / max(said.words.sum(), 1)),
        no_known_words=int((said.known_words == 0).sum()),
        seen_in_training=len(corpus) - len(tested),
    )
    return TestSetRun(scores, predictions)


def fit_and_deploy(
    system: SystemOnCorpus,
    tokens: Tokens,
    rows: np.ndarray,
    test_set: Corpus,
    level: float,
    progress: Progress = silent,
) -> TestSetRun:
    """Train on some rows of the corpus whose `tokens` these are, and test on another corpus."""
    model = system.model(system.fit(rows, progress), tokens.convention)
    trained_on = TrainingTexts(text_digests(tokens.plain)[rows])
    return deploy(replace(model, trained_on=trained_on), test_set, level)


def evaluate(
    model: Model, corpus: Corpus, mapping: Mapping[str, str] | None = None
) -> TestSetScores:
    """Test a model on labelled reviews, leaving out any that it was trained on.

    `mapping` says which of their labels is which class.
    """
    if not isinstance(corpus, Corpus):
        raise InputError("evaluate takes a corpus. Pass your file or data through read_corpus.")
    if left_out := listed([name for name in model.joined_columns if name in corpus.columns]):
        advice = f"Read it with text_column={model.joined_columns}."
        warn(f"{corpus.name}: its texts lack {left_out}, which the model's had. {advice}")
    scores = deploy(model, with_answers(corpus, model.questions, mapping or {})).scores
    if scores.seen_in_training:
        warnings.warn(scores.left_out, TwoThumbsWarning, stacklevel=2)
    return scores


def _tokenised_alike(model: Model, corpus: Corpus) -> bool:
    """Whether the corpus comes in the model's kind of tokens. If not, it is tokenised again."""
    if not corpus.pretokenized:
        return False
    return Convention.of(split_tokens(corpus.texts).types).cuts_like(model.convention)
