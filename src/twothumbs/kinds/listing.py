"""A list of kinds, in which a study file's tables and a model file's parts find their types."""

from collections.abc import Iterator
from typing import Any, Generic, TypeVar

from twothumbs import storage
from twothumbs.kinds.contract import Kind, ModelPart
from twothumbs.settings import InnerProblems, suggestion, validated_within

K = TypeVar("K", bound=Kind)


class Kinds(Generic[K]):
    def __init__(self) -> None:
        self.by_name: dict[str, type[K]] = {}
        self.default = ""

    def __iter__(self) -> Iterator[type[K]]:
        return iter(self.by_name.values())

    def add(self, *kinds: type[K], default: type[K] | None = None) -> None:
        """List some kinds. `default` is the one that a table with no `kind` means."""
        self.by_name |= {_name_of(kind): kind for kind in kinds}
        self.default = _name_of(default) if default else self.default

    def named_in(self, table: object) -> type[K] | None:
        """The kind that a table names, unless the table is at fault."""
        if isinstance(table, Kind):
            return self.by_name.get(table.kind)
        name = table.get("kind", self.default) if isinstance(table, dict) else None
        return self.by_name.get(name) if isinstance(name, str) else None

    def settings_from(self, table: Any) -> Any:
        """Check a table against the kind that it names."""
        if isinstance(table, Kind):
            return table
        if not isinstance(table, dict):
            raise ValueError(f"should be a table, such as {{ key = value }}, not {table!r}")
        if kind := self.named_in(table):
            return validated_within(kind, table)
        name = str(table["kind"])
        raise InnerProblems(
            [([], f'unknown kind "{name}". {suggestion(name, list(self.by_name))}')]
        )

    def stored(self, part: ModelPart) -> dict[str, Any]:
        return {"type": part.saved_as, "fields": storage.taken_apart(part, type(part))}

    def restored(self, stored: Any) -> ModelPart:
        """Rebuild a part. A file can name only the types that the listed kinds declare."""
        types = {part.saved_as: part for kind in self for part in kind.saved_parts}
        return storage.put_together(stored["fields"], types[stored["type"]])


def _name_of(kind: type[Kind]) -> str:
    return kind.model_fields["kind"].default
