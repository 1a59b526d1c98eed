from collections import Counter

import numpy as np
import pytest

from twothumbs.features.doc2vec.native.schedule import Schedule, deal_shards
from twothumbs.features.doc2vec.passages import cut_passages


def pairs(passages):
    spans = zip(passages.owners, passages.starts, passages.stops, strict=True)
    return [(d, t) for d, start, stop in spans for t in passages.targets[start:stop] if t >= 0]


@pytest.mark.parametrize("parallel", [True, False])
def test_an_epoch_meets_each_token_once_and_no_round_shares_a_row(parallel):
    rng = np.random.default_rng(0)
    offsets = np.cumsum([0, 12_000, 0, *rng.integers(0, 200, 50)])
    passages = cut_passages(rng.integers(-1, 2000, offsets[-1], dtype=np.int32), offsets)
    expected, shards = Counter(pairs(passages)), deal_shards(rng.integers(1, 999, 2000), parallel)
    assert len(shards) == (4 if parallel else 1)

    seen, done = Counter(), 0
    for tasks, share in Schedule(passages, shards, size=500).rounds(rng):
        owners = [owner for task in tasks for owner in set(task.owners)]
        assert len(owners) == len(set(owners))
        for task, shard in zip(tasks, shards, strict=True):
            assert {target for _, target in pairs(task)} <= set(shard)
            seen.update(pairs(task))
        done += share
    assert seen == expected
    assert done == pytest.approx(1)
