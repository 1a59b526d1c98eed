"""How to read reviews: the keys of a study file's [corpus], and the options of the same names."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from twothumbs.core.options import Flag
from twothumbs.core.settings import Settings, validated


def _one_or_several(value: Any) -> str | tuple[str, ...] | None:
    if value is None:
        return None
    names = value if isinstance(value, list | tuple) else [value]
    if any(isinstance(name, bool) or not isinstance(name, str | int) for name in names):
        raise ValueError(f"should be a name, a number or a list of them, not {value!r}")
    return str(names[0]) if len(names) == 1 else tuple(map(str, names)) or None


def as_list(names: str | Sequence[str] | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


NameOrNumber = Annotated[str, Field(coerce_numbers_to_str=True)]
OneOrSeveral = Annotated[str | Sequence[str] | None, BeforeValidator(_one_or_several)]
Quotes = Literal["csv", "backslash", "text"]
_FOR_ANY_SOURCE = {"path", "pretokenized", "encoding"}


def _column(holds: str) -> Flag:
    return Flag("NAME", f"The column of {holds}.")


class FileOptions(Settings):
    """What it takes to find a file's cells, where that is not obvious."""

    encoding: Annotated[str | None, Flag("NAME", "The text's encoding, such as cp1251.")] = None
    sheet: Annotated[
        OneOrSeveral, Flag("NAME", "A workbook's sheet. Repeat it to read several.")
    ] = None
    separator: Annotated[str | None, Flag("MARK", "What parts the columns, such as @ or tab.")] = (
        None
    )
    quotes: Annotated[
        Quotes | None, Flag(None, "How cells are quoted. With text, they are not.")
    ] = None


class TextOptions(FileOptions):
    """And what it takes to find its texts."""

    text_column: Annotated[OneOrSeveral, _column("texts. Repeat it to join several")] = None

    def settings(self, path: str | Sequence[str]) -> "CorpusSettings":
        """These options, for one source."""
        return validated(CorpusSettings, {**dict(self), "path": path})


class ReadingOptions(TextOptions):
    """And what it takes to find all the rest."""

    pretokenized: Annotated[
        bool | None, Flag(None, "Whether the texts are already tokens between spaces.", "--raw")
    ] = None
    id_column: Annotated[NameOrNumber | None, _column("document ids")] = None
    label_column: Annotated[NameOrNumber | None, _column("labels")] = None
    aspect_column: Annotated[OneOrSeveral, _column("one aspect's polarity. Repeat it")] = None
    tags_column: Annotated[NameOrNumber | None, _column("tags, such as price;sound")] = None
    fold_column: Annotated[NameOrNumber | None, _column("your own folds")] = None
    group_column: Annotated[NameOrNumber | None, _column("groups whose rows belong together")] = (
        None
    )
    rating_column: Annotated[NameOrNumber | None, _column("ratings")] = None
    negative_max: Annotated[float | None, Flag("RATING", "Ratings up to this are negative.")] = None
    positive_min: Annotated[float | None, Flag("RATING", "Ratings from this up are positive.")] = (
        None
    )
    neutral: Annotated[
        bool | None, Flag(None, "Keep the ratings between the two as a third class, neu.")
    ] = None

    @property
    def column_names(self) -> list[str]:
        """The columns that are asked for by name."""
        return [name for key, names in self if key.endswith("_column") for name in as_list(names)]


class AnswerOptions(ReadingOptions):
    """For tables of answers. A column that is named here need not be in every table."""

    answer_column: Annotated[OneOrSeveral, _column("answers. Repeat it for several systems")] = None


ForAnswers = Annotated[
    AnswerOptions,
    *("answer_column", "id_column", "label_column", "group_column"),
    *FileOptions.model_fields,
]
ForExports = Annotated[
    ReadingOptions,
    *TextOptions.model_fields,
    *("id_column", "label_column", "aspect_column", "tags_column"),
    *("rating_column", "negative_max", "positive_min", "neutral"),
]
ForUnlabelled = Annotated[ReadingOptions, *TextOptions.model_fields, "id_column", "pretokenized"]


class CorpusSettings(ReadingOptions):
    """Where the documents are, and whatever about them is not obvious."""

    path: Annotated[str | tuple[str, ...], BeforeValidator(_one_or_several)]
    """A file, a folder, an archive or a named set; or several files, which are read as one."""

    @property
    def paths(self) -> list[str]:
        return as_list(self.path)

    @property
    def place(self) -> str:
        """What a message calls the source."""
        first, *others = self.paths
        return f"{first} and {len(others):,} more" if others else first

    @property
    def for_tables(self) -> list[str]:
        """The keys that are set, and that only a table has a use for."""
        given = self.model_dump(exclude_none=True, exclude=_FOR_ANY_SOURCE)
        return [key for key, value in given.items() if value is not False]
