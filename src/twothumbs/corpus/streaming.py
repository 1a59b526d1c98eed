"""Texts in batches, so that any number of lines can be labelled in constant memory."""

import io
import os
import sys
from collections.abc import Iterable, Iterator

from twothumbs.corpus.corpus import Documents
from twothumbs.corpus.datasets import locate
from twothumbs.corpus.folders.members import has_members, reading
from twothumbs.corpus.formats.decoding import Decoder, check_document_size
from twothumbs.corpus.formats.detection import open_plain_lines
from twothumbs.corpus.reader import read_documents
from twothumbs.corpus.settings import CorpusSettings

_BATCH_BYTES = 1 << 21
_BATCH_LINES = 10_000


def stream_documents(settings: CorpusSettings) -> Iterator[Documents]:
    """Lines are streamed, from a file or for "-" from standard input. A table comes whole."""
    decoder = Decoder(settings.encoding)
    if settings.path == "-":
        yield from _numbered(_arriving(decoder), decoder, settings)
        return
    path = locate(settings.path)
    with reading(path):
        if not (has_members(path) or settings.column_names):
            with open_plain_lines(path, decoder) as lines:
                if lines is not None:
                    yield from _numbered(_batches(lines), decoder, settings)
                    return
    yield read_documents(settings)


def _arriving(decoder: Decoder) -> Iterator[list[str]]:
    """Whole lines as soon as they come, so that a pipe or a person gets an answer at once."""
    unfinished = b""
    while block := os.read(sys.stdin.fileno(), _BATCH_BYTES):
        whole, end, unfinished = (unfinished + block).rpartition(b"\n")
        check_document_size(len(unfinished), "Standard input, one of its lines")
        if end:
            yield list(io.StringIO(decoder.decode(whole + end, "Standard input"), newline=""))
    if unfinished:
        yield list(io.StringIO(decoder.decode(unfinished, "Standard input"), newline=""))


def _batches(lines: Iterable[str]) -> Iterator[list[str]]:
    batch: list[str] = []
    size = 0
    for line in lines:
        batch.append(line)
        size += len(line)
        if size >= _BATCH_BYTES or len(batch) == _BATCH_LINES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _numbered(
    batches: Iterable[list[str]], decoder: Decoder, settings: CorpusSettings
) -> Iterator[Documents]:
    done = noted = 0
    for lines in batches:
        ids = [str(number) for number in range(done + 1, done + len(lines) + 1)]
        texts = [line.rstrip("\r\n") for line in lines]
        yield Documents(ids, texts, decoder.notes[noted:], bool(settings.pretokenized))
        done, noted = done + len(lines), len(decoder.notes)
