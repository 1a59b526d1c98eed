"""The `twothumbs` command."""

import sys
import warnings
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from twothumbs.cli.interrupts import remember_interrupts
from twothumbs.cli.streams import prepare_streams, why_output_was_lost
from twothumbs.core.errors import InputError
from twothumbs.core.garbage import manage_garbage
from twothumbs.version import __version__

COMMANDS = {
    "label": "Label reviews on a page, until their shares are known.",
    "demo": "Run a whole study offline, on model-written sample reviews.",
    "run": "Tune, test and compare a study's systems, and write reports.",
    "init": "Write a commented study file to edit.",
    "check": "Show what is read from a corpus, and what is suspicious in it.",
    "compare": "Test which of several systems' predictions really differ.",
    "report": "Write a run's reports again, from its results.",
    "export": "Write a system's folds for SVMlight, or its vectors.",
    "cache": "Show where finished work is kept and its size, or clear it.",
    "train": "Fit a study's winner on the whole corpus, and save it.",
    "predict": "Label reviews with a saved model.",
    "shares": "Give each class's share of the reviews, by group and over time.",
    "evaluate": "Test a saved model on labelled reviews from elsewhere.",
    "explain": "Show which words of a review moved a model's score.",
    "neighbours": "List the reviews nearest to a text, or the words to a word.",
}
"""Each is the function of its name, in the file of its name in `commands`."""
_PLAIN: dict[str, Any] = {"add_completion": False, "rich_markup_mode": None}


class _LoadedWhenChosen(TyperGroup):
    """Imports only the command that is asked for, so that each starts quickly."""

    def resolve_command(self, ctx: Any, args: list[str]) -> tuple[Any, Any, list[str]]:
        from twothumbs.cli.options import with_options

        name, _, rest = super().resolve_command(ctx, args)
        assert name
        function = getattr(import_module(f"twothumbs.cli.commands.{name}"), name)
        alone = typer.Typer(**_PLAIN)
        alone.command(name, help=COMMANDS[name])(with_options(function))
        return name, typer.main.get_command(alone), rest


app = typer.Typer(
    cls=_LoadedWhenChosen,
    help="Find out which sentiment classifier is really better, and why.",
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    **_PLAIN,
)
for _name, _summary in COMMANDS.items():
    app.command(_name, help=_summary)(lambda: None)  # It holds the command's place in the list.


@app.callback(invoke_without_command=True)
def _version(
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    if version:
        typer.echo(f"twothumbs {__version__}")
        raise typer.Exit


def main() -> None:
    """Run the command, turning a user's mistake into one message and exit status 2."""
    warnings.showwarning = _show_warning
    prepare_streams()
    manage_garbage()
    remember_interrupts()
    try:
        app(prog_name="twothumbs")
    except InputError as error:
        _fail(str(error))
    except MemoryError:
        _fail("the memory ran out. Use fewer documents, or fewer cores with --jobs.")
    except SystemExit as ending:
        if not ending.code and (cause := why_output_was_lost()):
            _fail(f"standard output could not be written ({cause}). Any files are complete.")
        raise


def _fail(message: str) -> NoReturn:
    from twothumbs.cli.console import remark

    remark(f"error: {message}", "red")
    sys.exit(2)


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    from twothumbs.cli.console import remark

    remark(f"warning: {message}", "yellow")
