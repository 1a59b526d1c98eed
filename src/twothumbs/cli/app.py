"""The `twothumbs` command."""

import sys
import warnings

import typer

from twothumbs.cli.check import check
from twothumbs.cli.compare import compare
from twothumbs.errors import InputError

app = typer.Typer(
    help="Find out which sentiment classifier is really better, and why.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(check)
app.command()(compare)


@app.callback()
def _options() -> None:
    pass


def main() -> None:
    """Run the command, turning a user's mistake into one message and exit status 2."""
    warnings.showwarning = _show_warning
    try:
        app()
    except InputError as error:
        from twothumbs.cli.console import remark

        remark(f"error: {error}", "red")
        sys.exit(2)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    from twothumbs.cli.console import remark

    remark(f"warning: {message}", "yellow")
