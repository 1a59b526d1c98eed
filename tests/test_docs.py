"""Each page's examples run in order, beside examples/ and the sample as reviews.csv."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from unittest.mock import patch

import pytest

import twothumbs as tt
from twothumbs.corpus.datasets import SAMPLE
from twothumbs.judging.metrics import METRICS
from twothumbs.study.file.load import load_study
from twothumbs.study.options import Request
from twothumbs.systems.classifiers.kinds import CLASSIFIERS
from twothumbs.tables.files import FORMATS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
SMALLEST_STUDY = {"corpus": {"path": "sample"}, "systems": {"svm": {}}}


def examples(page):
    return re.findall(r"^```(sh|python|toml)\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.fixture
def _lists_restored():
    """One page adds a kind, a metric and a format."""
    formats = list(FORMATS)
    with patch.dict(CLASSIFIERS.by_name), patch.dict(METRICS):
        yield
    FORMATS[:] = formats


@pytest.mark.usefixtures("_lists_restored")
@pytest.mark.filterwarnings("ignore::twothumbs.TwoThumbsWarning")
@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path, monkeypatch):
    shutil.copy(SAMPLE, tmp_path / "reviews.csv")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # Starting workers would take most of the time.
    names = {"__name__": "example"}
    for language, code in examples(page):
        if language == "python":
            exec(code, names)
        elif language == "sh":
            done = subprocess.run(["sh", "-ec", code], capture_output=True, text=True)
            assert done.returncode == 0, done.stderr
        else:
            assert load_study(Request(SMALLEST_STUDY | tomllib.loads(code))).systems
        if named := re.match(r"# (\S+\.(toml|py))\n", code):
            Path(named[1]).write_text(code, "utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_recipe_serves_a_model(sample, tmp_path):
    (recipe,) = (code for _, code in examples(ROOT / "docs/llms.md") if "# serve.py" in code)
    (tmp_path / "serve.py").write_text(recipe, "utf-8")
    model = tt.train_model(SMALLEST_STUDY, "svm", jobs=1)
    tt.save_model(model, tmp_path / "model.tt")
    command = [sys.executable, "-m", "uvicorn", "serve:app", "--port", "0"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as server:
        try:
            port = next(
                found[1] for line in server.stderr if (found := re.search(r"\.1:(\d+)", line))
            )
            answers = []
            for body in json.dumps({"texts": sample.texts[:5]}), "{", '{"texts": 3}':
                with closing(HTTPConnection("127.0.0.1", int(port), timeout=60)) as connection:
                    connection.request("POST", "/predict", body)
                    answers.append(((reply := connection.getresponse()).status, json.load(reply)))
        finally:
            server.kill()
    assert answers[0] == (200, {"labels": model.predict(sample.texts[:5])})
    assert [status for status, _ in answers[1:]] == [400, 400]
