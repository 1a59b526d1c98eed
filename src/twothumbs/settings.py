"""The base of every table in a study file, and plain words for what is wrong with one."""

import json
from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError
from pydantic_core import ErrorDetails

from twothumbs.errors import InputError

S = TypeVar("S", bound="Settings")


class Settings(BaseModel):
    """Immutable, hashable settings that refuse unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class SettingsError(InputError):
    """Everything that is wrong with some settings, each as `key: cause`."""

    def __init__(self, problems: list[str]) -> None:
        super().__init__(problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(self.problems)


def validated(kind: type[S], values: Mapping[str, Any], place: str = "") -> S:
    """Build settings, or name all that is wrong with them. `place` is their table's key."""
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        raise SettingsError([_explain(kind, place, each) for each in error.errors()]) from None


def in_brief(values: Mapping[str, Any]) -> str:
    """
    >>> in_brief({"features.orders": [1, 2], "classifier.c": 0.1})
    'orders=[1,2] c=0.1'
    """
    return " ".join(
        f"{key.rpartition('.')[2]}="
        + (value if isinstance(value, str) else json.dumps(value, separators=(",", ":")))
        for key, value in values.items()
    )


def suggestion(wrong: str, choices: list[str]) -> str:
    """Offer the nearest of `choices`, or list them all.

    >>> suggestion("fodls", ["folds", "split"])
    'Did you mean "folds"?'
    """
    if nearest := get_close_matches(wrong.lower(), choices, n=1):
        return f'Did you mean "{nearest[0]}"?'
    return f"Choose from: {', '.join(choices)}."


def _explain(kind: type[Settings], place: str, error: ErrorDetails) -> str:
    keys, table = _follow(kind, error["loc"])
    context = error.get("ctx", {})
    match error["type"]:
        case "extra_forbidden":
            cause = f"unknown key. {suggestion(keys[-1], list(table.model_fields))}"
        case "missing":
            cause = "this key is required."
        case "union_tag_invalid":
            kinds = context["expected_tags"].replace("'", "").split(", ")
            cause = f'unknown kind "{context["tag"]}". {suggestion(context["tag"], kinds)}'
        case "value_error":
            cause = f"{str(context['error']).rstrip('.')}."
        case "model_type" | "model_attributes_type" | "dict_type":
            cause = f"should be a table, such as {{ key = value }}, not {error['input']!r}."
        case "tuple_type" | "list_type":
            cause = f"should be a list, such as [{error['input']!r}]."
        case _:
            cause = f"{error['msg'].removeprefix('Input ')}, not {error['input']!r}."
    key = ".".join(filter(None, [place, *keys]))
    return f"{key}: {cause}" if key else cause


def _follow(table: type[Settings], path: tuple[int | str, ...]) -> tuple[list[str], type[Settings]]:
    """The keys of pydantic's path, which also holds kinds, and the table that it ends in."""
    keys: list[str] = []
    kinds: dict[str, type[Settings]] = {}
    for step in map(str, path):
        if step in kinds:
            table, kinds = kinds[step], {}
            continue
        keys.append(step)
        field = table.model_fields.get(step)
        inner = list(_tables_in(field.annotation)) if field else []
        if len(inner) == 1:
            table = inner[0]
        elif inner:
            kinds = {each.model_fields["kind"].default: each for each in inner}
    return keys, table


def _tables_in(annotation: object) -> Iterator[type[Settings]]:
    if isinstance(annotation, type) and issubclass(annotation, Settings):
        yield annotation
    for argument in get_args(annotation):
        yield from _tables_in(argument)
