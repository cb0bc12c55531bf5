"""The decoding strategies that are shown side by side, each with the one setting that moves."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import lexiscope as lx
from lexiscope_tui.panes.recipe import stepped


@dataclass
class Strategy:
    name: str
    setting: str
    """The field of `Decoding` that it sets, which is also its flag."""
    value: Any
    ladder: tuple[float, ...] = ()

    @property
    def label(self) -> str:
        return self.name.format(self.value)

    @property
    def decoding(self) -> lx.Decoding:
        return lx.Decoding(**{self.setting: self.value})

    @property
    def searches(self) -> bool:
        return self.setting == "beams"

    @property
    def draws(self) -> bool:
        """Whether it picks at random, so that its probabilities are worth a bar."""
        return bool(self.ladder) and not self.searches

    @property
    def first_step(self) -> lx.Decoding:
        """What it does with the next token. A search starts a beam from each of the likeliest."""
        return lx.Decoding(top_k=self.value) if self.searches else self.decoding

    @property
    def arguments(self) -> list[str]:
        return [f"--{self.setting.replace('_', '-')}", *[str(self.value)] * bool(self.ladder)]

    def move(self, step: int) -> None:
        self.value = stepped(self.ladder, self.value, step)


def strategies() -> list[Strategy]:
    tenths = tuple(tenth / 10 for tenth in range(1, 10))
    return [
        Strategy("greedy", "greedy", True),
        Strategy("sample T={:g}", "temperature", 0.7, (*tenths, 1.0, 1.2, 1.5, 2.0, 3.0, 5.0)),
        Strategy("top-k {}", "top_k", 3, (1, 2, 3, 4, 5, 7, 10, 15, 20, 50, 100, 1000)),
        Strategy("top-p {:g}", "top_p", 0.5, (0.05, *tenths, 0.95, 0.99, 1.0)),
        Strategy("min-p {:g}", "min_p", 0.2, (0.001, 0.01, 0.02, 0.05, *tenths, 1.0)),
        Strategy(
            "penalty {:g}", "repetition_penalty", 1.5, (1.0, 1.1, 1.2, 1.3, 1.5, 2.0, 3.0, 5.0)
        ),
        Strategy("beam {}", "beams", 4, (2, 3, 4, 5, 8, 16)),
    ]
