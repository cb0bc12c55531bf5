"""Analogies: a is to b as c is to the word x, none of those three, that scores highest.

    3CosAdd   cos(x, b) − cos(x, a) + cos(x, c)
    3CosMul   cos(x, b) cos(x, c) / (cos(x, a) + ε), with each cosine moved from [−1, 1] to [0, 1]

Thousands of questions are made of a few hundred words, so each word's cosines are found only once.
"""

import math
from itertools import chain, pairwise

import numpy as np

from lexiscope.evaluate.caseless import Caseless
from lexiscope.evaluate.questions import read_questions
from lexiscope.evaluate.score import Score
from lexiscope.evaluate.sheets import Sheet
from lexiscope.native.arrays import F32, I64, Flags, Matrix, Out, bounds_of
from lexiscope.native.jit import inline, kernel
from lexiscope.native.lanes import LANES, Lanes, highest_lane, lane, load_lanes, zero_lanes
from lexiscope.native.threads import in_order, one_blas_thread
from lexiscope.progress import Progress
from lexiscope.vectors.search import unit_rows
from lexiscope.vectors.vectors import Vectors

_CANDIDATES_AT_ONCE = 32 * LANES
_EPSILON = 1e-6  # gensim's


def score_analogies(vectors: Vectors, sheet: Sheet, top: int, progress: Progress) -> list[Score]:
    """Accuracy by each rule, using only the `top` commonest words."""
    sections, words = read_questions(sheet), Caseless(vectors, top)
    spelled = chain.from_iterable(chain(*sections.values()))
    questions = np.array([words.rows.get(word, -1) for word in spelled]).reshape(-1, 4)
    known, right = questions.min(axis=1) >= 0, np.zeros((2, len(questions)), np.bool_)
    answers = _solve(vectors.matrix, words.forms, questions[known, :3], progress)
    right[:, known] = answers == questions[known, 3]
    bounds = bounds_of(np.array(list(map(len, sections.values()))))

    def score(name: str, rule: str, marks: Flags, span: slice, *parts: Score) -> Score:
        covered = int(known[span].sum())
        accuracy = int(marks[span].sum()) / covered if covered else math.nan
        return Score(name, rule, accuracy, covered, len(known[span]), parts)

    scores = []
    for rule, marks in zip(("3CosAdd", "3CosMul"), right, strict=True):
        spans = zip(sections, pairwise(bounds), strict=True)
        parts = [score(name, rule, marks, slice(*edges)) for name, edges in spans]
        scores.append(score(sheet.path.name, rule, marks, slice(None), *parts))
    return scores


def _solve(matrix: F32, forms: I64, asked: I64, progress: Progress) -> I64:
    """For each rule and question, the best row or −1. `forms` has each row's commonest form."""
    words, places = np.unique(asked, return_inverse=True)
    unit, places = unit_rows(matrix[words]), places.reshape(-1)
    best, answers = np.full((2, len(asked)), -np.inf, np.float32), np.full((2, len(asked)), -1)

    def try_candidates(first: int) -> tuple[F32, I64]:
        these = forms[first : first + _CANDIDATES_AT_ONCE]
        cosines = unit @ unit_rows(matrix[first : first + len(these)]).T
        # NaN never wins. It stands for a question's own words, and pads the last block.
        own = np.flatnonzero(np.isin(these, words))
        cosines[np.searchsorted(words, these[own]), own] = np.nan
        if padding := -len(these) % LANES:
            cosines = np.pad(cosines, [(0, 0), (0, padding)], constant_values=np.nan)
        scores, rows = best.copy(), np.empty_like(answers)
        _keep_best(cosines, places, False, these, scores[0], rows[0])
        cosines += 1
        cosines /= 2
        _keep_best(cosines, places, True, these, scores[1], rows[1])
        return scores, rows

    firsts = range(0, len(forms), _CANDIDATES_AT_ONCE)
    progress.start("Solving analogies", len(firsts))
    with one_blas_thread():
        for scores, rows in in_order(try_candidates, firsts):
            np.copyto(answers, rows, where=scores > best)
            np.maximum(best, scores, out=best)
            progress.advance()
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
