"""What a caller asks of a study, beyond what its file says."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from twothumbs.core.files import StrPath
from twothumbs.core.options import Flag, as_flags
from twothumbs.core.wording import command_line
from twothumbs.systems.llm.options import SendingOptions
from twothumbs.tables.options import ReadingOptions

if TYPE_CHECKING:
    from twothumbs.corpus.corpus import Corpus


def _as_text(path: Any) -> Any:
    return os.fspath(path) if isinstance(path, os.PathLike) else path


def _as_paths(given: Any) -> tuple[str, ...] | None:
    paths = tuple(map(_as_text, given if isinstance(given, list | tuple) else [given]))
    if given is not None and not (paths and all(isinstance(each, str) for each in paths)):
        raise ValueError("give a path or a name, or pass your data through read_corpus")
    return None if given is None else paths


_PathText = Annotated[str | None, BeforeValidator(_as_text)]


class RunOptions(SendingOptions):
    """The options of whatever runs a study. Paths are relative to the working directory."""

    corpus: Annotated[
        tuple[str, ...] | None,
        BeforeValidator(_as_paths),
        Flag("PATH", "Use this corpus in place of the study's. Repeat it to join files."),
    ] = None
    background: Annotated[_PathText, Flag("PATH", "Train doc2vec on these texts.")] = None
    engine: Annotated[Literal["native", "gensim"] | None, Flag(None, "What trains doc2vec.")] = None
    jobs: Annotated[int | None, Flag("N", "Use N cores, not all.")] = None
    scheduler: Annotated[str | None, Flag("ADDRESS", "Run on this Dask cluster.")] = None
    cache: Annotated[_PathText, Flag("DIR", "Where finished tasks are kept.")] = None
    allow_code: Annotated[
        bool, Field(strict=True), Flag(None, "Let the study run the Python code that it names.")
    ] = False


@dataclass(frozen=True)
class Request:
    study: StrPath | Mapping[str, Any]
    """A file, a preset's name, or a mapping shaped like a file."""
    options: RunOptions = field(default_factory=RunOptions)
    reading: ReadingOptions = field(default_factory=ReadingOptions)
    """It takes the place of the same keys under [corpus]."""
    corpus: "Corpus | None" = None
    """One that is in memory already, in place of the study's."""
    systems: Mapping[str, Any] = field(default_factory=dict)
    """More systems: each an estimator, or a mapping shaped like a [systems.NAME] table."""

    @property
    def command(self) -> str:
        """How to get the same results again."""
        if isinstance(self.study, Mapping) or self.corpus is not None or self.systems:
            return "twothumbs.run_study(...), from Python"
        words = ["twothumbs", "run", os.fspath(self.study)]
        words += as_flags(self.options, "corpus", "background", "engine")
        return command_line(
            [*words, *as_flags(self.reading), *as_flags(self.options, "allow_code", "allow_host")]
        )
