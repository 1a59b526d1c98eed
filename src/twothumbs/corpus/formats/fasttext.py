"""fastText's lines: `__label__pos A delight.`"""

import re

from twothumbs.corpus.tables.table import Table
from twothumbs.errors import InputError

LABEL = re.compile(r"(?<!\S)__label__([^\s,]+)(?: ?,)?\s*")


def parse_fasttext(lines: list[str], place: str) -> Table:
    rows = {}
    for number, line in enumerate(lines, 1):
        if len(labels := LABEL.findall(line)) > 1:
            raise InputError(f"{place}, line {number}: has {len(labels)} labels. Keep one.")
        if line.strip():
            rows[number] = [LABEL.sub("", line).strip(" \t"), "".join(labels)]
    return Table(["text", "label"], list(rows.values()), numbers=list(rows))
