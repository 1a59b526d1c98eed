"""Set the written report with typst. The template is fixed, and the report reaches it as data."""

import json
from dataclasses import asdict
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import typst

from twothumbs.report.escaping import one_line
from twothumbs.report.paper.compose import Paper


def as_pdf(paper: Paper) -> bytes:
    template = files("twothumbs.report").joinpath("templates", "paper.typ").read_bytes()
    data = json.dumps(_tidy(asdict(paper)))
    return typst.compile(template, format="pdf", font_paths=fonts(), sys_inputs={"paper": data})


@cache
def fonts() -> typst.Fonts:
    return typst.Fonts(font_paths=[_matplotlib_fonts()])


def _matplotlib_fonts() -> Path:
    """The figures' typeface, with scripts that typst's own fonts lack. This imports nothing."""
    spec = find_spec("matplotlib")
    assert spec and spec.origin
    return Path(spec.origin).with_name("mpl-data") / "fonts" / "ttf"


def _tidy(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _tidy(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_tidy(each) for each in value]
    return one_line(value) if isinstance(value, str) else value
