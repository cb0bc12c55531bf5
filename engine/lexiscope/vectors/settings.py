"""What a trainer can be told, and what it chooses when it is not."""

from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, Self

from lexiscope.errors import require

_EVERY = ("dim", "window", "min_count", "seed")
_WORD2VEC = (*_EVERY, "negative", "sample", "epochs", "learning_rate")
METHODS = {
    "skipgram": _WORD2VEC,
    "cbow": _WORD2VEC,
    "fasttext": (*_WORD2VEC, "min_n", "max_n", "buckets"),
    "glove": (*_EVERY, "epochs", "learning_rate", "x_max"),
    "svd": (*_EVERY, "weighting"),
}
"""The settings that each method has."""
WEIGHTINGS = {"ppmi": "ppmi", "raw": "svd", "sqrt": "svd-s", "log": "svd-l"}
"""What SVD can factor, and the usual name of the result."""
LONGEST_SUBWORD = 32

_WHOLE_RANGES = {
    "dim": (1, 4096),
    "window": (1, 1000),
    "negative": (1, 1000),
    "epochs": (1, 100_000),
    "min_count": (1, 2**62),
    "seed": (0, 2**63 - 1),
    "min_n": (1, LONGEST_SUBWORD),
    "max_n": (1, LONGEST_SUBWORD),
    "buckets": (1, 100_000_000),
}
# A batch holds at least one whole window, and training can be stopped only between batches.
_MOST_WORK_PER_WINDOW = 2 * 10**9


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


@dataclass(frozen=True)
class Settings:
    method: str
    window: int
    sample: float
    epochs: int
    min_count: int
    dim: int = 100
    negative: int = 5
    learning_rate: float = 0.05
    seed: int = 1
    min_n: int = 3
    max_n: int = 6
    buckets: int = 2_000_000
    x_max: float = 10
    weighting: str = "ppmi"

    def __post_init__(self) -> None:
        for name, (least, most) in _WHOLE_RANGES.items():
            value = getattr(self, name)
            limits = f"from {least} " + (f"to {most:,}" if most < 2**62 else "up")
            require(
                isinstance(value, Integral) and least <= int(value) <= most,
                f"{flag(name)} must be a whole number {limits}, not {value}.",
            )
        require(
            self.work_per_token * self.window <= _MOST_WORK_PER_WINDOW,
            "--dim, --window and --negative are too large together. Lower one of them.",
        )
        require(0 <= self.sample <= 1, "--sample must be from 0 (keep every word) to 1. Try 1e-4.")
        require(0 < self.learning_rate <= 1, "--learning-rate must be above 0 and at most 1.")
        require(self.min_n <= self.max_n, "--min-n must be no more than --max-n.")
        require(1 <= self.x_max <= 1e9, "--x-max must be from 1 to 1e9. Try 10.")
        require(self.weighting in WEIGHTINGS, f"--weighting is one of {', '.join(WEIGHTINGS)}.")

    @property
    def work_per_token(self) -> int:
        """In multiplications, roughly. Small settings cost as much as the usual ones."""
        return int(max(self.dim, 100)) * int(max(self.window, 5)) * int(self.negative + 1)

    @classmethod
    def suited_to(cls, tokens: int, method: str = "skipgram", **given: Any) -> Self:
        """Whatever is not given, or is None, is chosen by the size of the text: a smaller one
        keeps rarer words, loses fewer common ones, and is read more often."""
        require(method in METHODS, f"There is no method {method!r}. Use {', '.join(METHODS)}.")
        given = {name: value for name, value in given.items() if value is not None}
        for name in given:
            own = ", ".join(map(flag, METHODS[method]))
            require(name in METHODS[method], f"{method} has no {flag(name)}. It has {own}.")
        fewest_epochs = 15 if method == "glove" else 5
        chosen = cls(
            method,
            window=10 if method == "glove" else 5,
            sample=float(f"{min(max(1e-4, 50 / tokens), 1):.1g}"),
            epochs=min(max(fewest_epochs, round(20e6 / tokens)), 25 if tokens >= 10_000 else 100),
            min_count=5 if tokens >= 200_000 else 2 if tokens >= 10_000 else 1,
        )
        return replace(chosen, **given)

    def plain(self) -> dict[str, Any]:
        """The method's settings as Python's own values, which JSON takes, not as numpy's."""
        kinds = dict.fromkeys(_WHOLE_RANGES, int) | {"method": str, "weighting": str}
        names = ("method", *METHODS[self.method])
        return {name: kinds.get(name, float)(getattr(self, name)) for name in names}
