"""Ways to look at vectors, beyond a list of neighbours. Each is a method of `Vectors`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexiscope.errors import SettingError, how_many, require
from lexiscope.native.arrays import F32, largest
from lexiscope.vectors.search import unit_rows

if TYPE_CHECKING:
    from lexiscope.vectors.vectors import Vectors

_WORDS_ON_AN_AXIS = 20_000


class Point(NamedTuple):
    word: str
    x: float
    y: float


class Weighted(NamedTuple):
    word: str
    value: float


def word_map(vectors: Vectors, query: str, limit: int) -> list[Point]:
    asked = [word for _, word in vectors.lexicon.terms(query)]
    near = [neighbour.word for neighbour in vectors.similar(query, limit)]
    unit = _directions(vectors, [*asked, *map(vectors.lexicon.query_for, near)]).astype(np.float64)
    guides = unit[:4] if arrows(vectors, query) else unit
    axes = np.linalg.svd(guides - guides.mean(axis=0), full_matrices=False).Vh[:2]
    places = np.zeros((len(unit), 2))
    places[:, : len(axes)] = (unit - guides.mean(axis=0)) @ axes.T
    places *= np.where(places[0] < 0, -1, 1)  # an axis has no direction of its own
    return list(map(Point, [*asked, *near], *places.T.tolist()))


def arrows(vectors: Vectors, query: str) -> list[tuple[int, int]]:
    """For b − a + c: from a to b, and from c to the answer, as places in `word_map`."""
    signs = [sign for sign, _ in vectors.lexicon.terms(query)]
    if sorted(signs) != [-1, 1, 1] or len(vectors) < 4:
        return []
    b, c = (place for place, sign in enumerate(signs) if sign > 0)
    return [(signs.index(-1), b), (c, 3)]


def on_axis(
    vectors: Vectors, low: str, high: str, words: str | Sequence[str], limit: int
) -> list[Weighted]:
    poles = _directions(vectors, [low, high])
    length = np.linalg.norm(axis := poles[1] - poles[0])
    require(length > 1e-6, "The two poles are the same. Choose words that differ.")
    if words := [words] if isinstance(words, str) else list(words):
        places = _directions(vectors, words) @ axis / length
        return sorted(map(Weighted, words, places.tolist()), key=lambda each: each.value)
    places = unit_rows(vectors.matrix[:_WORDS_ON_AN_AXIS]) @ axis / length
    limit, order = how_many(limit, len(places)), np.argsort(places, kind="stable")
    order = np.delete(order, slice(limit // 2, len(order) - (limit + 1) // 2))
    return list(map(Weighted, vectors.vocabulary.texts(order), places[order].tolist()))


def context_probabilities(vectors: Vectors, word: str, limit: int) -> list[Weighted]:
    if vectors.context_matrix is None or vectors.settings.get("method") == "glove":
        raise SettingError(
            "These vectors do not predict contexts. Train skipgram, cbow or fasttext."
        )
    scores = (vectors.context_matrix @ vectors[word]).astype(np.float64)
    odds = np.exp(scores - scores.max())
    best = largest(odds, how_many(limit, len(odds)))
    return list(map(Weighted, vectors.vocabulary.texts(best), (odds[best] / odds.sum()).tolist()))


def subword_shares(vectors: Vectors, word: str) -> list[Weighted]:
    if (table := vectors.subword_table) is None:
        raise SettingError("These vectors have no subwords. Train fasttext, or open its .bin file.")
    whole, row = vectors[word], vectors.lexicon[word]
    if row is None:
        names, parts = table.parts(vectors.tokenizer.normalize(word))
    else:
        names, parts = table.parts(vectors.lexicon.words[row])
        names.append(f"<{vectors.lexicon.words[row]}> itself")
        parts = np.vstack([parts, table.rows[row]])
    shares = parts @ whole / (len(parts) * float(whole @ whole) or 1)
    return list(map(Weighted, names, shares.tolist()))


def _directions(vectors: Vectors, words: Sequence[str]) -> F32:
    return unit_rows([vectors[word] for word in words])
