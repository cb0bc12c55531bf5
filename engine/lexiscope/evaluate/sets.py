"""Evaluate on any set, by its name in the catalogue or by its path. Its content tells its kind."""

from dataclasses import replace
from pathlib import Path
from typing import Literal, get_args

from lexiscope.corpus.downloads import fetch, named
from lexiscope.errors import require
from lexiscope.evaluate.analogies import score_analogies
from lexiscope.evaluate.classification import score_classification
from lexiscope.evaluate.labelled import names_its_columns
from lexiscope.evaluate.pairs import best_reading, layout_of
from lexiscope.evaluate.questions import question_rows
from lexiscope.evaluate.score import Score
from lexiscope.evaluate.sheets import Sheet
from lexiscope.evaluate.similarity import score_similarity
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike
from lexiscope.vectors.vectors import Vectors
from lexiscope_corpora import SETS

Kind = Literal["similarity", "analogy", "classification"]


def evaluate_vectors(
    vectors: Vectors,
    source: PathLike,
    *,
    kind: Kind | None = None,
    test: PathLike | None = None,
    top: int = 300_000,
    encoding: str = "utf-8",
    progress: Progress | None = None,
) -> list[Score]:
    """One score, or for analogies two: by 3CosAdd and by 3CosMul. `test` holds the texts on which
    to score a classifier. A path that exists comes before a name."""
    require(kind in (None, *get_args(Kind)), f"--kind must be one of {', '.join(get_args(Kind))}.")
    require(top >= 1, "--top must be at least 1.")
    path, name, progress = source, Path(source).name, progress or Progress()
    if entry := named(source, SETS):
        path, *others = fetch(entry, progress)
        test, encoding = test or next(iter(others), None), "utf-8"
    sheet = Sheet.read(path, encoding)
    kind = kind or ("classification" if test else kind_of(sheet))
    require(kind == "classification" or not test, "--test goes with a file of labelled texts.")
    if kind == "similarity":
        scores = [score_similarity(vectors, sheet, top)]
    elif kind == "analogy":
        scores = score_analogies(vectors, sheet, top, progress)
    else:
        tested = Sheet.read(test, encoding) if test else None
        scores = [score_classification(vectors, sheet, tested, progress)]
    return [replace(score, set=name) for score in scores]


def kind_of(sheet: Sheet) -> Kind:
    start = Sheet(sheet.path, "\n".join(sheet.text.split("\n", 500)[:500]))
    if names_its_columns(start):
        return "classification"
    rows, layout, delimiter = best_reading(start)
    if layout:
        fitting = [row.cells for row in rows if layout_of(row.cells) == layout]
        pairs = [c for c in fitting if f"{c[layout[0]]}{c[layout[1]]}".count(" ") < 2]
        if 2 * len(pairs) >= len(rows) and (delimiter or layout[2] == layout[1] + 1):
            return "similarity"
    lines = [cells for _, cells in question_rows(start)]
    headed = any(cells[0].startswith(":") for cells in lines[:10])
    fours = [cells for cells in lines if len(cells) == 4 and cells[0].isalpha()]
    return "analogy" if headed or len(fours) > max(0.9 * len(lines), 1) else "classification"
