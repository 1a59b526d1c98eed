"""The reviews whose shares are wanted: those of a project, or of some checked sheets."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from twothumbs.core.errors import InputError
from twothumbs.core.progress import Progress, silent
from twothumbs.labelling.project.project import Project
from twothumbs.labelling.shares.checked import CheckedReviews
from twothumbs.labelling.shares.joining import read_reviews
from twothumbs.project.file import check_project, is_project
from twothumbs.project.store import Store
from twothumbs.tables.options import TextOptions


def reviews_for_shares(
    sources: Sequence[Any],
    reading: TextOptions,
    mapping: Mapping[str, str],
    wanted: Sequence[str] = (),
    progress: Progress = silent,
) -> CheckedReviews:
    paths = [each for each in sources if isinstance(each, str | os.PathLike)]
    if not (path := next(map(Path, filter(is_project, paths)), None)):
        return read_reviews(sources, reading, mapping, wanted)
    check_project(path)
    if sources[1:]:
        raise InputError(f"{path}: a project is read alone. Add sheets with `twothumbs label`.")
    if mapping or reading.model_fields_set:
        raise InputError(
            f"{path}: is a project, so --map and the options for reading do not apply."
        )
    return Project(Store(path), progress=progress).checked_reviews()
