"""Set the written report with typst. The template is fixed, and the report reaches it as data."""

import json
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path
from typing import Any

import matplotlib
import typst

from twothumbs.report.escaping import one_line
from twothumbs.report.paper.compose import Paper


def as_pdf(paper: Paper) -> bytes:
    template = files("twothumbs.report").joinpath("templates", "paper.typ").read_bytes()
    # These hold the figures' typeface, and scripts that typst's own fonts lack.
    fonts = typst.Fonts(font_paths=[Path(matplotlib.get_data_path(), "fonts", "ttf")])
    data = json.dumps(_tidy(asdict(paper)))
    return typst.compile(template, format="pdf", font_paths=fonts, sys_inputs={"paper": data})


def _tidy(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _tidy(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_tidy(each) for each in value]
    return one_line(value) if isinstance(value, str) else value
