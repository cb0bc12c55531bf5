"""Analogies by 3CosAdd: is d the nearest word to b − a + c, leaving out a, b and c?"""

import math
from pathlib import Path

import numpy as np

from lexiscope.corpus.files import TextFile
from lexiscope.errors import InputError
from lexiscope.evaluate.score import TOP_WORDS, Score, caseless_rows
from lexiscope.native.arrays import F32, I64
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike
from lexiscope.vectors.vectors import Vectors

_COSINES_AT_ONCE = 1 << 23


def evaluate_analogies(
    vectors: Vectors,
    path: PathLike,
    top: int = TOP_WORDS,
    encoding: str = "utf-8",
    progress: Progress | None = None,
) -> Score:
    """Accuracy on a file of questions, using only the `top` commonest words."""
    sections, rows = read_questions(path, encoding), caseless_rows(vectors, top)
    unit = vectors.unit(slice(top))
    commonest_form = np.array([rows[word.upper()] for word in vectors.words[:top]])
    progress = progress or Progress()
    progress.start("Solving analogies", sum(map(len, sections.values())))
    scores, all_right = [], 0
    for name, questions in sections.items():
        known = [[rows[word] for word in q] for q in questions if all(word in rows for word in q)]
        right = _count_right(unit, commonest_form, np.array(known, np.int64), progress)
        progress.advance(len(questions) - len(known))
        scores.append(_accuracy(name, right, len(known), len(questions)))
        all_right += right
    covered, total = sum(s.covered for s in scores), sum(s.total for s in scores)
    return _accuracy(Path(path).stem, all_right, covered, total, *scores)


def read_questions(path: PathLike, encoding: str = "utf-8") -> dict[str, list[list[str]]]:
    """Lines of four words, in capitals, by section. A line `: name` opens a section."""
    sections: dict[str, list[list[str]]] = {}
    name = Path(path).stem
    lines = TextFile.at(Path(path).expanduser(), encoding).text().split("\n")
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.startswith(":"):
            name = line[1:].strip()
        elif line and not line.startswith("#"):
            if len(words := line.upper().split()) != 4:
                raise InputError(f"{path}, line {number}: expected four words, or `: section`.")
            sections.setdefault(name, []).append(words)
    if not sections:
        raise InputError(f"{path} has no analogies. Each line needs four words.")
    return sections


def _count_right(unit: F32, commonest_form: I64, questions: I64, progress: Progress) -> int:
    other_forms = np.flatnonzero(commonest_form != np.arange(len(unit)))
    right, step = 0, max(1, _COSINES_AT_ONCE // len(unit))
    for first in range(0, len(questions), step):
        a, b, c, d = questions[first : first + step].T
        cosines = (unit[b] - unit[a] + unit[c]) @ unit.T
        for asked in (a, b, c):
            cosines[np.arange(len(asked)), asked] = -np.inf
            question, form = np.nonzero(asked[:, None] == commonest_form[other_forms])
            cosines[question, other_forms[form]] = -np.inf
        right += int(np.count_nonzero(commonest_form[cosines.argmax(axis=1)] == d))
        progress.advance(len(d))
    return right


def _accuracy(name: str, right: int, covered: int, total: int, *sections: Score) -> Score:
    return Score(
        name, "accuracy", right / covered if covered else math.nan, covered, total, sections
    )
