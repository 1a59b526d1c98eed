import os
import runpy
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from hypothesis import settings

import twothumbs as tt

AXE = Path(__file__).parents[1] / "node_modules" / "axe-core" / "axe.min.js"
SHOP = Path(__file__).parents[1] / "examples" / "shop.py"

settings.register_profile("quick", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real corpora."""
    if not os.environ.get("TWOTHUMBS_DATA"):
        pytest.skip("TWOTHUMBS_DATA names no folder of real corpora")
    return Path(os.environ["TWOTHUMBS_DATA"]).resolve()


@pytest.fixture(scope="session", autouse=True)
def _private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TWOTHUMBS_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def twothumbs():
    """Run the command in a new process."""

    def run(*arguments, env=os.environ, **options):
        command = [sys.executable, "-m", "twothumbs", *map(str, arguments)]
        # On data this small, starting workers costs more than they save.
        env = env | {"LOKY_MAX_CPU_COUNT": "1"}
        return subprocess.run(command, capture_output=True, encoding="utf-8", env=env, **options)

    return run


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a file, and give its path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture(scope="session")
def sample():
    """The bundled, model-written reviews."""
    return tt.read_corpus("sample")


@pytest.fixture(scope="session")
def run_systems():
    """Score some systems on a corpus, in this process. Other keywords are tables of the study."""

    def run(corpus, systems, **tables):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", tt.TwoThumbsWarning)
            study = {"systems": systems, **tables}
            return tt.run_study(study, corpus=corpus, jobs=1, analysis=False)

    return run


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Pretrained models that are built here. Without the extra `pretrained`, the test skips."""
    source = runpy.run_path(str(Path(__file__).parent / "systems" / "pretrained" / "tiny.py"))
    return source["TinyModels"](tmp_path_factory.mktemp("models"))


@pytest.fixture(scope="session")
def from_hub(tiny):
    """Pin and download a real model. Where the hub does not give it, the test skips."""

    def pinned(name, **keys):
        try:
            tiny.pinned(name).snapshot.folder()
        except tt.InputError as error:
            pytest.skip(str(error))
        return tiny.pinned(name, **keys)

    return pinned


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser
        browser.close()


@pytest.fixture(scope="session")
def faults():
    """What axe-core finds wrong with a page's accessibility, once all its parts are open."""
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run npm install")

    def find(page):
        page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        page.add_script_tag(path=AXE)
        found = page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        return [(each["id"], each["impact"], each["nodes"][0]["html"]) for each in found]

    return find


@pytest.fixture(scope="session")
def shop():
    """An invented shop's 1,200 reviews, with each one's true class in `truth`."""
    import pandas as pd

    review = runpy.run_path(str(SHOP))["review"]
    rows = pd.DataFrame(
        map(review, range(1500, 2700)), columns=["date", "product", "stars", "review"]
    )
    truth = rows.pop("stars").map({1: "neg", 2: "neg", 3: "neu", 4: "pos", 5: "pos"})
    ids = [f"R{number}" for number in rows.index]
    return rows.assign(date=rows.date.astype(str), truth=truth).assign(id=ids).set_axis(ids)


@pytest.fixture(scope="session")
def said(shop):
    """What each of the shop's reviews says of five aspects: a polarity, or "none"."""
    import pandas as pd

    return pd.DataFrame(map(runpy.run_path(str(SHOP))["aspects_of"], shop.review), shop.index)


@pytest.fixture
def new_project(tmp_path):
    """Make a project that learns on n-grams, and add some exports to it."""

    def make(*exports, classes="neg,neu,pos", model="ngrams", name="shop.labels", seed=0, **how):
        project = tt.open_project(tmp_path / name, classes, model=model, seed=seed)
        for export in exports:
            project.add(export, **how)
        return project

    return make


@pytest.fixture(scope="session")
def work(shop, said):
    """Answer some of a project's reviews from the shop, as a person who is always right would."""

    def answer(project, count, goal="both"):
        for review in (asked := project.next(count, goal)):
            marks = {name: said[name][review.id] for name in project.aspects if name in said}
            project.answer(review.id, shop.truth[review.id], marks)
        return [review.id for review in asked]

    return answer


@pytest.fixture
def export(shop):
    """The shop's reviews with no labels."""
    return shop.drop(columns="truth")


@pytest.fixture
def llm(tmp_path, monkeypatch):
    """A stand-in for an LLM's server, on loopback, with a cache that holds none of its replies."""
    monkeypatch.setenv("TWOTHUMBS_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    source = runpy.run_path(str(Path(__file__).parent / "systems" / "llm" / "mock_server.py"))
    with source["serving"]() as server:
        yield server
