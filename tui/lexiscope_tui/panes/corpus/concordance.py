"""Every occurrence of a phrase, one under another."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.cells import cell_len

from lexiscope_tui.look import KEY, counted, line
from lexiscope_tui.widgets.table import Column, Row, Table

if TYPE_CHECKING:
    from lexiscope.search.concordance import Concordance, Line

_WHOLE = 300


class Occurrences(Table):
    found: Concordance | None = None

    def __init__(self) -> None:
        super().__init__(title="Concordance", id="occurrences")
        self.gap, self.marked_column = 0, None

    def show_found(self, phrase: str, found: Concordance, grouped: bool) -> None:
        self.found = found
        order = "by what follows" if grouped else "in order"
        self.set_title("Concordance", f"{counted(len(found), 'time')}, {order}" if found else "")
        self.empty = (
            f"No whole tokens spell “{phrase}”, as this pane cuts the text. ^T changes how."
        )
        match = cell_len(line(found.rows(0, 1)[0].match).plain) if found else 0
        self.columns = [
            Column(width=1, grow=1, align="right"),
            Column(width=match + 1 if match < 40 else 40, grow=1),
        ]
        self.set_source(len(found), self._rows)

    def show_nothing(self, why: str) -> None:
        self.found, self.empty = None, why
        self.set_title("Concordance")
        self.set_rows([])

    @property
    def chosen(self) -> Line | None:
        return self.found.rows(self.cursor, self.cursor + 1, _WHOLE)[0] if self.found else None

    def _rows(self, start: int, stop: int) -> list[Row]:
        assert self.found
        return [
            (left, line((match, KEY), right))
            for left, match, right in self.found.rows(start, stop, self.size.width)
        ]
