"""word2vec's training loop: shuffled batches on threads, at a rate that falls to nothing.

The threads write to the same two matrices with no lock. They seldom meet on a row, and when they
do, one small update is lost. That is why only a run on one thread repeats exactly.

A long text is shuffled a stretch at a time, so that only one stretch need be in memory.
"""

from collections.abc import Callable, Iterator

import numpy as np

from lexiscope.errors import require
from lexiscope.native.arrays import I64, Matrix, bounds_of, spread
from lexiscope.vectors.run import NOTHING_NEAR, Run
from lexiscope.vectors.windows import Windows, WindowSampler

Method = Callable[[Windows, Matrix, Matrix, float], tuple[float, int]]

_LONGEST_RUN = 2000  # a longer sequence is cut, so that it can be shuffled and shared out
_STRETCH = 1 << 25  # tokens
_BATCH_WORK = 1 << 28  # some ten milliseconds


def train(run: Run, method: Method, inputs: Matrix, outputs: Matrix, power: float = 0.75) -> None:
    """Move both matrices, in place. Negatives are drawn by count to this `power`."""
    text, settings, random = run.text, run.settings, run.random
    sampler = WindowSampler(
        run.tokens, run.counts, settings.window, settings.negative, settings.sample, power
    )
    batch_size = max(_BATCH_WORK // settings.work_per_token, 2 * settings.window + 1)
    stretches = text.stretches(_STRETCH)
    total = len(text.ids) * settings.epochs

    def batches(done: int) -> Iterator[tuple[I64, I64, float, int]]:
        for stretch in random.permutation(len(stretches)):
            starts, ends = _runs(stretches[stretch], min(_LONGEST_RUN, batch_size))
            order = random.permutation(len(starts))
            read = bounds_of((ends - starts)[order])
            cuts = np.unique(np.searchsorted(read, np.arange(0, read[-1], batch_size), "right") - 1)
            for cut, runs in zip(cuts, np.split(order, cuts[1:]), strict=True):
                left = 1 - (done + read[cut]) / total
                yield starts[runs], ends[runs], settings.learning_rate * left, run.seed()
            done += read[-1]

    def learn(batch: tuple[I64, I64, float, int]) -> tuple[float, int, int]:
        starts, ends, rate, seed = batch
        windows = sampler.draw(text.ids, starts, ends, seed)
        loss, examples = method(windows, inputs, outputs, rate) if len(windows.words) else (0, 0)
        return loss, examples, int((ends - starts).sum())

    run.progress.start("Training", total)
    for epoch in range(settings.epochs):
        # Untrained vectors lose log 2 on each target.
        run.epoch(learn, batches(epoch * len(text.ids)), worst_loss=20 * (settings.negative + 1))
    require(run.losses, f"{NOTHING_NEAR}, or --sample 0.")


def _runs(bounds: I64, longest: int) -> tuple[I64, I64]:
    """The starts and ends of the sequences, with long ones in several parts."""
    parts = -(-np.diff(bounds) // longest)
    starts = np.repeat(bounds[:-1], parts) + longest * spread(np.zeros_like(parts), parts)
    return starts, np.append(starts[1:], bounds[-1])
