"""word2vec's training loop: shuffled batches on threads, at a rate that falls to nothing.

The threads write to the same two matrices with no lock. They seldom meet on a row, and when they
do, one small update is lost. That is why only a run on one thread repeats exactly.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from lexiscope.errors import SettingError, require
from lexiscope.native.arrays import F32, I64, Matrix, bounds_of, spread
from lexiscope.native.lanes import aligned_zeros
from lexiscope.native.threads import in_order
from lexiscope.progress import Progress
from lexiscope.tokenize.tokenized import TokenizedCorpus
from lexiscope.vectors import skipgram
from lexiscope.vectors.settings import Settings
from lexiscope.vectors.windows import Windows, WindowSampler

Method = Callable[[Windows, Matrix, Matrix, float], tuple[float, int]]
METHODS: dict[str, Method] = {"skipgram": skipgram.learn}

_LONGEST_RUN = 2000  # a longer sequence is cut, so that it can be shuffled and shared out
_BATCH_WORK = 1 << 28  # some ten milliseconds


@dataclass(frozen=True)
class Trained:
    inputs: F32
    outputs: F32
    losses: list[float]


def frequent_tokens(text: TokenizedCorpus, min_count: int) -> I64:
    """The ids that get a vector, commonest first. `<unk>` stands for no one word, and gets none."""
    counts = text.counts.copy()
    if text.tokenizer.unknown_id is not None:
        counts[text.tokenizer.unknown_id] = 0
    ranked = np.argsort(-counts, kind="stable")
    require(
        np.count_nonzero(counts) >= 2,
        f"{text.corpus.name} has fewer than two different words. Choose a longer text.",
    )
    require(
        counts[ranked[1]] >= min_count,
        f"Fewer than two words occur --min-count {min_count} times. "
        f"Use --min-count {counts[ranked[1]]} or lower.",
    )
    return ranked[: np.count_nonzero(counts >= min_count)]


def train(
    text: TokenizedCorpus,
    tokens: I64,
    method: Method,
    settings: Settings,
    threads: int | None,
    progress: Progress,
    on_epoch: Callable[[float], None] | None,
) -> Trained:
    """Learn a row of each matrix for each of `tokens`."""
    random = np.random.default_rng(settings.seed)
    dim = settings.dim
    inputs, outputs = aligned_zeros(len(tokens), dim), aligned_zeros(len(tokens), dim)
    inputs[:, :dim] = (2 * random.random((len(tokens), dim), np.float32) - 1) / dim
    sampler = WindowSampler(
        tokens, text.counts, settings.window, settings.negative, settings.sample
    )
    batch_size = max(_BATCH_WORK // settings.work_per_token, 2 * settings.window + 1)
    starts, ends = _runs(text.bounds, min(_LONGEST_RUN, batch_size))
    total = len(text.ids) * settings.epochs

    def batches(epoch: int) -> Iterator[tuple[I64, float, int]]:
        order = random.permutation(len(starts))
        read = bounds_of((ends - starts)[order])
        cuts = np.unique(np.searchsorted(read, np.arange(0, read[-1], batch_size), "right") - 1)
        for cut, runs in zip(cuts, np.split(order, cuts[1:]), strict=True):
            left = 1 - (epoch * len(text.ids) + read[cut]) / total
            yield runs, settings.learning_rate * left, int(random.integers(2**63))

    def learn(batch: tuple[I64, float, int]) -> tuple[float, int, int]:
        runs, rate, seed = batch
        windows = sampler.draw(text.ids, starts[runs], ends[runs], seed)
        loss, examples = method(windows, inputs, outputs, rate) if len(windows.words) else (0, 0)
        return loss, examples, int((ends[runs] - starts[runs]).sum())

    progress.start("Training", total)
    losses = []
    for epoch in range(settings.epochs):
        epoch_loss, epoch_examples = 0.0, 0
        for loss, examples, read in in_order(learn, batches(epoch), threads):
            _refuse_divergence(loss, examples, settings)
            epoch_loss, epoch_examples = epoch_loss + loss, epoch_examples + examples
            progress.advance(read)
        if epoch_examples:
            losses.append(epoch_loss / epoch_examples)
            if on_epoch:
                on_epoch(losses[-1])
    require(
        losses,
        "No two words were left side by side to learn from. Try --sample 0, a lower "
        "--min-count, or --unit paragraph to join short lines.",
    )
    return Trained(inputs[:, :dim].copy(), outputs[:, :dim].copy(), losses)


def _runs(bounds: I64, longest: int) -> tuple[I64, I64]:
    """The starts and ends of the sequences, with long ones in several parts."""
    parts = -(-np.diff(bounds) // longest)
    starts = np.repeat(bounds[:-1], parts) + longest * spread(np.zeros_like(parts), parts)
    return starts, np.append(starts[1:], bounds[-1])


def _refuse_divergence(loss: float, examples: int, settings: Settings) -> None:
    """Untrained vectors lose log 2 on each target. Many times that, or NaN, is a blow-up."""
    if not loss <= 20 * examples * (settings.negative + 1):
        raise SettingError(
            f"Training diverged at --learning-rate {settings.learning_rate:g}. "
            f"Try {min(settings.learning_rate / 5, 0.025):g}."
        )
