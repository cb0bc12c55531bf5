"""Analogies: a is to b as c is to the word x, none of those three, that scores highest.

    3CosAdd   cos(x, b) − cos(x, a) + cos(x, c)
    3CosMul   cos(x, b) cos(x, c) / (cos(x, a) + ε), with each cosine moved from [−1, 1] to [0, 1]

Thousands of questions are made of a few hundred words, so each word's cosines are found only once.
"""

import math
from pathlib import Path
from typing import Literal

import numpy as np

from lexiscope.errors import InputError, require
from lexiscope.evaluate.score import TOP_WORDS, Score, caseless_rows, caseless_words
from lexiscope.evaluate.sheets import DELIMITERS, Row, Sheet
from lexiscope.native.arrays import F32, I64, Matrix, Out
from lexiscope.native.jit import inline, kernel
from lexiscope.native.lanes import LANES, Lanes, highest_lane, lane, load_lanes, zero_lanes
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike
from lexiscope.vectors.vectors import Vectors

Rule = Literal["3CosAdd", "3CosMul"]

_CANDIDATES_AT_ONCE = 64 * LANES
_EPSILON = 1e-6  # gensim's


def evaluate_analogies(
    vectors: Vectors,
    path: PathLike,
    top: int = TOP_WORDS,
    encoding: str = "utf-8",
    progress: Progress | None = None,
    rule: Rule = "3CosAdd",
) -> Score:
    """Accuracy on a file of questions, using only the `top` commonest words."""
    require(rule in ("3CosAdd", "3CosMul"), "The rule must be 3CosAdd or 3CosMul.")
    sections, rows = read_questions(Sheet.read(path, encoding)), caseless_rows(vectors, top)
    known = [
        [[rows[word] for word in q] for q in questions if all(word in rows for word in q)]
        for questions in sections.values()
    ]
    questions = np.array([q for section in known for q in section], np.int64).reshape(-1, 4)
    forms = np.array([rows[word] for word in caseless_words(vectors, top)])
    answers = _solve(vectors, forms, questions[:, :3], rule, progress or Progress())
    right = answers == questions[:, 3]

    def score(name: str, marks: I64, total: int, *parts: Score) -> Score:
        accuracy = float(marks.mean()) if len(marks) else math.nan
        return Score(name, rule, accuracy, len(marks), total, parts)

    marks = np.split(right, np.cumsum(list(map(len, known)))[:-1])
    scores = list(map(score, sections, marks, map(len, sections.values())))
    return score(Path(path).stem, right, sum(each.total for each in scores), *scores)


def read_questions(sheet: Sheet) -> dict[str, list[list[str]]]:
    """Rows of four words, in capitals, by section. A line `: name` opens a section."""
    sections: dict[str, list[list[str]]] = {}
    name, rows = sheet.path.stem, question_rows(sheet)
    opening = next((i for i, row in enumerate(rows[:5]) if row.cells[0].startswith(":")), 0)
    if all(len(row.cells) != 4 for row in rows[:opening]):
        rows = rows[opening:]  # below a title
    for row in rows:
        if row.cells[0].startswith(":"):
            name = " ".join(row.cells)[1:].strip()
        elif len(row.cells) == 4:
            sections.setdefault(name, []).append([word.upper() for word in row.cells])
        else:
            raise sheet.fault(row, "expected four words, or `: section`.")
    if not sections:
        raise InputError(f"{sheet.path} has no analogies. Each line needs four words.")
    return sections


def question_rows(sheet: Sheet) -> list[Row]:
    readings = (sheet.rows(mark) for mark in (*DELIMITERS, None) if not mark or mark in sheet.text)
    return max(readings, key=lambda rows: sum(len(row.cells) == 4 for row in rows))


def _solve(vectors: Vectors, forms: I64, asked: I64, rule: Rule, progress: Progress) -> I64:
    """The best row for each question, or −1. `forms` has each candidate's commonest form."""
    words, places = np.unique(asked, return_inverse=True)
    unit, places = vectors.unit(words), places.reshape(-1)
    best, answers = np.full(len(asked), -np.inf, np.float32), np.full(len(asked), -1)
    progress.start("Solving analogies", len(forms))
    for first in range(0, len(forms), _CANDIDATES_AT_ONCE):
        these = forms[first : first + _CANDIDATES_AT_ONCE]
        cosines = unit @ vectors.unit(slice(first, first + len(these))).T
        # NaN never wins. It stands for a question's own words, and pads the last block.
        own = np.flatnonzero(np.isin(these, words))
        cosines[np.searchsorted(words, these[own]), own] = np.nan
        if padding := -len(these) % LANES:
            cosines = np.pad(cosines, [(0, 0), (0, padding)], constant_values=np.nan)
        if rule == "3CosMul":
            cosines = (1 + cosines) / 2
        _keep_best(cosines, places, rule == "3CosMul", these, best, answers)
        progress.advance(len(these))
    return answers


@inline
def _scores(cosines: Matrix, a: int, b: int, c: int, multiply: bool) -> Lanes:
    to_a, to_b, to_c = load_lanes(cosines, a), load_lanes(cosines, b), load_lanes(cosines, c)
    return to_b * to_c / (to_a + _EPSILON) if multiply else to_b - to_a + to_c


@kernel
def _keep_best(
    cosines: Matrix, asked: I64, multiply: bool, forms: I64, best: Out[F32], answers: Out[I64]
) -> None:
    width = cosines.shape[1]
    for q in range(len(best)):
        a, b, c = asked[3 * q] * width, asked[3 * q + 1] * width, asked[3 * q + 2] * width
        highest = zero_lanes() + best[q]
        for x in range(0, width, LANES):
            highest = max(_scores(cosines, a + x, b + x, c + x, multiply), highest)
        if highest_lane(highest) > best[q]:  # seldom, once the commonest words have been tried
            for x in range(0, width, LANES):
                scores = _scores(cosines, a + x, b + x, c + x, multiply)
                if highest_lane(scores) > best[q]:
                    for place in range(LANES):
                        if lane(scores, place) > best[q]:
                            best[q], answers[q] = lane(scores, place), forms[x + place]
