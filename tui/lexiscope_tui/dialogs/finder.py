"""A text box over a list that it narrows. The cursor stays in the box, and arrows move the list."""

from collections.abc import Sequence
from typing import ClassVar, TypeVar

from textual.binding import Binding, BindingType

from lexiscope_tui.dialogs.dialog import Dialog
from lexiscope_tui.widgets.line_input import Field
from lexiscope_tui.widgets.table import Column, Table

_Answer = TypeVar("_Answer")


class Finder(Dialog[_Answer]):
    DEFAULT_CSS = """
    Finder > #box { padding: 1 1 0 1; }
    Finder Field { margin: 0 0 1 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "move(-10)", show=False),
        Binding("pagedown", "move(10)", show=False),
    ]

    def __init__(self, title: str, keys: str, field: Field, columns: Sequence[Column]) -> None:
        super().__init__(title, f"↑↓ choose · {keys} · Esc close")
        self.field, self.table = field, Table(columns)
        self.table.can_focus = False

    def list_matches(self, typed: str) -> None:
        raise NotImplementedError

    def take(self, row: int) -> None:
        raise NotImplementedError

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        self.list_matches(self.field.input.value)

    def on_input_submitted(self) -> None:
        self.table.action_select()

    def on_table_selected(self, event: Table.Selected) -> None:
        self.take(event.index)

    def action_move(self, rows: int) -> None:
        self.table.action_move(rows)
