"""Pick one of a few things."""

from collections.abc import Iterable, Sequence
from typing import ClassVar

from rich.cells import cell_len
from textual.binding import Binding, BindingType
from textual.widget import Widget

from lexiscope_tui.dialogs.dialog import Dialog
from lexiscope_tui.look import QUIET, line
from lexiscope_tui.widgets.table import Column, Table


class Choice(Dialog[int]):
    """Each option is a name and a few words about it. The answer is its index."""

    BINDINGS: ClassVar[list[BindingType]] = [Binding("backspace,q", "dismiss", show=False)]

    def __init__(self, title: str, options: Sequence[tuple[str, str]], current: int = 0) -> None:
        super().__init__(title, "Enter choose · Esc close")
        self._options, self._current = options, current

    def contents(self) -> Iterable[Widget]:
        widest = min(max(cell_len(name) for name, _ in self._options), 30)
        table = Table([Column(width=widest), Column(grow=1)])
        table.set_rows(
            [(name, line((about, QUIET))) for name, about in self._options], self._current
        )
        table.styles.height = min(len(self._options), 16)
        yield table

    def on_table_selected(self, event: Table.Selected) -> None:
        self.dismiss(event.index)
