"""Word similarity: do cosines rank pairs of words as people did? Spearman's ρ says how nearly."""

import csv
import math
import re
import unicodedata
from pathlib import Path

import numpy as np

from lexiscope.corpus.files import TextFile
from lexiscope.errors import InputError
from lexiscope.evaluate.score import TOP_WORDS, Score, caseless_rows
from lexiscope.native.arrays import F64
from lexiscope.storage.atomic import PathLike
from lexiscope.vectors.vectors import Vectors

Pair = tuple[str, str, float]

_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d+)?")
_DELIMITERS = "\t;|,"


def evaluate_similarity(
    vectors: Vectors, path: PathLike, top: int = TOP_WORDS, encoding: str = "utf-8"
) -> Score:
    """Score on a file of word pairs, using only the `top` commonest words."""
    pairs, rows = read_pairs(path, encoding), caseless_rows(vectors, top)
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


def read_pairs(path: PathLike, encoding: str = "utf-8") -> list[Pair]:
    """Rows of two words and a rating, which is the first number after them. Whatever comes
    before the first such row is a title or a header."""
    lines = TextFile.at(Path(path).expanduser(), encoding).text().split("\n")
    readings = [[_pair(line, delimiter) for line in lines] for delimiter in _DELIMITERS]
    best = max(readings, key=lambda reading: sum(map(bool, reading)))
    if not any(best):  # spaces come last, since they also pad the other delimiters
        best = [_pair(line, " ") for line in lines]
    pairs: list[Pair] = []
    for number, (line, pair) in enumerate(zip(lines, best, strict=True), 1):
        if pair:
            pairs.append(pair)
        elif pairs and line.strip(_DELIMITERS + ' "') and not line.startswith("#"):
            raise InputError(f"{path}, line {number}: expected two words and a rating.")
    if not pairs:
        raise InputError(f"{path} has no word pairs. Each row needs two words and a rating.")
    return pairs


def _pair(line: str, delimiter: str) -> Pair | None:
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return None
    cells = [cell.strip() for cell in cells if cell.strip()]
    figures = (unicodedata.normalize("NFKC", cell) for cell in cells[2:])
    rating = next(filter(_NUMBER.fullmatch, figures), None)
    if rating is None or line.startswith("#"):
        return None
    return cells[0], cells[1], float(rating.replace(",", "."))


def _ranks(values: F64) -> F64:
    """Equal values share the mean of their ranks."""
    _, group, sizes = np.unique(values, return_inverse=True, return_counts=True)
    ranks: F64 = (sizes.cumsum() - (sizes - 1) / 2)[group]
    return ranks
