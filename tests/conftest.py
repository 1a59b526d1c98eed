import os
import subprocess
import sys
import warnings
from pathlib import Path

import pytest
from hypothesis import settings

import twothumbs as tt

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
