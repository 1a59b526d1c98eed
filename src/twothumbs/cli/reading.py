"""The options of every command that reads a corpus."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from twothumbs.corpus.settings import CorpusSettings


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


@dataclass(frozen=True)
class ReadingOptions:
    text_column: TextColumn = None
    label_column: LabelColumn = None
    id_column: IdColumn = None
    fold_column: FoldColumn = None
    group_column: GroupColumn = None
    rating_column: RatingColumn = None
    negative_max: NegativeMax = None
    positive_min: PositiveMin = None
    encoding: Encoding = None
    pretokenized: Pretokenized = None

    def settings(self, path: str) -> "CorpusSettings":
        from twothumbs.corpus.settings import CorpusSettings
        from twothumbs.settings import validated

        return validated(CorpusSettings, {"path": path, **asdict(self)})
