"""Sequences as the network sees them: each token with a fixed window of those before it."""

from collections.abc import Iterator
from copy import copy
from typing import Self

import numpy as np

from lexiscope.language.stream import lay_out
from lexiscope.native.arrays import F64, I64, Flags
from lexiscope.native.threads import in_order
from lexiscope.neural.network import Network
from lexiscope.tokenize.tokenizer import Tokens

_SCORED_AT_ONCE = 256


class Examples:
    def __init__(self, tokens: Tokens, size: int, order: int) -> None:
        self.stream = lay_out(tokens, size, markers=True)
        self.places = np.flatnonzero(self.stream <= size)
        """Where in the stream each token to predict is."""
        self._start_id, self._back = size + 1, np.arange(1, order)

    def __len__(self) -> int:
        return len(self.places)

    def only(self, which: Flags) -> Self:
        part = copy(self)
        part.places = self.places[which]
        return part

    def at(self, places: I64) -> tuple[I64, I64]:
        """Contexts and targets. A window that reaches back past `<s>` is filled with it."""
        behind = self.stream.take(places[:, None] - self._back, mode="clip")
        behind[np.logical_or.accumulate(behind == self._start_id, axis=1)] = self._start_id
        return behind[:, ::-1].astype(np.int64, order="C"), self.stream[places].astype(np.int64)

    def log_probabilities(self, network: Network, threads: int | None) -> Iterator[F64]:
        """ln P of every target, a batch at a time."""

        def score(first: int) -> F64:
            return network.log_probabilities(*self.at(self.places[first : first + _SCORED_AT_ONCE]))

        return in_order(score, range(0, len(self), _SCORED_AT_ONCE), threads)
