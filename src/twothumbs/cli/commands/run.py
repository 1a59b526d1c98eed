"""`twothumbs run`: a study, from raw text to reports."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from twothumbs.cli.studying import Study, under_way
from twothumbs.core.outputs import locked
from twothumbs.core.wording import counted
from twothumbs.study.options import Request, RunOptions
from twothumbs.tables.options import ReadingOptions

if TYPE_CHECKING:
    from twothumbs.study.results.results import Results

Out = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Where the results go.  [default: results/STUDY]"),
]
Verbose = Annotated[
    bool, typer.Option("--verbose", help="Print every table, test and note, not just the answer.")
]


def run(
    study: Study,
    options: RunOptions,
    reading: ReadingOptions,
    out: Out = None,
    no_analysis: Annotated[
        bool, typer.Option("--no-analysis", help="Scores and tests only.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the tasks, and which are cached.")
    ] = False,
    verbose: Verbose = False,
) -> None:
    request = Request(study, options, reading)
    if dry_run:
        _list_tasks(request, not no_analysis)
        return
    _run(request, out or Path("results", Path(study).stem), not no_analysis, verbose)


def _list_tasks(request: Request, analyse: bool) -> None:
    from twothumbs.cli.console import say
    from twothumbs.study.stages.dry_run import list_steps

    with under_way(request, dry_run=True) as experiment:
        steps = list_steps(experiment, analyse)
    for step in steps:
        say(f"{step.state:<11}{step.label}")


def _run(request: Request, out: Path, analyse: bool, verbose: bool) -> None:
    from twothumbs.cli.console import progress_bars, remark
    from twothumbs.core.tasks.workers import dismiss_idle_workers
    from twothumbs.report.output import check_output, preparations, write_output
    from twothumbs.study.stages.conduct import conduct

    with locked(out):
        with under_way(request, meanwhile=preparations()) as experiment:
            check_output(experiment, out)
            outcome = conduct(experiment, request.command, analyse)
        dismiss_idle_workers()
        (_show_in_full if verbose else _show_briefly)(outcome.results, experiment.inputs.notes)
        with progress_bars() as progress:
            progress("Writing the reports", 0)
            folder = write_output(outcome, out, experiment.paths)
    remark(f"The results are in {folder}. Open {folder / 'report.html'}.")
    if outcome.results.failures:
        remark(f"error: these failed: {', '.join(outcome.results.failures)}.", "red")
        raise typer.Exit(1)


def _show_briefly(results: "Results", said: list[str]) -> None:
    from twothumbs.cli.console import remark, stdout
    from twothumbs.report.terminal.results import brief

    if said:
        remark("")
    for line in brief(results):
        stdout.print(line, soft_wrap=True)
    if unsaid := {*results.audit.warnings, *results.notes}.difference(said):
        remark(f"The page has {counted(len(unsaid), 'more note')}. --verbose prints everything.")


def _show_in_full(results: "Results", said: list[str]) -> None:
    from twothumbs.cli.console import remark, stdout
    from twothumbs.report.terminal.results import summary

    for warning in results.audit.warnings:
        if warning not in said:
            remark(f"warning: {warning}", "yellow")
    stdout.print(summary(results, said), crop=False)
