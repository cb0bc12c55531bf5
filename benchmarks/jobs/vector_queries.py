"""Loading and searching word vectors. The numbers are random: the time does not depend on them
much, and both contenders must give the same answers."""

from pathlib import Path
from typing import Any

from benchmarks.job import Figures, Job, Peer, Trial

QUERIES = 1000


def _questions(trial: Trial) -> Path:
    return trial.data.source / "evaluation" / "questions-words.txt"


def _vectors(trial: Trial, count: int, dim: int) -> tuple[list[str], Any]:
    """The words of the analogies come first. The two of a pair lean alike."""
    import numpy as np

    rows = [line.lower().split() for line in _questions(trial).read_text().splitlines()]
    pairs = dict(pair for row in rows if len(row) == 4 for pair in (row[:2], row[2:]))
    asked = sorted({word for row in rows if len(row) == 4 for word in row})
    words = asked + [f"w{i}" for i in range(count - len(asked))]
    matrix = np.random.default_rng(0).normal(0, 0.1, (count, dim)).astype(np.float32)
    for first, second in pairs.items():
        matrix[asked.index(second)] += 0.5 * matrix[asked.index(first)]
    return words, matrix


def _text_file(trial: Trial) -> Path:
    path = trial.data.work / "vectors.44k.vec"
    if not path.exists():
        words, matrix = _vectors(trial, 44_000, 300)
        numbers = " %.6f" * 300
        lines = (
            word + numbers % tuple(row) for word, row in zip(words, matrix.tolist(), strict=True)
        )
        path.with_suffix(".part").write_text("\n".join(["44000 300", *lines, ""]))
        path.with_suffix(".part").replace(path)
    return path


def _keyed(words: list[str], matrix: Any) -> Any:
    from gensim.models import KeyedVectors

    vectors = KeyedVectors(matrix.shape[1])
    vectors.add_vectors(words, matrix)
    return vectors


def our_load(trial: Trial) -> Figures:
    import lexiscope as lx

    path = _text_file(trial)
    with trial.timed():
        vectors = lx.load(path, lx.Vectors)
    return {"sum": vectors.matrix.sum(dtype=float)}


def gensim_load(trial: Trial) -> Figures:
    from gensim.models import KeyedVectors

    path = _text_file(trial)
    with trial.timed():
        vectors = KeyedVectors.load_word2vec_format(path)
    return {"sum": vectors.vectors.sum(dtype=float)}


def our_search(trial: Trial) -> Figures:
    import lexiscope as lx

    words, matrix = _vectors(trial, 400_000, 100)
    vectors = lx.Vectors.of(words, matrix)
    with trial.timed():
        found = [vectors.similar(word, 10) for word in words[:QUERIES]]
    return {"sum of cosines": sum(near[1] for each in found for near in each)}


def gensim_search(trial: Trial) -> Figures:
    words, matrix = _vectors(trial, 400_000, 100)
    vectors = _keyed(words, matrix)
    with trial.timed():
        found = [vectors.most_similar(word, topn=10) for word in words[:QUERIES]]
    return {"sum of cosines": sum(near[1] for each in found for near in each)}


def our_analogies(trial: Trial) -> Figures:
    import lexiscope as lx

    vectors = lx.Vectors.of(*_vectors(trial, 44_000, 300))
    with trial.timed():
        score, _ = lx.evaluate_vectors(vectors, _questions(trial))  # gensim tries only one rule
    return {"right": round(score.score * score.covered)}


def gensim_analogies(trial: Trial) -> Figures:
    vectors = _keyed(*_vectors(trial, 44_000, 300))
    with trial.timed():
        _, sections = vectors.evaluate_word_analogies(_questions(trial))
    return {"right": len(sections[-1]["correct"])}


JOBS = [
    Job(name, title, ours, [Peer("gensim", theirs, modules=["gensim"])])
    for name, title, ours, theirs in [
        ("vector-load", "Load 44k × 300 vectors from text", our_load, gensim_load),
        ("vector-search", "1,000 exact top-10 searches of 400k × 100", our_search, gensim_search),
        ("analogies", "19,544 analogies on 44k × 300", our_analogies, gensim_analogies),
    ]
]
