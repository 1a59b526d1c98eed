"""Short names for representations, as progress bars and dry runs show them."""

from twothumbs.features.ngrams.settings import Counting
from twothumbs.model.system import Doc2VecFeatures
from twothumbs.settings import in_brief


def ngrams(counting: Counting) -> str:
    return f"n-grams {in_brief(counting.model_dump(exclude_defaults=True))}".strip()


def doc2vec(features: Doc2VecFeatures, seed: int) -> str:
    unusual = features.training.model_dump(exclude_defaults=True, exclude={"architecture"})
    seeded = unusual | {"seed": seed} if seed else unusual
    return f"doc2vec {features.architecture} {in_brief(seeded)}".strip()
