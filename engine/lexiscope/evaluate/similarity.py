"""Word similarity: do cosines rank pairs of words as people did? Spearman's ρ says how nearly."""

import math
from pathlib import Path

import numpy as np

from lexiscope.evaluate.pairs import read_pairs
from lexiscope.evaluate.score import TOP_WORDS, Score, caseless_rows
from lexiscope.evaluate.sheets import Sheet
from lexiscope.native.arrays import F64
from lexiscope.storage.atomic import PathLike
from lexiscope.vectors.vectors import Vectors


def evaluate_similarity(
    vectors: Vectors, path: PathLike, top: int = TOP_WORDS, encoding: str = "utf-8"
) -> Score:
    """Score on a file of word pairs, using only the `top` commonest words."""
    pairs, rows = read_pairs(Sheet.read(path, encoding)), caseless_rows(vectors, top)
    folded = [(a.upper(), b.upper(), rating) for a, b, rating in pairs]
    known = [(rows[a], rows[b], rating) for a, b, rating in folded if a in rows and b in rows]
    firsts, seconds, ratings = np.array(known).reshape(-1, 3).T
    products = vectors.unit(firsts.astype(np.int64)) * vectors.unit(seconds.astype(np.int64))
    rho = spearman(products.sum(axis=1, dtype=np.float64), ratings)
    return Score(Path(path).stem, "spearman", rho, len(known), len(pairs))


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
