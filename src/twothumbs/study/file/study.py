"""A checked study, and how a file's tables become one."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

from twothumbs.core.errors import InputError
from twothumbs.core.limits import MAX_SYSTEMS
from twothumbs.core.settings import Settings, SettingsError, suggestion, validated
from twothumbs.judging.protocol.settings import Protocol
from twothumbs.judging.significance import SignificanceSettings
from twothumbs.study.analysis.settings import AnalysisSettings
from twothumbs.study.file.systems import SystemSpec, check_name, make_spec, spread
from twothumbs.study.file.tables import (
    GridTable,
    Heading,
    ReportSettings,
    SystemTable,
    TestSet,
)
from twothumbs.systems.model.system import System
from twothumbs.tables.options import CorpusSettings, TextOptions

_TABLES: dict[str, type[Settings]] = {
    "corpus": CorpusSettings,
    "background": TextOptions,
    "protocol": Protocol,
    "significance": SignificanceSettings,
    "analysis": AnalysisSettings,
    "report": ReportSettings,
}
_KEYS = [*Heading.model_fields, *_TABLES, "systems", "grid", "test_sets"]


@dataclass(frozen=True, kw_only=True)
class Study:
    heading: Heading
    corpus: CorpusSettings
    background: TextOptions
    protocol: Protocol
    significance: SignificanceSettings
    analysis: AnalysisSettings
    report: ReportSettings
    systems: dict[str, SystemSpec]
    test_sets: dict[str, TestSet]
    folder: Path
    """What its paths are relative to."""
    file: Path | None = None
    left_out: dict[str, str] = field(default_factory=dict)
    """Each optional system that cannot run here, and why."""

    @property
    def has_one_candidate(self) -> bool:
        """If so, there is nothing for a second process to fit meanwhile."""
        return len(list(islice(self.candidates(), 2))) == 1

    def candidates(self) -> Iterator[tuple[str, System]]:
        """Every setting that any system may run with, and that system's name."""
        for name, spec in self.systems.items():
            yield from ((name, candidate.system) for candidate in spec.candidates)

    def as_it_can_run(self) -> "Study":
        """Without the optional systems that lack an extra, unless another needs them."""
        members = {member for spec in self.systems.values() for member in spec.needs}
        left_out = {
            name: reason
            for name, system in self.candidates()
            if self.systems[name].optional and name not in members
            for reason in filter(None, (part.missing_extra for part in system.parts))
        }
        kept = {name: spec for name, spec in self.systems.items() if name not in left_out}
        return replace(self, systems=kept, left_out=left_out) if kept else self

    def narrowed_to(self, name: str) -> "Study":
        """The study of one system, with those that it needs."""
        if name not in self.systems:
            raise InputError(
                f'The study has no system "{name}". {suggestion(name, list(self.systems))}'
            )
        return replace(self, systems={each: self.systems[each] for each in self.with_needs(name)})

    def with_needs(self, name: str) -> list[str]:
        """All the systems that one rests on, and then itself."""
        return _with_needs(self.systems, [name])


def _with_needs(systems: Mapping[str, SystemSpec], path: list[str]) -> list[str]:
    if path[-1] in path[:-1]:
        raise SettingsError([f"systems.{path[-1]}: builds on itself. Name another system."])
    needs = [name for name in systems[path[-1]].needs if name in systems]
    below = [each for name in needs for each in _with_needs(systems, [*path, name])]
    return [*dict.fromkeys(below), path[-1]]


def make_study(values: Mapping[str, Any], folder: Path, overrides: Mapping[str, Any]) -> Study:
    """Check a study file's contents, and report all its problems together."""
    problems = [
        f"{key}: unknown key. {suggestion(key, _KEYS)}" for key in values if key not in _KEYS
    ]
    tables: dict[str, Any] = {}
    with _noting(problems):
        heading = {key: values[key] for key in Heading.model_fields if key in values}
        tables["heading"] = validated(Heading, heading)
    for key, kind in _TABLES.items():
        with _noting(problems):
            tables[key] = validated(kind, values.get(key, {}), key)
    test_sets: dict[str, TestSet] = {}
    for name, table in _named_tables(values, "test_sets", problems).items():
        with _noting(problems):
            check_name(name, list(test_sets), f"test_sets.{name}")
            test_sets[name] = validated(TestSet, table, f"test_sets.{name}")
    systems, names = _systems(values, overrides, problems)
    problems += _contradictions(systems, names, tables.get("protocol"), tables.get("analysis"))
    for name in [] if problems else systems:
        with _noting(problems):
            _with_needs(systems, [name])
    if not names and not problems:
        problems.append("systems: there is none. Add a table such as [systems.svm].")
    if problems:
        raise SettingsError(list(dict.fromkeys(problems)))
    return Study(**tables, systems=systems, test_sets=test_sets, folder=folder)


def _systems(
    values: Mapping[str, Any], overrides: Mapping[str, Any], problems: list[str]
) -> tuple[dict[str, SystemSpec], list[str]]:
    """The sound systems, and the names of all."""
    named = _named_tables(values, "systems", problems)
    tables: list[tuple[str, str, SystemTable]] = []
    grids = values.get("grid", [])
    for grid in grids if isinstance(grids, list) else [grids]:
        with _noting(problems):
            cells = spread(validated(GridTable, grid, "grid"), "grid")
            tables += [(name, "grid", table) for name, table in cells]
    names = [*(name for name, _, _ in tables), *named]
    if len(names) > MAX_SYSTEMS:
        raise SettingsError([f"systems: there are {len(names):,}; the limit is {MAX_SYSTEMS}."])
    for name, table in named.items():
        place = f"systems.{name}"
        with _noting(problems):
            tables.append((name, place, validated(SystemTable, table, place)))
    systems: dict[str, SystemSpec] = {}
    for name, place, table in tables:
        with _noting(problems):
            check_name(name, list(systems), place)
            systems[name] = make_spec(table, place, overrides)
    return systems, names


def _contradictions(
    systems: dict[str, SystemSpec],
    names: list[str],
    protocol: Protocol | None,
    analysis: AnalysisSettings | None,
) -> Iterator[str]:
    for name, spec in systems.items():
        # Under "auto", the corpus may turn out to have a dev part.
        if (
            spec.tuned
            and protocol
            and protocol.validation_fold is None
            and protocol.split != "auto"
        ):
            yield (
                f"systems.{name}.tune: tuning needs a validation fold, or it would choose by test "
                "scores. Set validation_fold = 0 under [protocol]."
            )
        for member in spec.needs:
            if member not in names:
                place = f"systems.{name}{'.ensemble' * bool(spec.members)}"
                yield f'{place}: no system "{member}". {suggestion(member, names)}'
            elif spec.members and member in systems and systems[member].members:
                yield f'systems.{name}.ensemble: "{member}" is an ensemble too. Name its members.'
    for name in analysis.systems if analysis else ():
        if name not in names:
            yield f'analysis.systems: no system "{name}". {suggestion(name, names)}'


def _named_tables(values: Mapping[str, Any], key: str, problems: list[str]) -> dict[str, Any]:
    if isinstance(tables := values.get(key, {}), dict):
        return tables
    problems.append(f"{key}: give each a table with its name, as in [{key}.NAME].")
    return {}


@contextmanager
def _noting(problems: list[str]) -> Iterator[None]:
    try:
        yield
    except SettingsError as error:
        problems += error.problems
