import ctypes
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import twothumbs as tt
from twothumbs.core.machine_code import TRIED_NUMBAS
from twothumbs.corpus.tokens.integer_keys import sorted_keys

PROGRAM = """
import sys
import numpy as np
from twothumbs.core.machine_code import Int32s, kernel, step

@step
def doubled(value):
    return 2 * value

@kernel
def total(values: Int32s, size: int) -> int:
    result = 0
    for at in range(size):
        result += doubled(values[at])
    return result

print(total(np.arange(5, dtype=np.int32), 5), "numba" in sys.modules)
"""


@pytest.fixture
def run(tmp_path):
    def run(program=PROGRAM, **variables):
        (tmp_path / "program.py").write_text(program)
        env = (
            os.environ
            | {"XDG_CACHE_HOME": str(tmp_path / "user"), "NUMBA_CACHE_DIR": ""}
            | variables
        )
        command = [sys.executable, tmp_path / "program.py"]
        return subprocess.check_output(command, text=True, env=env).strip()

    return run


def test_a_kernel_is_compiled_again_only_when_its_file_is_damaged(run, tmp_path):
    assert [run(), run()] == ["20 True", "20 False"]
    [kept] = tmp_path.glob("__pycache__/*.kernel")
    kept.write_bytes(kept.read_bytes()[:-1])
    assert [run(), run()] == ["20 True", "20 False"]


def test_a_file_that_changes_under_a_process_does_not_get_its_old_code(run):
    upgraded = PROGRAM.replace("2 * value", "3 * value")
    upgrading = PROGRAM.replace("print(", f"open(__file__, 'w').write({upgraded!r}); print(")
    assert run(upgrading, NUMBA_DISABLE_JIT="1") == "20 True"
    assert run(upgraded) == "30 True"


@pytest.mark.skipif(sys.platform != "linux", reason="it moves the user's folder as Linux does")
def test_a_kernel_is_kept_in_the_user_s_folder_if_not_beside_its_source(run, tmp_path):
    (tmp_path / "__pycache__").touch()
    assert [run(), run()] == ["20 True", "20 False"]


def test_one_kernels_file_does_not_run_as_anothers(run, tmp_path):
    run(PROGRAM.replace("2 * value", "3 * value"))
    [other] = tmp_path.glob("__pycache__/*.kernel")
    run()
    [kept] = set(tmp_path.glob("__pycache__/*.kernel")) - {other}
    kept.write_bytes(other.read_bytes())
    assert run() == "20 True"


@pytest.mark.skipif(sys.platform == "win32", reason="it has no owners or modes")
def test_a_file_that_another_user_could_have_written_is_not_run(run, tmp_path):
    run()
    [kept] = tmp_path.glob("__pycache__/*.kernel")
    kept.chmod(0o666)
    assert [run(), run()] == ["20 True", "20 False"]
    if os.geteuid() == 0:
        os.chown(kept, 12345, -1)
        assert run() == "20 True"


def test_the_tried_versions_of_numba_are_those_that_the_checks_install():
    root = Path(__file__).parents[2]
    [pinned] = re.findall(r"^numba==(.+)", (root / "constraints.txt").read_text(), re.MULTILINE)
    [lowest] = re.findall(r'"numba>=(.+?)"', (root / "pyproject.toml").read_text())
    assert (f"{lowest}.0", pinned) == TRIED_NUMBAS


STUDY = """
import hashlib, sys
import twothumbs as tt
from twothumbs.core import machine_code

if sys.argv[1] == "untried":
    machine_code.TRIED_NUMBAS = ()
sample = tt.read_corpus("sample")
texts = [f"{a} {b}" for a in sample.texts[:30] for b in sample.texts[30:]]
corpus = tt.read_corpus(texts, [label for label in sample.labels[:30] for _ in sample.texts[30:]])
bigrams = {"features": {"orders": [1, 2], "weight": "tfidf"}}
rbf = {"features": {"top_k": 20}, "classifier": {"kernel": "rbf"}}
study = {
    "protocol": {"folds": 2, "duplicates": "ignore"},
    "systems": {"svm": bigrams, "nbsvm": {"classifier": {"kind": "nbsvm"}}, "rbf": rbf},
}
options = {"corpus": corpus, "jobs": 1, "cache": sys.argv[2]}
results = tt.run_study(study, analysis=False, **options)
labelled = tt.train_model(study, "svm", **options).classify(texts).scores.tolist()
answers = [each.scores for each in results.predictions.values()], labelled, results.audit
print(hashlib.sha256(repr(answers).encode()).hexdigest())
"""


def test_an_untried_numba_takes_the_public_cache_and_gives_the_same_answers(tmp_path):
    def answers(numba, **variables):
        command = [sys.executable, "-W", "ignore", "-c", STUDY, numba, tmp_path / numba]
        return subprocess.check_output(command, env=os.environ | variables)

    assert answers("untried", NUMBA_CACHE_DIR=str(tmp_path / "kept")) == answers("tried")
    kept = [path.suffix for path in (tmp_path / "kept").rglob("*")]
    assert ".kernel" not in kept
    sources = (path.read_text("utf-8") for path in Path(tt.__file__).parent.rglob("*.py"))
    assert kept.count(".nbi") == sum(source.count("\n@kernel\n") for source in sources)


def test_an_array_of_another_type_or_layout_is_refused():
    for keys in np.zeros(100_000, np.int32), np.zeros(200_000, np.int64)[::2]:
        with pytest.raises(ctypes.ArgumentError):
            sorted_keys(keys)
