"""What the pane says of the vectors themselves: their loss curve and their settings."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

from rich.text import Text

import lexiscope as lx
from lexiscope_tui.literal import readable
from lexiscope_tui.look import QUIET, line
from lexiscope_tui.widgets.fitting import fit
from lexiscope_tui.widgets.panel import Panel


class LossCurve(Panel):
    def __init__(self) -> None:
        super().__init__("Loss")

    def present(self, losses: Sequence[float], otherwise: str = "") -> None:
        from lexiscope_tui.widgets.plot import Plot, Series

        if not losses:
            self.set_title("Loss")
            self.say(otherwise)
            return
        self.set_title(f"Loss {losses[-1]:.3f}, epoch {len(losses)}")
        self.show(Plot([Series(range(1, len(losses) + 1), losses)], "epoch", "mean loss"))


class Facts(Panel):
    def __init__(self) -> None:
        super().__init__("Model")

    def present(self, vectors: lx.Vectors | None) -> None:
        about = vectors.describe() if vectors else {}
        names = ("words", "dim", "window", "negative", "sample", "min_count", "corpus")
        facts = [
            line((f"{name.replace('_', ' ')} ", QUIET), readable(about[name]))
            for name in names
            if name in about
        ]

        rows = list(zip_longest(facts[::2], facts[1::2]))
        self.styles.height = 1 + len(rows)

        def draw(width: int, height: int) -> list[Text]:
            column = min(width // 2 + 1, 20)
            return [line(fit(left, column), " ", right) if right else left for left, right in rows]

        self.show(draw)
