"""`twothumbs predict`: label new text with a saved model."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from twothumbs.cli.sending import model_in_use
from twothumbs.cli.streams import output_has_failed
from twothumbs.core.outputs import check_file, check_standard_output, writing_file
from twothumbs.systems.llm.options import SendingOptions
from twothumbs.tables.options import ForUnlabelled

if TYPE_CHECKING:
    from twothumbs.tables.table import Row


def predict(
    model_file: Annotated[Path, Argument(metavar="MODEL", help="A file from `train`.")],
    paths: Annotated[
        list[str], Argument(metavar="PATH...", help="Reviews, or - for lines from standard input.")
    ],
    reading: ForUnlabelled,
    sending: SendingOptions,
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write .xlsx, .csv, .tsv, .parquet, .json or .jsonl."),
    ] = None,
    keep_columns: Annotated[
        bool, Option("--keep-columns", help="Give back every row and column.")
    ] = False,
    target_accuracy: Annotated[
        float | None,
        Option(metavar="SHARE", help="Mark rows for review, so that the rest are this accurate."),
    ] = None,
    sample: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Draw N rows for a person to check, for `shares`."),
    ] = None,
    seed: Annotated[int, Option(metavar="N", min=0, help="Draws another sample.")] = 0,
) -> None:
    from twothumbs.labelling.predict.labelling import start_labelling
    from twothumbs.report.escaping import printable
    from twothumbs.tables.files import CSV, format_of
    from twothumbs.tables.formats.separated import stream_separated
    from twothumbs.tables.table import Block, Table

    if out:
        check_file(out, "predict", [model_file, *paths])
    else:
        check_standard_output([model_file, *paths])
    written_as = format_of(out) if out else CSV
    with model_in_use(model_file, sending) as (model, foretell):
        work = start_labelling(
            model,
            reading.settings(paths),
            keep_columns=keep_columns,
            target_accuracy=target_accuracy,
            sample=sample,
            seed=seed,
            check_length=written_as.check_length,
        )
        if not isinstance(work.reviews.batches, Iterator):
            foretell(map(work.texts_of, work.reviews.batches))
        said: set[str] = set()
        blocks = map(Block, _remarking(work.rows(), work.notes, said))
        whole = keep_columns or sample is not None
        table = Table(work.columns, blocks, work.notes, for_spreadsheet=whole)
        if out:
            with writing_file(out, "predict") as draft:
                written_as.save(draft, table)
        else:
            shown = printable if sys.stdout.isatty() else str
            stream_separated(sys.stdout, table, shown=shown)
    _remark([*work.notes, *work.summary(out)], said)


def _remarking(
    batches: Iterable[list["Row"]], notes: list[str], said: set[str]
) -> Iterator[list["Row"]]:
    """Say how the input was read as soon as that is known, since it may never end."""
    for rows in batches:
        _remark(notes, said)
        yield rows
        if output_has_failed():
            return


def _remark(notes: list[str], said: set[str]) -> None:
    for note in notes:
        if note not in said:
            from twothumbs.cli.console import remark

            said.add(note)
            remark(note, "yellow" if note.startswith("warning") else None)
