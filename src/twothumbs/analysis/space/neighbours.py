"""The documents and words that lie nearest in a doc2vec model's space."""

import numpy as np

from twothumbs.analysis.excerpts import review_at
from twothumbs.analysis.explain.explanation import check_text
from twothumbs.analysis.space.findings import NearWord, Neighbour
from twothumbs.corpus.corpus import Corpus
from twothumbs.errors import InputError
from twothumbs.features.doc2vec.model import Doc2VecModel
from twothumbs.model.member import Doc2VecMember, Reading
from twothumbs.model.model import Model
from twothumbs.progress import Progress, silent
from twothumbs.text.tokenize import tokenize
from twothumbs.vectors import unit_length

_BATCH = 2_000


def nearest_documents(
    model: Model, corpus: Corpus, query: str, count: int = 5, *, progress: Progress = silent
) -> list[Neighbour]:
    """The documents of `corpus` whose vectors have the largest cosine with that of `query`.

    `query` is the id of a document, which is then not its own neighbour, or else a new text.
    """
    member = _doc2vec_member(model, count)
    check_text(query)
    own = corpus.ids.index(query) if query in corpus.ids else None

    def directions(texts: list[str]) -> np.ndarray:
        return unit_length(member.vectors(Reading(texts, corpus.pretokenized, model.convention)))

    target = directions([query if own is None else corpus.texts[own]])[0]
    if not target.any():
        raise InputError(
            "The model knows none of the text's words, so it has no vector. "
            f"Give other words, or the id of a document, such as {corpus.ids[0]}."
        )
    cosines = np.empty(len(corpus))
    for start in range(0, len(corpus), _BATCH):
        cosines[start : start + _BATCH] = directions(corpus.texts[start : start + _BATCH]) @ target
        progress("Inferring vectors", min(1, (start + _BATCH) / len(corpus)))
    nearest = closest(cosines, own, count)
    return [Neighbour(review_at(corpus, row), float(cosines[row])) for row in nearest]


def nearest_words(model: Model, word: str, count: int = 5) -> list[NearWord]:
    """The words whose vectors have the largest cosine with that of `word`."""
    doc2vec = _doc2vec_member(model, count).doc2vec
    if doc2vec.word_vectors is None:
        raise InputError(
            'This model has no word vectors, since "dbow" trains none. '
            'Train one with architecture = "dbow-words" or "dm-mean".'
        )
    check_text(word)
    tokens = tokenize([word]).tokens(0)
    if len(tokens) != 1 or tokens[0] not in doc2vec.words:
        raise InputError(
            f'The model has no vector for "{word}". Give one word that occurs '
            f"{doc2vec.settings.min_count} or more times in the text that it was trained on."
        )
    return words_near(doc2vec, tokens, count)[tokens[0]]


def words_near(doc2vec: Doc2VecModel, words: list[str], count: int) -> dict[str, list[NearWord]]:
    """The nearest words to each of some that the model knows."""
    vectors = unit_length(doc2vec.word_vectors)
    near = {}
    for word in words:
        own = doc2vec.words.index(word)
        cosines = vectors @ vectors[own]
        rows = closest(cosines, own, count)
        near[word] = [NearWord(doc2vec.words[row], float(cosines[row])) for row in rows]
    return near


def closest(cosines: np.ndarray, own: int | None, count: int) -> np.ndarray:
    """The places of the largest cosines, but for `own`."""
    ranked = np.argsort(-cosines, kind="stable")
    return ranked[ranked != own][:count]


def _doc2vec_member(model: Model, count: int) -> Doc2VecMember:
    """In an ensemble, the first that has word vectors, or else the first."""
    if count < 1:
        raise InputError(f"count is {count}. Ask for at least one neighbour.")
    members = [member for member in model.members if isinstance(member, Doc2VecMember)]
    if not members:
        raise InputError(
            "This model counts n-grams, and has no doc2vec vectors. "
            'Train a system whose features have kind = "doc2vec".'
        )
    return max(members, key=lambda member: member.doc2vec.settings.trains_words)
