"""Read results.json, of this format or of an earlier one."""

import json
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from twothumbs.errors import InputError
from twothumbs.model.system import System, describe_methods
from twothumbs.study.results.results import FORMAT, Results


def read_results(path: Path) -> Results:
    try:
        values = json.loads(path.read_bytes())
        version = values["format"]
        if version <= FORMAT:
            return TypeAdapter(Results).validate_python(_with_words(values))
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


def _with_words(values: dict[str, Any]) -> dict[str, Any]:
    """Format 1 stored no words for its systems. Their kinds can still give them."""
    if "methods" in values:
        return values
    systems = []
    for result in values["systems"].values():
        if "ensemble" not in result["settings"]:
            systems.append(System.model_validate(result["settings"]))
            result["definition"] = systems[-1].definition
        tested = result["total"] // max(len(result["folds"]), 1)
    if not systems:
        raise ValueError("it has no systems")
    training = values["corpus"]["documents"] - values["validation_documents"] - tested
    return values | {"methods": describe_methods(systems, training)}
