import os
import subprocess
import sys
from pathlib import Path

EXERCISE = """
import hashlib, sys
import numpy as np
from twothumbs.systems.features.doc2vec import settings
from twothumbs.systems.features.doc2vec.training import infer_vectors
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings
from twothumbs.systems.features.doc2vec.training import train_doc2vec
from twothumbs.corpus.tokens.table import TokenTable

settings.LEAST_TEXT_TO_SHARE = 1
settings._TRAITS = {n: t._replace(task_sizes=(20_000, 10**5)) for n, t in settings._TRAITS.items()}
ids = np.random.default_rng(0).integers(1200, size=100_000, dtype=np.int32)
offsets = np.array([0, 0, 1, 3, 12_000, *range(12_100, 100_001, 100)])
table = TokenTable([f"{i:04}" for i in range(1200)], ids, offsets)
for architecture in sys.argv[1:]:
    for objective in ["negative", "hierarchical"]:
        settings = Doc2VecSettings(
            architecture=architecture, objective=objective, dimensions=40, epochs=1, min_count=72
        )
        vectors = infer_vectors(train_doc2vec(table, settings, 0, threads=2), table).values
        print(hashlib.sha256(vectors.tobytes()).hexdigest())
"""
OVERSTEP = """
from twothumbs.systems.features.doc2vec.model import zero_rows
from twothumbs.systems.features.doc2vec.native.simd import row_of
import numba

try:
    numba.njit(lambda rows: row_of(rows, 2)[0])(zero_rows(2, 40))
except IndexError:
    print("caught")
"""


def python(*arguments, **environment):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_new_process_gives_the_same_bits_and_compiles_nothing():
    first = python("-c", EXERCISE, "dbow", "dm-mean").split()
    second = python("-c", EXERCISE, "dbow", "dm-mean", NUMBA_DEBUG_CACHE="1").splitlines()
    assert [line for line in second if not line.startswith("[cache]")] == first
    assert any("data loaded" in line for line in second)
    assert not any("data saved" in line for line in second)


def test_kernels_pass_with_bounds_checking_on_a_generic_processor(tmp_path):
    strict = {
        "NUMBA_BOUNDSCHECK": "1",
        "NUMBA_CPU_NAME": "generic",
        "NUMBA_CACHE_DIR": str(tmp_path),
    }
    architectures = ["dbow", "dbow-words", "dm-mean", "dm-concat"]
    assert "caught" in python("-c", EXERCISE + OVERSTEP, *architectures, **strict)
    python("-m", "pytest", Path(__file__).with_name("test_kernels.py"), **strict)
