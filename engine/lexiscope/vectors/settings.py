"""What a trainer can be told, and what it chooses when it is not."""

from __future__ import annotations

from dataclasses import dataclass, fields, replace
from numbers import Integral
from typing import Any

from lexiscope.errors import require

_WHOLE_RANGES = {
    "dim": (1, 4096),
    "window": (1, 1000),
    "negative": (1, 1000),
    "epochs": (1, 100_000),
    "min_count": (1, 2**62),
    "seed": (0, 2**63 - 1),
}
# A batch holds at least one whole window, and training can be stopped only between batches.
_MOST_WORK_PER_WINDOW = 2 * 10**9


@dataclass(frozen=True)
class Settings:
    dim: int
    window: int
    negative: int
    sample: float
    epochs: int
    min_count: int
    learning_rate: float
    seed: int

    def __post_init__(self) -> None:
        for name, (least, most) in _WHOLE_RANGES.items():
            value = getattr(self, name)
            limits = f"from {least} " + (f"to {most:,}" if most < 2**62 else "up")
            require(
                isinstance(value, Integral) and least <= int(value) <= most,
                f"--{name.replace('_', '-')} must be a whole number {limits}, not {value}.",
            )
        require(
            self.work_per_token * self.window <= _MOST_WORK_PER_WINDOW,
            "--dim, --window and --negative are too large together. Lower one of them.",
        )
        require(0 <= self.sample <= 1, "--sample must be from 0 (keep every word) to 1. Try 1e-4.")
        require(0 < self.learning_rate <= 1, "--learning-rate must be above 0 and at most 1.")

    @property
    def work_per_token(self) -> int:
        """In multiplications, roughly. Small settings cost as much as the usual ones."""
        return int(max(self.dim, 100)) * int(max(self.window, 5)) * int(self.negative + 1)

    @classmethod
    def suited_to(cls, tokens: int, **given: Any) -> Settings:
        """Whatever is not given, or is None, is chosen by the size of the text: a smaller one
        keeps rarer words, loses fewer common ones, and is read more often."""
        chosen = cls(
            dim=100,
            window=5,
            negative=5,
            sample=float(f"{min(max(1e-4, 50 / tokens), 1):.1g}"),
            epochs=min(max(5, round(20e6 / tokens)), 25 if tokens >= 10_000 else 100),
            min_count=5 if tokens >= 200_000 else 2 if tokens >= 10_000 else 1,
            learning_rate=0.05,
            seed=1,
        )
        return replace(chosen, **{name: v for name, v in given.items() if v is not None})

    def plain(self) -> dict[str, float]:
        """As Python's own numbers, which JSON takes, even if numpy's were given."""
        kinds = {
            field.name: int if field.name in _WHOLE_RANGES else float for field in fields(self)
        }
        return {name: kind(getattr(self, name)) for name, kind in kinds.items()}
