"""A stored labelling project opens with all its answers, and work on it goes on."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import twothumbs as tt

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture(params=sorted(FIXTURES.glob("project-*")), ids=lambda path: path.name)
def folder(request, tmp_path):
    return shutil.copytree(request.param, tmp_path / "copy")


def test_it_opens_whole(folder):
    project = tt.open_project(folder / "shop.labels")
    for name, now in ("rows.csv", project.to_frame()), ("history.csv", project.history()):
        then = pd.read_csv(folder / name, dtype=str, keep_default_na=False)
        assert now[then.columns].to_csv(index=False) == then.to_csv(index=False)
    assert project.aspects == {"delivery": "a crushed box"}
    project.add_aspect("looks")
    assert project.to_frame().checked_looks.isin(["neg", "neu", "pos", "none"]).sum() == 26


def test_work_goes_on(folder):
    project = tt.open_project(folder / "shop.labels")
    before = tt.shares(project).whole.checked
    for review in project.next(3, "shares"):
        project.answer(review.id, "mixed", {"delivery": "neg"})
    assert tt.shares(project).whole.checked >= before + 3
