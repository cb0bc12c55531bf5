"""A table that asks only for the rows in view, so that its length costs nothing."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from lexiscope_tui.look import KEY, QUIET, SELECTED, STRONG, line
from lexiscope_tui.widgets.fitting import Cell, fit, wrap
from lexiscope_tui.widgets.scrolling import Scrolling

Row = Sequence[Cell]
Fetch = Callable[[int, int], Sequence[Row]]
"""Given `start` and `stop`, those rows."""

_CELL = re.compile(r"\S+(?: \S+)*")
MARGINS = 4  # The cursor's mark on the left, and the scroll bar on the right.


@dataclass(frozen=True)
class Column:
    title: str | Text = ""
    width: int = 8
    """The least that it needs. Columns that do not fit are left out, from the right."""
    grow: int = 0
    """Its share of the room that is left over."""
    align: Literal["left", "right"] = "left"
    """Text that is too long loses its other end."""


class Table(Scrolling):
    """Strings in cells are shown literally. A table whose columns have no titles has no header."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "select", "Open the row", show=False),
    ]

    chosen_style = STRONG

    @dataclass
    class RowMessage(Message):
        table: Table
        index: int

    class Highlighted(RowMessage):
        """The user moved the cursor."""

    class Selected(RowMessage):
        """The user pressed Enter on a row."""

    def __init__(
        self,
        columns: Sequence[Column] = (),
        title: str = "",
        *,
        empty: str = "",
        cursor: bool = True,
        id: str | None = None,
        classes: str = "",
    ) -> None:
        super().__init__(title, id=id, classes=classes)
        self.columns = columns
        self.empty = empty
        self.footers: Sequence[Row] = ()
        self.gap = 2
        self.marked_column: int | None = 0
        self.can_focus = self._has_cursor = cursor
        self.count = self.cursor = self._top = 0
        self._fetch: Fetch = lambda start, stop: []
        self._joined: dict[int, Text] = {}
        self._joined_width = 0

    def set_source(self, count: int, fetch: Fetch, cursor: int | None = 0) -> None:
        """Show `count` rows. With `cursor=None` the cursor stays where it is."""
        self.count, self._fetch, self._joined = count, fetch, {}
        self.move_to(self.cursor if cursor is None else cursor)

    def set_rows(self, rows: Sequence[Row], cursor: int | None = 0) -> None:
        self.set_source(len(rows), lambda start, stop: rows[start:stop], cursor)

    def move_to(self, index: int) -> None:
        """Put the cursor on a row, without a `Highlighted` message."""
        self.cursor = max(min(index, self.count - 1), 0)
        self.redraw()

    def action_move(self, rows: int) -> None:
        before = self.cursor
        self.move_to(before + rows)
        if self.cursor != before:
            self.post_message(self.Highlighted(self, self.cursor))

    def action_page(self, pages: int) -> None:
        self._top += pages * self._rows_in_view
        self.action_move(pages * self._rows_in_view)

    def action_jump(self, to_end: bool) -> None:
        self.action_move(self.count if to_end else -self.count)

    def action_select(self) -> None:
        if self.count:
            self.post_message(self.Selected(self, self.cursor))

    def on_click(self, event: events.Click) -> None:
        if not self._has_cursor or (offset := event.get_content_offset(self)) is None:
            return
        if event.chain == 2:  # the first click chose the row, which may have scrolled since
            self.action_select()
        else:
            self.action_move(self._top + max(offset.y - self._header_height, 0) - self.cursor)

    def on_focus(self) -> None:
        self.redraw()

    def on_blur(self) -> None:
        self.redraw()

    @property
    def _header_height(self) -> int:
        return int(any(column.title for column in self.columns))

    @property
    def _rows_in_view(self) -> int:
        return max(self.size.height - self._header_height - len(self.footers), 1)

    def draw(self, width: int, height: int) -> list[Text]:
        if not self.count:
            return [line("  ", part) for part in wrap(line((self.empty, QUIET)), width - MARGINS)]
        widths, in_view = self._widths(width - MARGINS), self._rows_in_view
        around = in_view // 5  # rows to be seen beyond the cursor
        top = min(max(self._top, self.cursor + around - in_view + 1), self.cursor - around)
        self._top = top = max(min(top, self.count - in_view), 0)
        shown = range(top, min(top + in_view, self.count))
        thumb = self._thumb(in_view)
        lines = [
            line(self._marked(index, row, widths), (" ▐", QUIET) if index - top in thumb else "")
            for index, row in self._rows_at(shown, widths, width).items()
        ]
        titles = [
            line((c.title, QUIET)) if isinstance(c.title, str) else c.title for c in self.columns
        ]
        header = [line("  ", self._join(titles, widths, width))] * self._header_height
        return [
            *header,
            *lines,
            *(line("  ", self._join(row, widths, width)) for row in self.footers),
        ]

    def _rows_at(self, shown: range, widths: list[int], width: int) -> dict[int, Text]:
        """Rows that stay in view are not fetched again."""
        kept = self._joined if width == self._joined_width else {}
        if new := [index for index in shown if index not in kept]:
            for index, row in enumerate(self._fetch(new[0], new[-1] + 1), new[0]):
                kept[index] = self._join(row, widths, width)
        self._joined, self._joined_width = {i: kept[i] for i in shown if i in kept}, width
        return self._joined

    def _marked(self, index: int, row: Text, widths: list[int]) -> Text:
        if index != self.cursor or not self._has_cursor:
            return line("  ", row)
        row = row.copy()
        row.stylize(self.chosen_style)
        if self.has_focus and self.marked_column is not None:
            # Only one cell is reversed, since a reversed bar would read backwards.
            start = sum(width + self.gap for width in widths[: self.marked_column])
            words = _CELL.search(row.plain, start)
            row.stylize(SELECTED + KEY, *(words.span() if words else (0, 1)))
        return line(("▸ ", KEY if self.has_focus else QUIET), row)

    def _widths(self, room: int) -> list[int]:
        columns = list(self.columns)
        while True:
            spare = room - sum(column.width + self.gap for column in columns) + self.gap
            if spare >= 0 or len(columns) <= 1:
                break
            columns.pop()
        shares = sum(column.grow for column in columns) or 1
        return [min(column.width + spare * column.grow // shares, room) for column in columns]

    def _join(self, row: Row, widths: list[int], width: int) -> Text:
        joined, gap = line(), " " * self.gap
        for cell, room, column in zip(row, widths, self.columns, strict=False):
            joined.append(gap * bool(joined)).append_text(fit(cell, room, column.align))
        joined.truncate(width - MARGINS, pad=True)
        return joined

    def _thumb(self, in_view: int) -> range:
        if self.count <= in_view:
            return range(0)
        length = max(in_view * in_view // self.count, 1)
        start = round((in_view - length) * self._top / (self.count - in_view))
        return range(start, start + length)
