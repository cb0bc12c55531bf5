"""What every trainer is given, and the epoch that those with a loss share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from lexiscope.errors import require
from lexiscope.native.arrays import F32, I64
from lexiscope.native.lanes import aligned_zeros
from lexiscope.native.threads import in_order
from lexiscope.progress import Progress
from lexiscope.storage.scratch import Scratch
from lexiscope.tokenize.tokenized import TokenizedCorpus
from lexiscope.vectors.settings import Settings

if TYPE_CHECKING:
    from distributed import Client

_Batch = TypeVar("_Batch")
_ROWS_AT_ONCE = 4096

NOTHING_NEAR = "No two words were left side by side. Try --unit paragraph or a lower --min-count"


@dataclass
class Run:
    text: TokenizedCorpus
    tokens: I64
    """The id of the token that each row stands for, commonest first."""
    counts: I64
    """For every id."""
    settings: Settings
    threads: int
    progress: Progress
    on_epoch: Callable[[float], None] | None = None
    cluster: Client | None = None
    scratch: Scratch = field(default_factory=Scratch)
    losses: list[float] = field(default_factory=list)

    @cached_property
    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.settings.seed)

    def seed(self) -> int:
        return int(self.random.integers(2**63))

    def random_rows(self, rows: int, reach: float = 1) -> F32:
        """A padded matrix of numbers within ± `reach` / dim."""
        dim = self.settings.dim
        matrix = aligned_zeros(rows, dim)
        for first in range(0, rows, _ROWS_AT_ONCE):
            part = matrix[first : first + _ROWS_AT_ONCE, :dim]
            part[:] = (2 * self.random.random(part.shape, np.float32) - 1) * reach / dim
            self.progress.advance(0)
        return matrix

    def epoch(
        self,
        learn: Callable[[_Batch], tuple[float, int, int]],
        batches: Iterable[_Batch],
        worst_loss: float,
    ) -> None:
        """`learn` returns a batch's summed loss, its number of examples, and the progress made.
        A mean loss above `worst_loss`, or NaN, is a blow-up."""
        total, count, rate = 0.0, 0, self.settings.learning_rate
        for loss, examples, done in in_order(learn, batches, self.threads):
            require(
                loss <= worst_loss * examples,
                f"Training diverged at --learning-rate {rate:g}. Try {min(rate / 5, 0.025):g}.",
            )
            total, count = total + loss, count + examples
            self.progress.advance(done)
        if count:
            self.losses.append(total / count)
            if self.on_epoch:
                self.on_epoch(self.losses[-1])
