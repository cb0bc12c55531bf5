"""How large a corpus is, and how its vocabulary behaves: Zipf's law and Heaps' law."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from lexiscope.corpus.corpus import Corpus
from lexiscope.native.arrays import F64, I64
from lexiscope.progress import Progress
from lexiscope.tokenize.tokenized import TokenizedCorpus, count_ids, tokenize_corpus

_POINTS = 60


class PowerLaw(NamedTuple):
    """y ≈ scale · x^exponent, by least squares on a log-log plot, over evenly spaced points."""

    x: I64
    y: I64
    scale: float
    exponent: float

    @property
    def fitted(self) -> F64:
        """The law's value at each x."""
        return self.scale * self.x.astype(np.float64) ** self.exponent

    @staticmethod
    def fit(x: I64, y: I64) -> PowerLaw:
        if len(x) < 2:
            return PowerLaw(x, y, np.nan, np.nan)
        exponent, intercept = np.polyfit(np.log(x), np.log(y), 1)
        return PowerLaw(x, y, float(np.exp(intercept)), float(exponent))


class Cutoff(NamedTuple):
    """What a minimum count would leave."""

    min_count: int
    types: int
    unknown_rate: float


@dataclass(frozen=True, eq=False)
class CorpusStats:
    tokenized: TokenizedCorpus
    ranked_ids: I64
    """The ids that occur, commonest first."""
    zipf: PowerLaw
    """Count against rank. The exponent is near −1 for words."""
    heaps: PowerLaw
    """Types against tokens read so far. The exponent is near 0.5 for words."""

    @classmethod
    def of(
        cls,
        corpus: Corpus | TokenizedCorpus,
        *,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> CorpusStats:
        tokenized = tokenize_corpus(corpus, threads=threads, progress=progress)
        counts = tokenized.counts
        ranked = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
        ranks, lengths = _spaced(len(ranked)), _spaced(len(tokenized.ids))
        seen = np.zeros(len(counts), np.bool_)
        types = []
        for stretch in np.split(tokenized.ids, lengths)[:-1]:
            seen |= count_ids(stretch, len(counts)) > 0
            types.append(np.count_nonzero(seen))
        zipf = PowerLaw.fit(ranks, counts[ranked[ranks - 1]])
        return cls(tokenized, ranked, zipf, PowerLaw.fit(lengths, np.array(types)))

    def summary(self) -> dict[str, Any]:
        tokenized = self.tokenized
        return {
            "documents": int(np.count_nonzero(tokenized.opens)),
            "sequences": len(tokenized),
            "tokens": len(tokenized.ids),
            "types": len(self.ranked_ids),
            "bytes": tokenized.text_bytes,
            "seen_once": int(np.count_nonzero(tokenized.counts == 1)),
            "unknown_rate": self.cutoff(1).unknown_rate,
            "zipf_exponent": -self.zipf.exponent,
            "heaps_k": self.heaps.scale,
            "heaps_beta": self.heaps.exponent,
        }

    def commonest(self, start: int, stop: int) -> list[tuple[str, int]]:
        """Tokens with their counts, for a window of the ranks."""
        ids = self.ranked_ids[start:stop]
        tokens = self.tokenized.tokenizer.vocabulary.texts(ids)
        return list(zip(tokens, self.tokenized.counts[ids].tolist(), strict=True))

    def cutoff(self, min_count: int) -> Cutoff:
        counts, unknown_id = self.tokenized.counts, self.tokenized.tokenizer.unknown_id
        kept = counts >= max(min_count, 1)
        if unknown_id is not None:
            kept[unknown_id] = False
        unknown = int(counts[~kept].sum()) / max(len(self.tokenized.ids), 1)
        return Cutoff(min_count, int(np.count_nonzero(kept)), unknown)


def _spaced(last: int) -> I64:
    """Whole numbers from 1 to `last`, evenly spaced on a log scale."""
    return np.unique(np.geomspace(1, max(last, 1), _POINTS).round().astype(np.int64))[:last]
