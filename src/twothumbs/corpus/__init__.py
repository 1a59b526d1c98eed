"""Documents and their labels, read from folders, archives and tables."""

from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.reader import read_corpus

__all__ = ["Corpus", "read_corpus"]
