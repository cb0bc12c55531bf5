"""Line and scatter plots in braille dots, on linear or logarithmic axes."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray
from rich.style import Style
from rich.text import Text

from lexiscope_tui.look import ACCENT, PLAIN, QUIET, brief, line, spread

_BRAILLE = 0x2800
_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


@dataclass(frozen=True)
class Series:
    x: ArrayLike
    y: ArrayLike
    label: str = ""
    style: Style = ACCENT
    joined: bool = True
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
        y_ticks = {
            rows - 1 - int(place * (rows * 4 - 1)) // 4: label
            for place, label in y_axis.ticks(max(rows // 2, 2))
        }
        margin = max(map(len, y_ticks.values()), default=0)
        columns = width - margin - 2
        cells: dict[tuple[int, int], tuple[int, Style]] = {}
        for series, xy in zip(self.series, points, strict=True):
            across = x_axis.place(xy[:, 0]) * (columns * 2 - 1)
            up = y_axis.place(xy[:, 1]) * (rows * 4 - 1)
            dots = list(dict.fromkeys(zip(map(int, across), map(int, up), strict=True)))
            for x, y in (_joined(dots) if series.joined else dots)[:: 3 if series.dotted else 1]:
                row, within = divmod(rows * 4 - 1 - y, 4)
                before, _ = cells.get((row, x // 2), (0, PLAIN))
                cells[row, x // 2] = before | _DOTS[within][x % 2], series.style
        lines = [
            line((y_ticks.get(row, "").rjust(margin) + (" ┤" if row in y_ticks else " │"), QUIET))
            for row in range(rows)
        ]
        for (row, column), (bits, style) in sorted(cells.items()):
            lines[row].append(" " * (margin + 2 + column - len(lines[row])))
            lines[row].append(chr(_BRAILLE + bits), style)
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
        for place, label in axis.ticks(max(columns // 7, 2), self.whole_x):
            column = int(place * (columns * 2 - 1)) // 2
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

    def place(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        return (values - self.low) / (self.high - self.low)

    def ticks(self, most: int, whole: bool = False) -> Iterable[tuple[float, str]]:
        """Round values, each with its place from 0 to 1."""
        narrow = self.log and self.high - self.low < 1.5
        low, high = (10**self.low, 10**self.high) if narrow else (self.low, self.high)
        rough = max((high - low) / most, whole)
        power = 10.0 ** math.floor(math.log10(rough))
        step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough)
        step = math.ceil(rough) if self.log and not narrow else step
        for value in np.arange(math.ceil(low / step), math.floor(high / step) + 1) * step:
            place = ((math.log10(value) if narrow else value) - self.low) / (self.high - self.low)
            yield min(max(place, 0), 1), brief(10.0**value if self.log and not narrow else value)


def _joined(dots: list[tuple[int, int]]) -> list[tuple[int, int]]:
    path = dots[:1]
    for (x0, y0), (x1, y1) in pairwise(dots):
        steps = max(abs(x1 - x0), abs(y1 - y0))
        path += [
            (round(x0 + (x1 - x0) * i / steps), round(y0 + (y1 - y0) * i / steps))
            for i in range(1, steps + 1)
        ]
    return path
