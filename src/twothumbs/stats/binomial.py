"""The two-sided test of a fair coin, on which the sign test and McNemar's test rest."""

import scipy


def fair_coin_p(heads: int, tails: int) -> float:
    """Return the chance that a fair coin splits at least this unevenly.

    >>> fair_coin_p(6, 0)
    0.03125
    """
    fewer, more = sorted((heads, tails))
    # The two tails then hold every outcome, and count the middle one twice if there is one.
    if more - fewer <= 1:
        return 1.0
    return 2 * float(scipy.special.betainc(more, fewer + 1, 0.5))
