"""A region of styled lines under a titled rule: what every other view is drawn on."""

from collections.abc import Callable, Iterable, Sequence

from rich.console import Console
from rich.segment import Segment
from rich.text import Text
from textual.content import Content
from textual.geometry import Size
from textual.strip import Strip
from textual.widget import Widget

from lexiscope_tui.faults import Guarded, explained
from lexiscope_tui.literal import literal
from lexiscope_tui.look import BAD, QUIET, line

Drawing = Callable[[int, int], Sequence[Text]]
"""Given a width and a height, the lines to show."""

_CONSOLE = Console(color_system=None)


def wrap(text: Text, width: int) -> list[Text]:
    """Break a line at its spaces."""
    return list(text.wrap(_CONSOLE, max(width, 1), overflow="fold", no_wrap=False))


def flow(parts: Iterable[Text], between: Text, width: int) -> list[Text]:
    """Fill lines with whole parts. Only a part that is longer than a line is broken."""
    lines: list[Text] = []
    for part in parts:
        if lines and lines[-1].cell_len + between.cell_len + part.cell_len <= width:
            lines[-1].append_text(between).append_text(part)
        else:
            lines += wrap(part, width) if part.cell_len > width else [part.copy()]
    return lines or [line()]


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
        self._drawn: tuple[Size, Sequence[Text]] | None = None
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
        self._drawn = None
        self.refresh()

    def draw(self, width: int, height: int) -> Sequence[Text]:
        return self._drawing(width, height)

    @property
    def lines(self) -> Sequence[Text]:
        size = self.size
        if self._drawn is None or self._drawn[0] != size:
            try:
                self._drawn = size, self.draw(*size) if size.area else []
            except Exception as error:
                self._drawn = size, wrap(line(("✗ ", BAD), str(explained(error))), size.width)
        return self._drawn[1]

    def render_line(self, y: int) -> Strip:
        width, base = self.size.width, self.rich_style
        if y >= len(lines := self.lines):
            return Strip.blank(width, base)
        text = lines[y]
        if text.cell_len > width:
            text = text.copy()
            text.truncate(width, overflow="ellipsis")
        segments = Segment.apply_style(text.render(_CONSOLE), base)
        return Strip(segments).adjust_cell_length(width, base)
