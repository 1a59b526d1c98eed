import csv
import io
import shutil
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

from twothumbs.core import disk_array
from twothumbs.core.errors import TwoThumbsWarning
from twothumbs.corpus import streaming, table_texts
from twothumbs.corpus.copies import text_digests
from twothumbs.corpus.reader import read_documents
from twothumbs.corpus.tokens.tokenize import tokenize
from twothumbs.systems.features.doc2vec import text as pieces
from twothumbs.systems.features.doc2vec.background import BackgroundFile, read_background
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings
from twothumbs.systems.features.doc2vec.training import train_doc2vec, train_on_targets
from twothumbs.systems.features.doc2vec.vocabulary import learn_targets
from twothumbs.tables import decoding
from twothumbs.tables.options import CorpusSettings, TextOptions

SETTINGS = Doc2VecSettings(dimensions=40, epochs=2, orders=(1, 2))


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(decoding, "BLOCK_BYTES", 20_000)
    monkeypatch.setattr("twothumbs.tables.table.BLOCK_ROWS", 20)
    monkeypatch.setattr(disk_array, "BLOCK_BYTES", 20_000)
    monkeypatch.setattr(pieces, "BLOCK_TOKENS", 5_000)
    monkeypatch.setattr(pieces, "SEGMENT", 100)
    monkeypatch.setattr(pieces, "SEGMENTS_IN_A_LOAD", 25)


def written(texts, folder, name="more.txt"):
    path = folder / str(len(texts)) / name
    files = {
        "more.txt": {"": "\n".join(texts)},
        "more.csv": {"": table_of(texts)},
        "files": {f"unsup/{n}.txt": text for n, text in enumerate(texts)},
        "parts": {"train.csv": table_of(texts[:9]), "test.csv": table_of(texts[9:])},
        "classes": {"a.neg": "\n".join(texts[:9]), "a.pos": "\n".join(texts[9:])},
    }[name.removesuffix(".zip")]
    for inner, content in files.items():
        (file := path.with_suffix("" if ".zip" in name else path.suffix) / inner).parent.mkdir(
            parents=True, exist_ok=True
        )
        file.write_text(content, encoding="utf-8")
    if ".zip" in name:
        shutil.make_archive(path.with_suffix(""), "zip", path.with_suffix(""))
    return BackgroundFile(str(path), "", TextOptions())


def table_of(texts):
    csv.writer(table := io.StringIO()).writerows([("id", "review"), *enumerate(texts)])
    return table.getvalue()


SOURCES = ["more.txt", "more.csv", "files", "files.zip", "parts", "parts.zip", "classes"]


@pytest.mark.parametrize("name", SOURCES)
def test_any_source_is_streamed_as_it_would_be_read_whole(sample, tmp_path, name):
    file = written([" ".join(text.split()) for text in sample.texts], tmp_path, name)
    whole = text_digests(tokenize(read_documents(CorpusSettings(path=file.path)).texts))
    assert len(whole) == len(sample.texts)
    assert np.array_equal(read_background(file).digests, whole)


def train(background):
    text = learn_targets(background.table, SETTINGS.orders, SETTINGS.min_count)
    return train_on_targets(text, SETTINGS, 0)


def test_a_streamed_background_reports_as_it_goes_and_gives_the_same_model(sample, tmp_path):
    shares = []
    background = read_background(written(sample.texts, tmp_path), lambda _, x: shares.append(x))
    assert shares == sorted(shares)
    assert shares[0] < 0.6 < shares[-1] == 1
    table = tokenize(sample.texts)
    assert np.array_equal(background.digests, text_digests(table))
    ours, whole = train(background), train_doc2vec(table, SETTINGS, 0)
    assert ours.words == whole.words
    assert np.array_equal(ours.weights.outputs, whole.weights.outputs)


def test_a_first_accent_of_windows_1252_may_come_late(tmp_path):
    file = written([], tmp_path)
    Path(file.path).write_bytes(("a fine film\n" * 3000 + "a café").encode("cp1252"))
    with pytest.warns(TwoThumbsWarning, match="windows-1252"):
        table = read_background(file).table
    assert (len(table), sorted(table.types)) == (3001, ["a", "café", "film", "fine"])


@pytest.mark.parametrize("name", ["more.txt", "more.csv", "files.zip", "parts"])
def test_memory_does_not_grow_with_the_text(tmp_path, monkeypatch, name):
    monkeypatch.setattr("twothumbs.tables.header.TOP_ROWS", 50)
    monkeypatch.setattr("twothumbs.tables.files._TOP_ROWS", 50)
    monkeypatch.setattr(streaming, "_BATCH", 10)
    monkeypatch.setattr(table_texts, "ROWS_TO_CHOOSE_BY", 10)

    def peak(documents):
        file = written(["a fine film and a dull plot " * 100] * documents, tmp_path, name)
        tracemalloc.start()
        try:
            train(read_background(file))
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(100)  # Imports and compiles.
    ids_added = 4 * 700 * (1000 - 100)
    assert peak(1000) - peak(100) < ids_added / 5
