"""Let commands share a group of options, which Typer has no way to say."""

import inspect
from collections.abc import Callable
from dataclasses import is_dataclass
from functools import wraps
from typing import Annotated, Any, get_args, get_origin


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each dataclass parameter, and give the command the dataclass.

    `Annotated[Group, "a", "b"]` shows those fields alone.
    """
    parameters = inspect.signature(command).parameters.values()
    groups: dict[str, Any] = {}
    fields: dict[str, dict[str, inspect.Parameter]] = {}
    for each in parameters:
        annotated = get_origin(each.annotation) is Annotated
        group, *shown = get_args(each.annotation) if annotated else [each.annotation]
        if isinstance(group, type) and is_dataclass(group):
            groups[each.name], own = group, inspect.signature(group).parameters
            fields[each.name] = {name: own[name] for name in shown or own}

    @wraps(command)
    def flattened(**options: Any) -> None:
        for name, group in groups.items():
            options[name] = group(**{field: options.pop(field) for field in fields[name]})
        command(**options)

    flat = [each for each in parameters if each.name not in groups]
    flat += [field for group in fields.values() for field in group.values()]
    flat = [each.replace(kind=each.KEYWORD_ONLY) for each in flat]
    flattened.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    flattened.__annotations__ = {each.name: each.annotation for each in flat}
    return flattened
