"""A region of styled lines under a titled rule: what every other view is drawn on."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from rich.segment import Segment
from rich.style import Style, StyleType
from rich.text import Span, Text
from textual.content import Content
from textual.geometry import Region, Size
from textual.strip import Strip
from textual.widget import Widget

from lexiscope_tui.faults import Guarded, explained
from lexiscope_tui.literal import literal
from lexiscope_tui.look import BAD, QUIET, line
from lexiscope_tui.widgets.fitting import CONSOLE, wrap

Drawing = Callable[[int, int], Sequence[Text]]
"""Given a width and a height, the lines to show."""


class Panel(Guarded, Widget):
    """Showing new lines repaints the panel alone, with no new layout."""

    ALLOW_SELECT = False
    DEFAULT_CSS = """
    Panel { width: 1fr; height: 1fr; }
    Horizontal > Panel { margin-right: 2; }
    Horizontal > Panel:last-child { margin-right: 0; }
    Panel.-titled {
        border-top: solid ansi_bright_black;
        border-title-color: ansi_default;
        border-title-style: bold;
    }
    Panel.-titled:focus { border-top: heavy ansi_cyan; border-title-color: ansi_cyan; }
    """

    def __init__(self, title: str = "", *, id: str | None = None, classes: str = "") -> None:
        super().__init__(id=id, classes=classes)
        self._drawing: Drawing = lambda width, height: []
        self._drawn_for: tuple[Size, Style] | None = None
        self._strips: list[Strip] = []
        self._title = ("", "")
        self.set_title(title)

    def set_title(self, title: str, note: str = "") -> None:
        """`note` follows the title, quietly."""
        if (title, note) != self._title:
            self._title = title, note
            aside = (f"{literal(note)} " if note else "", "ansi_default not bold dim")
            self.border_title = Content.assemble(f" {literal(title)} ", " " * bool(note), aside)
            self.set_class(bool(title), "-titled")

    def show(self, lines: Sequence[Text] | Drawing) -> None:
        """Show lines made with `look.line`, or a function that makes them to fit."""
        self._drawing = lines if callable(lines) else lambda width, height: lines
        self.redraw()

    def say(self, message: str) -> None:
        """Show a quiet message, such as why there is nothing else to show."""
        self.show(lambda width, height: wrap(line((message, QUIET)), width))

    def redraw(self) -> None:
        self._drawn_for = None
        self.refresh()

    def draw(self, width: int, height: int) -> Sequence[Text]:
        return self._drawing(width, height)

    def render_lines(self, crop: Region) -> list[Strip]:
        """The size and the style are slow to ask for, so that is done once for all the lines."""
        size, base = self.size, self.rich_style
        if self._drawn_for != (size, base):
            self._drawn_for = size, base
            self._strips = [_strip(text, size.width, base) for text in self._lines(size)]
            self._strips += [Strip.blank(size.width, base)] * (size.height - len(self._strips))
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        return self._strips[y]

    def _lines(self, size: Size) -> Sequence[Text]:
        try:
            return self.draw(*size)[: size.height] if size.area else []
        except Exception as error:
            return wrap(line(("✗ ", BAD), str(explained(error))), size.width)


def _strip(text: Text, width: int, base: Style) -> Strip:
    return _rendered(text.plain, text.style, tuple(text.spans), width, base)


@lru_cache(512)  # most lines are as they were a key ago
def _rendered(
    plain: str, style: StyleType, spans: tuple[Span, ...], width: int, base: Style
) -> Strip:
    text = Text(plain, style, spans=list(spans), end="")
    text.truncate(width, overflow="ellipsis")
    return Strip(Segment.apply_style(text.render(CONSOLE), base)).adjust_cell_length(width, base)
