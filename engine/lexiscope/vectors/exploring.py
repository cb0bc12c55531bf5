"""Ways to look at vectors, beyond a list of neighbours."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lexiscope.errors import SettingError, require
from lexiscope.native.arrays import largest
from lexiscope.vectors.vectors import Vectors

MAP_NEIGHBOURS = 20


class Point(NamedTuple):
    word: str
    x: float
    y: float


class Weighted(NamedTuple):
    word: str
    value: float


def word_map(vectors: Vectors, query: str, limit: int = MAP_NEIGHBOURS) -> list[Point]:
    """A query's words and then its neighbours, on the plane that keeps them furthest apart (PCA).
    For an analogy it is the plane of the three words and the answer, so that the arrows show."""
    asked = [word for _, word in vectors.terms(query)]
    near = [neighbour.word for neighbour in vectors.similar(query, limit)]
    unit = vectors.directions([*asked, *map(vectors.query_for, near)]).astype(np.float64)
    guides = unit[:4] if arrows(vectors, query) else unit
    axes = np.linalg.svd(guides - guides.mean(axis=0), full_matrices=False).Vh[:2]
    places = np.zeros((len(unit), 2))
    places[:, : len(axes)] = (unit - guides.mean(axis=0)) @ axes.T
    places *= np.where(places[0] < 0, -1, 1)  # an axis has no direction of its own
    return [
        Point(word, x, y) for word, (x, y) in zip([*asked, *near], places.tolist(), strict=True)
    ]


def arrows(vectors: Vectors, query: str) -> list[tuple[int, int]]:
    """For b − a + c: from a to b, and from c to the answer, as places in `word_map`."""
    signs = [sign for sign, _ in vectors.terms(query)]
    if sorted(signs) != [-1, 1, 1] or len(vectors) < 4:
        return []
    b, c = (place for place, sign in enumerate(signs) if sign > 0)
    return [(signs.index(-1), b), (c, 3)]


def on_axis(
    vectors: Vectors, low: str, high: str, words: Sequence[str] = (), limit: int = 20
) -> list[Weighted]:
    """The cosine of each word with `high` − `low`, lowest first. With no words given, those of
    the commonest 20,000 that lie furthest toward each pole."""
    poles = vectors.directions([low, high])
    length = np.linalg.norm(axis := poles[1] - poles[0])
    require(length > 1e-6, "The two poles are the same. Choose words that differ.")
    if words:
        places = vectors.directions(words) @ axis / length
        order = np.argsort(places, kind="stable")
    else:
        require(limit >= 0, "--limit must be 0 (all) or more.")
        words, places = vectors.words, vectors.unit(slice(20_000)) @ axis / length
        order = np.argsort(places, kind="stable")
        if 0 < limit < len(order):
            order = np.delete(order, slice(limit // 2, len(order) - (limit + 1) // 2))
    return [Weighted(words[row], float(places[row])) for row in order]


def context_probabilities(vectors: Vectors, word: str, limit: int = 10) -> list[Weighted]:
    """Skip-gram's softmax, P(o | c) = exp(u_o·v_c) / Σ_w exp(u_w·v_c), likeliest first."""
    if vectors.contexts is None or vectors.settings.get("method") == "glove":
        raise SettingError(
            "These vectors do not predict contexts. Train skipgram, cbow or fasttext."
        )
    require(limit >= 0, "--limit must be 0 (all) or more.")
    scores = (vectors.contexts @ vectors[word]).astype(np.float64)
    odds = np.exp(scores - scores.max())
    best = largest(odds, limit or len(odds))
    return list(map(Weighted, vectors.vocabulary.texts(best), (odds[best] / odds.sum()).tolist()))


def subword_shares(vectors: Vectors, word: str) -> list[Weighted]:
    """How much of a fastText vector's length each of its parts gives. The shares sum to 1.
    A word that was seen has a row of its own, which comes last."""
    if vectors.subwords is None:
        raise SettingError("These vectors have no subwords. Train fasttext, or open its .bin file.")
    whole = vectors[word]
    spelling = (
        vectors.words[vectors.row(word)] if word in vectors else vectors.tokenizer.normalize(word)
    )
    names, parts = vectors.subwords.parts(spelling)
    if word in vectors:
        names.append(f"<{spelling}> itself")
        parts = np.vstack([parts, vectors.subwords.rows[vectors.row(word)]])
    shares = parts @ whole / (len(parts) * float(whole @ whole) or 1)
    return list(map(Weighted, names, shares.tolist()))


def shared_neighbours(first: Vectors, second: Vectors, query: str, limit: int = 10) -> list[str]:
    """The words that are among the nearest `limit` in both models."""
    theirs = {neighbour.word for neighbour in second.similar(query, limit)}
    return [neighbour.word for neighbour in first.similar(query, limit) if neighbour.word in theirs]
