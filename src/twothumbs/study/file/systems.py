"""From a study's system tables to their candidates: grids spread out, and all of it checked."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

from twothumbs.core.files import is_forbidden_name
from twothumbs.core.limits import MAX_CANDIDATES, MAX_SYSTEMS
from twothumbs.core.settings import SettingsError, as_builtin, is_plain, problems_at, validated
from twothumbs.study.file.tables import GridTable, SystemTable
from twothumbs.systems.model.system import System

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
    optional: bool = False

    @property
    def needs(self) -> list[str]:
        """The other systems that it is made of, or learns from."""
        overs = filter(None, (each.system.over for each in self.candidates))
        return list(dict.fromkeys([*self.members, *(name for over in overs for name in over.uses)]))

    @property
    def tuned(self) -> bool:
        return any(candidate.changes for candidate in self.candidates)

    def unchanged(self, candidate: Candidate) -> dict[str, Any]:
        """A candidate's values for the keys that only others change, where it has such keys."""
        tuned = {key for each in self.candidates for key in each.changes} - set(candidate.changes)
        return {
            f"{role}.{key}": value
            for role, part in candidate.system
            for key, value in (part.flat_settings() if part and tuned else {}).items()
            if f"{role}.{key}" in tuned and value is not None
        }


def make_spec(table: SystemTable, place: str, overrides: Mapping[str, Any]) -> SystemSpec:
    """Check a system. `overrides` replace the settings of any features that have their keys."""
    expected = table.expected and (table.expected / 100 if table.expected > 1 else table.expected)
    table = _with_cascade_as_classifier(table, place)
    if table.ensemble is not None:
        if table.features or table.classifier or table.tune or table.teacher:
            problem = "an ensemble takes its members' settings, and has none of its own."
            raise SettingsError([f"{place}: {problem}"])
        if len(set(table.ensemble)) < max(2, len(table.ensemble)):
            raise SettingsError([f"{place}.ensemble: name two or more different systems."])
        return SystemSpec(table.title, [], table.ensemble, table.seeds, expected)
    distinct: dict[str, Candidate] = {}
    problems: list[str] = []
    teacher = table.teacher and {"system": table.teacher, "unlabelled": table.unlabelled}
    combinations = _combinations(table.tune, f"{place}.tune") or [{}]
    for changes in combinations:
        try:
            system = validated(System, _changed(table, changes) | {"teacher": teacher}, place)
            with problems_at(f"{place}.features"):
                system = system.overridden(overrides)
            # By its text, since to an estimator 1 and 1.0 can be different settings.
            distinct.setdefault(repr(system), Candidate(changes, system))
        except SettingsError as error:
            problems += error.problems
    if problems:
        raise SettingsError(problems)
    repeats = len(combinations) - len(distinct)
    candidates = list(distinct.values())
    return SystemSpec(table.title, candidates, (), table.seeds, expected, repeats, table.optional)


def _with_cascade_as_classifier(table: SystemTable, place: str) -> SystemTable:
    for key, needed in ("passed", "cascade"), ("unlabelled", "teacher"):
        if getattr(table, key) is not None and getattr(table, needed) is None:
            raise SettingsError([f"{place}.{key}: goes with the key {needed}."])
    if table.cascade is None:
        return table
    if table.features or table.classifier or table.ensemble or table.teacher:
        problem = "a cascade takes its systems' settings. Its own key is passed."
        raise SettingsError([f"{place}: {problem}"])
    passed = {} if table.passed is None else {"passed": table.passed}
    tune = [
        {"classifier.passed" if k == "passed" else k: v for k, v in g.items()} for g in table.tune
    ]
    classifier = {"kind": "cascade", "systems": table.cascade, **passed}
    return table.model_copy(update={"classifier": classifier, "tune": tune})


def spread(grid: GridTable, place: str) -> Iterator[tuple[str, SystemTable]]:
    """Name each cell of a grid by its values' labels, joined with hyphens."""
    axes = {}
    for key, values in _dotted(grid.vary, f"{place}.vary", named_values=True).items():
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
    if is_forbidden_name(name):
        raise SettingsError([f'{place}: Windows allows no file called "{name}". Choose another.'])
    if name.casefold() in map(str.casefold, earlier):
        raise SettingsError([f'{place}: the name "{name}" is taken. Choose another.'])


def _combinations(grids: list[dict[str, Any]], place: str) -> list[dict[str, Any]]:
    grids = [_dotted(as_builtin(grid), place, named_values=False) for grid in grids]
    for key, values in (item for grid in grids for item in grid.items()):
        if not (isinstance(values, list) and values):
            raise SettingsError([f"{place}.{key}: give a list of the values to try."])
        if not is_plain(values):
            problem = "give numbers, strings, lists and tables, which results.json can record."
            raise SettingsError([f"{place}.{key}: {problem}"])
    if (size := sum(math.prod(map(len, grid.values())) for grid in grids)) > MAX_CANDIDATES:
        raise SettingsError([f"{place}: has {size:,} candidates; the limit is {MAX_CANDIDATES:,}."])
    return [
        dict(zip(grid, values, strict=True)) for grid in grids for values in product(*grid.values())
    ]


def _dotted(grid: Mapping[str, Any], place: str, named_values: bool) -> dict[str, Any]:
    """TOML reads `"classifier.c"` as one key, but `classifier.c` as a table. Take either.

    With `named_values`, as in `vary`, the table under a setting's key names its values.
    """
    for key in grid:
        if key.partition(".")[0] not in _PARTS or (key in _PARTS and type(grid[key]) is not dict):
            raise SettingsError([f'{place}.{key}: write "features.{key}" or "classifier.{key}".'])

    def flattened(key: str, value: Any) -> Iterator[tuple[str, Any]]:
        inner = key in _PARTS or not named_values
        if isinstance(value, dict) and value and inner:
            for name, each in value.items():
                yield from flattened(f"{key}.{name}", each)
        else:
            yield key, value

    return dict(item for key, value in grid.items() for item in flattened(key, value))


def _changed(table: SystemTable | GridTable, changes: Mapping[str, Any]) -> dict[str, Any]:
    parts = {"features": table.features, "classifier": table.classifier}
    for key, value in changes.items():
        parts = _with_value(parts, key.split("."), value)
    return parts


def _with_value(table: object, keys: list[str], value: object) -> Any:
    """A copy of nested tables, with one value changed."""
    if not keys:
        return value
    table = table if isinstance(table, dict) else {}
    return table | {keys[0]: _with_value(table.get(keys[0]), keys[1:], value)}


def _label(key: str, value: object) -> str:
    if isinstance(value, bool):
        return key.rpartition(".")[2] if value else ""
    return "+".join(map(str, value)) if isinstance(value, list) else str(value)
