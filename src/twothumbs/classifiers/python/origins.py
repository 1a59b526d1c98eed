"""Where an estimator comes from: a file, an installed module, or the caller's own memory."""

import inspect
import pickle
import re
import secrets
import sys
from abc import ABC, abstractmethod
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache, reduce
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from twothumbs.classifiers.python.importing import activate
from twothumbs.classifiers.python.sources import (
    Sources,
    gather_sources,
    is_library,
    library_versions,
    module_file,
)
from twothumbs.errors import InputError
from twothumbs.kinds.workspace import Workspace
from twothumbs.settings import suggestion

_OWN_NAME = "twothumbs_user_"
"""Goes before a file's name, so that a file called random.py hides no library."""


class NotFoundError(Exception):
    """A module was imported, but lacks the name that the study gives."""


class Origin(ABC):
    @abstractmethod
    def load(self) -> Any:
        """A function or class that makes estimators, or else an estimator that is ours to fit."""

    @property
    def libraries(self) -> dict[str, str]:
        return {}


@dataclass(frozen=True)
class InFiles(Origin):
    sources: Sources
    module: str
    name: str

    def load(self) -> Any:
        import cloudpickle

        activate(self.sources)
        module = import_module(self.module)
        cloudpickle.register_pickle_by_value(module)  # For an estimator with processes of its own.
        return _attribute(module, self.name)

    @property
    def libraries(self) -> dict[str, str]:
        return self.sources.libraries


@dataclass(frozen=True)
class Installed(Origin):
    module: str
    name: str
    versions: dict[str, str]

    def load(self) -> Any:
        return deepcopy(_attribute(import_module(self.module), self.name))

    @property
    def libraries(self) -> dict[str, str]:
        return self.versions


@dataclass(frozen=True)
class InMemory(Origin):
    """An object of the caller's. It is pickled only to reach the workers, and never to disk."""

    pickled: bytes = field(compare=False)
    run: str
    """Nothing shows whether an object has changed, so no later run shares its results."""
    original: object = field(default=None, compare=False)

    def load(self) -> Any:
        return pickle.loads(self.pickled) if self.original is None else deepcopy(self.original)

    def __reduce__(self) -> tuple[type, tuple[bytes, str]]:
        return InMemory, (self.pickled, self.run)


def find_origin(workspace: Workspace, estimator: str) -> Origin:
    """Find `file.py:name` or `module:name`, and import nothing."""
    place, _, name = estimator.rpartition(":")
    if place.endswith(".py"):
        path = Path(workspace.path(place))
        module = _OWN_NAME + re.sub(r"\W", "_", path.stem)
        return InFiles(gather_sources(path.parent, module, path), module, name)
    top = place.partition(".")[0]
    folder = None if is_scikit_learn_s(estimator) else _folder_of(place, workspace.folder)
    if folder is None:
        return Installed(place, name, library_versions({top}))
    sources = gather_sources(folder, place)
    workspace.paths += [file.path for file in sources.modules.values()]
    return InFiles(sources, place, name)


def copy_for_workers(estimator: object) -> InMemory:
    """Pickle it with the code of the caller's own modules, which the workers may not have."""
    import cloudpickle

    registered = cloudpickle.list_registry_pickle_by_value()
    own = [
        module
        for name, module in list(sys.modules.items())
        if name not in registered and _is_users(name, module)
    ]
    try:
        for module in own:
            cloudpickle.register_pickle_by_value(module)
        return InMemory(cloudpickle.dumps(estimator), secrets.token_hex(16), estimator)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"this estimator cannot be copied for each fold ({error}). "
            "Give a function that makes it, and that opens what it needs."
        ) from error
    finally:
        for module in own:
            cloudpickle.unregister_pickle_by_value(module)


def is_scikit_learn_s(estimator: str) -> bool:
    """Whether it names one of scikit-learn's classifiers, and not just anything in that package."""
    return estimator.startswith("sklearn.") and estimator in _scikit_learn_classifiers()


@cache
def _scikit_learn_classifiers() -> set[str]:
    from sklearn.utils.discovery import all_estimators

    return {
        f"{module}:{name}"
        for name, kind in all_estimators(type_filter="classifier")
        for module in (kind.__module__, kind.__module__.partition("._")[0])
    }


def _folder_of(module: str, study_folder: Path) -> Path | None:
    """The folder of a module that is the user's to edit, or None for an installed one."""
    if module_file(study_folder, module):
        return study_folder
    top = module.partition(".")[0]
    if top == "__main__" or not (spec := find_spec(top)):
        raise InputError(f'there is no module "{top}". Install it, or write "FILE.py:NAME".')
    places = list(spec.submodule_search_locations or [spec.origin or ""])
    folders = [Path(place).parent for place in places if not is_library(place)]
    return next((folder for folder in folders if module_file(folder, module)), None)


def _is_users(name: str, module: object) -> bool:
    path = vars(module).get("__file__") if inspect.ismodule(module) else None
    own_name = path and module.__name__ == name  # type: ignore[attr-defined]
    return bool(own_name) and str(path).endswith(".py") and not is_library(str(path))


def _attribute(module: Any, name: str) -> Any:
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        offered = [key for key, value in vars(module).items() if callable(value) and key[0] != "_"]
        advice = suggestion(name, offered) if offered else ""
        raise NotFoundError(f'there is no "{name}" in it. {advice}'.strip()) from None
