"""What every dialog looks like."""

from collections.abc import Iterable
from typing import ClassVar, TypeVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widget import Widget

from lexiscope_tui.faults import Guarded
from lexiscope_tui.literal import literal

_Answer = TypeVar("_Answer")


class Dialog(Guarded, ModalScreen[_Answer | None]):
    """A box in the middle of the screen. Esc closes it with no answer."""

    DEFAULT_CSS = """
    Dialog { align: center middle; background: transparent; }
    Dialog:ansi { background: transparent; }
    Dialog > #box {
        width: 72; max-width: 100%; height: auto; max-height: 100%; padding: 1 2;
        background: $background; border: round ansi_cyan;
        border-title-style: bold; border-subtitle-color: ansi_default;
    }
    """
    HORIZONTAL_BREAKPOINTS = VERTICAL_BREAKPOINTS = []  # noqa: RUF012 - each costs a restyling
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss", "Close", show=False),
        Binding("ctrl+q", "app.quit", "Quit", show=False),
    ]

    def __init__(self, title: str, keys: str) -> None:
        super().__init__()
        self._heading, self._keys = title, keys
        self._has_size = False

    def contents(self) -> Iterable[Widget]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        box = Vertical(*self.contents(), id="box")
        box.border_title = Content(literal(self._heading))
        box.border_subtitle = Content(self._keys)
        yield box

    def on_screen_resume(self, event: events.ScreenResume) -> None:
        event.refresh_styles = False  # they have only just been applied

    def on_resize(self) -> None:
        self.call_later(self._reveal)

    def _reveal(self) -> None:
        self._has_size = True
        self.refresh()

    def _compositor_refresh(self) -> None:
        """Textual would draw the whole screen at each of the several steps of opening."""
        if self._has_size:
            super()._compositor_refresh()
