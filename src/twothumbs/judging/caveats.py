"""What could make a verdict mislead, each said in a sentence or two."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from math import comb
from typing import Any

import numpy as np

from twothumbs.core.wording import counted, listed, quoted
from twothumbs.judging.aspects import FEWEST_MENTIONS
from twothumbs.judging.metrics import ACCURACY, Metric, fitting_metric
from twothumbs.judging.predictions import Predictions, coded
from twothumbs.judging.scores import Scores, ranked_by
from twothumbs.stats.groups import effective_groups
from twothumbs.stats.ranks import fewest_to_tell

_FEW_GROUPS = 10


def about_copies(
    systems: Mapping[str, Predictions],
    documents: Sequence[str],
    seen: Collection[str],
    winner: str,
    metric: Metric[Any],
) -> Iterator[str]:
    """`documents` has each item's. `seen` are those whose copies trained for them."""
    if not seen:
        return
    rows = systems[winner]
    found = (
        f"{len(seen):,} of the {len(set(documents)):,} tested documents had a copy or near-copy "
        "among the training documents, and can be scored from memory."
    )
    if not (fresh := [row for row, id_ in enumerate(documents) if id_ not in seen]):
        yield f"{found} No score here is that of new text."
        return
    scores = {name: metric.score(*coded(each.select(fresh))) for name, each in systems.items()}
    best = max(scores, key=lambda name: metric.direction * scores[name])
    without, with_them = metric.show(scores[winner]), metric.show(metric.score(*coded(rows)))
    overtaken = ""
    if scores[best] != scores[winner]:
        overtaken = f", and {quoted(best)} leads with {metric.show(scores[best])}"
    if overtaken or without != with_them:
        yield (
            f"{found} Without them, the {metric.name} of {quoted(winner)} is {without} "
            f"(against {with_them} with them){overtaken}."
        )


def about_groups(groups: list[str] | None, level: float, pairs: int) -> Iterator[str]:
    """Say so if the tests have little to go on."""
    if not groups or not pairs:
        return
    sizes = np.array(list(Counter(groups).values()))
    if len(sizes) == len(groups):
        return
    if len(sizes) < (needed := fewest_to_tell(level, pairs)):
        yield (
            f"The tested documents come in only {counted(len(sizes), 'group')}, too few to tell "
            f"the systems apart: a significant difference needs at least {needed}."
        )
    elif effective_groups(sizes) < _FEW_GROUPS and sizes.max() > len(groups) / 4:
        yield (
            f"One group, or set of copies, holds {sizes.max():,} of the {len(groups):,} tested "
            "documents. The scores depend much on it, and the tests can find little."
        )


def about_balance(
    systems: Mapping[str, Scores], metric: Metric[Any], references: Collection[str]
) -> Iterator[str]:
    """Say so if accuracy was asked for, although a class is rare."""
    contenders = {name: scores for name, scores in systems.items() if name not in references}
    if metric is not ACCURACY or len(systems) < 2 or not contenders:
        return
    sizes = {each.label: each.support for each in next(iter(systems.values())).per_class}
    if (fitting := fitting_metric(Counter(sizes).elements())) is not metric:
        best = ranked_by(fitting, contenders)[0]
        yield (
            "The classes are unbalanced, and the verdict is by accuracy, which favours the "
            f"commonest. The highest {fitting.name}, which weighs classes equally, is "
            f"{fitting.show(systems[best].score(fitting))}, from {quoted(best)}."
        )


def about_rare_aspects(mentions: Mapping[str, int]) -> Iterator[str]:
    if rare := [name for name, count in mentions.items() if count < FEWEST_MENTIONS]:
        yield (
            f"There are too few examples of {listed(rare)} to learn from or to measure: under "
            f"{FEWEST_MENTIONS}{' each' * (len(rare) > 1)}. Label more reviews that mention them."
        )


def about_corpora(corpora: int, systems: int, level: float) -> Iterator[str]:
    """Say so if there are too few corpora for any difference to be significant."""
    if corpora < (needed := fewest_to_tell(level, comb(systems, 2))):
        yield (
            f"{corpora} corpora are too few to tell one system from another: with {systems} "
            f"systems, a significant difference needs wins on at least {needed}."
        )
