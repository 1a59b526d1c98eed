"""What the commands that may ask an LLM share: saying what that will cost, and what it did."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from twothumbs.core.errors import HaltError
from twothumbs.systems.llm.options import SendingOptions

if TYPE_CHECKING:
    from twothumbs.systems.llm.line import Line
    from twothumbs.systems.model.model import Model


@contextmanager
def model_in_use(path: Path, options: SendingOptions) -> Iterator["Model"]:
    """A saved model. One that would send texts anywhere unasked is refused at once."""
    from twothumbs.systems.model.saved import load_model

    model = load_model(path)
    if not model.senders:
        yield model
        return
    from twothumbs.cli.console import progress_bars, remark
    from twothumbs.systems.llm.line import Line

    with progress_bars() as progress:
        line = Line(options, progress=progress, announce=remark)
        _check_leave(path, model, line)
        model.connect(line)
        with accounting(line):
            yield model


def forecasts_for(
    path: Path, model: "Model", texts: list[str], options: SendingOptions
) -> list[str]:
    """What it would take to ask its LLMs about all these texts, if that is allowed."""
    from twothumbs.systems.llm.line import Line, Rehearsal

    _check_leave(path, model, line := Line(options))
    rehearsal = Rehearsal(line.cache)
    for each in model.senders:
        each.rehearse(rehearsal, texts)
    return rehearsal.forecasts


def _check_leave(path: Path, model: "Model", line: "Line") -> None:
    try:
        line.check(each.server for each in model.senders)
    except HaltError as error:
        raise HaltError(f"{path}: {error}") from None


@contextmanager
def accounting(line: "Line") -> Iterator[None]:
    from twothumbs.cli.console import remark

    try:
        yield
    finally:
        if line.spent.requests:
            remark(f"Sent {line.spent.in_words()}.")
