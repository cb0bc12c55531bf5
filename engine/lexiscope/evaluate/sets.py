"""Evaluate on any set, by its name in the catalogue or by its path. Its content tells its kind."""

from dataclasses import replace
from pathlib import Path
from typing import Literal, get_args

from lexiscope.corpus.downloads import fetch, named
from lexiscope.corpus.files import rereadable
from lexiscope.errors import require
from lexiscope.evaluate.analogies import Rule, evaluate_analogies, question_rows
from lexiscope.evaluate.classification import evaluate_classification
from lexiscope.evaluate.pairs import best_reading, layout_of
from lexiscope.evaluate.score import TOP_WORDS, Score
from lexiscope.evaluate.sheets import Sheet
from lexiscope.evaluate.similarity import evaluate_similarity
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike, user_path
from lexiscope.vectors.vectors import Vectors
from lexiscope_corpora import SETS

Kind = Literal["similarity", "analogy", "classification"]


def evaluate_vectors(
    vectors: Vectors,
    source: PathLike,
    *,
    kind: Kind | None = None,
    test: PathLike | None = None,
    top: int = TOP_WORDS,
    encoding: str = "utf-8",
    progress: Progress | None = None,
) -> list[Score]:
    """One score, or for analogies two: by 3CosAdd and by 3CosMul. `test` holds the texts on which
    to score a classifier. A path that exists comes before a name."""
    path, name = source, Path(source).name
    if entry := named(source, SETS):
        path, *others = fetch(entry, progress)
        test, encoding = test or next(iter(others), None), "utf-8"
    require(kind in (None, *get_args(Kind)), f"--kind must be one of {', '.join(get_args(Kind))}.")
    with rereadable(user_path(path)) as path:
        kind = kind or ("classification" if test else kind_of(Sheet.read(path, encoding)))
        require(kind == "classification" or not test, "--test goes with a file of labelled texts.")
        if kind == "similarity":
            scores = [evaluate_similarity(vectors, path, top, encoding)]
        elif kind == "analogy":
            rules: tuple[Rule, ...] = ("3CosAdd", "3CosMul")
            scores = [
                evaluate_analogies(vectors, path, top, encoding, progress, rule) for rule in rules
            ]
        else:
            scores = [evaluate_classification(vectors, path, test, encoding, progress)]
    return [replace(score, set=name) for score in scores]


def kind_of(sheet: Sheet) -> Kind:
    start = Sheet(sheet.path, "\n".join(sheet.text.split("\n", 500)[:500]))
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
