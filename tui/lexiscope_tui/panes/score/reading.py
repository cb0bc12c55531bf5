"""One sentence under one model: each token's surprisal, and their product."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rich.style import Style
from rich.text import Text
from textual.containers import Vertical

from lexiscope_tui.literal import token_label
from lexiscope_tui.look import KEY, PLAIN, QUIET, SELECTED, STRONG, counted, line, probability
from lexiscope_tui.panes.figures import figure, perplexity, power_of_ten
from lexiscope_tui.panes.score.shading import legend, level, shade
from lexiscope_tui.panes.why import Why
from lexiscope_tui.widgets.fitting import fit, flow, wrap
from lexiscope_tui.widgets.panel import Panel

if TYPE_CHECKING:
    from lexiscope.language.scored_text import ScoredSequence
    from lexiscope.language.scoring import Surprisal

_PAGE = 200  # tokens that are laid out at once, however long the sequence is
_WIDEST_TOKEN, _ROOMY_HEIGHT = 24, 9


class Surprisals(Panel):
    DEFAULT_CSS = "Surprisals { padding: 0 0 0 2; }"
    sequence: ScoredSequence | None = None
    chosen = 0
    is_in_use = False
    """Whether its model is the one that the keys act on."""

    def draw(self, width: int, height: int) -> list[Text]:
        if not self.sequence:
            return []
        first = self.chosen // _PAGE * _PAGE
        tokens = dict(enumerate(self.sequence.surprisals[first : first + _PAGE], first))
        roomy = height >= _ROOMY_HEIGHT
        bands, chosen = self._bands(tokens, width)
        below = self._product(tokens, width, 2 if roomy or 2 * len(bands) + 3 <= height else 1)
        below += flow(self._totals(), line((" · ", QUIET)), width)[: 2 if roomy else 1]
        below = [line(), *below, legend()] if roomy else below
        with_bars = roomy and 3 * len(bands) + len(below) <= height
        room = max((height - len(below)) // 2, 1)
        top = max(min(chosen - room + 1, len(bands) - room), 0)
        rows = [row for band in bands[top : top + room] for row in band[not with_bars :]]
        if top + room < len(bands):
            rows[-2].append("…", QUIET)
        spare = height - len(rows) - len(below)
        return rows + [line()] * (not roomy and spare > 0) + below

    def _bands(self, tokens: dict[int, Surprisal], width: int) -> tuple[list[list[Text]], int]:
        """Rows of tokens, each between its bars and its bits, and which has the chosen token."""
        assert self.sequence
        bands, chosen = [[line(), line(), line()]], 0
        for index, token in tokens.items():
            typed = self.sequence.score.text[token.start : token.end]
            name = token_label(f"{typed}?" if token.unknown else token.token)
            style = shade(token.bits)
            word = line((name, style + SELECTED if index == self.chosen else style))
            tint = Style(color=style.color, dim=not style.color)
            bits = line((figure(token.bits), tint))
            cells = min(max(word.cell_len, bits.cell_len), _WIDEST_TOKEN)
            if bands[-1][0] and bands[-1][0].cell_len + cells + 2 > width:
                bands.append([line(), line(), line()])
            bar = line((level(token.bits) * cells, tint))
            for row, cell in zip(bands[-1], (bar, word, bits), strict=True):
                row.append_text(fit(cell, cells)).append(" ")
            chosen = len(bands) - 1 if index == self.chosen else chosen
        return bands, chosen

    def _product(self, tokens: dict[int, Surprisal], width: int, rows: int) -> list[Text]:
        """The chain rule, with as many factors around the chosen one as fit."""
        assert self.sequence
        total, count = power_of_ten(self.sequence.score.log10_prob), len(self.sequence.surprisals)
        most = min(rows * width // 7, len(tokens))
        while True:
            start = max(min(self.chosen - most // 2, max(tokens) + 1 - most), min(tokens))
            factors = [
                line((probability(tokens[i].prob), KEY + SELECTED if i == self.chosen else PLAIN))
                for i in range(start, start + most)
            ]
            gap = [line(("…", QUIET))]
            factors = gap * bool(start) + factors + gap * (start + most < count)
            chain = line(("P = ", QUIET), line((" × ", QUIET)).join(factors), (" = ", QUIET))
            lines = wrap(line(chain, (total, STRONG)), width)
            if len(lines) <= rows or most <= 1:
                return lines
            most -= 1

    def _totals(self) -> list[Text]:
        assert self.sequence
        score = self.sequence.score
        if score.impossible:
            remedy = line(("Esc", KEY), (" and ", QUIET), ("s", KEY), (" to smooth", QUIET))
            cause = line(("never saw ", QUIET), f"“{score.impossible}”")
            return [cause, remedy] if self.is_in_use else [cause]
        unknown = f", {score.unknown} unknown (?)" if score.unknown else ""
        return [
            line(("perplexity ", QUIET), perplexity(score.perplexity)),
            line(figure(score.bits_per_byte, 2), (" bits/byte", QUIET)),
            line((counted(score.tokens, "token") + unknown, QUIET)),
            line(("log₁₀ P ", QUIET), f"{score.log10_prob:.3f}"),
        ]


class Reading(Vertical):
    def __init__(self, id: str) -> None:
        self.surprisals, self.why = Surprisals("Surprisal"), Why("Why")
        self.surprisals.is_in_use = id == "first"
        super().__init__(self.surprisals, self.why, id=id)

    def show(self, sequence: ScoredSequence | None, chosen: int = 0) -> None:
        self.surprisals.sequence, self.surprisals.chosen = sequence, chosen
        self.surprisals.redraw()
        if not sequence:
            self.why.explain(None)
