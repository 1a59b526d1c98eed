"""A task is a library function and its arguments. Its key is a hash of all that it depends on.

A hash cannot cover what other people's code reads. So the result of a task that runs such code, and
of every task after it, lasts for one run only.
"""

import hashlib
import inspect
import json
import platform
import re
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path
from typing import Any, Generic, Protocol, TypeVar, get_type_hints, runtime_checkable

import numpy as np

from twothumbs.core.progress import Progress, silent
from twothumbs.core.settings import Settings
from twothumbs.version import __version__

T = TypeVar("T")


@runtime_checkable
class Identified(Protocol):
    """An argument that says for itself what makes it the same or different."""

    def cache_identity(self) -> object: ...


@dataclass(frozen=True)
class Reference:
    """Stands for a task's result."""

    key: str
    kind: Any
    lasting: bool = True
    """Whether a later run may use the result."""


@dataclass(frozen=True)
class ThisRunOnly:
    """Among a task's arguments, says that its result depends on more than they show."""


class OnlyHere:
    """An argument that must not leave this process, and so keeps its task here. It is in no key."""

    def cache_identity(self) -> None:
        return None


@dataclass(frozen=True, eq=False)
class Call:
    """A function and its arguments, among which tasks and calls stand for their results.

    A call's result is not stored: each task that needs it makes the call.
    """

    function: Callable[..., Any]
    arguments: list[Any]

    @property
    def needs(self) -> list["Task[Any]"]:
        return Task("", self.function, *self.arguments).needs

    @property
    def references(self) -> list[Reference]:
        """Each as often as it occurs, in the calls within too."""
        found: list[Any] = []

        def visit(item: Any) -> None:
            found.extend(item.references if isinstance(item, Call) else [item])

        _map(visit, self.arguments)
        return [each for each in found if isinstance(each, Reference)]

    def evaluate(
        self, fetch: Callable[[Reference], Any], threads: int = 1, progress: Progress = silent
    ) -> Any:
        """Make the call. A function that takes `threads` or `progress` is given them."""

        def value_of(item: Any) -> Any:
            if isinstance(item, Call):
                return item.evaluate(fetch)
            return fetch(item) if isinstance(item, Reference) else item

        accepted = inspect.signature(self.function).parameters
        offered = {"threads": threads, "progress": progress}
        extras = {name: value for name, value in offered.items() if name in accepted}
        return self.function(*_map(value_of, self.arguments), **extras)


class Task(Generic[T]):
    """`cost` is a rough guess in seconds, for ordering. `parallel` tasks can use many threads.

    A task marked `here` is quick for the size of its arguments. If it is short, and they are in
    this process's memory, no worker gets it.
    """

    def __init__(
        self,
        label: str,
        function: Callable[..., T],
        *arguments: Any,
        cost: float = 1,
        parallel: bool = False,
        here: bool = False,
    ) -> None:
        self.label, self.cost, self.parallel, self.here = label, cost, parallel, here
        self.needs: list[Task[Any]] = []
        # The call holds references only, so that sending it to a worker does not send the graph.
        self.call = self._detach(Call(function, list(arguments)))

    @property
    def reference(self) -> Reference:
        return self._hashed[0]

    @property
    def only_here(self) -> bool:
        return self._hashed[1]

    @cached_property
    def _hashed(self) -> tuple[Reference, bool]:
        lasting, only_here = True, False

        def identify(item: object) -> object:
            nonlocal lasting, only_here
            lasting &= _is_lasting(item)
            only_here |= isinstance(item, OnlyHere)
            return _identify(item)

        content = json.dumps([versions(), self.call], default=identify)
        key = hashlib.sha256(content.encode()).hexdigest()
        return Reference(key, get_type_hints(self.call.function)["return"], lasting), only_here

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Task) and self.reference == other.reference

    def __hash__(self) -> int:
        return hash(self.reference.key)

    def _detach(self, item: Any) -> Any:
        if isinstance(item, Call):
            return Call(item.function, _map(self._detach, item.arguments))
        if isinstance(item, Task):
            self.needs.append(item)
            return item.reference
        return item


def in_order(
    targets: Iterable[Task[Any]], stop_at: Callable[[Task[Any]], bool] = lambda task: False
) -> list[Task[Any]]:
    """The targets and all that they need, needs first, but none at or behind a stop."""
    ordered: dict[Task[Any], None] = {}

    def visit(task: Task[Any]) -> None:
        if task not in ordered and not stop_at(task):
            for need in task.needs:
                visit(need)
            ordered[task] = None

    for target in targets:
        visit(target)
    return list(ordered)


def _map(function: Callable[[Any], Any], item: Any) -> Any:
    if isinstance(item, list):
        return [_map(function, each) for each in item]
    if isinstance(item, dict):
        return {key: _map(function, each) for key, each in item.items()}
    return function(item)


def _is_lasting(item: object) -> bool:
    if inspect.isfunction(item) or inspect.isclass(item):
        return _is_ours(item.__module__) or _may_be_cached(item.__module__)
    return item.lasting if isinstance(item, Reference) else not isinstance(item, ThisRunOnly)


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "twothumbs"


def _may_be_cached(module: str) -> bool:
    """Whether someone else's module says that its tasks read nothing but their arguments."""
    return getattr(sys.modules.get(module), "TWOTHUMBS_MAY_CACHE", False)


def _identify(item: object) -> object:
    """What makes an argument the same or different, in a form that JSON can hold."""
    match item:
        case Reference():
            return item.key
        case Call():
            return [item.function, item.arguments]
        case Identified() if not inspect.isclass(item):
            return [type(item), item.cache_identity()]
        case np.ndarray() if not item.dtype.hasobject:
            return [str(item.dtype), item.shape, hashlib.sha256(item.tobytes()).hexdigest()]
        case Settings():
            return [type(item), dict(item)]
    if inspect.isfunction(item) or inspect.isclass(item):
        module = item.__module__
        source = inspect.getsource(sys.modules[module]) if _may_be_cached(module) else ""
        return [module, item.__qualname__, code_digest(module), source]
    if is_dataclass(item):
        return [type(item), *(getattr(item, each.name) for each in fields(item) if each.compare)]
    raise TypeError(f"a task cannot take a {type(item).__name__}")


_LIBRARIES = (
    *("numpy", "scipy", "scikit-learn", "numba", "llvmlite", "gensim"),
    *("pystemmer", "snowballstemmer", "regex"),
)

# Imports run one way, so a change in a later group cannot affect a task from an earlier one.
_GROUPS = (
    ("core", "stats", "tables", "project", "corpus"),
    ("systems.kinds", "systems.llm", "systems.pretrained", "systems.features"),
    ("systems", "judging"),
    ("study",),
)


@cache
def versions() -> dict[str, str]:
    """Those that are in every task's key."""
    return {"twothumbs": __version__, "python": platform.python_version()} | _installed(_LIBRARIES)


@cache
def dependency_versions() -> dict[str, str]:
    """Those of all that twothumbs needs, for a task that may use any, as reading a file does."""
    needed = [each for each in metadata.requires("twothumbs") or [] if "extra ==" not in each]
    return _installed(re.split(r"[^\w.-]", each)[0] for each in needed)


def _installed(libraries: Iterable[str]) -> dict[str, str]:
    found = {}
    for library in libraries:
        with suppress(metadata.PackageNotFoundError):
            found[library] = metadata.version(library)
    return found


def code_digest(module: str = "") -> str:
    """A hash of the source that a function in `module` can reach, so that edits count too."""
    within = module.removeprefix("twothumbs.")
    homes = (at for at, group in enumerate(_GROUPS) if within.startswith(group))
    return _digest_up_to(next(homes, len(_GROUPS)))


@cache
def _digest_up_to(last_group: int) -> str:
    root = Path(__file__).parents[2]
    packages = [name for group in _GROUPS[: last_group + 1] for name in group]
    folders = [root.joinpath(*name.split(".")) for name in packages]
    files = sorted({file for folder in folders for file in folder.rglob("*.py")})
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
