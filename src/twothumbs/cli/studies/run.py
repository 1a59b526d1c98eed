"""`twothumbs run` and `twothumbs demo`: a study, from raw text to reports."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from twothumbs.cli.reading import ReadingOptions
from twothumbs.cli.studying import CacheFolder, Study, StudyOptions, under_way
from twothumbs.files import locked

Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Where the results go.  [default: results/STUDY]"),
]


def run(
    study: Study,
    options: StudyOptions,
    reading: ReadingOptions,
    out: Out = None,
    no_analysis: Annotated[
        bool, typer.Option("--no-analysis", help="Scores and tests only.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the tasks, and which are cached.")
    ] = False,
) -> None:
    """Tune, test, compare and analyse a study's systems, and write its reports."""
    from twothumbs.cli.console import remark, say, stdout
    from twothumbs.report.output import check_writable, write_output
    from twothumbs.report.terminal.summary import summary
    from twothumbs.study.stages.conduct import conduct
    from twothumbs.study.stages.dry_run import list_steps

    request = options.request(study, reading)
    if dry_run:
        with under_way(replace(request, dry_run=True)) as experiment:
            steps = list_steps(experiment, not no_analysis)
        for step in steps:
            say(f"{step.state:<11}{step.label}")
        return
    out = out or Path("results", Path(study).stem)
    check_writable(out)
    with locked(out):
        with under_way(request) as experiment:
            outcome = conduct(experiment, request.command, not no_analysis)
        for warning in outcome.results.audit.warnings:
            remark(f"warning: {warning}", "yellow")
        stdout.print(summary(outcome.results), crop=False)
        folder = write_output(outcome, out)
    remark(f"The results are in {folder}. Open {folder / 'report.html'}.")
    if outcome.results.failures:
        remark(f"error: these failed: {', '.join(outcome.results.failures)}.", "red")
        raise typer.Exit(1)


def demo(out: Out = None, cache: CacheFolder = None) -> None:
    """Do the whole job, offline, on a bundled sample of model-written reviews."""
    from twothumbs.study.presets import PRESETS

    # By its path only where a file of the user's would take the preset's place.
    study = str(PRESETS["demo"]) if Path("demo").is_file() else "demo"
    run(study, StudyOptions(cache=cache), ReadingOptions(), out)
