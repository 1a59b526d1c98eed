"""`twothumbs compare`: significance tests on any systems' predictions."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from twothumbs.cli.reading import Encoding


class _Test(StrEnum):
    permutation = "permutation"
    sign = "sign"
    mcnemar = "mcnemar"


def compare(
    files: Annotated[
        list[Path],
        typer.Argument(
            help="Two or more tables with the columns id, label and predicted (or id and score), "
            "or folders of SVMlight files.",
            metavar="FILE",
        ),
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print everything as JSON.")] = False,
    test: Annotated[_Test, typer.Option(help="The test that decides.")] = _Test.permutation,
    level: Annotated[float, typer.Option(help="The two-sided significance level.")] = 0.05,
    resamples: Annotated[int, typer.Option(help="Swaps in the permutation test.")] = 5000,
    seed: Annotated[int, typer.Option(help="The seed for those swaps.")] = 0,
    encoding: Encoding = None,
) -> None:
    """Test which of several systems' predictions really differ."""
    from twothumbs.cli.console import stdout
    from twothumbs.report import comparison

    result = comparison.compare(
        *files, test=test.value, level=level, resamples=resamples, seed=seed, encoding=encoding
    )
    if as_json:
        typer.echo(result.to_json())
    else:
        stdout.print(result, crop=False)
