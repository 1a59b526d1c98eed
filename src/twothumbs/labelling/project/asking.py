"""Which reviews to ask about next. Random ones measure and teach, and picked ones only teach."""

from collections.abc import Callable, Collection, Sequence

from twothumbs.labelling.project.wishes import Goal
from twothumbs.project.store import WITHDRAWN, Asked, Store, StoredReview

PICKED_PART: dict[Goal, float] = {"both": 1 / 4, "shares": 0, "model": 1}
Picks = Callable[[int], Sequence[int]]
"""Gives up to that many reviews from which the model would learn most."""


def ask(
    store: Store, count: int, goal: Goal, picks: Picks, but: Collection[int] = ()
) -> list[StoredReview]:
    """Choose reviews, and note how each was chosen. There are fewer only if no more are waiting."""
    part, done, count = PICKED_PART[goal], store.changes(), min(count, store.size())
    is_picked = [int((at + 1) * part) > int(at * part) for at in range(done, done + count)]
    suggested = list(picks(sum(is_picked))) if any(is_picked) else []
    with store.together() as store:
        at_random = store.waiting(count - sum(is_picked), but)
        taken = {*but, *at_random}
        picked = [
            each.number
            for each in store.numbered(suggested)
            if each.answer == WITHDRAWN and each.asked != "random" and each.number not in taken
        ][: sum(is_picked)]
        # Where the model has none to suggest, any will do that chance is not about to draw.
        picked += store.waiting(sum(is_picked) - len(picked), {*taken, *picked}, last=True)
        chosen: dict[Asked, list[int]] = {"random": at_random, "picked": picked}
        for asked, numbers in chosen.items():
            store.mark_asked(numbers, asked)
        queues = [iter(at_random), iter(picked)]
        mixed = (next(queues[each], None) for each in is_picked)
        return store.numbered([number for number in mixed if number is not None])
