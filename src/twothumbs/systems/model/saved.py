"""The model file, and the migrations that bring an older one up to date."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import numpy as np

from twothumbs.core import storage
from twothumbs.core.errors import InputError
from twothumbs.core.files import StrPath
from twothumbs.core.options import picked, taking
from twothumbs.core.outputs import check_file, writing_file
from twothumbs.systems.llm.line import Line
from twothumbs.systems.llm.options import SendingOptions
from twothumbs.systems.model.model import Model

FORMAT = 3
_KEY = "twothumbs-model"
_COMMAND = "train"

Stored = dict[str, Any]


def check_model_file(path: Path, inputs: Collection[StrPath] = ()) -> None:
    """Refuse, before the training, a place where the model cannot be saved."""
    check_file(path, _COMMAND, inputs)


def save_model(model: Model, path: StrPath) -> None:
    with writing_file(Path(path), _COMMAND) as draft:
        storage.save(draft, model, Model, {_KEY: str(FORMAT)})


@taking(SendingOptions)
def load_model(path: StrPath, **options: Any) -> Model:
    """Read a model that `twothumbs train` saved. This never runs code from the file.

    One that asks an LLM can do so only with `allow_host`. Its `budget` lasts as long as it does.
    """
    model = _read(Path(path))
    model.connect(Line(picked(SendingOptions, options)))
    return model


def _read(path: Path) -> Model:
    if not path.is_file():
        raise InputError(f"{path}: no such file. Make a model with `twothumbs train`.")
    try:
        version = storage.read_header(path).get(_KEY, "")
        if not version.isdecimal() or int(version) < 1:
            raise storage.DamagedFileError("it names no model format")
        if int(version) > FORMAT:
            raise InputError(
                f"{path}: saved by a newer twothumbs, in format {version}; this one reads up to "
                f"format {FORMAT}. Upgrade twothumbs."
            )
        model = storage.load(path, Model, lambda stored: _migrate(_finite(stored), int(version)))
        try:
            model.check_sizes()
        except (ValueError, TypeError) as error:
            raise storage.DamagedFileError(str(error)) from error
    except storage.DamagedFileError as error:
        raise InputError(
            f"{path}: damaged, or not a twothumbs model ({error}). Copy or train it again."
        ) from error
    return model


def _finite(stored: Any) -> Any:
    """Refuse NaN and infinity, whichever kind holds them."""
    if isinstance(stored, dict):
        _finite(list(stored.values()))
    elif isinstance(stored, list):
        if set(map(type, stored)) != {str}:  # A vocabulary is long.
            for each in stored:
                _finite(each)
    # A sum is finite only if all its terms are, and takes no memory.
    elif (isinstance(stored, float) or hasattr(stored, "dtype")) and not np.isfinite(
        np.sum(stored)
    ):
        raise storage.DamagedFileError("it holds NaN or infinity")
    return stored


def _migrate(stored: Stored, version: int) -> Stored:
    for step in _STEPS[version - 1 :]:
        stored = step(stored)
    return stored


def _from_format_1(stored: Stored) -> Stored:
    """A member's parts had no names for their types, and were told by their fields."""

    def member(fields: Stored) -> Stored:
        rule = fields.pop("rule")
        return {
            "reader": {"type": "ngrams" if "vocabulary" in fields else "doc2vec", "fields": fields},
            "classifier": {"type": "kernel" if "kernel" in rule else "linear", "fields": rule},
        }

    digests = stored["trained_on"]
    return stored | {
        "convention": stored["convention"] | {"unify_spellings": False},
        "members": list(map(member, stored["members"])),
        "trained_on": None if digests is None else {"digests": digests, "of_format_1": True},
    }


def _from_format_2(stored: Stored) -> Stored:
    """A vectorizer was called a reader."""

    def renamed(part: Stored | None) -> Stored | None:
        if part and part["type"] == "joined":
            fields = part["fields"]
            fields["vectorizers"] = list(map(renamed, fields.pop("readers")))
        return part

    for member in stored["members"]:
        member["vectorizer"] = renamed(member.pop("reader"))
    return stored


_STEPS: list[Callable[[Stored], Stored]] = [_from_format_1, _from_format_2]
