"""Plain text: a document a line, or one document with a token a line."""

import re
from collections.abc import Iterator

from twothumbs.tables.formats.format import Format, TableFile
from twothumbs.tables.table import Block, Column, Rereading, Table, in_blocks

_SENTENCE_END = re.compile(r"\n[ \t\n]*\n")


def _read_lines(file: TableFile) -> Table:
    def blocks() -> Iterator[Block]:
        return in_blocks(enumerate(([line] for line in file.lines()), 1), all_text=True)

    return Table([Column("text")], Rereading(blocks), ["Read a document a line."], plain_lines=True)


def _read_tagged(file: TableFile) -> Table:
    return Table.of(["text"], [[parse_tagged("".join(file.texts()))[0]]])


def parse_tagged(content: str) -> tuple[str, str | None]:
    r"""The text, with a sentence a line, and the tags if every token has one.

    A line holds a token, perhaps with a tab and its tag. A blank line ends a sentence.

    >>> parse_tagged("Not\tRB\nbad\tJJ\n\nGo\tVB\n")
    ('Not bad\nGo', 'RB JJ VB')
    """
    content = content.replace("\r\n", "\n").replace("\r", "\n").strip(" \t\n")
    sentences, tags = [], []
    for sentence in _SENTENCE_END.split(content):
        lines = [line.partition("\t") for line in sentence.split("\n")]
        tokens = [token for token, _, _ in lines]
        if " " in sentence and "\t" in sentence:
            # A space inside a token would put the tags out of step.
            tokens = [token.strip(" ").replace(" ", "\xa0") for token in tokens]
        sentences.append(" ".join(tokens))
        tags += [tag.partition("\t")[0].strip() for token, _, tag in lines if token]
    return "\n".join(sentences), " ".join(tags) if all(tags) else None


def is_tagged(name: str) -> bool:
    """Whether a file of this name holds tokens, and not raw text.

    >>> is_tagged("POS/cv000_29590.TAG")
    True
    """
    return name.lower().endswith(TAGGED.endings)


LINES = Format((".pos", ".neg", ".neu"), _read_lines)
TAGGED = Format((".tag",), _read_tagged)
