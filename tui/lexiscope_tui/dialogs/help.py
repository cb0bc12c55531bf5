"""The `?` screen: a pane's idea and formula, then its keys, read from the bindings."""

from collections.abc import Iterable, Sequence
from inspect import cleandoc
from itertools import zip_longest
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widget import Widget
from textual.widgets import Static

from lexiscope_tui.dialogs.dialog import Dialog
from lexiscope_tui.keys import key_names, meaning
from lexiscope_tui.look import ACCENT, KEY, STRONG, line
from lexiscope_tui.widgets.fitting import fit, wrap


class Help(Dialog[None]):
    DEFAULT_CSS = """
    Help > #box { width: 120; padding: 0 1 0 2; }
    Help VerticalScroll { height: auto; max-height: 100%; scrollbar-size-vertical: 1; }
    Help VerticalScroll { scrollbar-color: ansi_bright_black; scrollbar-background: $background; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("question_mark,q,enter", "dismiss", show=False),
        Binding("j", "scroll(1)", show=False),
        Binding("k", "scroll(-1)", show=False),
    ]

    def __init__(self, title: str, idea: str, keys: dict[str, Sequence[Binding]]) -> None:
        super().__init__(title, "↑↓ scroll · Esc close")
        self._idea, self._sections = idea, keys

    def contents(self) -> Iterable[Widget]:
        width = min(self.app.size.width, 120) - 7
        lines = [line()]
        for paragraph in cleandoc(self._idea).split("\n\n"):
            if paragraph.startswith("  "):
                lines += [line((formula, ACCENT)) for formula in paragraph.split("\n")]
            else:
                lines += wrap(line(" ".join(paragraph.split())), width)
            lines.append(line())
        for title, bindings in self._sections.items():
            lines += [line((title, STRONG)), *_key_lines(bindings, width), line()]
        yield VerticalScroll(Static(Text("\n").join(lines)))

    def action_scroll(self, rows: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=rows, animate=False)


def _key_lines(bindings: Sequence[Binding], width: int) -> list[Text]:
    """In two columns, if every entry fits."""
    keys = dict.fromkeys((key_names(binding), meaning(binding)) for binding in bindings)
    widest = max((len(names) for names, _ in keys), default=0)
    entries = [line((names.ljust(widest + 2), KEY), what) for names, what in keys]
    if any(entry.cell_len >= width // 2 for entry in entries):
        return entries
    half = (len(entries) + 1) // 2
    pairs = zip_longest(entries[:half], entries[half:], fillvalue=line())
    return [line(fit(left, width // 2), right) for left, right in pairs]
