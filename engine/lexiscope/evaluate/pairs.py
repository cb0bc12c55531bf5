"""Reading a similarity set: rows of two words and a rating."""

import re
from collections import Counter

from lexiscope.errors import InputError
from lexiscope.evaluate.sheets import DELIMITERS, Row, Sheet, number

Pair = tuple[str, str, float]
Layout = tuple[int, int, int]
"""The columns of the two words and the rating."""

_HEADING = re.compile(r"word|term|first|left|score|sim|rating|human|mean|gold|relat", re.I)
_EXPECTED = "expected two words and a rating."


def read_pairs(sheet: Sheet) -> list[Pair]:
    rows, layout, delimiter = best_reading(sheet)
    if layout is None:
        raise InputError(f"{sheet.path} has no word pairs. Each row needs two words and a rating.")
    first, second, rating = layout
    pairs: list[Pair] = []
    for row in rows:
        cells = row.cells
        value = number(cells[rating]) if rating < len(cells) else None
        if value is not None and cells[first] and cells[second]:
            pairs.append((cells[first], cells[second], value))
        elif pairs:
            raise sheet.fault(row, _EXPECTED)
        elif not _is_heading(cells[first:], rating - first):
            raise sheet.fault(row, f"{_EXPECTED} If this is a heading, start it with #.")
    if delimiter == "," and all(value.is_integer() for *_, value in pairs):
        for row in rows:
            if len(row.cells) == rating + 2 and row.cells[-1].isdigit():
                raise sheet.fault(
                    row, "is the last comma a decimal one? Use points, or semicolons."
                )
    return pairs


def best_reading(sheet: Sheet) -> tuple[list[Row], Layout | None, str | None]:
    """The delimiter and layout that fit the most rows. Spaces come last, since they also pad."""
    best: tuple[list[Row], Layout | None, str | None] = [], None, None
    most = 0
    for delimiter in (*DELIMITERS, None):
        if delimiter is None and 2 * most > len(best[0]):
            break
        rows = sheet.rows(delimiter) if delimiter is None or delimiter in sheet.text else []
        layouts = Counter(filter(None, (layout_of(row.cells) for row in rows[:500])))
        for layout, count in layouts.most_common(1):
            if (count := count * len(rows) // len(rows[:500])) > most:
                best, most = (rows, layout, delimiter), count
    return best


def layout_of(cells: list[str]) -> Layout | None:
    """The rating is the first number after the words, which may follow a row number."""
    figures = [number(cell) is not None for cell in cells[:12]]
    first = int(len(cells) > 3 and (figures[0] or not cells[0]) and not figures[2])
    # SCWS follows each word with its part of speech, and then gives a sentence for each.
    tagged = first and len(cells) > 7 and len(cells[2]) == len(cells[4]) == 1 and not figures[4]
    second = first + 1 + bool(tagged)
    rating = next((i for i in range(second + 1, len(figures)) if figures[i]), None)
    return None if rating is None else (first, second, rating)


def _is_heading(cells: list[str], rating: int) -> bool:
    """Whether a row above the first pair is a title or a header, and not a pair gone wrong."""
    if len(cells) < 2:
        return not re.fullmatch(r"\S+\s+\S+\s+\d*[.,]\d+", "".join(cells))
    if len(cells) > rating and re.match(r"[-+.]?\d", cells[rating]):
        return False
    if len(cells) <= rating:
        return " " in cells[0] or _are_numbered(cells[0], cells[1])
    named = any(map(_HEADING.match, cells[rating:]))
    return named or not cells[1] or _are_numbered(cells[0], cells[1])


def _are_numbered(first: str, second: str) -> bool:
    """Such as A and B, or mot1 and mot2."""
    endings = (first[-1:] + second[-1:]).lower()
    return first[:-1] == second[:-1] and endings in ("01", "12", "ab", "xy")
