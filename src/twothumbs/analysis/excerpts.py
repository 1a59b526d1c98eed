"""Reviews cut down to a size that results can carry."""

from twothumbs.analysis.results.evidence import Review
from twothumbs.corpus.corpus import Corpus
from twothumbs.text.words import unescape


def review_at(corpus: Corpus, row: int, characters: int = 400) -> Review:
    text = excerpt(corpus.texts[row], characters)
    return Review(corpus.ids[row], corpus.labels[row], readable(text, corpus))


def readable(text: str, corpus: Corpus) -> str:
    """Some of a corpus's text, without any Treebank escapes."""
    return unescape(text) if corpus.pretokenized else text


def excerpt(text: str, characters: int) -> str:
    """The text on one line. A long one keeps its opening and its close, where verdicts lie.

    >>> excerpt("It starts well, drags on for hours and ends badly.", 32)
    'It starts well, … and ends badly.'
    """
    line = " ".join(text.split())
    if len(line) <= characters:
        return line
    opening, close = line[: characters // 2], line[-(characters // 2) :]
    return f"{opening.rsplit(' ', 1)[0]} … {close.split(' ', 1)[-1]}"
