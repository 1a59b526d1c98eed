"""`twothumbs predict`: label new text with a saved model."""

import csv
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TextIO

import typer

from twothumbs.cli.reading import TextOptions
from twothumbs.cli.streams import output_has_failed
from twothumbs.files import replacing, spare_inputs

_COLUMNS = ["id", "predicted", "score", "probability", "no_known_words"]


def predict(
    model_file: Annotated[Path, typer.Argument(metavar="MODEL", help="A file from `train`.")],
    path: Annotated[str, typer.Argument(help="Reviews, or - for lines from standard input.")],
    reading: TextOptions,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the CSV here, and do not print it.")
    ] = None,
) -> None:
    """Label reviews with a saved model, as CSV."""
    from twothumbs.cli.console import remark
    from twothumbs.corpus.streaming import stream_documents
    from twothumbs.model.saved import load_model
    from twothumbs.report.escaping import printable
    from twothumbs.spreadsheet import spreadsheet_text
    from twothumbs.wording import counted

    if out:
        spare_inputs(out, [model_file, path])
    model, unknown = load_model(model_file), 0
    with _destination(out) as file:
        writer, header = csv.writer(file, lineterminator="\n"), [_COLUMNS]
        shown = printable if file.isatty() else str
        for batch in stream_documents(reading.settings(path), joined=model.joined_columns):
            for note in batch.notes:
                remark(note)
            verdicts = model.classify(batch.texts, pretokenized=batch.pretokenized)
            probabilities = verdicts.probabilities
            rows = zip(
                map(shown, map(spreadsheet_text, batch.ids)),
                map(shown, map(spreadsheet_text, verdicts.predicted)),
                verdicts.scores.tolist(),
                [""] * len(batch.ids) if probabilities is None else probabilities.round(6).tolist(),
                ["true" if known == 0 else "false" for known in verdicts.known_words],
                strict=True,
            )
            writer.writerows([*header, *rows])
            file.flush()
            header, unknown = [], unknown + int((verdicts.known_words == 0).sum())
            if output_has_failed():
                break
        writer.writerows(header)
    if unknown:
        remark(f"warning: {counted(unknown, 'text')} had no word that the model knows.", "yellow")


@contextmanager
def _destination(out: Path | None) -> Iterator[TextIO]:
    if out is None:
        yield sys.stdout
        return
    with replacing(out) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file
