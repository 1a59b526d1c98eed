"""The sizes past which input is refused. Each lies well above real use."""

from collections.abc import Iterable, Sequence

from twothumbs.core.errors import InputError

MAX_DOCUMENT_BYTES = 10_000_000
MAX_UNPACKED_BYTES = 8_000_000_000
MAX_CLASSES = 100
MAX_ASPECTS = 200
MAX_POLARITIES = 11
MAX_TOKEN_VECTORS = 4_000_000
MAX_COLUMNS = 5_000
MAX_GROUPS = 100_000
MAX_PROJECT_REVIEWS = 1_000_000
MAX_PROJECT_ASPECTS = 50
MAX_SYSTEMS = 200
MAX_CANDIDATES = 1_000
MAX_NGRAM_ORDER = 8
MAX_KERNEL_DOCUMENTS = 25_000
MAX_RESAMPLES = 10_000_000


def too_long(place: str) -> InputError:
    return InputError(
        f"{place}: longer than the limit of {MAX_DOCUMENT_BYTES:,} bytes for a document. "
        "Split it, or take it out."
    )


def check_documents(texts: Sequence[str], place: str, names: Iterable[object]) -> None:
    if max(map(len, texts), default=0) > MAX_DOCUMENT_BYTES // 4:
        for name, text in zip(names, texts, strict=True):
            if len(text.encode(errors="replace")) > MAX_DOCUMENT_BYTES:
                raise too_long(f"{place}, document {name}")


def check_unpacked_size(size: int, place: object) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{place}: holds more than the limit of {MAX_UNPACKED_BYTES:,} bytes. Use a part of it."
        )
