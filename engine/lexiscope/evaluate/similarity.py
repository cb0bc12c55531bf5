"""Word similarity: do cosines rank pairs of words as people did? Spearman's ρ says how nearly."""

import math

import numpy as np

from lexiscope.evaluate.caseless import Caseless
from lexiscope.evaluate.pairs import read_pairs
from lexiscope.evaluate.score import Score
from lexiscope.evaluate.sheets import Sheet
from lexiscope.native.arrays import F64
from lexiscope.vectors.search import unit_rows
from lexiscope.vectors.vectors import Vectors


def score_similarity(vectors: Vectors, sheet: Sheet, top: int) -> Score:
    """Only the `top` commonest words count."""
    pairs, rows = read_pairs(sheet), Caseless(vectors, top).rows
    folded = [(a.upper(), b.upper(), rating) for a, b, rating in pairs]
    known = [(rows[a], rows[b], rating) for a, b, rating in folded if a in rows and b in rows]
    *sides, ratings = np.array(known).reshape(-1, 3).T
    u, v = (unit_rows(vectors.matrix[side.astype(np.int64)]) for side in sides)
    rho = spearman((u * v).sum(axis=1, dtype=np.float64), ratings)
    return Score(sheet.path.name, "spearman", rho, len(known), len(pairs))


def spearman(x: F64, y: F64) -> float:
    """The correlation of the ranks."""
    if len(np.unique(x)) < 2 or len(np.unique(y)) < 2:
        return math.nan
    return float(np.corrcoef(_ranks(x), _ranks(y))[0, 1])


def _ranks(values: F64) -> F64:
    """Equal values share the mean of their ranks."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    ranks: F64 = (sizes.cumsum() - (sizes - 1) / 2)[group]
    return ranks
