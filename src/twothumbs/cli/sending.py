"""What the commands that may ask an LLM share: saying what that will cost, and what it did."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from twothumbs.systems.llm.options import SendingOptions

if TYPE_CHECKING:
    from twothumbs.corpus.tokens.batch import TextBatch
    from twothumbs.systems.llm.line import Line
    from twothumbs.systems.model.model import Model


Foretell = Callable[[Iterable["TextBatch"]], None]
"""Says once what asking about all these texts will take. Otherwise each batch says its own."""


@contextmanager
def model_in_use(path: Path, options: SendingOptions) -> Iterator[tuple["Model", Foretell]]:
    """A saved model. One that would send texts anywhere unasked is refused at once."""
    from twothumbs.systems.model.saved import load_model

    model = load_model(path)
    if not model.senders:
        yield model, lambda batches: None
        return
    from twothumbs.cli.console import progress_bars, remark
    from twothumbs.systems.llm.line import Line
    from twothumbs.systems.llm.rehearsal import Rehearsal

    def foretell(batches: Iterable["TextBatch"]) -> None:
        model.connect(rehearsal := Rehearsal(line.cache))
        for batch in batches:
            model.decide_batch(batch)
        for sentence in rehearsal.forecasts:
            remark(sentence)
        line.announce = lambda sentence: None
        model.connect(line)

    with progress_bars() as progress:
        line = Line(options, progress=progress, announce=remark)
        line.check(model.servers, path)
        model.connect(line)
        with accounting(line):
            yield model, foretell


def forecasts_for(
    path: Path, model: "Model", texts: list[str], options: SendingOptions
) -> list[str]:
    """What it would take to ask its LLMs about all these texts, if that is allowed."""
    from twothumbs.systems.llm.line import Line
    from twothumbs.systems.llm.rehearsal import Rehearsal

    (line := Line(options)).check(model.servers, path)
    rehearsal = Rehearsal(line.cache)
    for each in model.senders:
        each.rehearse(rehearsal, texts)
    return rehearsal.forecasts


@contextmanager
def accounting(line: "Line") -> Iterator[None]:
    from twothumbs.cli.console import remark

    try:
        yield
    finally:
        if line.spent.requests:
            remark(f"Sent {line.spent.in_words()}.")
