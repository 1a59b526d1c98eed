"""`twothumbs cache`: its place and size, and clearing it."""

from typing import Annotated

import typer

from twothumbs.study.options import RunOptions


def cache(
    options: Annotated[RunOptions, "cache"],
    clear: Annotated[bool, typer.Option("--clear", help="Delete all but LLMs' replies.")] = False,
    replies: Annotated[bool, typer.Option("--replies", help="With --clear: those too.")] = False,
) -> None:
    from rich.filesize import decimal

    from twothumbs.cli.console import say
    from twothumbs.core.tasks.cache import Cache, total_size

    store = Cache.at(options.cache)
    count = len(store.entries())
    size = f"{count:,} {'entry' if count == 1 else 'entries'}, {decimal(store.size())}"
    if answers := store.answer_files():
        size += f", and {decimal(total_size(answers))} of pretrained models' answers"
    if paid := store.answer_files(paid=True):
        kept = "; kept" if clear and not replies else ", and"
        size += f"{kept} {decimal(total_size(paid))} of LLMs' replies"
    if clear:
        store.clear(paid_too=replies)
    say(f"{store.folder}: {'cleared ' if clear else ''}{size}")
