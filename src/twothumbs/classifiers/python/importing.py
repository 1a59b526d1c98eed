"""Import a user's files from the text that was read, and so was hashed into the cache key.

A worker then needs no copy of them, and a process that lives on never runs an earlier version.
Each module keeps its true path, so it finds the files beside it and its errors name it.
"""

import sys
from collections.abc import Sequence
from importlib.abc import MetaPathFinder, SourceLoader
from importlib.machinery import ModuleSpec
from importlib.util import spec_from_file_location
from types import ModuleType

from twothumbs.classifiers.python.sources import SourceFile, Sources


class _Loader(SourceLoader):
    def __init__(self, file: SourceFile) -> None:
        self.file = file

    def get_filename(self, fullname: str) -> str:
        return self.file.path

    def get_data(self, path: str) -> bytes:
        if path == self.file.path:
            return self.file.code
        with open(path, "rb") as beside:  # noqa: PTH123 (pkgutil.get_data asks for other files)
            return beside.read()


class _Finder(MetaPathFinder):
    def __init__(self) -> None:
        self.sources = Sources("", {}, {})

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if file := self.sources.modules.get(fullname):
            return spec_from_file_location(fullname, file.path, loader=_Loader(file))
        if any(name.startswith(f"{fullname}.") for name in self.sources.modules):
            return ModuleSpec(fullname, None, is_package=True)  # A folder with no __init__.py.
        return None


_FINDER = _Finder()


def activate(sources: Sources) -> None:
    """Have `import` find these modules and run them afresh, so that no fold leaves a trace."""
    for name in [*_FINDER.sources.modules, *sources.modules]:
        sys.modules.pop(name, None)
        sys.modules.pop(name.partition(".")[0], None)
    _FINDER.sources = sources
    if _FINDER not in sys.meta_path:
        sys.meta_path.insert(0, _FINDER)
    if sources.folder not in sys.path:
        sys.path.append(sources.folder)  # For what is imported by a name that is worked out.
