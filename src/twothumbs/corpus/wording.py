"""Counts and lists as notes and messages spell them."""

from collections.abc import Sequence


def counted(count: int, noun: str) -> str:
    """
    >>> counted(1, "row"), counted(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def listed(names: Sequence[str], most: int = 8) -> str:
    """
    >>> print(listed(["a", "b", "c"], most=2))
    "a", "b" and 1 more
    """
    shown = [f'"{name[:60]}{"…" * (len(name) > 60)}"' for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
