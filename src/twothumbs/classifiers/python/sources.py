"""Read a user's Python files, and find what they import, without running any of them."""

import ast
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

from twothumbs.errors import InputError


@dataclass(frozen=True)
class SourceFile:
    path: str
    code: bytes

    def cache_identity(self) -> list[str]:
        return [self.path, self.code.hex()]


@dataclass(frozen=True)
class Sources:
    """A file, with all that it imports from its own folder. They travel with the task."""

    folder: str
    modules: dict[str, SourceFile]
    """By the name under which each is imported."""
    libraries: dict[str, str]
    """The version of each installed library that they import."""


def gather_sources(folder: Path, module: str, path: Path | None = None) -> Sources:
    """Start from `module` in `folder`, or from the file at `path`, which then takes that name."""
    modules: dict[str, SourceFile] = {}
    foreign: set[str] = set()
    waiting = [] if path else _with_parents(module)
    if path:
        modules[module] = _read(path)
        waiting += _imports(module, modules[module])
    while waiting:
        name = waiting.pop()
        top = name.partition(".")[0]
        if name in modules or top in sys.stdlib_module_names:
            continue
        if found := module_file(folder, name):
            modules[name] = _read(found)
            waiting += _imports(name, modules[name])
        else:
            foreign.add(top)
    return Sources(str(folder), dict(sorted(modules.items())), library_versions(foreign))


def module_file(folder: Path, module: str) -> Path | None:
    place = folder.joinpath(*module.split("."))
    return next(filter(Path.is_file, [place / "__init__.py", place.with_suffix(".py")]), None)


def library_versions(modules: set[str]) -> dict[str, str]:
    names = {name for module in modules for name in _distributions().get(module, ())}
    return {name: metadata.version(name) for name in sorted(names)}


def is_library(path: str) -> bool:
    """Whether a file belongs to Python, to an installed package or to twothumbs."""
    parts = Path(path).parts
    homes = [Path(sysconfig.get_path("stdlib")), Path(__file__).parents[2]]
    installed = "site-packages" in parts or "dist-packages" in parts or path.startswith("<frozen")
    return installed or any(Path(path).is_relative_to(home) for home in homes)


@cache
def _distributions() -> dict[str, list[str]]:
    return dict(metadata.packages_distributions())


def _read(path: Path) -> SourceFile:
    try:
        return SourceFile(str(path), path.read_bytes())
    except OSError as error:
        raise InputError(
            f"{path}: cannot be read ({error.strerror}). Its path is relative to the study file."
        ) from error


def _imports(module: str, file: SourceFile) -> Iterator[str]:
    """Every name that the file imports and that may be a module."""
    try:
        tree = ast.parse(file.code)
    except (SyntaxError, ValueError):
        return  # Importing it will fail, and name the line.
    package = module.split(".")[: None if Path(file.path).stem == "__init__" else -1]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (name for each in node.names for name in _with_parents(each.name))
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) + 1 - node.level] if node.level else []
            for each in node.names:
                yield from _with_parents(".".join(filter(None, [*above, node.module, each.name])))


def _with_parents(module: str) -> list[str]:
    parts = module.split(".")
    return [".".join(parts[:end]) for end in range(1, len(parts) + 1)]
