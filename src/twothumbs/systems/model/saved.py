"""The model file, and the migrations that bring an older one up to date."""

from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import numpy as np

from twothumbs.core import storage
from twothumbs.core.errors import InputError
from twothumbs.core.files import StrPath
from twothumbs.core.outputs import check_file, writing_file
from twothumbs.systems.kinds.contract import same_shape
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


def load_model(path: StrPath) -> Model:
    """Read a model that `twothumbs train` saved. This never runs code from the file."""
    path = Path(path)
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
        _check_sizes(model)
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


def _check_sizes(model: Model) -> None:
    """The kernels check no bounds, and NumPy stretches an array of one to fit any other."""
    try:
        classes = [model.classes, *model.aspects.values()]
        repeats = any(len(set(each)) < len(each) for each in classes)
        if repeats or len(model.classes) == 1 or not (all(classes[1:]) and any(classes)):
            raise ValueError("it lacks a class")
        decisions = model.questions.width
        by_column = [decisions] if model.aspects else []
        for member in model.members:
            width = member.vectorizer.checked_width() if member.vectorizer else None
            own = decisions if member.conversion is None else len(member.conversion)
            member.classifier.check_sizes(width, own)
            if member.conversion is not None:
                same_shape("conversion", member.conversion.shape, own, decisions)
        same_shape("members", (len(model.members),), len(model.blend.weights) if model.blend else 1)
        for blend, systems in (model.blend, len(model.members)), (model.calibration, 1):
            if blend:
                sizes = *blend.weights.shape, *blend.bias.shape
                same_shape("blend", sizes, systems, *by_column, decisions)
        if record := model.track_record:
            same_shape("record", record.probabilities.shape, max(len(record.right), 1))
        if (words := model.training_words) is not None:
            same_shape("training words", words.words.shape, words.lengths.sum())
    except (ValueError, TypeError) as error:
        raise storage.DamagedFileError(str(error)) from error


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
