"""What every evaluation of vectors shares: its result, and how it matches words."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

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
    baselines: dict[str, float] = field(default_factory=dict)
    """What simpler means score on the same items."""

    @property
    def coverage(self) -> float:
        return self.covered / max(self.total, 1)

    def rows(self, sections: bool = False) -> list[tuple[str, str, float, float, int, int]]:
        """For a table: set, metric, score, coverage, covered, total. A baseline covers all."""
        rows = [(self.set, self.metric, self.score, self.coverage, self.covered, self.total)]
        for name, score in self.baselines.items():
            rows.append((self.set, f"{name} baseline", score, 1.0, self.total, self.total))
        for part in self.sections if sections else ():
            rows += replace(part, set=f"{self.set}: {part.set}").rows()
        return rows


def caseless_rows(vectors: Vectors, top: int) -> dict[str, int]:
    """The row of each of the first `top` words, in capitals. Its commonest form stands for it."""
    require(top >= 1, "The number of words to evaluate on must be at least 1.")
    rows: dict[str, int] = {}
    for row, word in enumerate(caseless_words(vectors, top)):
        rows.setdefault(word, row)
    return rows


def caseless_words(vectors: Vectors, top: int) -> list[str]:
    """BPE's whole words lose their marks, and then the pieces that are spelled alike get one."""
    words = [word.upper() for word in vectors.words[:top]]
    bare = [word.removeprefix(" ").removesuffix("</W>") for word in words]
    whole = {plain for plain, word in zip(bare, words, strict=True) if plain != word}
    return [f" {w}" if w in whole else plain for plain, w in zip(bare, words, strict=True)]
