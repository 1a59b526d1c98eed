"""Get back the models that made the held-out decisions. Cross-validation does not keep them."""

import numpy as np

from twothumbs.evaluation.cross_validation import HeldOut
from twothumbs.evaluation.protocol.plan import Plan, Split
from twothumbs.model.blend import Blend
from twothumbs.model.prepared import Fitted, Prepared
from twothumbs.text.tokens import Tokens

_MOST_FOLDS = 10
_TOKENS_TO_FIT = 40_000_000


def affordable_splits(prepared: Prepared, tokens: Tokens, plan: Plan) -> list[Split]:
    """The first few folds: all, unless the corpus is large."""
    cost = len(prepared.members) * int(tokens.words.lengths[plan.tests[0].train].sum())
    return plan.tests[: np.clip(_TOKENS_TO_FIT // max(cost, 1), 1, _MOST_FOLDS)]


def refit(prepared: Prepared, split: Split, held_out: HeldOut) -> Fitted:
    """The same as `prepared.fit(split.train)`, at a fifth of the cost for an ensemble.

    Its decisions are a weighted sum of its members', so the weights can be solved for
    without the inner cross-validation that chose them.
    """
    if len(prepared.members) == 1:
        return prepared.fit(split.train)
    alone = [Prepared([member], prepared.targets) for member in prepared.members]
    fits = [each.fit(split.train) for each in alone]
    apart = np.column_stack(
        [each.decide(fit, split.test).ravel() for each, fit in zip(alone, fits, strict=True)]
    )
    blended = held_out.decisions[np.searchsorted(held_out.rows, split.test)]
    weights, _, rank, _ = np.linalg.lstsq(apart, blended.ravel(), rcond=1e-6)
    if rank < len(alone) or not np.allclose(apart @ weights, blended.ravel()):
        return prepared.fit(split.train)
    return Fitted([fit.members[0] for fit in fits], Blend(weights, np.zeros(blended.shape[1])))
