"""`twothumbs check`: what was read, and what is suspicious in it."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from twothumbs.cli.options import AsJson
from twothumbs.core.errors import TwoThumbsWarning
from twothumbs.tables.options import ReadingOptions

if TYPE_CHECKING:
    from twothumbs.corpus.corpus import Corpus
    from twothumbs.study.analysis.audit import Audit

_MODEL_WRITTEN = " (model-written and model-labelled)"


def check(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH...", help="A table, folder, archive or named data set, or several files."
        ),
    ],
    reading: ReadingOptions,
    as_json: AsJson = False,
) -> None:
    import json
    from dataclasses import asdict, replace
    from warnings import catch_warnings

    from twothumbs.cli.console import progress_bars, remark, say
    from twothumbs.corpus.reader import inspect_corpus
    from twothumbs.study.analysis.audit import audit_corpus

    with progress_bars() as progress:
        with catch_warnings(record=True, action="always", category=TwoThumbsWarning) as doubts:
            corpus = inspect_corpus(reading.settings(paths), progress)
        progress("Checking", 0)
        audit = audit_corpus(corpus)
    audit = replace(audit, warnings=[*(str(each.message) for each in doubts), *audit.warnings])
    if as_json:
        about = {"format": 1, "name": corpus.name, "model_written": corpus.model_written}
        about |= {"aspects": corpus.mentions} if corpus.aspects else {}
        print(json.dumps({**about, **asdict(audit), "notes": corpus.notes}, indent=2))
    else:
        for line in _describe(corpus, audit):
            say(line)
    for warning in audit.warnings:
        remark(f"warning: {warning}", "yellow")


def _describe(corpus: "Corpus", audit: "Audit") -> Iterator[str]:
    from twothumbs.core.wording import counted

    def tally(counts: dict[str, int]) -> str:
        return ", ".join(f"{name}: {count:,}" for name, count in counts.items())

    lengths = audit.lengths
    exact, near = audit.exact_duplicates.all, audit.near_duplicates.all
    facts = {
        "Corpus": corpus.name + (_MODEL_WRITTEN if corpus.model_written else ""),
        "Credit": corpus.citation,
        "Documents": f"{audit.documents:,}, {'tokenised' if corpus.pretokenized else 'raw text'}",
        "Classes": tally(audit.labels) or "none",
        "Aspects": tally(corpus.mentions),
        "Ratings": tally(audit.ratings),
        "Splits": tally(Counter(corpus.splits or ())),
        "Folds": corpus.folds and f"{len(set(corpus.folds)):,}",
        "Groups": corpus.groups and f"{len(set(corpus.groups)):,}",
        "Words": f"{lengths.shortest:,} to {lengths.longest:,}, median {lengths.median:,.0f}",
        "Unlabelled": f"{audit.unlabelled:,}",
        "Empty": f"{audit.empty:,}",
        "Duplicates": f"{exact.documents:,} in {counted(exact.count, 'set')}",
        "Near duplicates": f"{near.documents:,} in {counted(near.count, 'set')}",
        "Rating in text": f"{audit.rating_phrases.documents:,}",
    }
    yield from (f"{name:<17}{fact}" for name, fact in facts.items() if fact)
    if corpus.notes:
        yield from ("", *corpus.notes)
