"""Making text fit a width: by breaking it into lines, or by cutting and padding it."""

from collections.abc import Iterable

from rich.console import Console
from rich.text import Text

from lexiscope_tui.look import QUIET, line
from lexiscope_tui.widgets.bars import Bar

Cell = str | Text | Bar

CONSOLE = Console(color_system=None)
"""rich asks for one to measure with. Nothing is printed to it."""


def wrap(text: Text, width: int) -> list[Text]:
    """Break a line at its spaces."""
    return list(text.wrap(CONSOLE, max(width, 1), overflow="fold", no_wrap=False))


def flow(parts: Iterable[Text], between: Text, width: int) -> list[Text]:
    """Fill lines with whole parts. Only a part that is longer than a line is broken."""
    lines: list[Text] = []
    for part in parts:
        if lines and lines[-1].cell_len + between.cell_len + part.cell_len <= width:
            lines[-1].append_text(between).append_text(part)
        else:
            lines += wrap(part, width) if part.cell_len > width else [part.copy()]
    return lines or [line()]


def fit(cell: Cell, width: int, align: str = "left") -> Text:
    """A cell as exactly `width` cells of the terminal."""
    text = cell.draw(width) if isinstance(cell, Bar) else line(cell)
    if align == "left":
        text.truncate(width, overflow="ellipsis", pad=True)
        return text
    if text.cell_len > width:
        text = text[-2 * width :]
        while text.cell_len >= width > 0:
            text = text[max((text.cell_len - width) // 2, 1) :]
        text = line(("…", QUIET), text)
    return line(" " * (width - text.cell_len), text)
