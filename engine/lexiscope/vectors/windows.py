"""From text to training examples. All that is random in word2vec happens here.

Subsampling keeps a word of frequency f with probability √(t/f) + t/f, where t is `sample`.
A window reaches from 1 to `window` kept words each way, so that nearer words count for more.
Negatives are drawn in proportion to count^0.75, or count^0.5 for fastText.
"""

from typing import NamedTuple

import numpy as np

from lexiscope.native.arrays import F64, I64, U32, Out
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import kernel
from lexiscope.vectors.randomness import below, random_bits

_CERTAIN = 1 << 31  # chances are whole numbers out of this
# A draw of negatives serves a few windows that lie well apart. Each word is drawn as often as
# before, but its row is found in this core's cache instead of being fetched from another's.
_USES_OF_A_DRAW = 4
_WINDOWS_BETWEEN_USES = 32


class Windows(NamedTuple):
    """The window around `words[i]` is `words[firsts[i]:ends[i]]`."""

    words: Out[U32]
    firsts: Out[I64]
    ends: Out[I64]
    targets: Out[U32]
    """For each word in turn: itself, then its negatives."""

    @property
    def pairs(self) -> int:
        return int((self.ends - self.firsts).sum()) - len(self.words)


class WindowSampler:
    """`tokens` are the ids that get a vector, by row, and `counts` covers every id.
    Rows come commonest first."""

    def __init__(
        self,
        tokens: I64,
        counts: I64,
        window: int,
        negative: int,
        sample: float,
        power: float = 0.75,
    ) -> None:
        self._window, self._negative = window, negative
        frequencies = counts[tokens] / counts[tokens].sum()
        ratio = sample / frequencies if sample else np.ones(len(tokens))
        # Figures that are read together lie side by side, to share a cache line.
        self._keep = np.zeros((len(counts), 2), np.uint32)
        self._keep[tokens, 0] = np.minimum(np.sqrt(ratio) + ratio, 1) * _CERTAIN
        self._keep[tokens, 1] = np.arange(len(tokens))
        self._noise = np.empty(2 * len(tokens), np.uint32)
        weights = frequencies**power
        _fill_alias_table(weights / weights.mean(), self._noise)

    def draw(self, ids: U32, starts: I64, ends: I64, seed: int) -> Windows:
        """Windows over the sequences `ids[starts[i]:ends[i]]`. None crosses from one to another."""
        room = int((ends - starts).sum())
        words, (firsts, lasts) = np.empty(room, np.uint32), np.empty((2, room), np.int64)
        keep = self._keep.reshape(-1)
        kept = _subsample(ids, starts, ends, keep, self._window, seed, words, firsts, lasts)
        targets = np.empty(kept * (1 + self._negative), np.uint32)
        _draw_negatives(words[:kept], self._noise, self._negative, ~seed, targets)
        return Windows(words[:kept], firsts[:kept], lasts[:kept], targets)


@kernel
def _subsample(
    ids: U32,
    starts: I64,
    ends: I64,
    keep: U32,
    window: int,
    seed: int,
    words: Out[U32],
    firsts: Out[I64],
    lasts: Out[I64],
) -> int:
    kept = 0
    for sequence in range(len(starts)):
        opening = kept
        for position in range(starts[sequence], ends[sequence]):
            entry, bits = 2 * ids[at(position)], random_bits(seed, position)
            # Every word is written, and a dropped one is written over: a branch would mispredict.
            words[at(kept)] = keep[at(entry + 1)]
            lasts[at(kept)] = 1 + below(bits, window)
            kept += bits & (_CERTAIN - 1) < keep[at(entry)]
        for middle in range(opening, kept):
            reach = lasts[at(middle)]
            firsts[at(middle)] = max(middle - reach, opening)
            lasts[at(middle)] = min(middle + reach + 1, kept)
    return kept


@kernel
def _draw_negatives(words: U32, noise: U32, negative: int, seed: int, targets: Out[U32]) -> None:
    for i in range(len(words)):
        first = i * (1 + negative)
        targets[at(first)] = words[at(i)]
        again = i // _WINDOWS_BETWEEN_USES % _USES_OF_A_DRAW
        for place in range(first + 1, first + 1 + negative):
            if again:
                targets[at(place)] = targets[at(place - _WINDOWS_BETWEEN_USES * (1 + negative))]
                continue
            bits = random_bits(seed, place)
            word = below(bits, len(noise) // 2)
            chance, alias = noise[at(2 * word)], noise[at(2 * word + 1)]
            targets[at(place)] = alias + (word - alias) * (bits & (_CERTAIN - 1) < chance)


@kernel
def _fill_alias_table(shares: Out[F64], noise: Out[U32]) -> None:
    """Walker's alias method: a word whose share is below the mean, 1, gives the rest of its slot
    to a commoner one. Shares come largest first, so the giver is the last word not yet filled
    or else the commoner word itself, once it has been brought below 1."""
    common, rare = 0, len(shares) - 1
    while common < rare:
        if shares[common] < 1:
            giver, common = common, common + 1
        else:
            giver, rare = rare, rare - 1
        noise[2 * giver] = int(min(max(shares[giver], 0.0), 1.0) * _CERTAIN)
        noise[2 * giver + 1] = common
        shares[common] -= 1 - shares[giver]
    noise[2 * common], noise[2 * common + 1] = _CERTAIN, common
