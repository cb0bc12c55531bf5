"""Training word vectors. Every contender's vectors are scored by the same code."""

from collections.abc import Sequence
from typing import Any

from benchmarks.job import Figures, Job, Peer, Trial

DIM, WINDOW, NEGATIVE, SAMPLE, EPOCHS, MIN_COUNT = 100, 5, 5, 1e-4, 3, 5
RATE = 0.025  # gensim's default, so that both do the same work
ANALOGY_WORDS = 30_000


def our_skipgram(trial: Trial) -> None:
    import lexiscope as lx

    with trial.timed():
        vectors = lx.Vectors.train(
            lx.Corpus.read(trial.data.tokens()),
            "skipgram",
            tokenizer="whitespace",
            dim=DIM,
            window=WINDOW,
            negative=NEGATIVE,
            sample=SAMPLE,
            epochs=EPOCHS,
            min_count=MIN_COUNT,
            learning_rate=RATE,
            threads=trial.threads,
            seed=trial.seed,
        )
    _leave(trial, vectors.words, vectors.matrix)


def gensim_skipgram(trial: Trial) -> None:
    from gensim.models import Word2Vec

    with trial.timed():
        model = Word2Vec(
            corpus_file=str(trial.data.tokens()),
            sg=1,
            vector_size=DIM,
            window=WINDOW,
            negative=NEGATIVE,
            sample=SAMPLE,
            epochs=EPOCHS,
            min_count=MIN_COUNT,
            alpha=RATE,
            workers=trial.threads,
            seed=trial.seed,
        )
    _leave(trial, model.wv.index_to_key, model.wv.vectors)


def _leave(trial: Trial, words: Sequence[str], matrix: Any) -> None:
    import numpy as np

    (trial.folder / "words").write_bytes("\n".join(words).encode())
    np.save(trial.folder / "matrix.npy", matrix)


def quality(trial: Trial) -> Figures:
    import numpy as np

    import lexiscope as lx

    words = (trial.folder / "words").read_bytes().decode().split("\n")
    vectors = lx.Vectors.of(words, np.load(trial.folder / "matrix.npy"))
    sets = trial.data.source / "evaluation"
    analogies = lx.evaluate_analogies(vectors, sets / "questions-words.txt", top=ANALOGY_WORDS)
    return {
        "WordSim-353": lx.evaluate_similarity(vectors, sets / "wordsim353.tab").score,
        "SimLex-999": lx.evaluate_similarity(vectors, sets / "SimLex-999.txt").score,
        "analogies": analogies.score,
    }


JOBS = [
    Job(
        "skipgram",
        "Skip-gram: 100-d, window 5, 5 negatives, sample 1e-4, 3 epochs",
        our_skipgram,
        [Peer("gensim", gensim_skipgram, modules=["gensim"])],
        judge=quality,
    )
]
