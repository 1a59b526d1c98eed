import subprocess
import sys

SWALLOWING = """
import signal
from twothumbs.cli.console import progress_bars
from twothumbs.cli.interrupts import remember_interrupts

signal.signal(signal.SIGINT, signal.default_int_handler)
remember_interrupts()
try:
    signal.raise_signal(signal.SIGINT)
except KeyboardInterrupt:
    print("swallowed")
with progress_bars() as progress:
    progress("Work", 0)
print("went on")
"""


def test_a_swallowed_interrupt_still_stops_the_work():
    done = subprocess.run([sys.executable, "-c", SWALLOWING], capture_output=True, text=True)
    assert done.stdout.split() == ["swallowed"] and "KeyboardInterrupt" in done.stderr
