"""The [corpus] table of a study file."""

from typing import Annotated

from pydantic import Field

from twothumbs.settings import Settings

NameOrNumber = Annotated[str, Field(coerce_numbers_to_str=True)]


class CorpusSettings(Settings):
    """Where the documents are, and whatever about them is not obvious."""

    path: str
    pretokenized: bool | None = None
    encoding: str | None = None
    text_column: NameOrNumber | None = None
    label_column: NameOrNumber | None = None
    id_column: NameOrNumber | None = None
    fold_column: NameOrNumber | None = None
    group_column: NameOrNumber | None = None
    rating_column: NameOrNumber | None = None
    negative_max: float | None = None
    positive_min: float | None = None

    @property
    def column_names(self) -> list[str]:
        """The columns that are asked for by name."""
        return [name for key, name in self if key.endswith("_column") and name]
