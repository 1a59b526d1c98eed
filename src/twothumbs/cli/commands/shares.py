"""`twothumbs shares`: how many reviews are in each class, corrected by a checked sample."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from twothumbs.cli.console import progress_bars, remark, stdout
from twothumbs.cli.options import AsJson, Mappings, label_mapping
from twothumbs.core.outputs import check_folder
from twothumbs.labelling.shares.analysis import analyse_shares
from twothumbs.labelling.shares.grouping import GroupingOptions, group_reviews
from twothumbs.labelling.sources import reviews_for_shares
from twothumbs.report.shares.output import FILES, SharesResults
from twothumbs.tables.options import TextOptions


def shares(
    files: Annotated[
        list[Path], Argument(help="A project from `label`, or checked sheets from `predict`.")
    ],
    grouping: GroupingOptions,
    reading: TextOptions,
    label: Annotated[
        str | None, Option(metavar="CLASS", help="The class to dwell on.  [default: the negative]")
    ] = None,
    mapping: Mappings = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write a page here.")] = None,
    as_json: AsJson = False,
) -> None:
    if out:
        check_folder(out, "shares", FILES, files)
    with progress_bars() as progress:
        pairs = label_mapping(mapping)
        reviews = reviews_for_shares(files, reading, pairs, grouping.columns, progress)
    groups = group_reviews(reviews, grouping)
    quotes = bool(out or (reviews.aspects and not as_json))
    found = SharesResults(**vars(analyse_shares(reviews, groups, label, with_quotes=quotes)))
    for note in found.notes:
        remark(note)
    page = out and found.save(out)
    if as_json:
        echo(found.to_json())
    else:
        stdout.print(found, crop=False)
    if page:
        remark(f"Open {page}.")
