"""Bytes to text, with a record of what was not UTF-8."""

import codecs
import io
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import IO

from twothumbs import limits
from twothumbs.errors import InputError
from twothumbs.wording import counted

_BLOCK_BYTES = 1 << 22
# A stray NUL is left by some exports. NULs close together, or other controls, are not text.
_BINARY = re.compile("\0.?\0|[\x01-\x08]")


class Decoder:
    """Decodes the files of one source."""

    def __init__(self, encoding: str | None) -> None:
        from bs4 import UnicodeDammit

        self._guess = UnicodeDammit
        self._encoding = encoding
        self._guessed: dict[str, set[str]] = defaultdict(set)

    def decode(self, data: bytes, place: str) -> str:
        """The text of the file called `place`."""
        if self._encoding:
            text = _decode_as(self._encoding, data, place)
        else:
            guess = self._guess(data, user_encodings=["utf-8", "windows-1252"])
            text = guess.unicode_markup or ""
            if guess.original_encoding not in (None, "utf-8"):
                self._guessed[str(guess.original_encoding)].add(place)
        if "\0" in text[:4096] and _BINARY.search(text, 0, 4096):
            raise InputError(
                f"{place}: holds binary data, not text. "
                "If it is text, name its encoding with --encoding, such as utf-16-le."
            )
        return text

    def lines(self, stream: IO[bytes], place: str, *, long_lines: bool = False) -> Iterator[str]:
        """A stream's lines with their ends. U+0085 and U+2028 end no line."""
        total = 0
        while block := stream.read(_BLOCK_BYTES):
            # UTF-16 cannot be cut at a line-feed byte, and some files have none to cut at.
            wide = block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
            if wide or (self._encoding and b"\0" in block):
                block += stream.read(limits.MAX_UNPACKED_BYTES)
            elif long_lines or (b"\r" in block and b"\n" not in block):
                block += stream.readline(limits.MAX_UNPACKED_BYTES)
            else:
                block += (rest := stream.readline(limits.MAX_DOCUMENT_BYTES + 1))
                check_document_size(len(rest), f"{place}, one of its lines")
            check_unpacked_size(total := total + len(block), place)
            yield from io.StringIO(self.decode(block, place), newline="")

    @property
    def notes(self) -> list[str]:
        return [
            f"Read {counted(len(places), 'file')} as {encoding}, not UTF-8. "
            "If letters look wrong, name the encoding with --encoding."
            for encoding, places in sorted(self._guessed.items())
        ]


def check_document_size(size: int, place: str) -> None:
    if size > limits.MAX_DOCUMENT_BYTES:
        raise too_long(place)


def too_long(place: str) -> InputError:
    return InputError(
        f"{place}: longer than the limit of {limits.MAX_DOCUMENT_BYTES:,} bytes "
        "for a document. Split it, or take it out."
    )


def check_unpacked_size(size: int, place: str) -> None:
    if size > limits.MAX_UNPACKED_BYTES:
        raise InputError(
            f"{place}: unpacks to more than the limit of {limits.MAX_UNPACKED_BYTES:,} bytes. "
            "Use a part of it."
        )


def _decode_as(encoding: str, data: bytes, place: str) -> str:
    try:
        return data.decode(encoding).removeprefix("\ufeff")
    except LookupError:
        raise InputError(
            f'"{encoding}" is no known encoding. Use a name such as utf-8, cp1251 or shift_jis.'
        ) from None
    except UnicodeError as error:
        raise InputError(
            f"{place}: is not in the encoding {encoding} ({error}). Name another with --encoding."
        ) from None
