"""Held-out perplexity against the order, and a network's progress against its epochs."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from lexiscope_tui.look import ACCENT, QUIET, SECOND
from lexiscope_tui.panes.figures import perplexity
from lexiscope_tui.panes.score.experiment import ORDER, Result
from lexiscope_tui.widgets.panel import Panel
from lexiscope_tui.widgets.plot import Plot, Series

if TYPE_CHECKING:
    from lexiscope.neural.training import Epoch


class ByOrder(Panel):
    def __init__(self) -> None:
        super().__init__("Perplexity by order")

    def present(self, results: Sequence[Result], chosen: Result | None) -> None:
        curves: dict[str, dict[int, float]] = {}
        # Unigrams are so much worse that they would squash the rest, so they show only if chosen.
        first = 1 if chosen and chosen.model.order == 1 else 2
        for each in sorted(results, key=lambda each: each.model.order):
            if each.method and each.model.order >= first and math.isfinite(each.fit.perplexity):
                curves.setdefault(each.method, {})[each.model.order] = each.fit.perplexity
        if not (chosen and curves):
            self.show([])
            return
        method = chosen.method or "kneser-ney"
        own = curves.pop(method, {})
        # Laplace climbs so far that it would flatten the rest, so it too shows only if chosen.
        others = (curve for name, curve in curves.items() if name != "laplace")
        series = [Series(list(each), list(each.values()), style=QUIET) for each in others]
        networks = (each for each in results if each.model.kind == "neural")
        if level := next(networks, None) if chosen.method else chosen:
            name = level.model.kind
            series.append(
                Series([first, ORDER], [level.fit.perplexity] * 2, name, SECOND, dotted=True)
            )
        series.append(Series(list(own), list(own.values()), method, ACCENT))
        self.set_title("Perplexity by order", "" if own else f"{method}: ∞")
        self.show(Plot(series, log_y=True, whole_x=True))


class Curves(Panel):
    def __init__(self) -> None:
        super().__init__("Neural training")

    def present(self, epochs: Sequence[Epoch], otherwise: str) -> None:
        if not epochs:
            self.set_title("Neural training")
            self.say(otherwise)
            return
        numbers, training, validation = map(list, zip(*epochs, strict=True))
        self.set_title(f"Epoch {numbers[-1]}", f"best validation {perplexity(min(validation))}")
        series = [
            Series(numbers, training, "training", QUIET, dotted=True),
            Series(numbers, validation, "validation", SECOND),
        ]
        self.show(Plot(series, "epoch", log_y=True, whole_x=True))
