"""What the commands that run a study share."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument

from twothumbs.study.options import Request

if TYPE_CHECKING:
    from twothumbs.study.experiment import Experiment

Study = Annotated[str, Argument(metavar="STUDY", help="A study file, or a preset's name.")]


@contextmanager
def under_way(request: Request, system: str | None = None, **how: Any) -> Iterator["Experiment"]:
    """Open an experiment with progress bars, having said what was read."""
    from twothumbs.cli.console import progress_bars, remark
    from twothumbs.cli.sending import accounting
    from twothumbs.study.forecast import forecasts
    from twothumbs.study.opening import opened

    with progress_bars() as progress, opened(request, progress, system, **how) as experiment:
        if notes := experiment.inputs.notes:
            remark(" ".join(notes))
        for sentence in forecasts(experiment):
            remark(sentence)
        with accounting(experiment.workspace.line):
            yield experiment
