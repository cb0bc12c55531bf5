"""A lesson of the user's own: a few sentences, typed or pasted, and kept in a file."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import TextArea

from lexiscope.corpus.files import TextFile
from lexiscope.corpus.units import without_markers
from lexiscope.errors import LexiscopeError, require
from lexiscope.storage.atomic import write_atomically
from lexiscope_tui.dialogs.dialog import Dialog
from lexiscope_tui.literal import defused
from lexiscope_tui.look import BAD, line
from lexiscope_tui.open_text import LESSON_ENDING
from lexiscope_tui.panes.base import Pane
from lexiscope_tui.reproducing import unused_name
from lexiscope_tui.widgets.fitting import wrap
from lexiscope_tui.widgets.panel import Panel

_MOST_EDITED = 100_000  # bytes


def sentences_in(text: str) -> list[str]:
    """Its lines, without the markers that a textbook writes and BPE would take for words."""
    return [each.strip() for each in without_markers(text).splitlines() if each.strip()]


def ask(pane: Pane) -> None:
    """If such a lesson is open, this edits it. No other file is written over."""
    text, opener = pane.workspace.text, pane.shell.opener
    path, before = Path(unused_name(f"homework{LESSON_ENDING}")), ""
    if len(text.paths) == 1 and text.paths[0].suffix == LESSON_ENDING and text.paths[0].is_file():
        file = TextFile.at(text.paths[0], text.encoding)
        if file.size <= _MOST_EDITED and text.encoding == "utf-8":
            path, before = text.paths[0], file.text()

    def save(sentences: str) -> None:
        lines = sentences_in(sentences)
        require(lines, "Type or paste at least one sentence.")
        with write_atomically(path) as output:
            output.write("".join(f"{each}\n" for each in lines).encode(errors="replace"))
        opener.open([str(path)])

    pane.app.push_screen(_Editor(path.name, before, save))


class _Lines(TextArea):
    def get_line(self, line_index: int) -> Text:
        columns = self.document.get_line(line_index).split("\t")
        return Text("\t".join(map(defused, columns)), no_wrap=True, end="")


class _Editor(Dialog[None]):
    DEFAULT_CSS = """
    _Editor > #box { height: 18; padding: 1 2 0 2; }
    _Editor #lines {
        height: 1fr; border: none; padding: 0; scrollbar-size-vertical: 1;
        scrollbar-color: ansi_bright_black; scrollbar-background: $background;
    }
    _Editor #lines .text-area--cursor {
        background: ansi_default; color: ansi_default; text-style: reverse;
    }
    _Editor #about { height: 2; margin-top: 1; }
    """
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+s", "save", show=False),
        Binding("escape", "close", show=False),
    ]

    def __init__(self, name: str, text: str, save: Callable[[str], object]) -> None:
        super().__init__("A small corpus of your own", "^S save and open · Esc close")
        self._save, self._about = save, Panel(id="about")
        self._area = _Lines(text, show_line_numbers=True, highlight_cursor_line=False, id="lines")
        self._may_lose = self._area.text
        self._area.cursor_blink = False
        self._about.say(
            "Type or paste the training text, a sentence a line. It needs no <s> or </s>. "
            f"^S saves it as {name}."
        )

    def contents(self) -> Iterable[Widget]:
        return self._area, self._about

    def on_mount(self) -> None:
        self._area.move_cursor(self._area.document.end)

    def action_save(self) -> None:
        try:
            self._save(self._area.text)
        except LexiscopeError as error:
            self._warn(str(error))
        else:
            self.dismiss()

    def action_close(self) -> None:
        if self._area.text == self._may_lose:
            self.dismiss()
        else:
            self._may_lose = self._area.text
            self._warn("This is not saved. ^S saves it, and a second Esc discards it.")

    def _warn(self, problem: str) -> None:
        self._about.show(lambda width, height: wrap(line(("✗ ", BAD), problem), width))
