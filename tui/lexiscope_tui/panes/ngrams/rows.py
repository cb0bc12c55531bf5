"""The table of n-grams, which may have tens of millions of rows."""

from rich.text import Text

import lexiscope as lx
from lexiscope.ngram.rows import NgramRow, measure_ngrams
from lexiscope_tui.literal import token_label
from lexiscope_tui.look import BAD, PLAIN, QUIET, STRONG, counted, line, probability
from lexiscope_tui.panes.base import Pane
from lexiscope_tui.panes.ngrams.query import COLLOCATIONS, SORTS
from lexiscope_tui.panes.why import spelled
from lexiscope_tui.widgets.bars import Bar
from lexiscope_tui.widgets.table import Column, Row, Table

_SORTED_AT_ONCE = 2000


class NgramRows(Table):
    """Its first rows come sorted. The rest are sorted once the user scrolls that far."""

    table: lx.NgramTable | None = None

    def __init__(self, pane: Pane) -> None:
        super().__init__(title="N-grams", id="rows")
        self._pane = pane
        self._sorted = self._sorting = False

    def show_table(self, table: lx.NgramTable, reverse: bool, cursor: int) -> None:
        self.table, sort = table, table.sort
        self._sorted, self._sorting = len(table) <= _SORTED_AT_ONCE or sort == "context", False
        has_counts = table.model.counts is not None
        order = f"by {SORTS[sort][0]}{', reversed' * reverse}"
        self.set_title(f"{table.order}-grams", f"{counted(len(table), 'row')}, {order}")
        self.empty = "No n-gram matches. Press / to change the filter."
        strength = [Column("G²" if sort == "association" else "PMI", 10, align="right")]
        counts = [Column("count", 9, align="right"), *strength * (sort in COLLOCATIONS)]
        self.columns = [
            Column("n-gram", min(8 * table.order + 4, 36), grow=1),
            *[*counts, Column("raw", 5)] * has_counts,
            Column("smoothed" if has_counts else "probability", 12, grow=1),
        ]
        self.set_source(len(table), self._rows, cursor)

    def show_nothing(self, why: str) -> None:
        self.table, self.empty = None, why
        self.set_title("N-grams")
        self.set_rows([])

    @property
    def ngram(self) -> list[int]:
        """The ids of the row under the cursor, if it is known yet."""
        if not self.table or not (self._sorted or self.cursor < _SORTED_AT_ONCE):
            return []
        ids: list[int] = self.table.ngrams(self.cursor, self.cursor + 1)[0].tolist()
        return ids

    def _sort_rest(self, table: lx.NgramTable) -> None:
        def ended(finished: bool) -> None:
            if table is self.table:
                self._sorted, self._sorting = finished, False
                self.set_source(self.count, self._rows, self.cursor if finished else 0)
                self.post_message(self.Highlighted(self, self.cursor))

        self._pane.job(
            f"Sorting {len(table):,} rows",
            lambda progress: table.sort_fully(),
            lambda _: ended(True),
            key="sort",
            failed=lambda _: ended(False),
        )

    def _rows(self, start: int, stop: int) -> list[Row]:
        assert self.table
        if stop > _SORTED_AT_ONCE and not self._sorted:
            if not self._sorting:
                self._sorting = True
                self.call_later(self._sort_rest, self.table)
            return [[line(("sorting…", QUIET))]] * (stop - start)
        rows = [list(_cells(row)) for row in self.table.rows(start, stop)]
        if (sort := self.table.sort) in COLLOCATIONS:
            strengths = measure_ngrams(self.table.model, self.table.ngrams(start, stop), sort)
            for row, strength in zip(rows, strengths, strict=True):
                row.insert(2, f"{strength:,.0f}" if abs(strength) >= 100 else f"{strength:.2f}")
        return list(rows)


def _cells(row: NgramRow) -> Row:
    *context, last = row.tokens
    ngram = line(spelled(context) + " " * bool(context), (token_label(last), STRONG))
    smoothed: Bar | Text = Bar(row.prob, probability(row.prob).ljust(5))
    smoothed = smoothed if row.prob else line(("0 impossible", BAD))
    if row.count is None:
        return ngram, smoothed
    raw = line(("" if row.raw is None else probability(row.raw), QUIET if row.raw else PLAIN))
    return ngram, f"{row.count:,}", raw, smoothed
