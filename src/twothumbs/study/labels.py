"""Short names for settings, as progress bars and dry runs show them."""

import json
from collections.abc import Mapping
from typing import Any

from twothumbs.features.ngrams.settings import Counting
from twothumbs.model.system import Doc2VecFeatures


def changes(values: Mapping[str, Any]) -> str:
    """
    >>> changes({"features.orders": [1, 2], "classifier.c": 0.1})
    'orders=[1,2] c=0.1'
    """
    return " ".join(f"{key.rpartition('.')[2]}={_value(each)}" for key, each in values.items())


def ngrams(counting: Counting) -> str:
    return f"n-grams {changes(counting.model_dump(exclude_defaults=True))}".strip()


def doc2vec(features: Doc2VecFeatures, seed: int) -> str:
    unusual = features.training.model_dump(exclude_defaults=True, exclude={"architecture"})
    seeded = unusual | {"seed": seed} if seed else unusual
    return f"doc2vec {features.architecture} {changes(seeded)}".strip()


def _value(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
