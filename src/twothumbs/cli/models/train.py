"""`twothumbs train`: keep one system as a model file."""

from pathlib import Path
from typing import Annotated

import typer

from twothumbs.cli.reading import ReadingOptions
from twothumbs.cli.studying import Study, StudyOptions, SystemName, under_way
from twothumbs.files import spare_inputs


def train(
    study: Study,
    system: SystemName,
    out: Annotated[Path, typer.Option(metavar="MODEL", dir_okay=False, help="The file to write.")],
    options: StudyOptions,
    reading: ReadingOptions,
) -> None:
    """Fit a system on the whole corpus, with its tuned settings, and save it."""
    from twothumbs.cli.console import remark, say
    from twothumbs.model.saved import save_model
    from twothumbs.report.output import check_writable
    from twothumbs.study import training

    check_writable(out.parent)
    with under_way(options.request(study, reading), system) as experiment:
        spare_inputs(out, [study, *experiment.paths])
        model = training.train(experiment, system)
    save_model(model, out)
    say(str(model.card))
    remark(f"Saved {out}.")
