"""A kind: settings that say what they can do, and what a report should say of them."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pkgutil import resolve_name
from types import GenericAlias
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from pydantic import Field

from twothumbs.core import storage
from twothumbs.core.settings import InnerProblems, Settings, suggestion, validated_within
from twothumbs.core.wording import assignments, quoted, short_key
from twothumbs.systems.kinds.workspace import Workspace
from twothumbs.systems.llm.line import Line
from twothumbs.systems.llm.server import Server

SCIKIT_LEARN = {
    "scikit-learn": "Pedregosa et al. (2011). Scikit-learn: machine learning in Python. JMLR 12."
}
Unsaved = Field(exclude=True)
"""Marks a field of a `ModelPart` that a model file leaves out. It needs a default."""


@dataclass(frozen=True)
class Method:
    """What the reports say of one kind, as a study used it."""

    phrase: str
    """What it is, for the middle of a sentence: "logistic regression"."""
    sentences: list[str] = field(default_factory=list)
    """What a reader needs in order to understand it."""
    details: list[str] = field(default_factory=list)
    """Sentences for which a short report may have no room, the most needed first."""
    sources: dict[str, str] = field(default_factory=dict)
    """The work to cite, by what it was used for."""


class Sender(Protocol):
    """A fitted part that sends texts to a server."""

    @property
    def server(self) -> Server: ...

    def connect(self, line: Line) -> None:
        """From now on it sends by this line."""

    def rehearse(self, line: Line, texts: Sequence[str]) -> None:
        """Give this line, and not its own, the requests that these texts need."""


class ModelPart(ABC):
    """A fitted thing. If it is saved, it is a frozen dataclass of arrays and plain values."""

    saved_as: ClassVar[str]
    """Its name in a model file, which must never change."""
    reads_slowly: ClassVar[bool] = False
    """Whether it takes so long over new text that an analysis should give it little."""

    def size(self) -> int | None:
        """The bytes that it needs in order to work, if they are known."""
        return storage.size(self, type(self))

    @property
    def notes(self) -> list[str]:
        """What a saved model's card should say of it."""
        return []

    @property
    def senders(self) -> list[Sender]:
        """Itself or its own parts, where they send texts anywhere."""
        return []


def size_of(parts: Iterable[ModelPart]) -> int | None:
    """Those that are stored whole are measured together, since they may share their arrays."""
    parts = list(parts)
    whole = tuple(part for part in parts if type(part).size is ModelPart.size)
    sizes = [part.size() for part in parts if part not in whole]
    sizes += [storage.size(whole, GenericAlias(tuple, tuple(map(type, whole))))] if whole else []
    return None if None in sizes else sum(filter(None, sizes))


def same_shape(what: str, shape: tuple[int, ...], *expected: int | None) -> None:
    """Refuse an array from a model file, unless it has these sizes. None stands for any."""
    sizes = zip(shape, expected, strict=False)
    if len(shape) != len(expected) or any(wanted not in (None, size) for size, wanted in sizes):
        raise ValueError(f"the size of its {what} does not fit the rest")


class Kind(Settings):
    """The base of `Features` and `Classifier`. Whatever it gives a task is in that task's key."""

    kind: str

    saved_parts: ClassVar[tuple[type[ModelPart], ...]] = ()
    """The types in which a model file holds what it has learned."""
    depends_on_seed: ClassVar[bool] = False

    @property
    def why_no_new_text(self) -> str | None:
        """Why it can judge only the corpus's own documents, as a clause: "needs tags"."""
        return None

    @property
    def why_not_saved(self) -> str | None:
        """Why it cannot go into a model file, as a clause."""
        return self.why_no_new_text

    @property
    def servers(self) -> list[Server]:
        """Where it would send texts, which needs the user's leave."""
        return []

    @property
    def missing_extra(self) -> str | None:
        """What must be installed before it can run, as a sentence that starts in lower case."""
        return None

    def check(self, workspace: Workspace) -> None:
        """Refuse what cannot work, quickly and before any long work starts."""

    @property
    @abstractmethod
    def name(self) -> str:
        """A short name, such as "SVM"."""

    @property
    def definition(self) -> str:
        """Its name, with the settings that are not defaults."""
        return self._with_settings(self.name)

    def phrase(self, key: str) -> str:
        """The value of one setting, for a sentence that compares it with another value."""
        if key == "kind":
            return self.name
        value = self.flat_settings().get(key)
        if value is None:
            return f"the default {short_key(key)}"
        return quoted(assignments({key: value}))

    @classmethod
    @abstractmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        """Describe all of a study's uses of this kind together."""

    def disclosures(self, workspace: Workspace) -> list[str]:
        """What a reader must be told beside its scores, each to follow "For this system, "."""
        return []

    def notes(self, workspace: Workspace, seed: int) -> list[str]:
        """Lesser things that happened on the way. Its tasks have run."""
        return []

    def libraries(self, workspace: Workspace) -> dict[str, str]:
        """The versions of the libraries that it uses beyond twothumbs's own, for the record."""
        return {}

    def flat_settings(self) -> dict[str, object]:
        """Every setting, with those of an inner table under dotted keys."""
        return dict(_flattened(self.model_dump()))

    def _with_settings(self, gist: str, *said: str) -> str:
        changes = self.model_dump(exclude_defaults=True, exclude={"kind", *said})
        return f"{gist}, {assignments(changes)}" if changes else gist


def _flattened(table: dict[str, object], within: str = "") -> Iterator[tuple[str, object]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{within}{key}.")
        else:
            yield within + key, value


K = TypeVar("K", bound=Kind)


class Kinds(Generic[K]):
    def __init__(self) -> None:
        self.by_name: dict[str, type[K] | str] = {}
        """Each kind, or else its home, from which it is imported when it is first needed."""
        self.default = ""
        self.shared_parts: list[str] = []
        """The homes of the saved types that belong to no one kind."""

    def __iter__(self) -> Iterator[type[K]]:
        return map(self._named, self.by_name)

    def add(self, *kinds: type[K]) -> None:
        self.by_name |= {kind.model_fields["kind"].default: kind for kind in kinds}

    def add_homes(self, package: str | None, homes: Mapping[str, str], default: str) -> None:
        """List kinds as `module:Class`. `default` is the one that a table with no `kind` means."""
        self.by_name |= {name: f"{package}.{home}" for name, home in homes.items()}
        self.default = default

    def named_in(self, table: object) -> type[K] | None:
        """The kind that a table names, unless the table is at fault."""
        name = table.get("kind", self.default) if isinstance(table, dict) else None
        name = table.kind if isinstance(table, Kind) else name
        return self._named(name) if isinstance(name, str) and name in self.by_name else None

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
        own = (part for kind in self for part in kind.saved_parts)
        for part in chain(own, map(resolve_name, self.shared_parts)):
            if part.saved_as == stored["type"]:
                return storage.put_together(stored["fields"], part)
        raise KeyError(stored["type"])

    def _named(self, name: str) -> type[K]:
        kind = self.by_name[name]
        return resolve_name(kind) if isinstance(kind, str) else kind
