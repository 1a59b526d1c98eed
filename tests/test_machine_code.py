import ctypes
import os
import subprocess
import sys

import numpy as np
import pytest

from twothumbs.text.keys import in_order

PROGRAM = """
import sys
import numpy as np
from twothumbs.machine_code import Int32s, kernel, step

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
    def run(program=PROGRAM):
        (tmp_path / "program.py").write_text(program)
        env = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "user")}
        command = [sys.executable, tmp_path / "program.py"]
        return subprocess.check_output(command, text=True, env=env).strip()

    return run


def test_a_kernel_is_compiled_again_only_when_edited_or_damaged(run, tmp_path):
    assert [run(), run()] == ["20 True", "20 False"]
    [kept] = tmp_path.glob("__pycache__/*.kernel")
    kept.write_bytes(kept.read_bytes()[:-1])
    assert [run(), run()] == ["20 True", "20 False"]
    assert run(PROGRAM.replace("2 * value", "3 * value")) == "30 True"


@pytest.mark.skipif(sys.platform != "linux", reason="it moves the user's folder as Linux does")
def test_a_kernel_is_kept_in_the_user_s_folder_if_not_beside_its_source(run, tmp_path):
    (tmp_path / "__pycache__").touch()
    assert [run(), run()] == ["20 True", "20 False"]


def test_an_array_of_another_type_or_layout_is_refused():
    for keys in np.zeros(100_000, np.int32), np.zeros(200_000, np.int64)[::2]:
        with pytest.raises(ctypes.ArgumentError):
            in_order(keys)
