"""Recognise a model's training texts later, without keeping them."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np


def text_digests(texts: Iterable[str]) -> np.ndarray:
    """A number for each text, whatever its case and spacing.

    >>> len(set(text_digests(["A joy.", "a joy .", "A toy."])))
    2
    """
    bare = ("".join(text.casefold().split()).encode(errors="replace") for text in texts)
    return np.frombuffer(b"".join(blake2b(each, digest_size=8).digest() for each in bare), "<i8")
