"""Whether one system is shown to be at most a margin worse than another: non-inferiority."""

import math
from dataclasses import dataclass
from typing import Literal

import scipy

from twothumbs.judging.metrics import metric_named
from twothumbs.judging.pairs import Pair
from twothumbs.stats.intervals import Interval

_POWER = 0.8
_MOST_NEEDED = 10_000_000


@dataclass(frozen=True, kw_only=True)
class Gate:
    """Its figures are on the metric's own scale, and a gain is positive in either direction."""

    old: str
    new: str
    metric: str
    margin: float
    gain: float
    interval: Interval | None
    passed: bool
    outcome: Literal["within", "worse", "seems-worse", "too-few"]
    """"worse" is shown to be beyond the margin. "seems-worse" is beyond it, but may be luck."""
    documents: int
    needed: int | None
    """About how many would pass four times in five, if the true gain is the one that was seen."""


def gate(pair: Pair, margin: float, level: float, among: int = 1) -> Gate:
    """`pair.a` is the new system. If it is one `among` several tried, they share the level.

    Its interval must be clear of the margin. But an interval takes its width from the differences
    that were seen, and a test may hold few by luck. So the room must also exceed the noise of a
    system that only ever loses, and by just the margin: the score test for a Poisson count.
    """
    direction, size = metric_named(pair.metric).direction, pair.plus + pair.minus + pair.null
    gain, interval = (
        direction * pair.lead,
        pair.lead_interval and pair.lead_interval.times(direction),
    )
    two_sided, one_sided, sure = -scipy.special.ndtri([level / 2, level / among, 1 - _POWER])
    error = (gain - interval.low) / two_sided if interval else math.inf
    step, room = pair.step or 0, margin + gain
    wanted = max(max(two_sided, one_sided) * error, one_sided * math.sqrt(margin * step) + step / 2)
    outcome: Literal["within", "worse", "seems-worse", "too-few"] = "too-few"
    if room > wanted:
        outcome = "within"
    elif room <= 0 and gain < 0:
        outcome = "worse" if interval and interval.high < -margin else "seems-worse"
    needed = size * ((wanted + sure * error) / room) ** 2 if room > 0 else math.inf
    return Gate(
        old=pair.b,
        new=pair.a,
        metric=pair.metric,
        margin=margin,
        gain=gain,
        interval=interval,
        passed=outcome == "within",
        outcome=outcome,
        documents=size,
        needed=math.ceil(needed) if outcome == "too-few" and needed < _MOST_NEEDED else None,
    )
