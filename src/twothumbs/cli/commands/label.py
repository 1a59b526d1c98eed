"""`twothumbs label`: answer reviews on a page, until their shares are known."""

from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from twothumbs.cli.options import Mappings, label_mapping
from twothumbs.cli.sending import forecasts_for
from twothumbs.core.errors import InputError
from twothumbs.core.options import as_flags
from twothumbs.core.wording import command_line, listed
from twothumbs.project.file import ENDING, is_project, is_vacant
from twothumbs.systems.llm.options import SendingOptions
from twothumbs.tables.options import ForExports


def label(
    reading: ForExports,
    sending: SendingOptions,
    files: Annotated[
        list[str] | None, Argument(metavar="[FILE]...", help="Exports to add, or `sample`.")
    ] = None,
    project: Annotated[
        Path | None,
        Option(
            metavar="FILE", help=f"Keeps the answers.  [default: the first FILE's name{ENDING}]"
        ),
    ] = None,
    classes: Annotated[
        list[str] | None,
        Option(metavar="A,B", help='Names, or one "name: description".  [default: neg,neu,pos]'),
    ] = None,
    aspect: Annotated[
        list[str] | None,
        Option(metavar="NAME", help='Such as "delivery: late or lost parcels". Repeat it.'),
    ] = None,
    model: Annotated[
        list[str] | None,
        Option(
            "--model", metavar="MODEL", help="A saved model to start from, an encoder, or ngrams."
        ),
    ] = None,
    no_labels: Annotated[
        bool, Option("--no-labels", help="Take no labels from the files.")
    ] = False,
    mapping: Mappings = None,
    seed: Annotated[
        int | None, Option(metavar="N", min=0, help="Draws the same random reviews again.")
    ] = None,
    port: Annotated[
        int, Option(metavar="N", min=0, max=65535, show_default=False, help="[default: a free one]")
    ] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
) -> None:
    from twothumbs.cli.console import remark
    from twothumbs.labelling.learning.choice import ModelChoice
    from twothumbs.labelling.project.classes import with_descriptions
    from twothumbs.labelling.project.project import Project, changing
    from twothumbs.project.store import Store
    from twothumbs.server.app import listen, serve

    path, exports = _project_and_exports(project, files or [])
    named = dict(pair for each in classes or () for pair in with_descriptions(each))
    options = {"mapping": label_mapping(mapping), **reading.model_dump(exclude_none=True)}
    with listen(port) as listener:
        with changing(path, named, aspect or (), model or ()) as store:
            opened, notes = Project(store, seed), []
            for export in exports:
                notes += opened.add(export, labels=not no_labels, **options)
            if not len(opened):
                raise InputError(f"{path}: has no reviews yet. Give a file of them.")
            if (saved := ModelChoice.of(store).saved_model()) and saved.senders:
                notes += forecasts_for(
                    path, saved, [each.text for each in store.reviews()], sending
                )
        for note in [*notes, *ModelChoice.of(Store(store.path)).notes]:
            remark(note)
        again = command_line(["twothumbs", "label", str(path), *as_flags(sending)])
        remark(f"Your answers are kept in {path}. Ctrl-C stops, and this goes on: {again}")
        with suppress(KeyboardInterrupt):
            serve(Store(store.path), listener, echo if no_browser else _print_and_open, sending)


def _project_and_exports(project: Path | None, files: list[str]) -> tuple[Path, list[str]]:
    if not project and (named := next(filter(is_project, files), None)):
        project, files = Path(named), [each for each in files if each != named]
    elif not project and files:
        name = Path(files[0]).absolute().name.removesuffix(".gz")
        project = Path(Path(name).stem + ENDING)
    elif not project:
        if len(here := sorted(Path().glob(f"*{ENDING}"))) != 1:
            choice = f", such as {listed([each.name for each in here])}" if here else ""
            raise InputError(
                f"Give a file of reviews, or a project{choice}. To try it: twothumbs label sample"
            )
        (project,) = here
    if not files and is_vacant(project):
        raise InputError(f"{project}: no such project. To make it, give a file of reviews too.")
    return project, files


def _print_and_open(address: str) -> None:
    import threading
    import webbrowser

    echo(address)
    # A browser in the terminal would keep this thread until it ended.
    threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
