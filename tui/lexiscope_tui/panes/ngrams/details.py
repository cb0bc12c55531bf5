"""Beside the table: an n-gram's formula, its value under every method, and the counts of counts."""

from __future__ import annotations

from functools import partial

import numpy as np
from textual.containers import Vertical

import lexiscope as lx
from lexiscope.ngram.explain import explain
from lexiscope.ngram.smoothing.settings import METHOD_NAMES
from lexiscope.progress import Progress
from lexiscope_tui.look import ACCENT, BAD, KEY, QUIET, line, probability
from lexiscope_tui.panes.base import Pane
from lexiscope_tui.panes.recipe import Recipe
from lexiscope_tui.panes.why import Why, spelled
from lexiscope_tui.widgets.bars import Bar
from lexiscope_tui.widgets.table import Column, Row, Table

_NO_COUNTS = "This model has probabilities only, with no counts."


class Details(Vertical):
    """A roomy screen shows all three panels. Any other hides those with the class `-away`."""

    def __init__(self, pane: Pane) -> None:
        self._pane = pane
        self._why, self._methods, self._spectrum = Why("Why"), Methods(), CountsOfCounts()
        self._panels = [self._why, self._methods, self._spectrum]
        super().__init__(*self._panels, id="details")
        self.bring_up("Why")

    def bring_up(self, name: str) -> None:
        self.in_front = name
        for panel in self._panels:
            panel.set_class(type(panel).__name__ != name, "-away")

    def turn(self) -> None:
        names = [type(panel).__name__ for panel in self._panels]
        self.bring_up(names[(names.index(self.in_front) + 1) % len(names)])

    def forget_model(self) -> None:
        self._methods.forget()

    def present(self, model: lx.NgramModel, ids: list[int]) -> None:
        context = np.array(ids[:-1], np.uint32)
        self._why.explain(
            explain(model.estimator, model.vocabulary, context, ids[-1]) if ids else None
        )
        if ids:
            self._spectrum.show_order(model, len(ids))
        if self.in_front == "Methods" or self._pane.is_roomy:
            show = partial(self._methods.show_rows, model.vocabulary.texts(ids))
            measure = partial(self._methods.measure, model, ids)
            self._pane.job("Trying each method", measure, show, key="methods")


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
