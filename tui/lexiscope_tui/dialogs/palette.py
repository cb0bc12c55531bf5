"""Find an action by a few words of its name."""

from collections.abc import Iterable, Sequence

from textual.binding import Binding
from textual.widget import Widget

from lexiscope_tui.dialogs.finder import Finder
from lexiscope_tui.keys import key_names, meaning
from lexiscope_tui.look import KEY, line
from lexiscope_tui.widgets.line_input import Field
from lexiscope_tui.widgets.table import Column


class Palette(Finder[int]):
    """The answer is an index into `bindings`."""

    DEFAULT_CSS = "Palette > #box { height: 22; }"

    def __init__(self, bindings: Sequence[Binding]) -> None:
        field = Field("›", placeholder="what would you like to do?")
        super().__init__("Actions", "Enter run", field, [Column(grow=1), Column(width=12)])
        self.table.empty = "No action has those words."
        self._actions = bindings
        self._matches: list[int] = []

    def contents(self) -> Iterable[Widget]:
        yield from (self.field, self.table)

    def list_matches(self, typed: str) -> None:
        words = typed.lower().split()
        found = {
            index: (meaning(binding), line((key_names(binding), KEY)))
            for index, binding in enumerate(self._actions)
            if all(word in f"{meaning(binding)} {binding.description}".lower() for word in words)
        }
        self._matches = list(found)
        self.table.set_rows(list(found.values()))

    def take(self, row: int) -> None:
        self.dismiss(self._matches[row])
