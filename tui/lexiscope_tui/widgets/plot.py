"""Line plots in braille dots, on linear or logarithmic axes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rich.style import Style
from rich.text import Text

from lexiscope_tui.look import ACCENT, QUIET, brief, line, spread
from lexiscope_tui.widgets.braille import ACROSS, DOWN, Dot, characters, joined

_NUDGE = 1e-9  # a round value may have lost a bit in a logarithm


@dataclass(frozen=True)
class Series:
    x: ArrayLike
    y: ArrayLike
    label: str = ""
    style: Style = ACCENT
    dotted: bool = False
    """Tells two lines apart without colour."""


@dataclass(frozen=True)
class Plot:
    """A drawing: `panel.show(Plot([Series(x, y)], "step", "loss"))`. Later series lie on top."""

    series: Sequence[Series]
    x_label: str = ""
    y_label: str = ""
    log_x: bool = False
    log_y: bool = False
    whole_x: bool = False
    """Whether x is a count, with no ticks between whole numbers."""

    def __call__(self, width: int, height: int) -> list[Text]:
        points = [self._scaled(series) for series in self.series]
        every = np.concatenate(points) if points else np.empty((0, 2))
        rows = height - 3
        if not len(every) or rows < 2 or width < 16:
            return []
        x_axis, y_axis = _Axis(every[:, 0], self.log_x), _Axis(every[:, 1], self.log_y)
        bottom = rows * DOWN - 1
        y_ticks = {
            (bottom - dot) // DOWN: label for dot, label in y_axis.ticks(rows // 2 + 1, rows * DOWN)
        }
        margin = max(map(len, y_ticks.values()), default=0)
        columns = width - margin - 2
        dots: list[Dot] = []
        styles: dict[tuple[int, int], Style] = {}
        for series, xy in zip(self.series, points, strict=True):
            across = x_axis.dots(xy[:, 0], columns * ACROSS)
            down = bottom - y_axis.dots(xy[:, 1], rows * DOWN)
            own = list(dict.fromkeys(zip(across.tolist(), down.tolist(), strict=True)))
            own = joined(own)[:: 3 if series.dotted else 1]
            dots += own
            styles |= dict.fromkeys(characters(own), series.style)
        lines = [
            line((y_ticks.get(row, "").rjust(margin) + (" ┤" if row in y_ticks else " │"), QUIET))
            for row in range(rows)
        ]
        for (column, row), character in sorted(characters(dots).items()):
            lines[row].append(" " * (margin + 2 + column - len(lines[row])))
            lines[row].append(character, styles[column, row])
        heading = spread(line((self.y_label, QUIET)), self._legend(), width)
        return [heading, *lines, *self._x_axis(x_axis, margin + 2, columns)]

    def _scaled(self, series: Series) -> NDArray[np.float64]:
        x, y = np.asarray(series.x, float), np.asarray(series.y, float)
        with np.errstate(all="ignore"):
            xy = np.column_stack(
                [np.log10(x) if self.log_x else x, np.log10(y) if self.log_y else y]
            )
        return np.compress(np.isfinite(xy).all(axis=1), xy, axis=0)

    def _legend(self) -> Text:
        return Text("  ").join(
            line(("⠂⠂" if each.dotted else "⠒⠒", each.style), (f" {each.label}", QUIET))
            for each in self.series
            if each.label
        )

    def _x_axis(self, axis: "_Axis", indent: int, columns: int) -> list[Text]:
        title = f" {self.x_label}" if self.x_label else ""
        rule, labels = ["─"] * columns, ""
        for dot, label in axis.ticks(max(columns // 7, 2), columns * ACROSS, self.whole_x):
            column = dot // ACROSS
            start = indent + min(column - len(label) // 2, columns - len(label))
            if start > len(labels) and start + len(label) <= indent + columns - len(title):
                rule[column] = "┬"
                labels = labels.ljust(start) + label
        labels = labels.ljust(indent + columns - len(title)) + title
        return [line(("└".rjust(indent) + "".join(rule), QUIET)), line((labels, QUIET))]


class _Axis:
    def __init__(self, values: NDArray[np.float64], log: bool) -> None:
        self.low, self.high, self.log = float(values.min()), float(values.max()), log
        if math.isclose(self.low, self.high, abs_tol=1e-12):
            room = max(abs(self.low) / 10, 0.5)
            self.low, self.high = self.low - room, self.high + room

    def dots(self, values: NDArray[np.float64], length: int) -> NDArray[np.int64]:
        """Where the values fall on an axis so many dots long, whatever their last bits are."""
        places = ((values - self.low) / (self.high - self.low)).clip(0, 1)
        return np.array(places * (length - 1) + _NUDGE, np.int64)

    def ticks(self, most: int, length: int, whole: bool = False) -> list[tuple[int, str]]:
        """Round values, each with its dot."""
        if not self.log:
            values = _evenly(self.low, self.high, most, whole)
        elif self.high - self.low < 1:
            values = _evenly(10**self.low, 10**self.high, most, whole)
        else:
            values = _by_decades(self.low, self.high, most)
        dots = self.dots(np.log10(values) if self.log else values, length)
        return list(zip(dots.tolist(), map(brief, values), strict=True))


def _evenly(low: float, high: float, most: int, whole: bool) -> NDArray[np.float64]:
    rough = max((high - low) / most * (1 - _NUDGE), whole)
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough)
    return np.arange(np.ceil(low / step - _NUDGE), high / step + _NUDGE) * step + 0.0  # never −0


def _by_decades(low: float, high: float, most: int) -> NDArray[np.float64]:
    """Powers of ten between these exponents, with 2 and 5 times each where there is room."""
    low, high = low - _NUDGE, high + _NUDGE
    step = math.ceil((high - low) / most)
    powers = 10.0 ** (np.arange(math.floor(low / step), math.floor(high / step) + 1) * step)
    values = np.outer(powers, (1, 2, 5) if 3 * (high - low) <= most else (1,)).ravel()
    return np.compress((values >= 10**low) & (values <= 10**high), values)
