"""Ask for a few settings, or for one line of text."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from rich.text import Text
from textual import events
from textual.binding import Binding, BindingType
from textual.widget import Widget

from lexiscope.errors import LexiscopeError, SettingError, require
from lexiscope_tui.dialogs.dialog import Dialog
from lexiscope_tui.look import BAD, KEY, QUIET, SELECTED, line
from lexiscope_tui.widgets.fitting import wrap
from lexiscope_tui.widgets.line_input import LineInput
from lexiscope_tui.widgets.panel import Panel

Answers = dict[str, Any]


@dataclass(frozen=True)
class Setting:
    name: str
    label: str
    value: str | int | float
    """The answer has this value's type."""
    about: str = ""
    choices: Sequence[str] = ()

    def parse(self, text: str) -> str | int | float:
        if isinstance(self.value, str):
            return text
        kind = "a whole number" if isinstance(self.value, int) else "a number"
        try:
            number = type(self.value)(text)
            finite = math.isfinite(number)
        except (ValueError, OverflowError):
            raise SettingError(f"{self.label} must be {kind}.") from None
        require(finite, f"{self.label} must be {kind}.")
        return number


class Form(Dialog[None]):
    """`apply` gets the answers. If it raises a `LexiscopeError`, the form stays and shows it.

    The rows are one drawing, and one text box moves over them: a widget for each is slow to open.
    """

    DEFAULT_CSS = """
    Form > #box { padding: 1 2 0 2; }
    Form LineInput { position: absolute; }
    Form #about { height: 2; margin-top: 1; }
    """
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "apply", show=False, priority=True),
        Binding("up,shift+tab", "move(-1)", show=False),
        Binding("down,tab", "move(1)", show=False),
        Binding("left,h", "turn(-1)", show=False),
        Binding("right,l,space", "turn(1)", show=False),
    ]

    def __init__(
        self, title: str, settings: Sequence[Setting], apply: Callable[[Answers], object]
    ) -> None:
        super().__init__(title, "↑↓ move · " * (len(settings) > 1) + "Enter apply · Esc close")
        self._settings, self._apply = settings, apply
        self._texts = [str(setting.value) for setting in settings]
        self._indent = max(len(setting.label) for setting in settings) + 2
        self._sheet, self._box, self._about = Panel(), LineInput(), Panel(id="about")
        self._row = 0

    def contents(self) -> Iterable[Widget]:
        self._sheet.styles.height = len(self._settings)
        self._box.styles.margin = (0, self._indent, 0, 0)
        yield from (self._sheet, self._about, self._box)

    def on_mount(self) -> None:
        self._go_to(0)

    def on_click(self, event: events.Click) -> None:
        if offset := event.get_content_offset(self._sheet):
            self.action_move(offset.y - self._row)

    def action_move(self, rows: int) -> None:
        self._keep_typed()
        self._go_to((self._row + rows) % len(self._settings))

    def action_turn(self, step: int) -> None:
        if choices := self._settings[self._row].choices:
            text = self._texts[self._row]
            index = choices.index(text) if text in choices else -step
            self._texts[self._row] = choices[(index + step) % len(choices)]
            self._show_rows()

    def action_apply(self) -> None:
        self._keep_typed()
        pairs = zip(self._settings, self._texts, strict=True)
        try:
            self._apply({setting.name: setting.parse(text) for setting, text in pairs})
        except LexiscopeError as error:
            message = line(("✗ ", BAD), str(error))
            self._about.show(lambda width, height: wrap(message, width))
        else:
            self.dismiss()

    def _keep_typed(self) -> None:
        if not self._settings[self._row].choices:
            self._texts[self._row] = self._box.value

    def _go_to(self, row: int) -> None:
        self._row, setting, box = row, self._settings[row], self._box
        box.display, box.styles.offset = not setting.choices, (self._indent, row)
        box.set_text(self._texts[row])
        box.select_all()
        self.set_focus(box if box.display else None)
        self._about.say(setting.about or ", ".join(setting.choices))
        self._show_rows()

    def _show_rows(self) -> None:
        self._sheet.show([self._line(row) for row in range(len(self._settings))])

    def _line(self, row: int) -> Text:
        setting, text = self._settings[row], self._texts[row]
        label = setting.label.ljust(self._indent)
        if row != self._row:
            return line((label, QUIET), text)
        return line((label, KEY), *([(text, SELECTED), ("  ← →", QUIET)] * bool(setting.choices)))
