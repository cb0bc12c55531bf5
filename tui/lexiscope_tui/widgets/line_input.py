"""One line of text to type in."""

from rich.highlighter import Highlighter
from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.suggester import SuggestionReady
from textual.widgets import Input, Static

from lexiscope_tui.literal import defused
from lexiscope_tui.look import KEY, QUIET, line


class _Visible(Highlighter):
    def highlight(self, text: Text) -> None:
        text.plain = defused(text.plain)


class LineInput(Input):
    """Textual's `Input`, with a cursor that does not blink: an idle app writes nothing."""

    DEFAULT_CSS = """
    LineInput, LineInput:focus, LineInput:ansi {
        width: 1fr; height: 1; padding: 0; border: none;
        background: transparent; background-tint: transparent;
    }
    LineInput > .input--selection, LineInput:ansi > .input--selection {
        background: ansi_default; color: ansi_default; text-style: underline;
    }
    LineInput > .input--cursor, LineInput:ansi > .input--cursor {
        background: ansi_default; color: ansi_default; text-style: reverse;
    }
    """

    line_break = " "
    """What stands between pasted lines."""

    def __init__(self, value: str = "", placeholder: str = "", *, id: str | None = None) -> None:
        super().__init__(value, placeholder, _Visible(), select_on_focus=False, compact=True, id=id)
        self.cursor_blink = False

    def on_paste(self, event: events.Paste) -> None:
        """Textual would keep only the first line."""
        event.text = self.line_break.join(event.text.splitlines())

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        """One line does not scroll, so those keys are left to the pane."""
        return not action.startswith(("scroll_", "page_"))

    def set_text(self, text: str) -> None:
        """Replace the text, with the cursor at its end. `Changed` is posted as if it were typed."""
        self.value = text
        self.cursor_position = len(text)

    def suggest(self, ending: str) -> None:
        """Show, faintly, what could follow the text."""
        self.post_message(SuggestionReady(self.value, self.value + defused(ending)))


class Field(Horizontal):
    """A `LineInput` after a label, which lights up while the cursor is there."""

    DEFAULT_CSS = """
    Field { height: 1; width: 1fr; }
    Field > Static { width: auto; margin-right: 1; }
    """

    def __init__(
        self, label: str, value: str = "", placeholder: str = "", *, id: str | None = None
    ) -> None:
        """`id` goes to the input, so that a pane's `FOCUS` can name it."""
        super().__init__()
        self._label, self._sign = label, Static(line((label, QUIET)))
        self.input = LineInput(value, placeholder, id=id)

    def compose(self) -> ComposeResult:
        yield from (self._sign, self.input)

    def on_mount(self) -> None:
        # A rule with `:focus-within` would have every panel around it styled and drawn again.
        self.watch(self.input, "has_focus", self._light)

    def _light(self, lit: bool) -> None:
        self._sign.update(line((self._label, KEY if lit else QUIET)), layout=False)
