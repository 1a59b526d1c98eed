"""The names of the columns that `predict` adds to a sheet, and that other commands look for."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass

PREDICTED = "predicted"
PROBABILITY = "probability"
NEEDS_REVIEW = "needs_review"
IN_SAMPLE = "in_sample"
CHECKED = "checked"
SAMPLE_CHANCE = "sample_chance"
"""A row's chance of being in the sample, whether it was drawn or not."""
SAMPLE_ID = "sample_id"
"""As in `s3f9a2c1b-17`: the draw, and the row's number in it. It tells pasted sheets apart."""
TRAINED_ON = "trained_on"
ASKED = "how_asked"
"""How a project came to ask for the check: "random", "picked" or "imported"."""
OF_CLASS = "probability_"
PREDICTED_OF, CHECKED_OF, CHANCE_OF = "predicted_", "checked_", "chance_"
"""An aspect's name follows each. After the last, so do an underscore and a polarity."""
_PREFIX = "twothumbs_"
_OF_SAMPLE = (IN_SAMPLE, CHECKED, SAMPLE_CHANCE, SAMPLE_ID, ASKED)
_FIXED = (PREDICTED, PROBABILITY, NEEDS_REVIEW, TRAINED_ON, *_OF_SAMPLE)
WANTED = (*_FIXED, *(_PREFIX + name for name in _FIXED))
"""The names that show which row is a labelled sheet's header."""


def free_prefix(taken: Sequence[str], aspects: Collection[str] = ()) -> str:
    """What goes before all of ours, so that none is mistaken for one of the user's.

    >>> free_prefix(["text"]), free_prefix(["Checked"])
    ('', 'twothumbs_')
    """
    added = {(start + name).casefold() for name in aspects for start in (PREDICTED_OF, CHECKED_OF)}
    depths = [depth for name, depth in map(_without_prefix, taken) if name.casefold() in added]
    return _PREFIX * (1 + max([*_by_depth(taken), *depths], default=-1))


def our_columns(names: Sequence[str]) -> dict[str, int]:
    """Where the latest answers and the latest checks are, by their names without the prefix.

    A sheet that was labelled again keeps the sample and the checks of the labelling before.

    >>> our_columns(["predicted", "twothumbs_predicted", "Twothumbs In Sample"])
    {'predicted': 1, 'in_sample': 2}
    >>> our_columns(["predicted", "in_sample", "checked", "twothumbs_predicted"])
    {'predicted': 3, 'in_sample': 1, 'checked': 2}
    """
    labellings = _labellings(names)
    answers = next((each for each in labellings if each.keys() & {PREDICTED, TRAINED_ON}), {})
    checks = next((each for each in labellings if each.keys() & {IN_SAMPLE, CHECKED}), {})
    return {name: at for name, at in answers.items() if name not in _OF_SAMPLE} | {
        name: at for name, at in checks.items() if name in _OF_SAMPLE
    }


@dataclass(frozen=True)
class AspectColumns:
    checked: int
    predicted: int | None
    chances: dict[str, int]
    """By polarity."""


def our_aspects(names: Sequence[str], sure: Collection[int] = ()) -> dict[str, AspectColumns]:
    """Those of a sheet with a sample. A column such as `checked_by` is the user's own, unless the
    model's answers are there too or it is among the `sure` ones.

    >>> our_aspects(["in_sample", "predicted_wifi", "chance_wifi_neg", "checked_wifi"])
    {'wifi': AspectColumns(checked=3, predicted=1, chances={'neg': 2})}
    """
    sampled = [depth for depth, found in _by_depth(names).items() if IN_SAMPLE in found]
    if not sampled:
        return {}
    plain = [_without_prefix(name) for name in names]
    by_depth = sorted(range(len(plain)), key=lambda at: plain[at][1])

    def after(start: str, least_depth: int) -> dict[str, int]:
        """By the rest of the name, of which the latest labelling's counts."""
        return {
            plain[at][0][len(start) :]: at
            for at in by_depth
            if plain[at][0].lower().startswith(start.lower()) and plain[at][1] >= least_depth
        }

    checked, predicted = (after(start, max(sampled)) for start in (CHECKED_OF, PREDICTED_OF))
    found = {}
    for name, at in checked.items():
        chances = after(f"{CHANCE_OF}{name}_", max(sampled))
        longer = [other[len(name) + 1 :] + "_" for other in checked if other.startswith(name + "_")]
        own = {rest: at for rest, at in chances.items() if not rest.startswith(tuple(longer))}
        if name in predicted or at in sure:
            found[name] = AspectColumns(at, predicted.get(name), own)
    return found


def our_columns_and_checks(names: Sequence[str]) -> dict[str, int]:
    """As `our_columns`, with the checks of each aspect."""
    checks = {CHECKED_OF + name: each.checked for name, each in our_aspects(names).items()}
    return our_columns(names) | checks


def _without_prefix(name: str) -> tuple[str, int]:
    """And how often it had the prefix."""
    bare = re.sub(f"^({_PREFIX})+", "", name.strip(), flags=re.IGNORECASE)
    return bare, (len(name.strip()) - len(bare)) // len(_PREFIX)


def all_our_columns(names: Sequence[str]) -> set[int]:
    """Where the columns of every labelling are.

    >>> all_our_columns(["text", "predicted", "twothumbs_predicted"])
    {1, 2}
    """
    ours = {at for each in _labellings(names) for at in each.values()}
    for each in our_aspects(names).values():
        ours |= {each.checked, *each.chances.values(), each.predicted or each.checked}
    return ours


def _labellings(names: Sequence[str]) -> list[dict[str, int]]:
    """The latest first. A person may have deleted the answers, and kept the checks."""
    found = [columns for _, columns in sorted(_by_depth(names).items(), reverse=True)]
    samples = (
        {IN_SAMPLE, CHECKED},
        {IN_SAMPLE} if our_aspects(names) else {IN_SAMPLE, SAMPLE_CHANCE},
    )
    return [each for each in found if PREDICTED in each or any(s <= each.keys() for s in samples)]


def _by_depth(names: Sequence[str]) -> dict[int, dict[str, int]]:
    """The columns that are named as ours are, by how often their names repeat the prefix."""
    found: dict[int, dict[str, int]] = {}
    for index, name in enumerate(map(str.strip, names)):
        own, depth = re.sub(r"[\s-]", "_", name.lower()), 0
        while own.startswith(_PREFIX):
            own, depth = own.removeprefix(_PREFIX), depth + 1
        if own.startswith(OF_CLASS):  # A class keeps its spelling.
            own = OF_CLASS + name[depth * len(_PREFIX) + len(OF_CLASS) :]
        elif own not in _FIXED:
            continue
        found.setdefault(depth, {}).setdefault(own, index)
    return found
