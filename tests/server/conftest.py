import subprocess
import sys

import pytest


@pytest.fixture(scope="module")
def label():
    """Start the command, and give its process and the address that it printed."""
    started = []

    def start(*arguments, **options):
        command = [sys.executable, "-m", "twothumbs", "label", *map(str, arguments), "--no-browser"]
        started.append(
            process := subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options)
        )
        return process, process.stdout.readline().strip()

    yield start
    for process in started:
        process.kill()
        process.communicate()
