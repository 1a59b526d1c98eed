import io
import time

from rich.console import Console

from twothumbs.cli import console


def watch(monkeypatch, terminal, awaited):
    """What is shown of some work that stalls at half way, until it shows `awaited`."""
    shown = io.StringIO()
    monkeypatch.setattr(console, "stderr", Console(file=shown, force_terminal=terminal, width=100))
    monkeypatch.setattr(console, "_SECONDS_TO_FIRST_LINE", 0.05)
    deadline = time.monotonic() + 30
    with console.progress_bars() as progress:
        for done in 0, 0.25, 0.5:
            progress("Testing svm", done)
        progress("Reading", 0)
        while awaited not in shown.getvalue() and time.monotonic() < deadline:
            time.sleep(0.01)
    return shown.getvalue()


def test_a_log_hears_of_work_that_reports_nothing_more(monkeypatch):
    shown = watch(monkeypatch, False, "Reading")
    assert "Testing svm: 50%, about 1 s left; Reading: 0%, 1 s so far\n" in shown


def test_a_terminal_shows_the_work_and_the_time_left(monkeypatch):
    shown = watch(monkeypatch, True, "Reading")
    assert "Testing svm" in shown and "about 1 s left" in shown
