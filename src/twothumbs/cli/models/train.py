"""`twothumbs train`: keep a system as a model file."""

from pathlib import Path
from typing import Annotated

import typer

from twothumbs.cli.reading import ReadingOptions
from twothumbs.cli.studying import Study, StudyOptions, under_way
from twothumbs.files import spare_inputs


def train(
    study: Study,
    *,
    system: Annotated[
        str | None, typer.Option(metavar="NAME", help="One of the systems.  [default: the winner]")
    ] = None,
    out: Annotated[Path, typer.Option(metavar="MODEL", dir_okay=False, help="The file to write.")],
    options: StudyOptions,
    reading: ReadingOptions,
) -> None:
    """Fit a study's winner, or another of its systems, on the whole corpus, and save it."""
    from twothumbs.cli.console import remark, say
    from twothumbs.model.saved import save_model
    from twothumbs.report.output import check_writable
    from twothumbs.study import training
    from twothumbs.study.winner import find_winner

    check_writable(out.parent)
    reasons: list[str] = []
    caveats: list[str] = []
    with under_way(options.request(study, reading), system) as experiment:
        spare_inputs(out, [study, *experiment.paths])
        if system is None:
            winner = find_winner(experiment)
            system, experiment, caveats = winner.name, winner.experiment, winner.caveats
            reasons = [winner.reason]
        model = training.train(experiment, system)
    save_model(model, out)
    on_card = model.card.notes if model.card else []
    say("\n".join([*reasons, str(model.card), *(each for each in caveats if each not in on_card)]))
    remark(f"Saved {out}.")
