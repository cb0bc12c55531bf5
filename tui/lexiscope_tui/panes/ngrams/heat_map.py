"""A grid of bigrams: a row for each context, a column for each token that might follow."""

from bisect import bisect
from typing import ClassVar

from rich.cells import cell_len
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.message import Message

import lexiscope as lx
from lexiscope.ngram.rows import NgramRow, bigram_grid
from lexiscope_tui.literal import token_label
from lexiscope_tui.look import ACCENT, KEY, PLAIN, QUIET, SELECTED, line, probability
from lexiscope_tui.panes.ngrams.query import pattern_of
from lexiscope_tui.widgets.fitting import fit
from lexiscope_tui.widgets.panel import Panel

_SHADES = " ░▒▓█"
_WIDEST_RANGE = 1000
_MOST_WORDS, _USUAL_WORDS, _WIDEST_LABEL = 40, 20, 12


class HeatMap(Panel, can_focus=True):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up,k", "move(-1, 0)", show=False),
        Binding("down,j", "move(1, 0)", show=False),
        Binding("left,h", "move(0, -1)", show=False),
        Binding("right,l", "move(0, 1)", show=False),
        Binding("pageup,home,g", f"move(-{_MOST_WORDS}, 0)", show=False),
        Binding("pagedown,end,G", f"move({_MOST_WORDS}, 0)", show=False),
    ]

    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__("Heat map", id="map")
        self.grid: list[list[NgramRow]] = []
        self._levels: list[float] = []
        self._words = ""
        self._row = self._column = 0

    def ngram(self, model: lx.NgramModel) -> list[int]:
        """The ids of the cell under the cursor."""
        tokens = self.grid[self._row][self._column].tokens if self.grid else ()
        return [model.start_id if token == "<s>" else model.token_id(token) for token in tokens]

    def show_words(self, model: lx.NgramModel, words: str) -> None:
        """With no words, it takes the commonest."""
        self.grid = []
        self.set_title("P(column | row)")
        if model.order < 2:
            self.say("A heat map needs a model of order 2 or more. Press n to raise it.")
            return
        words = " ".join(words.split(" ")[:_MOST_WORDS]) if words.strip() else _commonest(model)
        if words != self._words:
            self._words, self._row, self._column = words, 0, 0
        self.grid = [row for row in bigram_grid(model, words) if row]
        self._levels = _levels([cell.prob for row in self.grid for cell in row if cell.prob])
        key = (f"{s} {probability(p)}" for s, p in zip(_SHADES[1:], self._levels, strict=False))
        self.set_title("P(column | row)", "  ".join([*key, "dim if never seen"]))
        self.action_move(0, 0)
        self.show(self._draw_grid)

    def action_move(self, down: int, right: int) -> None:
        if self.grid:
            self._row = min(max(self._row + down, 0), len(self.grid) - 1)
            self._column = min(max(self._column + right, 0), len(self.grid[0]) - 1)
            self.redraw()
            self.post_message(self.Moved())

    def _draw_grid(self, width: int, height: int) -> list[Text]:
        if not self.grid:
            return [line(("  Type a word beside that marker.", QUIET))]
        contexts = [token_label(row[0].tokens[0]) for row in self.grid]
        tokens = [token_label(cell.tokens[1]) for cell in self.grid[0]]
        margin = min(max(map(cell_len, contexts)), _WIDEST_LABEL) + 1
        figure = max(len(probability(cell.prob)) for row in self.grid for cell in row)
        widths = [min(max(cell_len(token), figure + 2), _WIDEST_LABEL) + 1 for token in tokens]
        room = width - margin - 1
        columns = _window(self._column, widths, room if sum(widths) <= room else room - 2)
        rows = _window(self._row, [1] * len(contexts), height - 1)
        more = {rows[0]: "↑" * (rows.start > 0), rows[-1]: "↓" * (rows.stop < len(contexts))}
        spaced = 2 * len(self.grid) < height

        def label(text: str, room: int, chosen: bool) -> Text:
            return fit(line((text, KEY if chosen else QUIET)), room - 1) + " "

        header = [label(tokens[c], widths[c], c == self._column) for c in columns]
        left, right = "←" * (columns.start > 0), "→" * (columns.stop < len(tokens))
        lines = [line(" " * margin, (left.ljust(2), ACCENT), *header, (right, ACCENT))]
        for r in rows:
            cells = [
                self._cell(self.grid[r][c], (r, c) == (self._row, self._column), widths[c])
                for c in columns
            ]
            lines += [line()] * spaced
            sign = (more.get(r, "").ljust(2), ACCENT)
            lines.append(line(sign, label(contexts[r], margin, r == self._row), *cells))
        for each in lines:
            each.rstrip()
        return lines

    def _cell(self, row: NgramRow, chosen: bool, width: int) -> Text:
        shade = _SHADES[bisect(self._levels, row.prob)] * 2
        style = QUIET if row.count == 0 else PLAIN
        figure = (probability(row.prob), KEY + SELECTED if chosen else style)
        return fit(line((shade, ACCENT), figure), width)


def _levels(probabilities: list[float]) -> list[float]:
    """Where each shade begins, evenly spaced on a log scale."""
    if not probabilities:
        return []
    most = max(probabilities)
    least = max(min(probabilities), most / _WIDEST_RANGE)
    return [least * (most / least) ** (step / 4) for step in range(4)]


def _window(cursor: int, sizes: list[int], room: int) -> range:
    """As many rows or columns as fit, with the cursor's near the middle."""
    start, stop = cursor, cursor + 1
    for reach in range(1, len(sizes)):
        if stop == cursor + reach < len(sizes) and sum(sizes[start : stop + 1]) <= room:
            stop += 1
        if start == cursor - reach + 1 > 0 and sum(sizes[start - 1 : stop]) <= room:
            start -= 1
    return range(start, stop)


def _commonest(model: lx.NgramModel) -> str:
    ids = lx.NgramTable(model, 1).ngrams(0, _USUAL_WORDS)[:, 0].tolist()
    words = [id for id in ids if id < model.end_id]
    return pattern_of(model, [model.start_id, *words, model.end_id] if model.boundaries else words)
