"""`twothumbs explain`: what in one review moves a model's score."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from twothumbs.cli.options import AsJson

if TYPE_CHECKING:
    from rich.text import Text

    from twothumbs.study.analysis.findings import Explanation

_LISTED = 10
_MARKED = 0.4
"""The share of the largest value from which a span gets a sign as well as a colour."""
_BLUE, _ORANGE = (90, 165, 240), (245, 150, 50)


def explain(
    model: Annotated[Path, typer.Argument(help="A file from `twothumbs train`.", metavar="MODEL")],
    text: Annotated[str, typer.Argument(help="The review, in quotes.", metavar="TEXT")],
    as_json: AsJson = False,
    pretokenized: Annotated[
        bool, typer.Option("--pretokenized", help="The text is already tokens between spaces.")
    ] = False,
    aspect: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Explain this aspect.  [default: each that it finds]"),
    ] = None,
) -> None:
    import json
    from dataclasses import asdict

    from twothumbs.cli.console import say
    from twothumbs.study.analysis.explain import explanation
    from twothumbs.systems.model.saved import load_model
    from twothumbs.tables.aspects import NOT_MENTIONED

    loaded = load_model(model)
    explanation.check_text(text, loaded)
    of = partial(explanation.explain, loaded, text, pretokenized)
    said = loaded.predict_aspects([text], pretokenized=pretokenized) if loaded.aspects else {}
    by_aspect = {}
    for name in aspect or [name for name, (answer,) in said.items() if answer != NOT_MENTIONED]:
        by_aspect[name] = {"mention": of(aspect=name)}
        if loaded.questions.find("polarity", name):
            by_aspect[name]["polarity"] = of(aspect=name, polarity=True)
    overall = of() if loaded.classes and not aspect else None
    if as_json:
        plain = {name: {k: asdict(v) for k, v in its.items()} for name, its in by_aspect.items()}
        content = (asdict(overall) if overall else {}) | ({"aspects": plain} if said else {})
        typer.echo(json.dumps(content, indent=2))
        return
    if overall:
        _show(overall)
    for name, its in by_aspect.items():
        _show_aspect(name, said[name][0], its)
    if said and not by_aspect:
        say("The model finds no aspect in it. To see why not, name one with --aspect.")


def _show_aspect(name: str, answer: str, parts: dict[str, "Explanation"]) -> None:
    from twothumbs.cli.console import say, stdout

    say(f"\n{name}: {answer}")
    for part, found in parts.items():
        sides = f"{found.positive_class}, and [-] for {found.negative_class}"
        say(f"[+] speaks for {'a mention, and [-] against' if part == 'mention' else sides}:")
        stdout.print(_heat_map(found))


def _show(found: "Explanation") -> None:
    from twothumbs.cli.console import say, stdout

    say(f"{found.predicted} (score {found.score:+.3g})")
    say(f"[+] speaks for {found.positive_class}, and [-] for {found.negative_class}.\n")
    stdout.print(_heat_map(found))
    say("")
    rows = [(each.value, each.feature) for each in found.contributions[:_LISTED]]
    if found.method == "exact":
        if rest := found.contributions[_LISTED:]:
            rows.append((sum(each.value for each in rest), f"({len(rest):,} more)"))
        rows.append((found.bias, "(bias)"))
    for value, feature in rows:
        say(f"{value:+9.4f}  {feature}")
    for note in found.notes:
        say(note)


def _heat_map(found: "Explanation") -> "Text":
    from rich.text import Text

    from twothumbs.report.escaping import printable

    largest = max(abs(span.value) for span in found.spans) or 1
    heat_map = Text()
    for span in found.spans:
        words, strength = span.text.rstrip(), abs(span.value) / largest
        hue, sign = (_BLUE, "+") if span.value > 0 else (_ORANGE, "-")
        tint = ",".join(str(round(255 + strength * (channel - 255))) for channel in hue)
        marked = f"[{sign}{words}]" if strength >= _MARKED else words
        heat_map.append(printable(marked), f"black on rgb({tint})" if strength > 0.1 else None)
        heat_map.append(printable(span.text[len(words) :].replace("\r\n", "\n")))
    return heat_map
