"""Lines drawn in braille characters, each of which is two dots wide and four high."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

Dot = tuple[int, int]
"""Counted across and down from the top left."""

ACROSS, DOWN = 2, 4
_BLANK = 0x2800
_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


def joined(dots: Sequence[Dot]) -> list[Dot]:
    """The dots, with those on the straight way from each to the next."""
    path = list(dots[:1])
    for (x0, y0), (x1, y1) in pairwise(dots):
        steps = max(abs(x1 - x0), abs(y1 - y0))
        path += [
            (round(x0 + (x1 - x0) * i / steps), round(y0 + (y1 - y0) * i / steps))
            for i in range(1, steps + 1)
        ]
    return path


def characters(dots: Iterable[Dot]) -> dict[tuple[int, int], str]:
    """The character for each cell that has a dot, by column and row, in the order first met."""
    bits: dict[tuple[int, int], int] = {}
    for x, y in dots:
        cell = x // ACROSS, y // DOWN
        bits[cell] = bits.get(cell, _BLANK) | _BITS[y % DOWN][x % ACROSS]
    return {cell: chr(code) for cell, code in bits.items()}
