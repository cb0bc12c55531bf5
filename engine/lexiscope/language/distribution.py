"""A model's probabilities for the next token."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexiscope.errors import how_many
from lexiscope.native.arrays import F64, I64, largest
from lexiscope.native.threads import keep_freed_memory

if TYPE_CHECKING:
    from lexiscope.language.model import LanguageModel


def entropy(probabilities: F64) -> float:
    """H = −Σ p log₂ p, in bits."""
    possible = probabilities if probabilities.min(initial=1) else probabilities[probabilities > 0]
    return abs(float(np.einsum("i,i", possible, np.log2(possible))))


class Candidate(NamedTuple):
    token: str
    prob: float


@dataclass(frozen=True, eq=False)
class Distribution:
    model: LanguageModel
    history: list[int]
    probabilities: F64
    """By token id. All zero where an unsmoothed model never saw the context."""

    def __post_init__(self) -> None:
        keep_freed_memory()  # each step of decoding makes and drops an array of this size

    def __getitem__(self, token: str) -> float:
        return float(self.probabilities[self.model.token_id(token)])

    @property
    def entropy(self) -> float:
        return entropy(self.probabilities)

    @property
    def perplexity(self) -> float:
        """The number of equally likely choices that would leave as much doubt."""
        return float(2**self.entropy)

    def ranked(self, limit: int, *, allow_unknown: bool = False) -> I64:
        """The ids of the likeliest possible tokens. Ties go to the lower id."""
        ids = largest(self.probabilities, limit + 1)
        if not allow_unknown:
            ids = ids[ids != self.model.tokenizer.unknown_id]
        return ids[self.probabilities[ids] > 0][:limit]

    def top(self, limit: int = 10, *, allow_unknown: bool = False) -> list[Candidate]:
        ids = self.ranked(how_many(limit, len(self.probabilities)), allow_unknown=allow_unknown)
        tokens = self.model.vocabulary.texts(ids)
        return list(map(Candidate, tokens, self.probabilities[ids].tolist()))
