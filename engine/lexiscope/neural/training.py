"""Training: epochs of shuffled mini-batches, until the validation text stops gaining.

Each step leaves the weights a little off in the direction of its last few batches. Their mean over
an epoch is better than any one of them, so the mean is what is validated and kept.
"""

from __future__ import annotations

import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from lexiscope.errors import require
from lexiscope.native.arrays import I64, Flags
from lexiscope.neural.adam import Adam
from lexiscope.neural.examples import Examples
from lexiscope.neural.network import Change, Dropout, Network
from lexiscope.neural.sampling import Sampler
from lexiscope.neural.settings import NeuralSettings
from lexiscope.progress import Progress
from lexiscope.tokenize.lookup import UNKNOWN_ID

PATIENCE = 2
"""Training stops after this many epochs in a row that do not help."""

_LEAST_GAIN = 0.002
_SNAPSHOTS = 64  # that make an epoch's mean
_LEAST_SHARE = 64  # of a batch, to be worth a thread
_UNKNOWN_RATE = 0.25


class Epoch(NamedTuple):
    number: int
    train_perplexity: float
    """As training saw it: with dropout on, and a sampled softmax."""
    valid_perplexity: float | None


@dataclass
class Training:
    """All that it takes to carry on where training stopped."""

    network: Network
    optimiser: Adam
    best: Network
    epochs: list[Epoch] = field(default_factory=list)

    @classmethod
    def start(cls, network: Network) -> Training:
        return cls(Network(*map(np.copy, network)), Adam(network), network)

    @property
    def helped(self) -> list[bool]:
        """For each validated epoch, whether it beat all those before it by enough to matter."""
        scores = [math.inf, *(epoch.valid_perplexity for epoch in self.epochs)]
        known = [score for score in scores if score is not None]
        return [known[i] < (1 - _LEAST_GAIN) * min(known[:i]) for i in range(1, len(known))]

    @property
    def has_stalled(self) -> bool:
        return self.helped[-PATIENCE:] == [False] * PATIENCE


@dataclass
class Trainer:
    examples: Examples
    valid: Examples | None
    sampler: Sampler
    rare: Flags | None
    """Tokens that sometimes play `<unk>`, so that the model learns what to make of a new word."""
    settings: NeuralSettings
    threads: int
    progress: Progress

    def run_epoch(self, training: Training) -> Epoch:
        number = len(training.epochs) + 1
        mean, loss = self._descend(training, np.random.default_rng([self.settings.seed, number]))
        epoch = Epoch(number, math.exp(loss), self._validate(mean))
        earlier = (each.valid_perplexity or math.inf for each in training.epochs)
        if (epoch.valid_perplexity or 0) < min(earlier, default=math.inf):
            training.best = mean
        training.epochs.append(epoch)
        return epoch

    def _descend(self, training: Training, random: np.random.Generator) -> tuple[Network, float]:
        """One pass over the text. Returns the mean weights, and the mean loss."""
        network, settings = training.network, self.settings
        rate = settings.learning_rate / 2 ** training.helped.count(False)
        places = random.permutation(self.examples.places)
        batches = np.array_split(places, -(-len(places) // settings.batch))
        shares = min(self.threads, max(len(batches[-1]) // _LEAST_SHARE, 1))
        randoms, every = random.spawn(shares), -(-len(batches) // _SNAPSHOTS)
        mean, snapshots, loss = Network(*map(np.zeros_like, network)), 0, 0.0

        with ThreadPoolExecutor(shares) as pool:
            for step, batch in enumerate(batches, 1):
                parts = np.array_split(batch, shares)
                results = list(pool.map(self._gradient, [network] * shares, parts, randoms))
                batch_loss = sum(part_loss for part_loss, _ in results)
                require(
                    batch_loss < 100 * len(batch),
                    f"Training diverged at --learning-rate {rate:g}. Try {rate / 10:g}.",
                )
                changes = (change for _, part in results for change in part)
                training.optimiser.step(network, changes, rate, settings.weight_decay)
                if (len(batches) - step) % every == 0:
                    snapshots += 1
                    for total, weights in zip(mean, network, strict=True):
                        total += weights
                loss += batch_loss
                self.progress.advance(len(batch))
        return Network(*(total / np.float32(snapshots) for total in mean)), loss / len(places)

    def _gradient(
        self, network: Network, places: I64, random: np.random.Generator
    ) -> tuple[float, list[Change]]:
        contexts, targets = self.examples.at(places)
        if self.rare is not None:
            for ids in (contexts, targets):
                ids[self.rare[ids] & (random.random(ids.shape) < _UNKNOWN_RATE)] = UNKNOWN_ID
        rate = self.settings.dropout
        dropout = Dropout.draw(network, len(places), rate, random) if rate else None
        return network.gradient(contexts, targets, self.sampler.draw(random), dropout)

    def _validate(self, network: Network) -> float | None:
        if self.valid is None:
            return None
        total = 0.0
        for batch in self.valid.log_probabilities(network, self.threads):
            self.progress.advance(0)
            total += float(batch.sum())
        return math.exp(min(-total / len(self.valid), 700))
