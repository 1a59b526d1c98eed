from collections import Counter
from functools import partial

import numpy as np
import pytest

from twothumbs.systems.features.doc2vec.native.batches import Planner, keep_chances
from twothumbs.systems.features.doc2vec.native.schedule import Schedule, deal_shards
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings
from twothumbs.systems.features.doc2vec.text import cut_passages


def pairs(lesson):
    assert np.array_equal(lesson.sample.targets[lesson.places], lesson.targets)
    owners = lesson.sample.owners.repeat(np.diff(lesson.bounds))
    return list(zip(owners, lesson.targets, strict=True))


@pytest.mark.parametrize("parallel", [True, False])
def test_an_epoch_meets_each_token_once_and_no_round_shares_a_row(parallel):
    rng = np.random.default_rng(0)
    offsets = np.cumsum([0, 12_000, 0, *rng.integers(0, 200, 50)])
    targets = rng.integers(0, 2000, offsets[-1], dtype=np.int32)
    expected = Counter(zip(np.arange(52).repeat(np.diff(offsets)), targets, strict=True))
    counts = rng.integers(1, 999, 2000)
    shards = deal_shards(counts, 50 if parallel else 3)
    assert len(shards) == (4 if parallel else 1)
    planner = Planner(settings=Doc2VecSettings(), keep=keep_chances(counts, 0), key=1)
    keep_all = partial(planner.subsample, epoch=0)

    seen, done = Counter(), 0
    schedule = Schedule(shards, 500, map)
    for tasks, size in schedule.rounds(cut_passages(targets, offsets), keep_all, rng):
        owners = [owner for task in tasks for owner in set(task.sample.owners)]
        assert len(owners) == len(set(owners))
        for task, shard in zip(tasks, shards, strict=True):
            assert set(task.targets) <= set(shard)
            seen.update(pairs(task))
        done += size
    assert seen == expected
    assert done == pytest.approx(len(targets))
