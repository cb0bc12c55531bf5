"""Rows as a person reads them on a terminal."""

import shutil
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from lexiscope_tui.literal import literal, readable, token_label

Row = Sequence[Any]

_WIDEST_COLUMN = 60
_NARROWEST_TEXT = 20
_GAP = "  "


def table_lines(
    columns: Sequence[str],
    head: list[Row],
    rest: Iterable[Row],
    tokens: Sequence[str],
    right_aligned: Sequence[str],
) -> Iterator[str]:
    """Columns are as wide as the first rows need, so that a long table starts at once. A last
    column called `text` is cut to fit, since a wrapped paragraph would bury the figures. One
    called `summary` is wrapped."""
    from rich.cells import cell_len, set_cell_size

    def cells(row: Row) -> list[str]:
        pairs = zip(columns, row, strict=False)
        return [readable(v, token_label if name in tokens else literal) for name, v in pairs]

    def widths_of(rows: list[list[str]]) -> list[int]:
        return [min(max(map(cell_len, each)), _WIDEST_COLUMN) for each in zip(*rows, strict=True)]

    header, first = [list(columns)], list(map(cells, head))
    needed = sum(widths_of(header + first)) + len(_GAP) * (len(columns) - 1)
    if needed > (screen := shutil.get_terminal_size().columns):
        header = _on_two_lines(columns)
    widths = widths_of(header + first)
    to_right = [
        name in right_aligned or any(isinstance(row[i], int | float) for row in head)
        for i, name in enumerate(columns)
    ]
    indent = sum(widths[:-1]) + len(_GAP) * len(widths[:-1])
    room = max(screen - indent, _NARROWEST_TEXT)
    widths[-1] = widths[-1] if to_right[-1] else min(widths[-1], room)
    rule = ["─" * width for width in widths]
    for row in chain(header, [rule], first, map(cells, rest)):
        if columns[-1] == "text" and cell_len(row[-1]) > room:
            row[-1] = set_cell_size(row[-1], room - 1) + "…"
        elif columns[-1] == "summary":
            row[-1] = f"\n{' ' * indent}".join(textwrap.wrap(row[-1], room))
        gaps = (" " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True))
        aligned = zip(row, gaps, to_right, strict=True)
        yield _GAP.join(
            gap + text if right else text + gap for text, gap, right in aligned
        ).rstrip()


def _on_two_lines(columns: Sequence[str]) -> list[list[str]]:
    """`bits_per_byte` becomes `bits_per` over `byte`."""
    upper, _, lower = zip(*(name.rpartition("_") for name in columns), strict=True)
    return [list(line) for line in (upper, lower) if any(line)]
