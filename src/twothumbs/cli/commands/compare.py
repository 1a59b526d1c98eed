"""`twothumbs compare`: significance tests on any systems' predictions."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo

from twothumbs import comparing
from twothumbs.cli.console import remark, stdout
from twothumbs.cli.options import AsJson, Mappings, label_mapping
from twothumbs.core.outputs import check_folder
from twothumbs.judging.significance import SignificanceSettings
from twothumbs.report.comparison import FILES, Comparison
from twothumbs.tables.options import ForAnswers


def compare(
    files: Annotated[
        list[Path],
        Argument(
            help="Two or more tables with the columns id, label and predicted (or id and score), "
            "or folders of SVMlight files. Or several studies' result folders, to compare their "
            "systems across the corpora.",
            metavar="FILE",
        ),
    ],
    significance: SignificanceSettings,
    reading: ForAnswers,
    gold: Annotated[
        str | None, Option(metavar="PATH", help="The true labels: a table, or any corpus.")
    ] = None,
    common_rows: Annotated[
        bool, Option("--common-rows", help="Compare on the documents that every system answered.")
    ] = False,
    gate: Annotated[
        bool,
        Option("--gate", help="Exit with 3 unless the second is shown to be within --margin."),
    ] = False,
    mapping: Mappings = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="Draws other swaps.  [default: 0]")
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write a page and tables here.")] = None,
    as_json: AsJson = False,
) -> None:
    inputs = [*files, Path(gold)] if gold else files
    if out:
        check_folder(out, "compare", FILES, inputs)
    result = comparing.compare(
        *files,
        gold=gold,
        gate=gate,
        common_rows=common_rows,
        mapping=label_mapping(mapping),
        seed=seed,
        **significance.model_dump(exclude_unset=True),
        **reading.model_dump(exclude_unset=True),
    )
    if as_json:
        echo(result.to_json())
    else:
        stdout.print(result, crop=False)
    if out:
        result.save(out, inputs)
        remark(f"The page and tables are in {out}. Open {out / 'report.html'}.")
    if isinstance(result, Comparison) and result.gate and not result.gate.passed:
        raise Exit(3)
