"""The corpus as a model sees it: numbered sequences of tokens, with the boundaries drawn."""

from collections.abc import Iterator
from itertools import islice, takewhile
from typing import NamedTuple

from rich.cells import cell_len
from rich.text import Text

from lexiscope.tokenize.tokenized import TokenizedCorpus
from lexiscope_tui.literal import token_label
from lexiscope_tui.look import ACCENT, QUIET, line
from lexiscope_tui.widgets.scrolling import Scrolling

_BOUNDARY = "│"
_LOOK_BACK = 2000


class _Row(NamedTuple):
    start: int
    """The position in the corpus of its first token."""
    sequence: int | None
    """The number of the sequence that it begins, if it begins one."""
    tokens: list[str]


class Preview(Scrolling):
    _tokenized: TokenizedCorpus
    _first = 0

    def show_text(self, tokenized: TokenizedCorpus) -> None:
        self._tokenized, self._first = tokenized, 0
        self.show(self._draw_rows)

    def action_move(self, rows: int) -> None:
        if rows > 0:
            self._first = [*islice(self._rows(self._first), rows + 1)][-1].start
        while rows < 0 and self._first:
            starts = self._starts_before(self._first)[rows:]
            self._first, rows = starts[0], rows + len(starts)
        self.redraw()

    def action_page(self, pages: int) -> None:
        self.action_move(pages * (self.size.height - 1))

    def action_jump(self, to_end: bool) -> None:
        self._first = len(self._tokenized.ids) if to_end else 0
        self.action_move(-self.size.height)

    @property
    def _margin(self) -> int:
        return len(str(len(self._tokenized))) + 1

    def _sequence_at(self, position: int) -> int:
        return int(self._tokenized.bounds.searchsorted(position, side="right")) - 1

    def _rows(self, position: int) -> Iterator[_Row]:
        ids, bounds = self._tokenized.ids, self._tokenized.bounds
        room = max(self.size.width - self._margin, 2)
        while position < len(ids):
            sequence = self._sequence_at(position)
            stop = min(int(bounds[sequence + 1]), position + room // 2 + 1)
            tokens: list[str] = []
            used = 0
            for token in self._tokenized.tokenizer.vocabulary.texts(ids[position:stop]):
                used += cell_len(label := token_label(token)) + 1
                if used > room and tokens:
                    break
                tokens.append(label)
            yield _Row(position, sequence + 1 if position == bounds[sequence] else None, tokens)
            position += len(tokens)

    def _starts_before(self, position: int) -> list[int]:
        """Where the rows above begin, as far back as the start of their sequence."""
        opening = int(self._tokenized.bounds[self._sequence_at(position - 1)])
        starts = (row.start for row in self._rows(max(opening, position - _LOOK_BACK)))
        return list(takewhile(lambda start: start < position, starts))

    def _draw_rows(self, width: int, height: int) -> list[Text]:
        lines = []
        for row in islice(self._rows(self._first), height):
            number = (f"{row.sequence or ''} ".rjust(self._margin), QUIET)
            tokens = (part for token in row.tokens for part in (token, (_BOUNDARY, ACCENT + QUIET)))
            lines.append(line(number, *tokens))
        return lines
