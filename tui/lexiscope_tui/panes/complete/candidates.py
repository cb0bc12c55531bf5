"""The likeliest next tokens, with a column for what each strategy makes of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from lexiscope_tui.literal import token_label
from lexiscope_tui.look import ACCENT, KEY, QUIET, SELECTED, line, probability
from lexiscope_tui.panes.complete.strategies import Strategy
from lexiscope_tui.widgets.bars import Bar
from lexiscope_tui.widgets.fitting import Cell
from lexiscope_tui.widgets.table import MARGINS, Column, Row, Table

if TYPE_CHECKING:
    from lexiscope.decode.decoding import Decoded
    from lexiscope.language.distribution import Distribution

_MOST, _SHORT = 200, 9
_TOKEN_WIDTH, _FIGURE_WIDTH, _PLAIN_WIDTH, _BAR_WIDTH = 12, 5, 8, 12


class Candidates(Table):
    distribution: Distribution | None = None

    def __init__(self, strategies: Sequence[Strategy]) -> None:
        super().__init__(
            title="Next token",
            empty="The model never saw these last words, so unsmoothed it has nothing to offer. "
            "Press Esc and then s to smooth it, or ⇧Tab to take a token back.",
        )
        self.strategies = strategies
        self.chosen = 0
        """The index of the strategy that the keys act on."""
        self.ids: list[int] = []
        self.entropy = 0.0
        self._decoded: dict[int, Decoded] = {}

    @property
    def token(self) -> int | None:
        return self.ids[self.cursor] if self.ids else None

    def show_distribution(self, distribution: Distribution) -> None:
        self.distribution, self.ids = distribution, distribution.ranked(_MOST).tolist()
        self.cursor, self.entropy = 0, distribution.entropy
        self.decode()

    def decode(self) -> None:
        """Decode under as many strategies as fit, the chosen one among them."""
        if (distribution := self.distribution) is None:
            return
        shown, spare = self._in_view
        self._decoded = {i: self.strategies[i].first_step.apply(distribution) for i in shown}
        self.columns = [
            Column("token", min(_TOKEN_WIDTH + spare, _TOKEN_WIDTH + 2), grow=1),
            Column("model", _BAR_WIDTH, grow=2)
            if spare >= _BAR_WIDTH
            else Column("model", _FIGURE_WIDTH),
            *map(self._column, shown),
        ]
        entropies = (
            f"{decoded.entropy:.1f}" if self.strategies[index].draws else ""
            for index, decoded in self._decoded.items()
        )
        footers = (
            ["kept", "", *map(self._kept, self._decoded.values())],
            ["entropy", f"{self.entropy:.1f}", *entropies],
        )
        rows = footers[:1] if 0 < self.size.height < _SHORT else footers  # room to see a cut
        self.footers = [[line((cell, QUIET)) for cell in row] for row in rows]
        self.set_source(len(self.ids), self._rows, cursor=None)

    def on_resize(self) -> None:
        self.decode()

    def values(self) -> Iterator[list[object]]:
        """Every candidate under every strategy."""
        if distribution := self.distribution:
            decoded = [each.first_step.apply(distribution) for each in self.strategies]
            columns = [distribution.probabilities, *(each.probabilities for each in decoded)]
            tokens = distribution.model.vocabulary.texts(self.ids)
            for id, token in zip(self.ids, tokens, strict=True):
                yield [token, *(float(column[id]) for column in columns)]

    @property
    def _in_view(self) -> tuple[range, int]:
        """The strategies that fit, and the cells that are then left over."""
        room = (self.size.width or self.app.size.width) - MARGINS
        room -= _TOKEN_WIDTH + self.gap + _FIGURE_WIDTH
        widths = [self._column(index).width + self.gap for index in range(len(self.strategies))]
        start, stop = self.chosen, self.chosen + 1
        while start and sum(widths[start - 1 : stop]) <= room:
            start -= 1
        while stop < len(widths) and sum(widths[start : stop + 1]) <= room:
            stop += 1
        return range(start, stop), room - sum(widths[start:stop])

    def _column(self, index: int) -> Column:
        strategy = self.strategies[index]
        title = line((strategy.label, KEY + SELECTED if index == self.chosen else QUIET))
        return Column(title, _BAR_WIDTH, grow=2) if strategy.draws else Column(title, _PLAIN_WIDTH)

    @staticmethod
    def _kept(decoded: Decoded) -> str:
        return f"{decoded.kept:,}" + ("" if decoded.mass > 0.9995 else f" · {decoded.mass:.0%}")

    def _rows(self, start: int, stop: int) -> list[Row]:
        assert self.distribution
        model, ids = self.distribution.probabilities, self.ids[start:stop]
        # One scale for every bar, so that they can be compared. Greedy's would dwarf the rest.
        drawn = [d.probabilities for i, d in self._decoded.items() if self.strategies[i].draws]
        scale = max(float(each[self.ids].max()) for each in (model, *drawn))

        def cell(index: int, rank: int, id: int) -> Cell:
            decoded = self._decoded[index]
            if not (value := float(decoded.probabilities[id])):
                return line(("╌ cut ╌" if rank == decoded.kept else "", QUIET))
            if self.strategies[index].searches:
                return Text.assemble(("●", ACCENT), " beam")
            return Bar(value / scale, probability(value).ljust(_FIGURE_WIDTH), ACCENT)

        tokens = self.distribution.model.vocabulary.texts(ids)
        return [
            [
                token_label(token),
                Bar(model[id] / scale, probability(model[id]).ljust(_FIGURE_WIDTH), QUIET),
                *(cell(index, rank, id) for index in self._decoded),
            ]
            for rank, (id, token) in enumerate(zip(ids, tokens, strict=True), start)
        ]
