"""Numbers as every report spells them."""

from twothumbs.stats.intervals import Interval


def percent(share: float) -> str:
    """
    >>> percent(0.8717), points(0.8717), signed(-0.0126), signed(-0.0001)
    ('87.2%', '87.2', '−1.3', '0.0')
    """
    return f"{points(share)}%"


def points(share: float | None) -> str:
    # The nudge rounds 1763/2000 up to 88.2, as a reader would, although its float lies below 88.15.
    return "" if share is None else f"{100 * share + 1e-9:.1f}"


def signed(value: float, scale: float = 100, decimals: int = 1) -> str:
    text = f"{scale * value * (1 + 1e-9):+.{decimals}f}"
    return text.replace("-", "−") if float(text) else text[1:]


def p_value(p: float | None) -> str:
    """
    >>> p_value(0.03125), p_value(1e-9)
    ('0.0312', '<0.0001')
    """
    if p is None:
        return ""
    return "<0.0001" if p < 0.0001 else f"{p:.4f}"


def confidence(level: float) -> str:
    return f"{100 * (1 - level):.12g}%"


def span(interval: Interval) -> str:
    return f"{points(interval.low)}–{points(interval.high)}"


def signed_span(interval: Interval) -> str:
    return f"{signed(interval.low)} to {signed(interval.high)}"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
