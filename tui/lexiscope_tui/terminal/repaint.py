"""Send the terminal only the cells that changed.

Textual paints a changed widget whole, and sets every colour anew for each run of text. That is
kilobytes a key, which a slow link feels. So a copy is kept of what the terminal shows.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeVar

from rich.cells import split_graphemes
from rich.color import ColorSystem
from rich.console import Console, RenderableType
from rich.segment import Segment
from textual._compositor import ChopsUpdate, CompositorUpdate, LayoutUpdate
from textual.app import App
from textual.geometry import Offset, Size
from textual.screen import Screen
from textual.strip import Strip

_Result = TypeVar("_Result")

Pen = frozenset[str]
"""The codes that set a style, such as 1 for bold and 36 for cyan."""
Patch = tuple[int, int, Iterable[Segment]]
"""A column, a row, and what is to stand from there on."""

_NO_PEN: Pen = frozenset()
_CODE = re.compile(r"[34]8;5;\d+|[34]8;2;\d+;\d+;\d+|\d+")
_DEFAULT_COLOURS = {"39", "49"}
_UNSEEN_IN_A_SPACE = re.compile(r"[123]|[39]\d.*")  # weight, slant and the letters' colour
# Every terminal gives these one cell. On wide, joined or right-to-left text they disagree.
_PLAIN = re.compile(
    "[ -~\xa0-\u02ff\u0370-\u0482\u2010-\u2027\u2030-\u205e\u2070-\u209f\u2190-\u22ff"
    "\u2423\u2500-\u25fc\u2713\u2717\u2800-\u28ff]*"
)
_CLEAR_SCREEN, _CLEAR_TO_THE_RIGHT = "\x1b[2J", "\x1b[K"
_BYTES_OF_A_MOVE = 4
# Such text runs on as the terminal likes, but after so many blanks it is put back in its column.
_COLUMN_GAP = 2


class Cell(NamedTuple):
    text: str
    """Empty in the second half of a wide character."""
    pen: Pen


_BLANK = Cell(" ", _NO_PEN)


class Picture:
    """What a terminal shows, from the moment that it is cleared."""

    def __init__(self, size: Size, colours: ColorSystem) -> None:
        self.size, self._colours = size, colours
        self._rows = [[_BLANK] * size.width for _ in range(size.height)]

    def paint(self, patches: Iterable[Patch]) -> str:
        """What to write to the terminal for it to show these too."""
        wanted: dict[int, list[Cell]] = {}
        for x, y, segments in patches:
            cells = [cell for segment in segments for cell in _cells(segment, self._colours)]
            wanted.setdefault(y, self._rows[y].copy())[x : x + len(cells)] = cells
        writer = _Writer()
        for y, row in wanted.items():
            if row != self._rows[y]:
                writer.change_row(y, self._rows[y], row)
                self._rows[y] = row
        writer.take(_NO_PEN)
        return "".join(writer.output)


class _Writer:
    def __init__(self) -> None:
        self.output: list[str] = []
        self._pen = _NO_PEN
        self._suits_blanks = True

    def change_row(self, y: int, old: list[Cell], new: list[Cell]) -> None:
        at: int | None = None
        plain = _PLAIN.fullmatch("".join([cell.text or "\0" for cell in old + new]))
        if not plain:  # the terminal may have put it in other cells than we think
            self.output.append(f"\x1b[{y + 1}H")
            self._clear_to_the_right()
            old, at = [_BLANK] * len(new), 0
        end = len(new)
        while end and new[end - 1] is _BLANK:
            end -= 1
        for x in [x for x, (was, cell) in enumerate(zip(old, new, strict=False)) if was != cell]:
            cell = new[x]
            if at is None or (not plain and x - at >= _COLUMN_GAP):
                self.output.append(f"\x1b[{y + 1};{x + 1}H")
            elif x > at:
                self._pass_over(new[at:x])
            if x >= end:
                self._clear_to_the_right()
                return
            if not self._can_write(cell):
                self.take(cell.pen)
            self.output.append(cell.text)
            at = x + 1

    def take(self, pen: Pen) -> None:
        if pen != self._pen:
            codes = sorted(pen - self._pen) if pen > self._pen else ["0", *sorted(pen)]
            self.output.append(f"\x1b[{';'.join(codes) if pen else ''}m")
            self._pen, self._suits_blanks = pen, _is_unseen_in_a_space(pen)

    def _can_write(self, cell: Cell) -> bool:
        return self._suits_blanks if cell is _BLANK else cell.pen == self._pen

    def _pass_over(self, cells: list[Cell]) -> None:
        if len(cells) < _BYTES_OF_A_MOVE and all(map(self._can_write, cells)):
            self.output += [cell.text for cell in cells]
        else:
            self.output.append(f"\x1b[{len(cells)}C")

    def _clear_to_the_right(self) -> None:
        if not self._suits_blanks:
            self.take(_NO_PEN)
        self.output.append(_CLEAR_TO_THE_RIGHT)


@lru_cache(256)
def _is_unseen_in_a_space(pen: Pen) -> bool:
    return all(map(_UNSEEN_IN_A_SPACE.fullmatch, pen))


@lru_cache(4096)
def _cells(segment: Segment, colours: ColorSystem) -> list[Cell]:
    text, style, _ = segment
    codes = _CODE.findall(Strip.render_ansi(style, colours)) if style else ()
    pen = frozenset(codes) - _DEFAULT_COLOURS
    space = _BLANK if _is_unseen_in_a_space(pen) else Cell(" ", pen)
    if _PLAIN.fullmatch(text):
        return [space if character == " " else Cell(character, pen) for character in text]
    cells: list[Cell] = []
    for start, end, width in split_graphemes(text)[0]:
        first = space if text[start:end] == " " else Cell(text[start:end], pen)
        cells += [first, *[Cell("", pen)] * (width - 1)] if width else []
    return cells


def _patches(update: LayoutUpdate | ChopsUpdate) -> Iterator[Patch]:
    if isinstance(update, LayoutUpdate):
        for y, strips in enumerate(update.strips):
            yield 0, y, (segment for strip in strips for segment in strip)
        return
    for y, left, right in update.spans:
        for end, (x, strip) in zip(update.chop_ends[y], update.chops[y].items(), strict=True):
            if strip is not None and x < right and end > left:
                yield x, y, strip


class _Changes(CompositorUpdate):
    def __init__(self, output: str) -> None:
        self._output = output

    def __rich__(self) -> str:
        return self._output

    def render_segments(self, console: Console) -> str:
        return self._output


class SparingApp(App[_Result]):
    _picture: Picture | None = None
    _cursor_sent = Offset()

    def on_resize(self) -> None:
        """The terminal may have moved or lost its text, even if its size is as it was."""
        if self._picture and self.screen_stack:
            self._picture = None
            self.screen.refresh()

    def _display(self, screen: Screen[object], renderable: RenderableType | None) -> None:
        is_written = self._running and not (self._batch_count or self.is_headless)
        if is_written and isinstance(renderable, LayoutUpdate | ChopsUpdate):
            output, size = "", screen._compositor.size
            if self._picture is None or self._picture.size != size:
                self._picture = Picture(size, self.console._color_system or ColorSystem.STANDARD)
                output, renderable = _CLEAR_SCREEN, screen._compositor.render_full_update()
            output += self._picture.paint(_patches(renderable))
            moved = self.cursor_position != self._cursor_sent
            self._cursor_sent = self.cursor_position
            renderable = _Changes(output) if output or moved else None
        super()._display(screen, renderable)
