"""What every evaluation of vectors shares: its result, and how it matches words."""

from __future__ import annotations

from dataclasses import dataclass

from lexiscope.errors import require
from lexiscope.vectors.vectors import Vectors

TOP_WORDS = 300_000


@dataclass(frozen=True)
class Score:
    set: str
    metric: str
    score: float
    """NaN where too few items were covered to give one."""
    covered: int
    """The items whose words all have vectors. The rest are left out of the score."""
    total: int
    sections: tuple[Score, ...] = ()

    @property
    def coverage(self) -> float:
        return self.covered / self.total


def caseless_rows(vectors: Vectors, top: int) -> dict[str, int]:
    """The row of each of the first `top` words, in capitals. Its commonest form stands for it."""
    require(top >= 1, "The number of words to evaluate on must be at least 1.")
    rows: dict[str, int] = {}
    for row, word in enumerate(vectors.words[:top]):
        rows.setdefault(word.upper(), row)
    return rows
