"""Find an action by a few words of its name."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget

from lexiscope_tui.dialogs.dialog import Dialog
from lexiscope_tui.keys import key_names, meaning
from lexiscope_tui.look import KEY, line
from lexiscope_tui.widgets.line_input import Field
from lexiscope_tui.widgets.table import Column, Table


class Palette(Dialog[int]):
    """The answer is an index into `bindings`."""

    DEFAULT_CSS = """
    Palette > #box { height: 22; padding: 1 1 0 1; }
    Palette Field { margin: 0 0 1 2; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
        Binding("pageup", "move(-10)", show=False),
        Binding("pagedown", "move(10)", show=False),
    ]

    def __init__(self, bindings: Sequence[Binding]) -> None:
        super().__init__("Actions", "↑↓ choose · Enter run · Esc close")
        self._actions = bindings
        self._field = Field("›", placeholder="what would you like to do?")
        self._table = Table([Column(grow=1), Column(width=12)], empty="No action has those words.")
        self._table.can_focus = False
        self._matches: list[int] = []

    def contents(self) -> Iterable[Widget]:
        yield from (self._field, self._table)

    def on_mount(self) -> None:
        self.on_input_changed()

    def on_input_changed(self) -> None:
        words = self._field.input.value.lower().split()
        found = {
            index: (meaning(binding), line((key_names(binding), KEY)))
            for index, binding in enumerate(self._actions)
            if all(word in f"{meaning(binding)} {binding.description}".lower() for word in words)
        }
        self._matches = list(found)
        self._table.set_rows(list(found.values()))

    def on_input_submitted(self) -> None:
        self._table.action_select()

    def on_table_selected(self, event: Table.Selected) -> None:
        self.dismiss(self._matches[event.index])

    def action_move(self, rows: int) -> None:
        self._table.action_move(rows)
