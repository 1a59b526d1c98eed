"""Whatever can change a result changes its key."""

import tomllib
from dataclasses import fields, replace
from pathlib import Path

import numpy as np
import pytest

from twothumbs.core.tasks import task
from twothumbs.core.tasks.task import Call, Task, in_order
from twothumbs.corpus.corpus import Corpus, Documents
from twothumbs.corpus.tokens.corpus_tokens import corpus_tokens
from twothumbs.systems.classifiers.svm.kind import Svm

CORPUS = Corpus(["a"], ["A treat."], ["pos"])
OTHERWISE = {
    "ids": ["b"],
    "texts": ["A bore."],
    "labels": ["neg"],
    "pretokenized": True,
    "tags": ["DT NN"],
    "splits": ["test"],
    "folds": [0],
    "groups": ["film"],
    "ratings": [4.0],
    "columns": {"genre": ["drama"]},
    "unlabelled": Documents(["c"], ["A film."]),
    "citation": "A paper",
    "model_written": True,
    "validation": [True],
    "picked": [True],
    "aspects": {"plot": ["neg"]},
    "empty": 1,
    "middle_texts": ["So-so."],
}


def key(*arguments):
    return Task("", corpus_tokens, *arguments).reference.key


@pytest.mark.parametrize(
    "name", sorted({each.name for each in fields(Corpus)} - {"name", "notes", "joined_columns"})
)
def test_every_field_of_a_corpus_counts(name):
    assert key(replace(CORPUS, **{name: OTHERWISE[name]})) != key(CORPUS)


def test_where_a_corpus_came_from_does_not_count():
    assert key(replace(CORPUS, name="moved.csv", notes=["Read moved.csv."])) == key(CORPUS)


def test_unlike_arguments_have_unlike_keys(toys):
    zeros = np.zeros(4, np.int32)
    arguments = [1, 1.0, True, "1", None, [1], {"a": 1, "b": 2}, {"b": 2, "a": 1}]
    arguments += [zeros, zeros + 1, zeros.reshape(2, 2), zeros.view(np.float32), Svm(), Svm(c=2)]
    arguments += [Call(toys.add, [1]), Call(toys.fail, [1])]
    arguments += [Task("", toys.add, 1), Task("", toys.add, 2)]
    assert len(set(map(key, arguments))) == len(arguments)


@pytest.mark.parametrize("argument", [object(), {1, 2}, np.array([[], None], dtype=object)])
def test_an_argument_that_cannot_be_hashed_by_content_is_refused(argument):
    with pytest.raises(TypeError, match="cannot take"):
        key(argument)


def test_library_versions_count(monkeypatch):
    before = key(CORPUS)
    older = task.versions() | {"numpy": "1.0"}
    monkeypatch.setattr(task, "versions", lambda: older)
    assert key(CORPUS) != before


def test_an_edit_counts_for_every_layer_that_can_import_it(tmp_path, monkeypatch):
    project = tomllib.loads((Path(__file__).parents[3] / "pyproject.toml").read_text())
    outer, inner = (each["layers"] for each in project["tool"]["importlinter"]["contracts"][:2])
    at = outer.index("systems")
    systems = [f"systems.{name}" for name in inner]
    packages = outer[outer.index("study") : at] + systems + outer[at + 1 : outer.index("core") + 1]
    monkeypatch.setattr(task, "__file__", str(tmp_path / "core/tasks/task.py"))
    monkeypatch.setattr(task, "_digest_up_to", task._digest_up_to.__wrapped__)
    for depth, edited in enumerate(packages):
        modules = [f"twothumbs.{package}.work" for package in packages[: depth + 1]]
        before = {module: task.code_digest(module) for module in modules}
        (folder := tmp_path.joinpath(*edited.split("."))).mkdir(parents=True, exist_ok=True)
        (folder / "new.py").write_text("edited = True")
        assert all(task.code_digest(module) != earlier for module, earlier in before.items())


def test_equal_work_is_listed_once_and_after_its_needs(toys):
    top = Task("top", toys.add, Task("one", toys.add, 1), Task("the same", toys.add, 1))
    assert [each.label for each in in_order([top])] == ["one", "top"]
