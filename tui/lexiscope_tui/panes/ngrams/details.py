"""Beside the table: one n-gram under every smoothing method, and the counts of counts."""

from __future__ import annotations

import numpy as np

import lexiscope as lx
from lexiscope.ngram.smoothing.settings import METHOD_NAMES
from lexiscope.progress import Progress
from lexiscope_tui.look import ACCENT, BAD, KEY, QUIET, line, probability
from lexiscope_tui.panes.recipe import Recipe
from lexiscope_tui.panes.why import spelled
from lexiscope_tui.widgets.bars import Bar
from lexiscope_tui.widgets.table import Column, Row, Table

_NO_COUNTS = "This model has probabilities only, with no counts."


class Methods(Table):
    def __init__(self) -> None:
        columns = [Column(width=14), Column(width=12, grow=1)]
        super().__init__(columns, "Under each method", cursor=False, id="methods")
        self._variants: dict[Recipe, lx.NgramModel] = {}

    def forget(self) -> None:
        self._variants = {}

    def measure(self, model: lx.NgramModel, ids: list[int], progress: Progress) -> list[Row]:
        """For a job: the first use of a method may take a pass over the counts."""
        if not ids or not (current := Recipe.of(model)):
            return []
        variants, values = self._variants, {}
        for method in METHOD_NAMES:
            progress.advance(0)
            recipe = current.with_method(method)
            if recipe not in variants:
                variants[recipe] = model.smoothed(recipe.smoothing)
            values[method] = float(
                variants[recipe].estimator.of_ngrams(np.array([ids], np.uint32))[0]
            )
        scale = max(values.values())
        return [
            (
                line((method, KEY if method == current.method else QUIET)),
                Bar(value / scale, probability(value).ljust(5))
                if value
                else line(("0 impossible", BAD)),
            )
            for method, value in values.items()
        ]

    def show_rows(self, tokens: list[str], rows: list[Row]) -> None:
        self.set_title("Under each method", spelled(tokens))
        self.empty = _NO_COUNTS if tokens else ""
        self.set_rows(rows)


class CountsOfCounts(Table):
    def __init__(self) -> None:
        columns = [Column(width=9), Column(width=10, align="right"), Column(width=8, grow=1)]
        super().__init__(columns, "Counts of counts", cursor=False, id="spectrum")
        self.empty = _NO_COUNTS

    def show_order(self, model: lx.NgramModel, order: int) -> None:
        spectrum = model.counts.counts_of_counts(order) if model.counts else []
        self.set_title("Counts of counts", f"how many {order}-grams were seen…")
        self.set_rows(
            [
                (
                    line(({1: "once", 2: "twice"}.get(times, f"{times} times"), QUIET)),
                    f"{number:,}",
                    Bar(number / (max(spectrum) or 1), style=ACCENT),
                )
                for times, number in enumerate(spectrum)
                if times
            ]
        )
