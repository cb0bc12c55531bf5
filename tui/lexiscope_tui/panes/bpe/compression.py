"""What a vocabulary buys: compression as it grows, and tokenizers side by side."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from lexiscope_tui.look import KEY, QUIET
from lexiscope_tui.widgets.panel import Panel
from lexiscope_tui.widgets.table import Column, Table

if TYPE_CHECKING:
    from lexiscope.tokenize.bpe.history import History
    from lexiscope.tokenize.comparison import TokenizerFit

_POINTS = 120


class Curve(Panel):
    def __init__(self) -> None:
        super().__init__("Compression", classes="sizes")

    def present(self, history: History, step: int) -> None:
        from lexiscope_tui.widgets.plot import Plot, Series

        done, to_come = history.curve(0, step, _POINTS), history.curve(step, history.steps, _POINTS)
        series = [Series(*to_come, "to come", QUIET, dotted=True), Series(*done, "so far", KEY)]
        self.show(Plot(series, "vocabulary", "bytes a token", log_x=history.steps > 1000))


class Comparison(Table):
    DEFAULT_CSS = "Comparison { height: 3; }"

    def __init__(self) -> None:
        titles = ("tokens/word", "bytes/token", "unknown", "unused")
        figures = [Column(title, max(len(title), 7), align="right") for title in titles]
        columns = [Column("tokenizer", 12, grow=1), Column("vocabulary", 10, align="right")]
        super().__init__(
            [*columns, *figures],
            "Comparison",
            empty="Press c to set other tokenizers beside this one.",
            cursor=False,
            classes="sizes",
        )

    def present(self, fits: Sequence[TokenizerFit]) -> None:
        self.styles.height = 2 + len(fits)
        self.set_rows(
            [
                (
                    fit.name,
                    f"{fit.vocabulary:,}",
                    f"{fit.tokens_per_word:.3f}",
                    f"{fit.bytes_per_token:.3f}",
                    f"{fit.unknown_rate:.2%}",
                    f"{fit.unused_tokens:,}",
                )
                for fit in fits
            ]
        )
