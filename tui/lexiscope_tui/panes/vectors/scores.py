"""The evaluation table: a column for each model, and a row for each set."""

from __future__ import annotations

import math
import shlex
from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType

import lexiscope as lx
from lexiscope.errors import SettingError, require
from lexiscope.progress import Progress
from lexiscope_tui.dialogs.form import Setting
from lexiscope_tui.export import Export
from lexiscope_tui.look import PLAIN, QUIET, STRONG, line
from lexiscope_tui.open_text import warm
from lexiscope_tui.panes.vectors.shelf import Shelved
from lexiscope_tui.widgets.table import Column, Row, Table

if TYPE_CHECKING:
    from lexiscope.evaluate.score import Score

Results = dict[Shelved, list["Score"]]
USUAL_SETS = ["wordsim353", "mc30", "rg65", "scws", "rare-words"]


def form(sets: Sequence[str]) -> list[Setting]:
    about = "Files, or names to download once: also simlex999, men, analogies, sst2."
    return [Setting("sets", "Sets", shlex.join(sets), about)]


def read_sets(typed: str) -> list[str]:
    try:
        sets = shlex.split(typed)
    except ValueError:
        raise SettingError("A quotation mark is not closed.") from None
    require(sets, "Name a set: a file, or one such as wordsim353.")
    return sets


def evaluate(models: Sequence[Shelved], sets: Sequence[str], progress: Progress) -> Results:
    warm(progress, "lexiscope.evaluate", "lexiscope.vectors.bags", "lexiscope.tokenize")
    return {
        model: [
            s for name in sets for s in lx.evaluate_vectors(model.vectors, name, progress=progress)
        ]
        for model in models
    }


class Scores(Table):
    """Sets run down the side, where there is room for any number, with their sections."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right,l", "turn(1)", "more models", tooltip="Bring the next model into view"),
        Binding("left,h", "turn(-1)", "more models", tooltip="Bring the last one back"),
    ]

    def __init__(self) -> None:
        super().__init__(title="Scores", id="scores")
        self.results: Results = {}

    def action_turn(self, step: int) -> None:
        models = list(self.results.items())
        self.present(dict(models[step:] + models[:step]), self.cursor)

    def present(self, results: Results, cursor: int = 0) -> None:
        self.results = results
        tables = [
            [row for s in scores for row in s.rows(sections=True)] for scores in results.values()
        ]
        self.set_title("Scores", "and coverage; * is the best")
        names = [model.name.removesuffix(" 100-d") for model in results]
        self.columns = [
            Column("set", 13, grow=1),
            Column("metric", 12),
            *(Column(name, 11, grow=1, align="right") for name in names),
        ]
        rows: list[Row] = []
        for across in sorted(zip(*tables, strict=True), key=lambda rows: ": " in rows[0][0]):
            name, metric = across[0][:2]
            known = [row[2] for row in across if not math.isnan(row[2])]
            best = max(known) if len(set(known)) > 1 else None
            cells = [
                line(
                    ("*" * (score == best) + _figure(score), STRONG if score == best else PLAIN),
                    (_share(coverage).rjust(5), QUIET),
                )
                for _, _, score, coverage, *_ in across
            ]
            _, part, section = name.partition(": ")
            rows.append(
                [f"  {section}" if part else name, metric.removesuffix(" baseline"), *cells]
            )
        self.set_rows(rows, cursor)

    def export(self) -> Export:
        columns = ["model", "set", "metric", "score", "coverage", "covered", "total"]
        rows = [
            (model.name, *row)
            for model, scores in self.results.items()
            for score in scores
            for row in score.rows(sections=True)
        ]
        return Export("scores", columns, rows)


def _figure(score: float) -> str:
    return "–" if math.isnan(score) else f"{score:.3f}".replace("0.", ".")


def _share(coverage: float) -> str:
    return "<1%" if 0 < coverage < 0.01 else f"{coverage:.0%}"
