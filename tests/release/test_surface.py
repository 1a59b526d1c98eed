"""A program that was written against any release keeps working."""

import json
import re
import runpy
from functools import cache
from inspect import signature
from pathlib import Path
from types import SimpleNamespace

import pytest

HERE = Path(__file__).parent
now = SimpleNamespace(**runpy.run_path(str(HERE / "surface.py")))


@pytest.fixture(params=sorted(HERE.parent.glob("fixtures/surface-*.json")), ids=lambda p: p.stem)
def then(request):
    return json.loads(request.param.read_text("utf-8"))


@pytest.fixture(scope="module")
def current(tmp_path_factory):
    """One part of today's surface, worked out once for all the releases."""

    @cache
    def part(name, *arguments):
        takes_folder = "folder" in signature(function := getattr(now, name)).parameters
        return function(*arguments, *[tmp_path_factory.mktemp(name)] * takes_folder)

    return part


CHANGED = {("compare", "metric"), ("compare", "seed")}
"""Defaults whose change the changelog gives."""


def in_order(earlier, later):
    """Whether `later` has all of `earlier`, in its order."""
    return [each for each in later if each in earlier] == earlier


def for_any_review(paths):
    """Mistakes are keyed by their reviews' ids, and which those are is no part of the format."""
    return {re.sub(r"/misleading/r\d+", "/misleading/ID", path) for path in paths}


@pytest.mark.parametrize("part", ["exports", "attributes"])
def test_every_call_still_binds(then, current, part):
    for name, earlier in then[part].items():
        by_name = {parameter[0]: parameter for parameter in current(part)[name]}
        for key, passed, default in earlier:
            assert by_name[key][1] == passed, (name, key)
            assert default in ("_empty", by_name[key][2]) or (name, key) in CHANGED, (name, key)
        positional = [key for key, passed, _ in earlier if passed.startswith("POSITIONAL")]
        assert list(by_name)[: len(positional)] == positional, name
        added = by_name.keys() - {key for key, _, _ in earlier}
        assert all(by_name[key][2] != "_empty" for key in added), name


def test_every_flag_is_still_there(then, current):
    assert all(in_order(flags, current("flags")[name]) for name, flags in then["flags"].items())


def test_presets_keep_their_systems(then, current):
    systems = current("preset_systems")
    assert all(in_order(names, systems[preset]) for preset, names in then["presets"].items())


def test_keys_and_files_are_still_there_and_columns_keep_their_order(then, current):
    written = current("written")
    for output, names in then["written"].items():
        assert not for_any_review(names) - for_any_review(written[output]), output
    for table in {"sheet", "suspects"} & then["written"].keys():
        assert in_order(then["written"][table], written[table]), table
    for table in ("predict", "predictions", "to_frame"):
        assert written[table][: len(then["written"][table])] == then["written"][table]


def test_study_keys_keep_their_defaults(then, current):
    def kept(earlier, later):
        return (
            {k: kept(v, later[k]) for k, v in earlier.items()} if type(earlier) is dict else later
        )

    expected = then["defaults"]
    if "duplicates" in expected["protocol"]:  # Version 0.2.0 changed it: see the changelog.
        expected["protocol"]["duplicates"] = "together"
    assert kept(expected, current("defaults")) == expected


@pytest.mark.parametrize("preset", now.REAL_CORPORA)
def test_the_practical_predicts_the_same_rows_of_the_sample(then, current, preset):
    assert current("predictions", preset, "sample") == then["on the sample"][preset]
