"""The compiled trainer against the formulas, written out one pair at a time."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiscope.native.arrays import bounds_of
from lexiscope.native.lanes import aligned_zeros
from lexiscope.vectors import skipgram
from lexiscope.vectors.negative_sampling import INPUTS_AT_ONCE, OUTPUTS_AT_ONCE
from lexiscope.vectors.windows import Windows, WindowSampler


def groups(items, size):
    return [items[first : first + size] for first in range(0, len(items), size)]


def naive_skipgram(windows, v, u, rate):
    loss, pairs = 0.0, 0
    for middle, targets in enumerate(windows.targets.reshape(len(windows.words), -1)):
        places = range(windows.firsts[middle], windows.ends[middle])
        near = [windows.words[place] for place in places if place != middle]
        labelled = [(targets[0], 1), *((t, -1 if t != targets[0] else 0) for t in targets[1:])]
        pairs += len(near)
        for inputs in groups(near, INPUTS_AT_ONCE):
            for outputs in groups(labelled, OUTPUTS_AT_ONCE):
                old_v, old_u = v.copy(), u.copy()
                for word in inputs:
                    current = v[word].copy()
                    for target, y in outputs:
                        margin = y * old_v[word] @ old_u[target]
                        loss += np.logaddexp(0, -margin) * abs(y)
                        g = rate * y * np.exp(-np.logaddexp(0, margin))
                        v[word] += g * old_u[target]
                        u[target] += g * current
    return loss, pairs


def draw(ids, lengths, size, window=2, negative=3, sample=0.0, seed=1):
    counts = np.bincount(ids, minlength=size)
    tokens = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    bounds = bounds_of(np.array(lengths))
    sampler = WindowSampler(tokens, counts, window, negative, sample)
    return sampler.draw(np.array(ids, np.uint32), bounds[:-1], bounds[1:], seed)


@given(
    sentences=st.lists(
        st.lists(st.integers(0, 11), min_size=1, max_size=18), min_size=1, max_size=3
    ),
    dim=st.sampled_from([1, 7, 16, 17, 100]),
    window=st.sampled_from([1, 2, 5, 14]),
    negative=st.sampled_from([1, 5, 6, 13]),
    seed=st.integers(0, 2**62),
)
def test_the_kernel_equals_the_formulas(sentences, dim, window, negative, seed):
    ids = [word for sentence in sentences for word in sentence]
    windows = draw(ids, list(map(len, sentences)), 12, window, negative, seed=seed)
    inputs, outputs = aligned_zeros(12, dim), aligned_zeros(12, dim)
    inputs[:, :dim], outputs[:, :dim] = np.random.default_rng(seed).normal(0, 0.4, (2, 12, dim))
    v, u = inputs.astype(float), outputs.astype(float)

    loss, pairs = skipgram.learn(windows, inputs, outputs, 0.02)

    assert (loss, pairs) == pytest.approx(naive_skipgram(windows, v, u, 0.02), rel=1e-4, abs=1e-4)
    np.testing.assert_allclose(inputs, v, atol=1e-4)
    np.testing.assert_allclose(outputs, u, atol=1e-4)
    assert not inputs[:, dim:].any()


@pytest.mark.parametrize("score", [-1e4, -30, -19, -8, -2, -0.1, 0, 0.1, 2, 8, 19, 30, 1e4])
def test_loss_and_gradient_are_true_at_any_score(score):
    """word2vec's own table gives up beyond ±6."""
    one_pair = Windows(
        np.array([0, 1], np.uint32), np.array([0, 0]), np.array([1, 2]), np.ones(4, np.uint32)
    )
    inputs, outputs = aligned_zeros(2, 2), aligned_zeros(2, 2)
    inputs[0, :2], outputs[1, 0] = 1, score
    loss, pairs = skipgram.learn(one_pair, inputs, outputs, 1.0)
    assert pairs == 1
    assert loss == pytest.approx(np.logaddexp(0, -score), rel=1e-6, abs=2e-5)
    assert outputs[1, 1] == pytest.approx(np.exp(-np.logaddexp(0, score)), abs=1e-5)


@pytest.mark.parametrize(
    "counts", [[9000, 3000, 900, 90, 9, 1], [2000] * 5, [4000, 3900, 3800, 10]]
)
def test_negatives_follow_count_to_the_three_quarters(counts):
    ids = np.repeat(np.arange(len(counts)), counts)
    targets = draw(ids, [len(ids)], len(counts), negative=100).targets.reshape(len(ids), -1)
    weights = np.array(counts) ** 0.75
    assert (targets[:, 0] == ids).all()
    shares = np.bincount(targets[:, 1:].ravel()) / targets[:, 1:].size
    np.testing.assert_allclose(shares, weights / weights.sum(), atol=0.003)


def test_subsampling_keeps_words_as_word2vec_does():
    counts = np.array([150_000, 49_000, 1000])
    ids = np.repeat(np.arange(3), counts)
    ratio = 0.01 / (counts / counts.sum())
    kept = np.bincount(draw(ids, [len(ids)], 3, sample=0.01).words) / counts
    np.testing.assert_allclose(kept, np.minimum(np.sqrt(ratio) + ratio, 1), atol=0.006)


def test_windows_reach_evenly_and_stay_inside_their_sequence():
    windows = draw(np.arange(20_000) % 7, [50] * 400, 7, window=4)
    middles = np.arange(20_000)
    assert (windows.firsts // 50 == middles // 50).all()
    assert ((windows.ends - 1) // 50 == middles // 50).all()
    reach = np.maximum(middles - windows.firsts, windows.ends - 1 - middles)
    np.testing.assert_allclose(np.bincount(reach) / len(reach), [0, *[0.25] * 4], atol=0.015)
