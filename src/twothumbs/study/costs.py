"""Rough guesses at how long doc2vec takes. They order the tasks and steer the overall bar."""

from twothumbs.features.doc2vec.settings import Doc2VecSettings

_TOKENS_A_SECOND = 10e6


def doc2vec_cost(settings: Doc2VecSettings, tokens: int) -> float:
    """Seconds on one core."""
    work = {
        "dbow": len(settings.orders),
        "dbow-words": 1 + settings.window,
        "dm-mean": 2,
        "dm-sum": 2,
        "dm-concat": settings.slots,
    }[settings.architecture]
    work *= 3 if settings.objective == "hierarchical" else 1
    work *= 5 if settings.engine == "gensim" else 1
    return 1 + work * settings.epochs * settings.dimensions / 100 * tokens / _TOKENS_A_SECOND
