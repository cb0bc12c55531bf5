"""Words as labelled points on a plane, with arrows between some of them."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.style import Style
from rich.text import Text

from lexiscope_tui.literal import token_label
from lexiscope_tui.look import ACCENT, KEY, PLAIN, SECOND, SELECTED, line
from lexiscope_tui.widgets.braille import ACROSS, DOWN, characters, joined

if TYPE_CHECKING:
    from lexiscope.vectors.exploring import Point

_HEADS = "→↘↓↙←↖↑↗"
_LONGEST_LABEL = 16

Place = tuple[int, int]


def draw_map(
    points: Sequence[Point],
    asked: int,
    arrows: Sequence[tuple[int, int]],
    chosen: int,
    width: int,
    height: int,
) -> list[Text]:
    """The first `asked` points are the query's. A word with no room near its point is left out,
    the furthest neighbours first."""
    xs = _scaled([point.x for point in points], width)
    places = list(zip(xs, _scaled([-point.y for point in points], height), strict=True))
    cells: dict[Place, tuple[str, Style]] = {}
    placed = {}
    first = [*range(min(asked + bool(arrows), len(points))), chosen]
    for index in dict.fromkeys([*first, *range(len(points))]):
        if index < len(points):
            mark, style = ("◆", KEY) if index < asked else ("•", ACCENT)
            text = SELECTED if index == chosen else KEY if index < asked else PLAIN
            label = line(token_label(points[index].word))
            label.truncate(_LONGEST_LABEL, overflow="ellipsis")
            if at := _put(cells, places[index], (mark, style), (label.plain, text), width, height):
                placed[index] = at
    for start, end in arrows:
        if start in placed and end in placed:
            _arrow(cells, placed[start], placed[end])
    rows = [line() for _ in range(height)]
    for (x, y), (shown, style) in sorted(cells.items()):
        rows[y].append(" " * (x - rows[y].cell_len)).append(shown, style)
    return rows


def _scaled(values: list[float], size: int) -> list[int]:
    low, span = min(values), max(values) - min(values)
    return [round(((v - low) / span if span > 1e-6 else 0.5) * (size - 1)) for v in values]


def _put(
    cells: dict[Place, tuple[str, Style]],
    place: Place,
    mark: tuple[str, Style],
    label: tuple[str, Style],
    width: int,
    height: int,
) -> Place | None:
    """A label goes on either side of its point, which may move by a row to make room."""
    x, size = place[0], cell_len(label[0])
    for y in (place[1], place[1] + 1, place[1] - 1):
        for start in (x + 1, x - size):
            around = range(min(start, x) - 1, max(start + size, x + 1) + 1)
            inside = 0 <= y < height and 0 <= start <= width - size
            if inside and all((each, y) not in cells for each in around):
                cells.update({(each, y): ("", PLAIN) for each in range(start, start + size)})
                cells[start, y], cells[x, y] = label, mark
                return x, y
    return None


def _arrow(cells: dict[Place, tuple[str, Style]], start: Place, end: Place) -> None:
    """It passes behind the labels, and its head is in the last cell that is free."""
    ends = [(x * ACROSS + 1, y * DOWN + DOWN // 2) for x, y in (start, end)]
    shaft = characters(joined(ends))
    if free := [place for place in shaft if place not in cells]:
        cells.update({place: (shaft[place], SECOND) for place in free})
        turn = math.atan2(ends[1][1] - ends[0][1], ends[1][0] - ends[0][0]) / math.tau
        cells[free[-1]] = _HEADS[round(turn * 8) % 8], SECOND
