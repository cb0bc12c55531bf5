"""The keys and the mouse wheel, for a panel that has more rows than it can show."""

from typing import ClassVar

from textual.binding import Binding, BindingType

from lexiscope_tui.widgets.panel import Panel

_ROWS_A_NOTCH = 3


class Scrolling(Panel, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1)", "Row above", show=False),
        Binding("down,j", "move(1)", "Row below", show=False),
        Binding("pageup", "page(-1)", "Page up", show=False),
        Binding("pagedown", "page(1)", "Page down", show=False),
        Binding("home,g", "jump(False)", "First row", show=False),
        Binding("end,G", "jump(True)", "Last row", show=False),
    ]

    def action_move(self, rows: int) -> None:
        raise NotImplementedError

    def action_page(self, pages: int) -> None:
        raise NotImplementedError

    def action_jump(self, to_end: bool) -> None:
        raise NotImplementedError

    def on_mouse_scroll_down(self) -> None:
        self.action_move(_ROWS_A_NOTCH)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-_ROWS_A_NOTCH)
