"""Sentences in order of bits per byte, each shaded by its tokens' surprisal."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

from lexiscope_tui.export import Export
from lexiscope_tui.look import ACCENT, PLAIN, QUIET, SECOND, counted, line
from lexiscope_tui.panes.figures import figure, perplexity, power_of_ten
from lexiscope_tui.panes.score.shading import shaded
from lexiscope_tui.widgets.bars import Bar
from lexiscope_tui.widgets.table import Column, Row, Table

if TYPE_CHECKING:
    from lexiscope.language.scored_text import ScoredSequence, ScoredText
    from lexiscope.language.scoring import Score

_ORDERS = ("best first", "worst first", "as written")
_FULL_BAR = 6  # bits per byte, which is about what gibberish costs
_EXPORTED = ("text", "bits_per_byte", "log10_prob", "tokens", "unknown", "perplexity")


class Ranking(Table):
    chosen_style = PLAIN  # bold means surprising here

    def __init__(self) -> None:
        empty = "Type a sentence and press Enter to rank it here, or press ^G to score a file."
        super().__init__(title="Sentences", empty=empty)
        self._scored: Sequence[ScoredText] = ()
        self.order, self._heading, self._seen = 0, "", False

    @property
    def sequence(self) -> int | None:
        """The chosen row's place in the text."""
        return self._sequence_at(self.cursor) if self.count else None

    @property
    def chosen(self) -> list[ScoredSequence]:
        return [each[self._sequence_at(self.cursor)] for each in self._scored]

    def present(
        self,
        name: str,
        scored: Sequence[ScoredText],
        labels: Sequence[str],
        seen: bool,
        chosen: int | None,
    ) -> None:
        """`seen` is whether a model was trained on this text."""
        cursor = self.cursor if name == self._heading else 0
        self._heading, self._scored, self._seen = name, scored, seen
        titles = labels if len(labels) > 1 else ["bits per byte"]
        widths = (min(max(len(title), 13), 21) for title in titles)
        place = Column("", len(f"{len(scored[0]):,}") if scored else 1, align="right")
        self.columns = [place, *map(Column, titles, widths), Column("", 16, grow=1)]
        if scored and chosen is not None and chosen < len(scored[0]):
            rank = int((scored[0].ranking == chosen).argmax())
            cursor = (rank, len(scored[0]) - 1 - rank, chosen)[self.order]
        self.footers = (
            [_together([each.total for each in scored])] if scored and len(scored[0]) > 1 else []
        )
        self._list(cursor)

    def next_order(self) -> None:
        self.order = (self.order + 1) % len(_ORDERS)
        self._list(0)

    def export(self) -> Export | None:
        if not self._scored:
            return None
        scored, indices = self._scored[0], list(map(self._sequence_at, range(self.count)))
        scores = (scored[index].score for index in indices)
        rows = ([getattr(score, name) for name in _EXPORTED] for score in scores)
        return Export("scores", _EXPORTED, rows, self.count)

    def _list(self, cursor: int) -> None:
        count = len(self._scored[0]) if self._scored else 0
        notes = ["training text, not held out"] * self._seen
        notes += [counted(count, "line")] * (count > 9)
        notes += ["bits per byte"] * (len(self._scored) > 1)
        self.set_title(self._heading, " · ".join([*notes, _ORDERS[self.order]]) if count else "")
        self.set_source(count, self._rows, cursor)

    def _sequence_at(self, row: int) -> int:
        ranking = self._scored[0].ranking
        return int((ranking[row], ranking[-1 - row], row)[self.order])

    def _rows(self, start: int, stop: int) -> list[Row]:
        def row(place: int) -> Row:
            index = self._sequence_at(place)
            costs = [float(each.bits_per_byte[index]) for each in self._scored]
            bars = (
                Bar(cost / _FULL_BAR, figure(cost, 2).ljust(4), style)
                if math.isfinite(cost)
                else line(("impossible", QUIET))
                for cost, style in zip(costs, (ACCENT, SECOND), strict=False)
            )
            return [
                line((f"{place + 1:,}", QUIET)),
                *bars,
                shaded(self._scored[0][index], self.size.width),
            ]

        return list(map(row, range(start, stop)))


def _together(totals: Sequence[Score]) -> Row:
    """The whole list as one test set."""
    costs = (figure(total.bits_per_byte, 2) for total in totals)
    perplexities = " and ".join(perplexity(total.perplexity) for total in totals)
    summary = line(("all: perplexity ", QUIET), perplexities)
    if len(totals) == 1:
        tokens, product = counted(totals[0].tokens, "token"), power_of_ten(totals[0].log10_prob)
        summary.append_text(line((f" · {tokens} · P = {product}", QUIET)))
    return ["", *(line((cost, QUIET)) for cost in costs), summary]
