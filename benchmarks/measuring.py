"""The time of a call, and the time and peak memory of a process with its workers."""

import itertools
import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float
    gigabytes: float
    output: str

    def __str__(self):
        processors = f"{self.processor_seconds:.1f} s of processor time"
        return f"{self.seconds:.2f} s ({processors}), {self.gigabytes:.2f} GB"


def release_python():
    """The Python of an environment that holds the earlier version to compare with."""
    if not (python := os.environ.get("TWOTHUMBS_RELEASE")):
        sys.exit("Install the release in an environment, and set TWOTHUMBS_RELEASE to its python.")
    return python


def processor_seconds(function, *arguments, tries=1):
    """The quickest of some calls in this process."""

    def seconds():
        start = time.process_time()
        function(*arguments)
        return time.process_time() - start

    return min(seconds() for _ in range(tries))


def measure(*arguments, python=sys.executable, **options):
    """Run Python with these arguments, from start-up to exit."""
    isolated = ["-I"] * (python != sys.executable)  # So that PYTHONPATH cannot lead it to our code.
    return measure_command(python, *isolated, *arguments, **options)


def measure_command(*command, **options):
    """Run any program. The options are those of `subprocess.Popen`."""
    sizes, ended = [0], threading.Event()

    def watch_memory():
        family = [process]
        for tick in itertools.count():
            if ended.wait(0.1):
                return
            with suppress(psutil.NoSuchProcess):
                if tick % 5 == 0:  # Finding children reads every process, which slows the job.
                    family = [process, *process.children(recursive=True)]
                sizes.append(sum(each.memory_info().rss for each in family))

    with tempfile.TemporaryFile("w+") as output:
        start, worked = time.perf_counter(), _time_of_children()
        process = psutil.Popen(list(map(str, command)), stdout=output, **options)
        threading.Thread(target=watch_memory, daemon=True).start()
        process.communicate()
        seconds = time.perf_counter() - start
        ended.set()
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)
        output.seek(0)
        return Cost(seconds, _time_of_children() - worked, max(sizes) / 1e9, output.read().strip())


def _time_of_children():
    times = os.times()
    return times.children_user + times.children_system
