"""From a study's system tables to their candidates: grids spread out, and all of it checked."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from twothumbs.limits import MAX_CANDIDATES, MAX_SYSTEMS
from twothumbs.model.system import System
from twothumbs.settings import SettingsError, validated
from twothumbs.study.file.tables import GridTable, SystemTable

_NAME = re.compile(r"\w[\w.+ -]{0,79}")
_PARTS = ("features", "classifier")


@dataclass(frozen=True)
class Candidate:
    changes: dict[str, Any]
    system: System


@dataclass(frozen=True)
class SystemSpec:
    """A system of the study. It has candidates, or else members whose choices it takes."""

    title: str | None
    candidates: list[Candidate]
    members: tuple[str, ...]
    seeds: tuple[int, ...]
    expected: float | None
    repeats: int = 0
    """How many candidates were left out for being the same model as an earlier one."""

    @property
    def tuned(self) -> bool:
        return any(candidate.changes for candidate in self.candidates)


def make_spec(table: SystemTable, place: str, doc2vec: Mapping[str, Any]) -> SystemSpec:
    """Check a system. `doc2vec` holds settings that override those of any doc2vec features."""
    expected = table.expected and (table.expected / 100 if table.expected > 1 else table.expected)
    if table.ensemble is not None:
        if table.features or table.classifier or table.tune:
            problem = "an ensemble takes its members' settings, and has none of its own."
            raise SettingsError([f"{place}: {problem}"])
        if len(set(table.ensemble)) < max(2, len(table.ensemble)):
            raise SettingsError([f"{place}.ensemble: name two or more different systems."])
        return SystemSpec(table.title, [], table.ensemble, table.seeds, expected)
    distinct: dict[System, Candidate] = {}
    problems: list[str] = []
    combinations = _combinations(table.tune, f"{place}.tune") or [{}]
    for changes in combinations:
        parts = _changed(table, changes)
        if parts["features"].get("kind") == "doc2vec":
            parts["features"] |= doc2vec
        try:
            system = validated(System, parts, place)
            distinct.setdefault(system, Candidate(changes, system))
        except SettingsError as error:
            problems += error.problems
    if problems:
        raise SettingsError(problems)
    repeats = len(combinations) - len(distinct)
    return SystemSpec(table.title, list(distinct.values()), (), table.seeds, expected, repeats)


def spread(grid: GridTable, place: str) -> Iterator[tuple[str, SystemTable]]:
    """Name each cell of a grid by its values' labels, joined with hyphens."""
    axes = {}
    for key, values in _dotted(grid.vary, f"{place}.vary").items():
        if isinstance(values, list):
            values = {_label(key, value): value for value in values}
        if not (isinstance(values, dict) and values):
            raise SettingsError([f"{place}.vary.{key}: give a list, or a table of named values."])
        axes[key] = values
    if (size := math.prod(map(len, axes.values()))) > MAX_SYSTEMS:
        raise SettingsError([f"{place}: makes {size:,} systems; the limit is {MAX_SYSTEMS}."])
    expected = dict(grid.expected)
    for labels in product(*axes.values()):
        changes = {key: axes[key][label] for key, label in zip(axes, labels, strict=True)}
        cell = "-".join(filter(None, labels))
        own = {"tune": grid.tune, "seeds": grid.seeds, "expected": expected.pop(cell, None)}
        name = "-".join(filter(None, [grid.name, cell]))
        yield name, validated(SystemTable, _changed(grid, changes) | own, place)
    if expected:
        raise SettingsError(
            [f"{place}.expected.{cell}: the grid has no such cell." for cell in expected]
        )


def check_name(name: str, earlier: list[str], place: str) -> None:
    """A name becomes a file's, on systems that may ignore its case."""
    if not _NAME.fullmatch(name):
        rule = "a name is up to 80 letters, digits, spaces and . + - _, and starts with no sign"
        raise SettingsError([f"{place}: {rule}. Put other text in `title`."])
    if name.casefold() in map(str.casefold, earlier):
        raise SettingsError([f'{place}: the name "{name}" is taken. Choose another.'])


def _combinations(grids: list[dict[str, Any]], place: str) -> list[dict[str, Any]]:
    grids = [_dotted(grid, place) for grid in grids]
    for key, values in (item for grid in grids for item in grid.items()):
        if not (isinstance(values, list) and values):
            raise SettingsError([f"{place}.{key}: give a list of the values to try."])
    if (size := sum(math.prod(map(len, grid.values())) for grid in grids)) > MAX_CANDIDATES:
        raise SettingsError([f"{place}: has {size:,} candidates; the limit is {MAX_CANDIDATES:,}."])
    return [
        dict(zip(grid, values, strict=True)) for grid in grids for values in product(*grid.values())
    ]


def _dotted(grid: Mapping[str, Any], place: str) -> dict[str, Any]:
    """TOML reads `"classifier.c"` as one key, but `classifier.c` as a table. Take either."""
    flat: dict[str, Any] = {}
    for key, value in grid.items():
        if key in _PARTS and isinstance(value, dict):
            flat |= {f"{key}.{inner}": each for inner, each in value.items()}
        elif key.startswith(tuple(f"{part}." for part in _PARTS)):
            flat[key] = value
        else:
            raise SettingsError([f'{place}.{key}: write "features.{key}" or "classifier.{key}".'])
    return flat


def _changed(
    table: SystemTable | GridTable, changes: Mapping[str, Any]
) -> dict[str, dict[str, Any]]:
    parts = {"features": dict(table.features), "classifier": dict(table.classifier)}
    for key, value in changes.items():
        part, _, setting = key.partition(".")
        parts[part][setting] = value
    return parts


def _label(key: str, value: object) -> str:
    if isinstance(value, bool):
        return key.partition(".")[2] if value else ""
    return "+".join(map(str, value)) if isinstance(value, list) else str(value)
