import csv
import gzip
import io
import json

import duckdb
import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from twothumbs import limits
from twothumbs.corpus import read_corpus
from twothumbs.corpus.formats import decoding
from twothumbs.corpus.formats.detection import read_table
from twothumbs.errors import InputError

TEXTS = ['A "fête", truly', "Long; then longer, alas", "It soars — twice", "null"]
LABELS = ["pos", "neg", "pos", "neg"]
FRAME = pd.DataFrame({"Review": TEXTS, "Sentiment": LABELS})
PAIRS = list(zip(TEXTS, LABELS, strict=True))
RECORDS = FRAME.to_dict("records")

FORMS = {
    "clean.csv": FRAME.to_csv(index=False),
    "indexed.csv": FRAME.to_csv(),
    "headless.csv": FRAME.to_csv(index=False, header=False),
    "label-first.csv": FRAME.iloc[:, ::-1].to_csv(index=False, header=False),
    "foreign.csv": FRAME.to_csv(index=False, header=["Avis", "Verdict"]),
    "semicolons.CSV": FRAME.to_csv(index=False, sep=";").encode("cp1252"),
    "pipes.txt": FRAME.to_csv(index=False, sep="|"),
    "commas.txt": FRAME.to_csv(index=False, header=False),
    "unicode.txt": FRAME.to_csv(index=False, sep="\t", lineterminator="\r\n").encode("utf-16"),
    "marked.csv": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "old-mac.csv": FRAME.to_csv(index=False, lineterminator="\r"),
    "hinted.csv": "sep=;\n" + FRAME.to_csv(index=False, sep=";"),
    "titled.csv": "Reviews\nExported,today\n\n" + FRAME.to_csv(index=False) + ",\n\n",
    "padded.csv": FRAME.to_csv(index=False, lineterminator=",,\n"),
    "joined.csv": FRAME[:2].to_csv(index=False) + FRAME[2:].to_csv(index=False),
    "escaped.csv": FRAME.to_csv(index=False, doublequote=False, escapechar="\\"),
    "unquoted.tsv": "".join(f"{text}\t{label}\n" for text, label in PAIRS),
    "packed.csv.gz": gzip.compress(FRAME.to_csv(index=False).encode()),
    "fasttext.train": "".join(f"__label__{label} {text}\n" for text, label in PAIRS),
    "lines.jsonl": FRAME.to_json(orient="records", lines=True) + "\n",
    "lines.json": FRAME.to_json(orient="records", lines=True),
    "wrapped.json": json.dumps({"count": 4, "items": RECORDS}, indent=2),
    "nested.json": json.dumps([{"item": record} for record in RECORDS]),
    "lists.json": json.dumps(FRAME.to_dict("list")),
    **{
        f"{orient}.json": FRAME.to_json(orient=orient)
        for orient in ("records", "columns", "index", "split", "table", "values")
    },
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_corpus(save, name):
    corpus = read_corpus(save(name, FORMS[name]))
    assert (corpus.texts, corpus.labels) == (TEXTS, LABELS)
    assert not corpus.unlabelled


def test_a_workbook_with_a_cover_sheet_and_typed_cells(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Made for the film club"])
    sheet = book.create_sheet("Data")
    for row in [[None], ["Autumn"], [None, "Text", "Label"], [None, "Good", 1], [None, 1917, 0.0]]:
        sheet.append(row)
    book.create_sheet("Unused")
    book.save(tmp_path / "a.xlsx")
    assert read_table(tmp_path / "a.xlsx").numbers == [4, 5]
    corpus = read_corpus(tmp_path / "a.xlsx")
    assert (corpus.texts, corpus.labels) == (["Good", "1917"], ["1", "0"])
    assert corpus.notes[0] == 'Read the sheet "Data", and not "Sheet".'


def test_parquet(tmp_path):
    rows = "(VALUES ('Good', 1), (NULL, 0), ('Bad', 0)) AS t(text, label)"
    duckdb.connect().sql(f"SELECT * FROM {rows}").write_parquet(str(tmp_path / "a.parquet"))
    corpus = read_corpus((tmp_path / "a.parquet").rename(tmp_path / "[1]*.parquet"))
    assert (corpus.texts, corpus.labels, corpus.empty) == (["Good", "Bad"], ["1", "0"], 1)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text("ab ,;|\"'\n\\\x85\u2028é", max_size=12).map("x{}".format), min_size=1),
    st.sampled_from(",;\t|"),
)
def test_what_the_csv_module_writes_is_read_back(save, texts, separator):
    rows = [[text, "pos"] for text in texts]
    written = io.StringIO()
    csv.writer(written, delimiter=separator).writerows([["text", "label"], *rows])
    assert read_table(save("a.csv", written.getvalue())).rows == rows


@pytest.mark.parametrize("separator", "\t,")
@pytest.mark.parametrize("third", ['A so-called "epic" this', 'Fits a 7"'])
def test_a_stray_quote_swallows_no_rows(save, separator, third):
    texts = ['"Bravo all round', "Tepid", third, "Grim"]
    lines = [f"{text}{separator}{label}\n" for text, label in zip(texts, LABELS, strict=True)]
    assert read_corpus(save("a.csv", "".join(lines))).texts == texts


def test_only_line_feeds_and_returns_end_a_row(save):
    corpus = read_corpus(save("a.tsv", "Well\x85 yes\t1\nWell\u2028 no\x0c\t0\n"))
    assert corpus.texts == ["Well\x85 yes", "Well\u2028 no\x0c"]


def test_a_very_long_cell_is_read_whole(save):
    corpus = read_corpus(save("a.csv", f'text,label\n"{"so, " * 50_000}",pos\nNo,neg\n'))
    assert len(corpus.texts[0]) == 200_000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_block_boundaries_cut_no_character_or_line(save, monkeypatch, encoding, end):
    lines = [f"é{'è' * count}" for count in range(30)]
    path = save("a.txt", end.join(lines).encode(encoding))
    monkeypatch.setattr(decoding, "_BLOCK_BYTES", 7)
    assert read_table(path).column(0) == lines


def test_a_named_encoding(save):
    path = save("a.csv", "text,label\nОтлично,pos\n".encode("cp1251"))
    assert "--encoding" in read_corpus(path).notes[0]
    assert read_corpus(path, encoding="cp1251").texts == ["Отлично"]
    with pytest.raises(InputError, match="not in the encoding utf-8"):
        read_corpus(path, encoding="utf-8")
    with pytest.raises(InputError, match="no known encoding"):
        read_corpus(path, encoding="klingon")


@pytest.mark.parametrize(
    "lines",
    [
        ["Fine, I suppose", "", "Bad, and long"],
        ["Loved it, 9/10", "Hated it, 2/10"],
        ["Fine cast, score, and script"],
        ['"Quoted" at first', "[sic] and so on"],
    ],
)
def test_prose_is_not_taken_for_a_table(save, lines):
    assert read_table(save("a.txt", "\n".join(lines) + "\n")).rows == [[line] for line in lines]


def test_one_column_keeps_its_commas_and_its_empty_rows(save):
    table = read_table(save("a.csv", 'review\nSlow, sad\n\n"Quick, glad"\n'))
    assert (table.header, table.column(0)) == (["review"], ["Slow, sad", "", "Quick, glad"])


def test_predictions_are_a_table_too(save):
    table = read_table(save("a.csv", "id,score\n007,0.5\n008,-1e-3\n"))
    assert (table.header, table.rows) == (["id", "score"], [["007", "0.5"], ["008", "-1e-3"]])


def test_a_label_that_is_also_a_column_name_makes_no_header(save):
    table = read_table(save("a.tsv", "I liked it\treview\nIt opens today\tnews\nMeh\treview\n"))
    assert (table.header, len(table.rows)) == (None, 3)


def test_half_an_emoji_can_still_be_written(save):
    assert read_table(save("a.jsonl", '{"text": "Fun \\ud83d"}')).rows == [["Fun \ufffd"]]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", "text,label\nFine,pos\nSlow, dull,neg\n", "row 3: has 3 cells where 2"),
        ("a.csv", 'text,label\n"A, b",pos\n"Never, ever,neg\nOk,pos\n', "line 3: a quoted cell"),
        ("a.csv", "text,label\n".encode("utf-16-le"), "binary data"),
        ("a.csv.gz", gzip.compress(b"text,label\n" * 9)[:-9], "damaged"),
        ("a.csv.gz", "text,label\n", "damaged"),
        ("a.jsonl", '{"text": "a"}\n\n{"text": \n', "line 3: is not valid JSON"),
        ("a.json", "[" * 51 + "]" * 51, "limit of 50 levels"),
        ("a.json", "[" * 100_000, "limit of 50 levels"),
        ("a.json", '{"text": ["a"], "label": []}', "differ in length"),
        ("a.json", json.dumps([{n: 1} for n in range(5001)]), "limit of 5,000 columns"),
        ("a.xlsx", "text,label", "cannot be opened as a workbook"),
        ("a.parquet", "text,label", "not a Parquet file"),
        ("a.txt", "__label__a __label__b Both\n", "line 1: has 2 labels"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_faulty_file_gets_its_cause(save, name, content, message):
    with pytest.raises(InputError, match=message):
        read_table(save(name, content))


@pytest.mark.parametrize("limit", ["MAX_DOCUMENT_BYTES", "MAX_UNPACKED_BYTES"])
def test_limits(save, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 100)
    with pytest.raises(InputError, match="limit of 100 bytes"):
        read_corpus(save("a.csv.gz", gzip.compress(f"text,label\n{'é' * 51},pos\n".encode())))
