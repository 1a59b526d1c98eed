"""The versions of all the code that a result depends on."""

import hashlib
import platform
from contextlib import suppress
from functools import cache
from importlib import metadata
from pathlib import Path

from twothumbs.version import __version__

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "llvmlite", "gensim", "pystemmer", "regex")

# Imports run one way, so a change in a later group cannot affect a task from an earlier one.
_GROUPS = (
    ("tasks", "stats", "corpus", "text"),
    ("kinds", "pretrained", "features"),
    ("classifiers", "model", "evaluation"),
    ("exchange", "analysis", "study"),
)


@cache
def versions() -> dict[str, str]:
    found = {"twothumbs": __version__, "python": platform.python_version()}
    for library in _LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            found[library] = metadata.version(library)
    return found


@cache
def code_digest(package: str = "study") -> str:
    """A hash of the source that a function in `package` can reach, so that edits count too."""
    root = Path(__file__).parents[1]
    files = sorted(root.glob("*.py"))
    for group in _GROUPS:
        files += [file for name in group for file in sorted((root / name).rglob("*.py"))]
        if package in group:
            break
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
