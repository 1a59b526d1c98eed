"""Read results.json, of this format or of an earlier one."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from twothumbs.core.errors import InputError
from twothumbs.core.wording import assignments, counted, quoted
from twothumbs.judging.caveats import about_balance
from twothumbs.judging.metrics import ACCURACY, METRICS
from twothumbs.judging.pairs import Pair
from twothumbs.judging.verdict import decide
from twothumbs.study.analysis.audit import Audit
from twothumbs.study.results.results import (
    FORMAT,
    Part,
    Results,
    SystemResult,
    traits_of,
)
from twothumbs.systems.model.system import System, describe_methods


def read_results(path: Path) -> Results:
    try:
        values = json.loads(path.read_bytes())
        version = values["format"]
        if version <= FORMAT:
            return TypeAdapter(Results).validate_python(_upgraded(values))
    except OSError as error:
        raise InputError(
            f"{path}: cannot be read ({error.strerror}). Name a folder that `twothumbs run` wrote."
        ) from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        cause = " ".join(str(error).splitlines()[:2])
        raise InputError(
            f"{path}: damaged, or not a study's results ({cause}). Run the study again."
        ) from error
    raise InputError(
        f"{path}: written by a newer twothumbs, in format {version}; this one reads up to "
        f"format {FORMAT}. Upgrade twothumbs."
    )


def _upgraded(values: dict[str, Any]) -> dict[str, Any]:
    """Go by the keys, since results that were upgraded and saved keep their format's number."""
    if "verdict" not in values:
        values = _from_format_1(values)
    return values if "standing" in values["verdict"] else _from_format_2(values)


def _from_format_1(values: dict[str, Any]) -> dict[str, Any]:
    """It stored no words and no verdict. It ignored copies, and its tests were of accuracy."""
    systems = []
    for result in values["systems"].values():
        if "ensemble" not in result["settings"]:
            systems.append(System.model_validate(result["settings"]))
            result["definition"] = systems[-1].definition
        tested = result["total"] // max(len(result["folds"]), 1)
    if not systems:
        raise ValueError("it has no systems")
    training = values["corpus"]["documents"] - values["validation_documents"] - tested
    return values | {
        "protocol": values["protocol"] | {"duplicates": "ignore"},
        "significance": values["significance"] | {"metric": ACCURACY.key},
        "methods": describe_methods(systems, training),
        "verdict": {"caveats": list(_caveats_of_format_1(values))},
    }


def _caveats_of_format_1(values: dict[str, Any]) -> Iterator[str]:
    audit = TypeAdapter(Audit).validate_python(values["audit"])
    across = [
        each.across_splits if values["own_test_part"] else each.across_folds
        for each in (audit.exact_duplicates, audit.near_duplicates)
    ]
    if sets := sum(each.count for each in across):
        yield (
            f"Copies or near-copies of one text span training and test data in "
            f"{counted(sets, 'case')}, and can be scored from memory. Run the study again for the "
            "score without them."
        )
    if values["grouped"] or "group_column" in values["corpus"]["options"]:
        yield (
            "The documents come in groups, but these tests and intervals took them as independent, "
            "and may be too sure. Run the study again."
        )
    systems = _with_traits(values["systems"])
    yield from about_balance(systems, ACCURACY, _references(systems))


def _from_format_2(values: dict[str, Any]) -> dict[str, Any]:
    """It stored no traits of its kinds, and little of the verdict. Its tests give the rest."""
    settings, verdict = values["significance"], values["verdict"]
    systems = _with_traits(values["systems"])
    pairs = TypeAdapter(list[Pair]).validate_python(
        [_with_test(pair, settings["metric"], settings["test"]) for pair in values["comparisons"]]
    )
    caveats = verdict["caveats"][bool(verdict.get("unbeaten_reference")) :]
    metric, references = METRICS[settings["metric"]], _references(systems)
    decided = decide(metric, systems, pairs, references, caveats)
    return values | {"systems": systems, "comparisons": pairs, "verdict": decided}


def _with_test(pair: dict[str, Any], metric: str, test: str) -> dict[str, Any]:
    exact = metric == ACCURACY.key and test != "sign"
    # Where a sampled p had a finer bound, that was not stored. It was at most the adjusted p.
    finest_p = pair["mcnemar_p"] if exact else min(pair["p"], pair["holm_p"])
    return pair | {"metric": metric, "test": test, "finest_p": finest_p}


def _with_traits(systems: dict[str, Any]) -> dict[str, SystemResult]:
    return TypeAdapter(dict[str, SystemResult]).validate_python(
        {name: result | _traits(result["settings"]) for name, result in systems.items()}
    )


def _traits(settings: dict[str, Any]) -> dict[str, Any]:
    """Our own kinds can still describe themselves. Of a user's, only the settings are known."""
    if "ensemble" in settings:
        return {}
    try:
        return traits_of(System.model_validate(settings))
    except ValidationError:
        kinds = {role: own for role, own in settings.items() if own}
        return {"parts": {role: _unknown_part(own) for role, own in kinds.items()}}


def _unknown_part(settings: dict[str, Any]) -> Part:
    phrases = {key: quoted(assignments({key: value})) for key, value in settings.items()}
    return Part(settings["kind"], settings, phrases | {"kind": settings["kind"]})


def _references(systems: dict[str, SystemResult]) -> list[str]:
    return [name for name, system in systems.items() if system.is_baseline]
