"""The likeliest next tokens, with a column for what each strategy makes of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from lexiscope_tui.literal import token_label
from lexiscope_tui.look import ACCENT, KEY, QUIET, SELECTED, line, probability
from lexiscope_tui.panes.complete.strategies import Strategy
from lexiscope_tui.widgets.bars import Bar
from lexiscope_tui.widgets.table import Cell, Column, Row, Table

if TYPE_CHECKING:
    from lexiscope.decode.decoding import Decoded
    from lexiscope.language.distribution import Distribution

_MOST = 200
_TOKEN_WIDTH, _FIGURE_WIDTH, _GREEDY_WIDTH, _STRATEGY_WIDTH = 14, 5, 8, 12


class Candidates(Table):
    distribution: Distribution | None = None

    def __init__(self, strategies: Sequence[Strategy]) -> None:
        super().__init__(
            title="Next token",
            empty="The model never saw these last words, so unsmoothed it has nothing to offer. "
            "Press Esc and then s to smooth it, or ⇧Tab to take a token back.",
        )
        self.strategies = strategies
        self.chosen = 3
        """The index of the strategy that the keys act on."""
        self.ids: list[int] = []
        self._decoded: dict[int, Decoded] = {}

    @property
    def token(self) -> int | None:
        return self.ids[self.cursor] if self.ids else None

    def show_distribution(self, distribution: Distribution) -> None:
        self.distribution, self.ids = distribution, distribution.ranked(_MOST).tolist()
        self.cursor = 0
        self.decode()

    def decode(self) -> None:
        """Decode under as many strategies as fit, the chosen one among them."""
        if (distribution := self.distribution) is None:
            return
        shown = self._in_view
        self._decoded = {i: self.strategies[i].decoding.apply(distribution) for i in shown}
        self.columns = [
            Column("token", _TOKEN_WIDTH, grow=1),
            Column("model", _FIGURE_WIDTH, grow=2 * (len(shown) == len(self.strategies))),
            *map(self._column, shown),
        ]
        self.footer = [line(("kept", QUIET)), "", *map(self._kept, self._decoded.values())]
        self.set_source(len(self.ids), self._rows, cursor=None)

    def on_resize(self) -> None:
        self.decode()

    def values(self) -> Iterator[list[object]]:
        """Every candidate under every strategy."""
        if distribution := self.distribution:
            decoded = [each.decoding.apply(distribution) for each in self.strategies]
            columns = [distribution.probabilities, *(each.probabilities for each in decoded)]
            tokens = distribution.model.vocabulary.texts(self.ids)
            for id, token in zip(self.ids, tokens, strict=True):
                yield [token, *(float(column[id]) for column in columns)]

    @property
    def _in_view(self) -> range:
        room = (self.size.width or self.app.size.width) - _TOKEN_WIDTH - _FIGURE_WIDTH - 6
        count = max((room - _GREEDY_WIDTH - 2) // (_STRATEGY_WIDTH + 2) + 1, 1)
        if self.chosen < count:
            return range(min(count, len(self.strategies)))
        count = max(room // (_STRATEGY_WIDTH + 2), 1)
        return range(self.chosen + 1 - count, self.chosen + 1)

    def _column(self, index: int) -> Column:
        strategy = self.strategies[index]
        title = line((strategy.label, KEY + SELECTED if index == self.chosen else QUIET))
        if not strategy.ladder:
            return Column(title, _GREEDY_WIDTH)
        return Column(title, _STRATEGY_WIDTH, grow=2)

    @staticmethod
    def _kept(decoded: Decoded) -> Text:
        kept = f"{decoded.kept:,}" + ("" if decoded.mass >= 0.995 else f" · {decoded.mass:.0%}")
        return line((kept, QUIET))

    def _rows(self, start: int, stop: int) -> list[Row]:
        assert self.distribution
        model, ids = self.distribution.probabilities, self.ids[start:stop]
        # One scale for every bar, so that they can be compared. Greedy's would dwarf the rest.
        rivals = [d.probabilities for i, d in self._decoded.items() if self.strategies[i].ladder]
        scale = max(float(each[self.ids[0]]) for each in (model, *rivals))

        def cell(decoded: Decoded, rank: int, id: int) -> Cell:
            if value := float(decoded.probabilities[id]):
                return Bar(value / scale, probability(value).ljust(_FIGURE_WIDTH), ACCENT)
            return line(("╌ cut ╌" if rank == decoded.kept else "", QUIET))

        tokens = self.distribution.model.vocabulary.texts(ids)
        return [
            [
                token_label(token),
                Bar(model[id] / scale, probability(model[id]).ljust(_FIGURE_WIDTH), QUIET),
                *(cell(decoded, rank, id) for decoded in self._decoded.values()),
            ]
            for rank, (id, token) in enumerate(zip(ids, tokens, strict=True), start)
        ]
