import gzip
import io
import os
import sys
from pathlib import Path

import pytest

from twothumbs.core import limits
from twothumbs.core.errors import InputError, TwoThumbsWarning
from twothumbs.corpus.streaming import stream_documents
from twothumbs.tables import decoding
from twothumbs.tables.options import CorpusSettings


def streamed(path, **options):
    batches = list(stream_documents(CorpusSettings(path=str(path), **options)))
    texts = [text for batch in batches for text in batch.texts]
    assert [int(n) for batch in batches for n in batch.ids] == list(range(1, len(texts) + 1))
    return texts


@pytest.mark.filterwarnings("ignore:.*is not UTF-8")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("block", [17, 18])
def test_block_boundaries_cut_no_character_or_line(save, monkeypatch, encoding, end, block):
    lines = ["é", "", *(f"é{'è' * count}" for count in range(30))]
    monkeypatch.setattr(decoding, "BLOCK_BYTES", block)
    assert streamed(save("a.txt", end.join(lines).encode(encoding))) == lines
    assert (
        streamed(save("b.gz", gzip.compress(f"{end.join(lines)}{end}".encode(encoding)))) == lines
    )


def test_an_encoding_may_show_only_after_the_first_block(save, monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 8)
    path = save("a.txt", "Plain at first\nThen a fête\n".encode("cp1252"))
    with pytest.warns(TwoThumbsWarning, match="read as windows-1252"):
        assert streamed(path) == ["Plain at first", "Then a fête"]
    assert streamed(path, encoding="cp1252") == ["Plain at first", "Then a fête"]
    with pytest.warns(TwoThumbsWarning, match="\ufffdte"):
        assert streamed(path, encoding="utf-8")[1] == "Then a f\ufffdte"


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("Süß\nFad".encode("utf-16"))))
    assert streamed("-") == ["Süß", "Fad"]
    with pytest.warns(TwoThumbsWarning, match='"separator" cannot apply'):
        streamed("-", separator=";")


def test_a_table_is_not_taken_for_lines(save):
    assert streamed(save("a.txt", "text\tlabel\nFine\tpos\n")) == ["Fine"]


def test_an_endless_line_is_refused(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DOCUMENT_BYTES", 100)
    with pytest.raises(InputError, match="document 1: longer than the limit"):
        streamed(save("a.txt", "a" * 101))


@pytest.mark.skipif(not Path("/dev/fd").is_dir(), reason="needs a path that names a pipe")
def test_lines_may_come_from_a_named_pipe():
    out, into = os.pipe()
    with os.fdopen(out, "rb"):
        with os.fdopen(into, "wb") as pipe:
            pipe.write(b"A delight.\nA chore.\n")
        [batch] = stream_documents(CorpusSettings(path=f"/dev/fd/{out}"))
    assert batch.texts == ["A delight.", "A chore."]
