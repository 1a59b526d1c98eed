import heapq
import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

from twothumbs.systems.features.doc2vec.model import LANES, huffman_tree
from twothumbs.systems.features.doc2vec.native.batches import (
    Planner,
    Sample,
    keep_chances,
    noise_over,
)
from twothumbs.systems.features.doc2vec.settings import Doc2VecSettings
from twothumbs.systems.features.doc2vec.text import cut_passages


@given(st.lists(st.integers(1, 10**6), min_size=1, max_size=30))
def test_the_alias_table_holds_counts_to_the_power_of_three_quarters(counts):
    counts = np.array(counts)
    rows = noise_over(np.arange(len(counts)), counts).rows
    choices, chances = rows[:, :2], (rows[:, 2] + 1.0) / 2**32
    mass = np.bincount(choices.ravel(), np.column_stack([chances, 1 - chances]).ravel())
    assert mass / len(counts) == pytest.approx(counts**0.75 / (counts**0.75).sum(), abs=1e-6)


def test_negatives_are_drawn_from_their_own_shard_in_proportion():
    counts, shard = np.array([900, 50, 200, 7, 16]), np.array([0, 2, 4])
    drawn = np.bincount(noise_over(shard, counts).draw(100_000, 1))[shard]
    weights = counts[shard] ** 0.75
    assert chisquare(drawn, 100_000 * weights / weights.sum()).pvalue > 0.001


@given(
    st.lists(st.integers(0, 9), min_size=1, max_size=5),
    st.integers(1, 7),
    st.sampled_from([1, 2, 2.5, 5]),
)
def test_each_set_of_negatives_is_dealt_among_the_targets_that_share_it(lengths, negative, sharing):
    bounds = np.cumsum([0, *lengths])
    targets = np.arange(bounds[-1], dtype=np.int32)
    sample = Sample(np.arange(len(lengths)), bounds, targets, np.ones(len(targets), np.uint8))
    settings = Doc2VecSettings(negative=negative)
    planner = Planner(settings=settings, keep=np.empty(0), key=1, alone=True, sharing=sharing)
    batch = planner.ask(sample.whole(), lambda count: np.arange(count, dtype=np.int32))
    assert np.array_equal(np.flatnonzero(batch.answers), batch.edges[:-1])
    assert np.array_equal(batch.outputs[batch.edges[:-1]], targets)
    for length, (first, last) in zip(lengths, pairwise(batch.edges[bounds]), strict=True):
        negatives = batch.outputs[first:last][batch.answers[first:last] == 0]
        assert negatives.tolist() == list(range(math.ceil(length * negative / sharing)))


@given(
    st.lists(st.integers(0, 9), min_size=1, max_size=5), st.sampled_from(["dm-mean", "dm-concat"])
)
def test_a_window_holds_the_neighbours_within_its_own_passage(lengths, architecture):
    bounds, outside = np.cumsum([0, *lengths]), 99
    targets = np.arange(bounds[-1] + LANES, dtype=np.int32)[:-LANES]
    sample = Sample(np.arange(len(lengths)), bounds, targets, (1 + targets % 3).astype(np.uint8))
    settings = Doc2VecSettings(architecture=architecture, window=3)
    planner = Planner(settings=settings, keep=np.empty(0), key=1, words=outside)
    batch = planner.ask(sample.whole(), lambda count: np.zeros(count, np.int32))
    for first, last in pairwise(bounds):
        for at in range(first, last):
            radius = 3 if architecture == "dm-concat" else 1 + at % 3
            near = [
                n if first <= n < last else outside for n in range(at - radius, at + radius + 1)
            ]
            wanted = [n for n in near if n != at and (n != outside or architecture == "dm-concat")]
            assert batch.context[batch.windows[at] : batch.windows[at + 1]].tolist() == wanted


@given(st.lists(st.integers(1, 10**6), min_size=2, max_size=40), st.integers(1, 2))
def test_each_shard_s_tree_is_a_shortest_code_and_shares_no_node(counts, trees):
    counts = np.array(counts)
    shards = [np.arange(start, len(counts), trees) for start in range(trees)]
    tree, everything = huffman_tree(counts, shards), np.arange(len(counts), dtype=np.int32)
    planner = Planner(settings=Doc2VecSettings(), keep=np.empty(0), key=1, tree=tree)
    sample = Sample(np.zeros(1, int), np.array([0, len(counts)]), everything, np.empty(0, np.uint8))
    batch = planner.ask(sample.whole(), None)
    assert np.array_equal((2 * batch.outputs + batch.answers)[: batch.edges[-1]], tree.turns)
    nodes = [
        {n for t in own for n in batch.outputs[slice(*tree.offsets[t : t + 2])]} for own in shards
    ]
    assert sum(map(len, nodes)) == len(set().union(*nodes)) == len(counts) - trees
    for own in shards:
        heap, least = sorted(counts[own]), 0
        while len(heap) > 1:
            least += (merged := heapq.heappop(heap) + heapq.heappop(heap))
            heapq.heappush(heap, merged)
        assert counts[own] @ np.diff(tree.offsets)[own] == least


def test_subsampling_keeps_each_target_as_often_as_it_should():
    counts = np.array([90_000, 9_990, 10])
    text = np.repeat([0, 1, 2, -1], [*counts, 500]).astype(np.int32)
    planner = Planner(settings=Doc2VecSettings(), keep=keep_chances(counts, 1e-3), key=1)
    passages = cut_passages(text, np.array([0, len(text)]))
    batch = planner.subsample(passages, 3, shifts=np.zeros(1, int))
    kept = counts * np.minimum(1, np.sqrt(100 / counts) + 100 / counts)
    assert np.all(abs(np.bincount(batch.targets) - kept) < 3 * np.sqrt(kept))


@pytest.mark.parametrize("alone", [True, False])
def test_radii_are_uniform_and_in_training_last_for_a_passage(alone):
    keep, offsets = keep_chances(np.array([9]), 0), np.arange(0, 10_001, 10)
    planner = Planner(settings=Doc2VecSettings(), keep=keep, key=1, alone=alone)
    passages = cut_passages(np.zeros(offsets[-1], np.int32), offsets)
    first, second = (
        planner.subsample(passages, epoch, np.zeros(1_000, int)).radii.reshape(-1, 10)
        for epoch in (0, 1)
    )
    assert set(first[:, 0]) == {1, 2, 3, 4, 5}
    assert chisquare(np.bincount(first[:, 0])[1:]).pvalue > 0.001
    assert np.all(first == first[:, :1]) != alone
    assert np.mean(first != second) > 0.7
