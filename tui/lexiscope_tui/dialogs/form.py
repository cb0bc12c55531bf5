"""Ask for a few settings, or for one line of text."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Input

from lexiscope.errors import LexiscopeError, SettingError, require
from lexiscope_tui.dialogs.dialog import Dialog
from lexiscope_tui.look import BAD, KEY, QUIET, SELECTED, line
from lexiscope_tui.widgets.fitting import wrap
from lexiscope_tui.widgets.line_input import Field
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


class _Chooser(Panel, can_focus=True):
    DEFAULT_CSS = "_Chooser { height: 1; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left,h", "turn(-1)", show=False),
        Binding("right,l,space", "turn(1)", show=False),
    ]

    def __init__(self, label: str, setting: Setting) -> None:
        super().__init__()
        self._label, self._choices, self.value = label, setting.choices, str(setting.value)

    def action_turn(self, step: int) -> None:
        index = self._choices.index(self.value) if self.value in self._choices else -step
        self.value = self._choices[(index + step) % len(self._choices)]
        self.redraw()

    def watch_has_focus(self, _has_focus: bool) -> None:
        self.redraw()

    def draw(self, width: int, height: int) -> Sequence[Any]:
        if not self.has_focus:
            return [line((self._label, QUIET), " ", self.value)]
        return [line((self._label, KEY), " ", (self.value, SELECTED), ("  ← →", QUIET))]


class Form(Dialog[None]):
    """`apply` gets the answers. If it raises a `LexiscopeError`, the form stays and shows it."""

    DEFAULT_CSS = "Form #about { height: 2; margin-top: 1; } Form > #box { padding: 1 2 0 2; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "apply", show=False, priority=True),
        Binding("up", "app.focus_previous", show=False),
        Binding("down", "app.focus_next", show=False),
    ]

    def __init__(
        self, title: str, settings: Sequence[Setting], apply: Callable[[Answers], object]
    ) -> None:
        super().__init__(title, "↑↓ move · " * (len(settings) > 1) + "Enter apply · Esc close")
        self._settings, self._apply = settings, apply
        self._editors: list[Input | _Chooser] = []
        self._about = Panel(id="about")

    def contents(self) -> Iterable[Widget]:
        widest = max(len(setting.label) for setting in self._settings) + 1
        for setting in self._settings:
            label = setting.label.ljust(widest)
            if setting.choices:
                self._editors.append(_Chooser(label, setting))
                yield self._editors[-1]
            else:
                field = Field(label, str(setting.value))
                field.input.select_on_focus = True
                self._editors.append(field.input)
                yield field
        yield self._about

    def on_descendant_focus(self) -> None:
        for setting, editor in zip(self._settings, self._editors, strict=True):
            if editor is self.focused:
                self._about.say(setting.about or ", ".join(setting.choices))

    def action_apply(self) -> None:
        pairs = zip(self._settings, self._editors, strict=True)
        try:
            self._apply({setting.name: setting.parse(editor.value) for setting, editor in pairs})
        except LexiscopeError as error:
            message = line(("✗ ", BAD), str(error))
            self._about.show(lambda width, height: wrap(message, width))
        else:
            self.dismiss()
