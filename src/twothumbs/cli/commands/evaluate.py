"""`twothumbs evaluate`: the deployment test."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from twothumbs.cli.options import AsJson, Mappings, label_mapping
from twothumbs.cli.sending import model_in_use
from twothumbs.core.wording import percent
from twothumbs.systems.llm.options import SendingOptions
from twothumbs.tables.options import ReadingOptions

if TYPE_CHECKING:
    from twothumbs.judging.deployment import TestSetScores
    from twothumbs.systems.model.card import Card


def evaluate(
    model_file: Annotated[Path, typer.Argument(metavar="MODEL", help="A file from `train`.")],
    paths: Annotated[list[str], typer.Argument(metavar="PATH...", help="Labelled reviews.")],
    reading: ReadingOptions,
    sending: SendingOptions,
    as_json: AsJson = False,
    mapping: Mappings = None,
) -> None:
    import json

    from twothumbs.cli.console import progress_bars, remark, say, stdout
    from twothumbs.corpus.reader import load_corpus
    from twothumbs.judging.deployment import deploy, with_answers
    from twothumbs.judging.scores import as_json as plain
    from twothumbs.judging.significance import SignificanceSettings, signature
    from twothumbs.report.tables.aspects import each_aspect_table
    from twothumbs.report.terminal.layout import TerminalTable
    from twothumbs.report.terminal.results import system_details
    from twothumbs.study.analysis.audit import audit_corpus

    pairs, settings = label_mapping(mapping), reading.settings(paths)
    with model_in_use(model_file, sending) as (model, _):
        with progress_bars() as progress:
            corpus = load_corpus(settings, progress, model.joined_columns, model.aspects)
        scores = deploy(model, with_answers(corpus, model.questions, pairs)).scores
    card = model.card
    notes = [*corpus.notes, *(card.notes if card else [])]
    if corpus.model_written:
        notes.append("These reviews are model-written and model-labelled.")
    if scores.seen_in_training:
        notes.append(scores.left_out)
    signed = signature(corpus.fingerprint, "deployment", SignificanceSettings(), 0)
    notes += [f"warning: {warning}" for warning in audit_corpus(corpus).warnings]
    for note in notes:
        remark(note)
    if as_json:
        held_out = card and {
            "correct": card.correct,
            "total": card.total,
            "accuracy": card.accuracy,
        }
        about = {"held_out": held_out, "notes": notes, "signature": signed}
        typer.echo(json.dumps({"format": 1, **plain(scores), **about}, indent=2))
        return
    if model.classes and any(corpus.labels):
        say("\n".join(_describe(scores, card)) + "\n")
        stdout.print(system_details(corpus.name, scores))
    if scores.aspects:
        stdout.print(TerminalTable(each_aspect_table(model_file.name, scores.aspects)))
    say(f"\n{signed}")


def _describe(scores: "TestSetScores", card: "Card | None") -> Iterator[str]:
    from twothumbs.systems.model.card import accuracy_in_full

    yield f"Accuracy here       {accuracy_in_full(scores.correct, scores.total, scores.interval)}"
    if card:
        yield f"Held out, its own   {accuracy_in_full(card.correct, card.total, card.interval)}"
    yield f"Majority baseline   {percent(scores.majority)}"
    yield f"Unknown words       {percent(scores.unknown_word_rate)}"
    yield f"No known word       {scores.no_known_words:,} of the texts"
