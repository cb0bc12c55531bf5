"""The result of evaluating vectors on one set."""

from __future__ import annotations

from dataclasses import dataclass, field, replace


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
