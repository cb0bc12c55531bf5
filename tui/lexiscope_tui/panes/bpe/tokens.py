"""The vocabulary at a step, and how one of its tokens was built."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from rich.text import Text

from lexiscope_tui.literal import token_label
from lexiscope_tui.look import KEY, PLAIN, QUIET, line
from lexiscope_tui.widgets.panel import Panel
from lexiscope_tui.widgets.table import Column, Row, Table

if TYPE_CHECKING:
    from lexiscope.native.arrays import I64
    from lexiscope.tokenize.bpe.history import Branch, History


class Vocabulary(Table):
    """The newest token first, or else whatever a search finds at any step."""

    def __init__(self) -> None:
        columns = [
            Column("token", 8, grow=1),
            Column("id", 6, align="right"),
            Column("step", 6, align="right"),
        ]
        super().__init__(columns, "Vocabulary", empty="No token holds that.", id="vocabulary")
        self.gap = 1
        self._ids: I64 | None = None

    def present(self, history: History, step: int, query: str) -> None:
        ids = history.search(query) if query else history.vocabulary[: history.sizes[step]][::-1]
        self._ids = ids

        def fetch(start: int, stop: int) -> list[Row]:
            some = ids[start:stop]
            rows = zip(history.bpe.vocabulary.texts(some), some, history.made_at[some], strict=True)
            return [(token_label(text), str(i), str(made or "")) for text, i, made in rows]

        self.set_title("Vocabulary", f"{len(ids):,} found" if query else "")
        self.set_source(len(ids), fetch)

    @property
    def token(self) -> int | None:
        return int(self._ids[self.cursor]) if self._ids is not None and self.count else None


class MergeTree(Panel):
    def __init__(self) -> None:
        super().__init__("Merge tree")

    def present(self, history: History, token: int | None) -> None:
        def draw(width: int, height: int) -> list[Text]:
            if token is None:
                return []
            # The deepest branches are folded until the tree fits.
            tree, depth = history.tree(token, height), height
            while depth > 1 and len(list(islice(_lines(tree, depth), height + 1))) > height:
                depth -= 1
            return list(_lines(tree, depth))

        self.show(draw)


def _lines(branch: Branch, depth: int, lead: str = "", below: str = "") -> Iterator[Text]:
    made = f" {branch.step:,}" if lead else f" step {branch.step:,}"
    folded = " …" * bool(branch.parts and not depth)
    token = (token_label(branch.token), PLAIN if lead else KEY)
    yield line((lead, QUIET), token, (made + folded if branch.step else "", QUIET))
    if branch.parts and depth:
        left, right = branch.parts
        yield from _lines(left, depth - 1, below + "├ ", below + "│ ")
        yield from _lines(right, depth - 1, below + "└ ", below + "  ")
