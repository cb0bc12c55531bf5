"""The cache: a token that the document used lately is likely to come again.

Each of the last `WINDOW` tokens votes for itself, with a weight that halves every `HALF_LIFE`
tokens. Its vote is stronger if the token before it was the one just seen, and stronger again if
the one before that matches too. So phrases recur, as well as words.
"""

import numpy as np

from lexiscope.native.arrays import F32, F64, U32, Flags, Out
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import inline, kernel

# Chosen on Penn Treebank's validation text.
WINDOW = 1024
HALF_LIFE = 128
BIGRAM_BOOST = 50
TRIGRAM_BOOST = 400

MEMORY = WINDOW + 2
"""The tokens of history that it needs."""

_NOTHING = 0xFFFFFFFF


class Cache:
    """`<unk>` and `</s>` get no votes: one unknown word says nothing of the next."""

    def __init__(self, end_id: int, unknown_id: int | None) -> None:
        self._silent = [end_id, end_id if unknown_id is None else unknown_id]
        self._size = end_id + 1
        self._recency = (0.5 ** (np.arange(WINDOW)[::-1] / HALF_LIFE)).astype(np.float32)

    def distribution(self, history: U32) -> F64 | None:
        """None while it is empty."""
        ids, voices = self._padded(history[-MEMORY:])
        votes = np.empty(WINDOW, np.float32)
        _all_votes(ids, voices, self._recency, votes)
        voting = votes > 0
        tally = np.bincount(ids[-WINDOW:][voting], votes[voting], self._size)
        return tally / tally.sum() if voting.any() else None

    def in_document(self, document: U32, start: int) -> tuple[F64, Flags]:
        """For each token from `start` on: its probability, and whether there were any votes."""
        own, total = np.empty((2, len(document) - start))
        _tally(*self._padded(document), self._recency, own, total)
        return own / np.maximum(total, 1e-300), total > 0

    def _padded(self, document: U32) -> tuple[U32, F32]:
        voices = (document != self._silent[0]) & (document != self._silent[1])
        ids = np.concatenate([np.full(MEMORY, _NOTHING, np.uint32), document])
        return ids, np.concatenate([np.zeros(MEMORY, np.float32), voices])


@inline
def _vote(ids: U32, voices: F32, recency: F32, now: int, k: int) -> np.float32:
    """The vote of the window's token k, when the token at `now` is to be predicted."""
    then = now - WINDOW + k
    bigram = ids[at(then - 1)] == ids[at(now - 1)]
    trigram = bigram & (ids[at(then - 2)] == ids[at(now - 2)])
    boost = np.float32(TRIGRAM_BOOST if trigram else BIGRAM_BOOST if bigram else 1)
    vote: np.float32 = voices[at(then)] * recency[at(k)] * boost
    return vote


@kernel
def _all_votes(ids: U32, voices: F32, recency: F32, votes: Out[F32]) -> None:
    for k in range(WINDOW):
        votes[k] = _vote(ids, voices, recency, len(ids), k)


@kernel(reorder=True)
def _tally(ids: U32, voices: F32, recency: F32, own: Out[F64], total: Out[F64]) -> None:
    for i in range(len(own)):
        now = len(ids) - len(own) + i
        for_token = for_any = np.float32(0)
        for k in range(WINDOW):
            vote = _vote(ids, voices, recency, now, k)
            for_any += vote
            for_token += vote * np.float32(ids[at(now - WINDOW + k)] == ids[at(now)])
        own[i], total[i] = for_token, for_any
