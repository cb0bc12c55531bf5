"""The table of neighbours, and the lines that explain it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rich.text import Text

from lexiscope_tui.literal import token_label
from lexiscope_tui.look import ACCENT, NOTICE, QUIET, STRONG, counted, line
from lexiscope_tui.panes.vectors.answer import Answer
from lexiscope_tui.widgets.bars import Bar
from lexiscope_tui.widgets.table import Column, Row, Table

if TYPE_CHECKING:
    import lexiscope as lx

_COLUMNS = [
    Column("word", 14, grow=1),
    Column(" similarity", 14, grow=5),
    Column("frequency", 9, align="right"),
]


class Neighbours(Table):
    def __init__(self) -> None:
        super().__init__(_COLUMNS, "Neighbours")

    def present(self, vectors: lx.Vectors, answer: Answer, cursor: int) -> None:
        rows: list[Row] = [
            (token_label(word), Bar(cosine, cosine_label(cosine).rjust(5)), _count(frequency))
            for word, cosine, frequency in answer.neighbours
        ]
        rows += [(token_label(w), "", _count(vectors.frequency(w))) for w in answer.spellings]
        self.columns = _COLUMNS[:-1] if vectors.counts is None else _COLUMNS
        self.empty = "No word is spelled much like it." if answer.unknown else ""
        if answer.terms:
            self.set_title(f"Nearest to {_formula(answer)}")
        else:
            self.set_title("Close spellings" if answer.unknown else "Neighbours")
        self.set_rows(rows, cursor)

    def clear(self, message: str) -> None:
        self.empty = message
        self.set_title("Neighbours")
        self.set_rows([])


def about_query(vectors: lx.Vectors, answer: Answer, trail: Sequence[str]) -> Text:
    """The line under the query: what is wrong with it, how it could end, or the way here."""
    if answer.problem:
        return line(("! ", NOTICE), answer.problem)
    if answer.completions:
        first, *others = map(token_label, answer.completions)
        return line((first, STRONG), *((f"  {word}", QUIET) for word in others))
    words = [word for _, word in answer.terms]
    facts = line((" · ".join(_frequency(vectors, word) for word in words), QUIET))
    if not trail:
        return line() if vectors.counts is None and all(w in vectors for w in words) else facts
    steps = ["…", *trail[-3:]] if len(trail) > 3 else trail
    return line(*(line(step, (" › ", ACCENT)) for step in steps), facts)


def about_neighbour(vectors: lx.Vectors, answer: Answer, index: int) -> Text:
    """How near the chosen neighbour is to each word of a sum."""
    if len(answer.terms) < 2 or not answer.neighbours:
        return line()
    word = answer.neighbours[index].word
    cosines = (
        line(
            (f" {term} ", QUIET),
            cosine_label(vectors.similarity(vectors.lexicon.query_for(word), term)),
            " ",
        )
        for _, term in answer.terms
    )
    return line(("cosine of ", QUIET), (token_label(word), STRONG), (" with", QUIET), *cosines)


def _formula(answer: Answer) -> str:
    signed = (f"{'+' if sign > 0 else '−'} {token_label(word)}" for sign, word in answer.terms)
    return " ".join(signed).removeprefix("+ ")


def _frequency(vectors: lx.Vectors, word: str) -> str:
    if word not in vectors:
        return f"{word}, unseen: made of its subwords"
    label, count = token_label(word), vectors.frequency(word)
    return label if count is None else f"{label}, {counted(count, 'time')}"


def cosine_label(value: float) -> str:
    return f"{value:.3f}".replace("0.", ".") if abs(value) < 0.9995 else f"{value:.2f}"


def _count(frequency: int | None) -> str:
    return "" if frequency is None else f"{frequency:,}"
