"""Logistic regression, for any number of classes, by stochastic gradient descent.

p = softmax(W x)        loss = −log p[y]        W −= rate · (p − onehot(y)) xᵀ
"""

import math
from typing import NamedTuple

import numpy as np

from lexiscope.native.arrays import F32, I64, Matrix, Out
from lexiscope.native.jit import inline, kernel
from lexiscope.progress import Progress

_EPOCHS = 20
_RATE = 0.5  # over the mean squared length of x. It falls to nothing.
_EXAMPLES_AT_ONCE = 4096


class Features(NamedTuple):
    """Example i has the numbers `values[bounds[i]:bounds[i + 1]]`, in those `columns`."""

    columns: Out[I64]
    values: Out[F32]
    bounds: Out[I64]


def fit(features: Features, labels: I64, examples: I64, progress: Progress) -> F32:
    """Learn from these examples. Returns a row of weights for each column, then the biases."""
    weights = np.zeros((features.columns.max(initial=0) + 2, labels.max() + 1), np.float32)
    scores, random = np.empty(weights.shape[1], np.float32), np.random.default_rng(0)
    rate = _RATE / (1 + float(features.values @ features.values) / len(labels))
    progress.start("Fitting a classifier", _EPOCHS * len(examples))
    for epoch in range(_EPOCHS):
        order = random.permutation(examples)
        for first in range(0, len(order), _EXAMPLES_AT_ONCE):
            batch = order[first : first + _EXAMPLES_AT_ONCE]
            _descend(features, labels, batch, rate * (1 - epoch / _EPOCHS) ** 2, weights, scores)
            progress.advance(len(batch))
    return weights


def predict(features: Features, examples: I64, weights: F32) -> I64:
    scores = np.empty((len(examples), weights.shape[1]), np.float32)
    _score_all(features, examples, weights, scores)
    labels: I64 = scores.argmax(axis=1)
    return labels


@inline
def _score(features: Features, example: int, weights: Matrix, scores: F32) -> None:
    for label in range(len(scores)):
        total = weights[-1, label]
        for i in range(features.bounds[example], features.bounds[example + 1]):
            total += weights[features.columns[i], label] * features.values[i]
        scores[label] = total


@kernel
def _score_all(features: Features, examples: I64, weights: Matrix, scores: Out[Matrix]) -> None:
    for i in range(len(examples)):
        _score(features, examples[i], weights, scores[i])


@kernel
def _descend(
    features: Features, labels: I64, batch: I64, rate: float, weights: Out[Matrix], scores: Out[F32]
) -> None:
    for example in batch:
        _score(features, example, weights, scores)
        highest, total = scores[0], 0.0
        for score in scores:
            highest = max(highest, score)
        for score in scores:
            total += math.exp(score - highest)
        for label in range(len(scores)):
            step = rate * (math.exp(scores[label] - highest) / total - (label == labels[example]))
            weights[-1, label] -= step
            for i in range(features.bounds[example], features.bounds[example + 1]):
                weights[features.columns[i], label] -= step * features.values[i]
