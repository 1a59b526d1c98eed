"""The [corpus] table of a study file."""

from twothumbs.settings import Settings


class CorpusSettings(Settings):
    """Where the documents are, and whatever about them is not obvious."""

    path: str
    pretokenized: bool | None = None
    encoding: str | None = None
    text_column: str | None = None
    label_column: str | None = None
    id_column: str | None = None
    fold_column: str | None = None
    group_column: str | None = None
    rating_column: str | None = None
    negative_max: float | None = None
    positive_min: float | None = None

    @property
    def column_names(self) -> list[str]:
        """The columns that are asked for by name."""
        return [name for key, name in self if key.endswith("_column") and name]
