"""The texts to label, a batch at a time, each with the cells that it will be written back with."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from twothumbs.core import limits
from twothumbs.core.files import STANDARD_INPUT
from twothumbs.corpus.archives import has_members
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.datasets import locate
from twothumbs.corpus.table_texts import documents_among, text_and_id, text_of
from twothumbs.project.file import is_project
from twothumbs.tables.files import open_table
from twothumbs.tables.formats.plain import is_tagged
from twothumbs.tables.options import CorpusSettings
from twothumbs.tables.table import BLOCK_ROWS, Column, Rereading, Row, Table, cell

_BATCH_ROWS, _BATCH_CHARACTERS = 4 * BLOCK_ROWS, 40_000_000
"""Where only ids are held. Batches are large, since a model looks up each one's words anew."""
_ID, _TEXT = Column("id"), Column("text")


@dataclass(frozen=True)
class Batch:
    rows: list[Row]
    texts: list[str]


@dataclass(frozen=True)
class Reviews:
    place: str
    columns: list[Column]
    batches: Rereading[Batch] | list[Batch] | Iterator[Batch]
    """Those of standard input can be gone through only once."""
    pretokenized: bool
    notes: list[str]
    """It grows as the batches are read."""


def open_reviews(settings: CorpusSettings, joined: Sequence[str], whole: bool) -> Reviews:
    """Each text comes with its `whole` row, or else with its id.

    `joined` are the columns that the model's training texts were put together from.
    """
    if settings.paths == [STANDARD_INPUT]:
        return _from_standard_input(settings, whole)
    path = locate(settings.paths[0])
    if len(settings.paths) == 1 and is_project(path):
        from twothumbs.project.table import ProjectTable

        project = ProjectTable.at(path)
        return _from_table(project.table(), project.settings(settings), (), whole, False)
    if len(settings.paths) == 1 and not has_members(path):
        table = open_table(path, settings, [*settings.column_names, *joined])
        pretokenized = (
            is_tagged(path.name) if settings.pretokenized is None else settings.pretokenized
        )
        return _from_table(table, settings, joined, whole, pretokenized)

    from twothumbs.corpus.reader import read_documents, read_source

    if isinstance(found := read_source(settings, joined=joined), Table):
        return _from_table(found, settings, joined, whole, bool(settings.pretokenized))
    documents = read_documents(settings, found=found)
    if whole:
        documents.notes.append("This is not a table, so each text comes back with its id alone.")
    parts = range(0, len(documents), _BATCH_ROWS)
    batches = [_as_batch(documents, whole, slice(at, at + _BATCH_ROWS)) for at in parts]
    columns = [_ID, _TEXT] if whole else [_ID]
    return Reviews(settings.place, columns, batches, documents.pretokenized, documents.notes)


def _from_standard_input(settings: CorpusSettings, whole: bool) -> Reviews:
    """Lines are passed on as they come, since a person or a pipe may wait for each answer."""
    from twothumbs.corpus.streaming import stream_documents

    notes: list[str] = []

    def batches() -> Iterator[Batch]:
        for lines in stream_documents(settings):
            notes.extend(lines.notes)
            yield _as_batch(lines, whole, slice(None))

    columns = [_ID, _TEXT] if whole else [_ID]
    return Reviews(settings.place, columns, batches(), bool(settings.pretokenized), notes)


def _as_batch(documents: Corpus, with_text: bool, part: slice) -> Batch:
    ids, texts = documents.ids[part], documents.texts[part]
    return Batch(list(map(list, zip(ids, texts, strict=True) if with_text else zip(ids))), texts)


def _from_table(
    table: Table, settings: CorpusSettings, joined: Sequence[str], whole: bool, pretokenized: bool
) -> Reviews:
    text_at, id_at = text_and_id(table, settings, joined, needs_id=not whole)
    numbered = whole and table.plain_lines

    def blocks() -> Iterator[Batch]:
        done = 0
        for block in table.blocks:
            rows = block.rows if whole else documents_among(block.rows)
            if table.plain_lines:
                texts = [text for (text,) in rows]
            else:
                texts = [text_of(row, text_at) for row in rows]
            numbers = range(done + 1, (done := done + len(rows)) + 1)
            limits.check_documents(texts, settings.place, numbers)
            if numbered:
                rows = [[str(number), *row] for number, row in zip(numbers, rows, strict=True)]
            elif not whole:
                ids = map(str, numbers) if id_at is None else (cell(r[id_at]).strip() for r in rows)
                rows = [[name] for name in ids]
            yield Batch(rows, texts)

    columns = [_ID, _TEXT] if numbered else table.columns if whole else [_ID]
    batches = Rereading(blocks if whole else lambda: _enlarged(blocks()))
    return Reviews(settings.place, columns, batches, pretokenized, table.notes)


def _enlarged(batches: Iterator[Batch]) -> Iterator[Batch]:
    large, characters = Batch([], []), 0
    for batch in batches:
        large.rows.extend(batch.rows)
        large.texts.extend(batch.texts)
        characters += sum(map(len, batch.texts))
        if len(large.rows) >= _BATCH_ROWS or characters >= _BATCH_CHARACTERS:
            yield large
            large, characters = Batch([], []), 0
    if large.rows:
        yield large
