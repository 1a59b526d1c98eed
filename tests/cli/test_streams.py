import os
import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = """
import sys
from twothumbs.cli.streams import output_has_failed, prepare_streams, why_output_was_lost
prepare_streams()
for _ in range({times}):
    print("na\\u00efve \\u597d")
print(why_output_was_lost(), output_has_failed(), file=sys.stderr)
"""


def run(times, **options):
    command = [sys.executable, "-c", PROGRAM.format(times=times)]
    return subprocess.run(command, stderr=subprocess.PIPE, check=True, **options)


@pytest.mark.parametrize(
    "setting",
    [
        {"PYTHONIOENCODING": "cp1252"},
        {"PYTHONIOENCODING": "utf-16"},
        {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
    ],
)
def test_a_pipe_gets_utf_8_whatever_the_locale(setting):
    assert run(1, stdout=subprocess.PIPE, env=os.environ | setting).stdout == "naïve 好\n".encode()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize("times", [1, 10_000])
def test_a_full_disk_is_reported_at_the_end(times):
    with Path("/dev/full").open("wb") as full:
        assert run(times, stdout=full).stderr == b"No space left on device True\n"


def test_a_reader_that_has_left_is_no_error():
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:  # noqa: PTH123
        assert run(10_000, stdout=pipe).stderr == b"None True\n"


@pytest.mark.skipif(os.name != "posix", reason="only there can a child start without a stream")
def test_a_closed_stream_is_no_error():
    assert run(1, preexec_fn=lambda: os.close(1)).stderr == b"None False\n"
