"""The options of every command that reads a corpus."""

from typing import Annotated

import typer


def _column(name: str, holds: str) -> typer.models.OptionInfo:
    return typer.Option(f"--{name}-column", metavar="NAME", help=f"The column of {holds}.")


TextColumn = Annotated[str | None, _column("text", "texts")]
LabelColumn = Annotated[str | None, _column("label", "labels")]
IdColumn = Annotated[str | None, _column("id", "document ids")]
FoldColumn = Annotated[str | None, _column("fold", "your own folds")]
GroupColumn = Annotated[str | None, _column("group", "groups that must not span folds")]
RatingColumn = Annotated[str | None, _column("rating", "ratings")]
NegativeMax = Annotated[
    float | None,
    typer.Option("--negative-max", metavar="RATING", help="Ratings up to this are negative."),
]
PositiveMin = Annotated[
    float | None,
    typer.Option("--positive-min", metavar="RATING", help="Ratings from this up are positive."),
]
Encoding = Annotated[
    str | None,
    typer.Option("--encoding", metavar="NAME", help="The text's encoding, such as cp1251."),
]
Pretokenized = Annotated[
    bool | None,
    typer.Option(
        "--pretokenized/--raw", help="Whether the texts are already tokens between spaces."
    ),
]
