"""Training word vectors. Every contender's vectors are scored by the same code."""

import subprocess
from collections.abc import Sequence
from functools import partial
from typing import Any

from benchmarks.job import Figures, Job, Peer, Trial

DIM, MIN_COUNT = 100, 5
# Both contenders run at the default rate of the method's own tool.
WORD2VEC = {"window": 5, "negative": 5, "sample": 1e-4, "epochs": 3}
RATES = {"skipgram": 0.025, "cbow": 0.05}
FASTTEXT = WORD2VEC | {"epochs": 1, "learning_rate": 0.05}
GLOVE = {"window": 10, "epochs": 3, "x_max": 10, "learning_rate": 0.05}
ANALOGY_WORDS = 30_000


def ours(method: str, settings: dict[str, Any], trial: Trial) -> None:
    import lexiscope as lx

    with trial.timed():
        vectors = lx.Vectors.train(
            lx.Corpus.read(trial.data.tokens()),
            method,
            tokenizer="whitespace",
            dim=DIM,
            min_count=MIN_COUNT,
            threads=trial.threads,
            seed=trial.seed,
            **settings,
        )
    _leave(trial, vectors.words, vectors.matrix)


def gensim(method: str, trial: Trial) -> None:
    from gensim.models import Word2Vec

    with trial.timed():
        model = Word2Vec(
            corpus_file=str(trial.data.tokens()),
            sg=int(method == "skipgram"),
            vector_size=DIM,
            min_count=MIN_COUNT,
            alpha=RATES[method],
            workers=trial.threads,
            seed=trial.seed,
            **WORD2VEC,
        )
    _leave(trial, model.wv.index_to_key, model.wv.vectors)


def facebook(trial: Trial) -> None:
    import fasttext

    with trial.timed():
        model = fasttext.train_unsupervised(
            str(trial.data.tokens()), "skipgram", epoch=FASTTEXT["epochs"], thread=trial.threads
        )
    _leave(trial, model.words, [model.get_word_vector(word) for word in model.words])


def stanford(trial: Trial) -> None:
    import numpy as np

    def run(command: str, source: Any, output: str) -> None:
        with (trial.folder / source).open("rb") as given, (trial.folder / output).open("wb") as out:
            subprocess.run(command.split(), stdin=given, stdout=out, cwd=trial.folder, check=True)

    text = trial.data.tokens()
    with trial.timed():
        run(f"vocab_count -min-count {MIN_COUNT}", text, "vocabulary")
        run(
            f"cooccur -memory 4 -vocab-file vocabulary -window-size {GLOVE['window']}",
            text,
            "counts",
        )
        run(f"shuffle -memory 4 -seed {trial.seed}", "counts", "shuffled")
        run(
            f"glove -input-file shuffled -vocab-file vocabulary -save-file vectors -binary 1 "
            f"-vector-size {DIM} -iter {GLOVE['epochs']} -x-max {GLOVE['x_max']} "
            f"-eta {GLOVE['learning_rate']} -threads {trial.threads} -seed {trial.seed}",
            "vocabulary",
            "log",
        )
    words = [
        line.split()[0].decode() for line in (trial.folder / "vocabulary").read_bytes().splitlines()
    ]
    both = np.fromfile(trial.folder / "vectors.bin").reshape(2, len(words), DIM + 1)
    _leave(trial, words, both.sum(axis=0)[:, :DIM])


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
    analogies, _ = lx.evaluate_vectors(vectors, sets / "questions-words.txt", top=ANALOGY_WORDS)
    return {
        "WordSim-353": lx.evaluate_vectors(vectors, sets / "wordsim353.tab")[0].score,
        "SimLex-999": lx.evaluate_vectors(vectors, sets / "SimLex-999.txt")[0].score,
        "analogies": analogies.score,
    }


JOBS = [
    *(
        Job(
            method,
            f"{title}: 100-d, window 5, 5 negatives, sample 1e-4, 3 epochs",
            partial(ours, method, WORD2VEC | {"learning_rate": RATES[method]}),
            [Peer("gensim", partial(gensim, method), modules=["gensim"])],
            judge=quality,
        )
        for method, title in (("skipgram", "Skip-gram"), ("cbow", "CBOW"))
    ),
    Job(
        "fasttext",
        "fastText skip-gram: its defaults, 1 epoch",
        partial(ours, "fasttext", FASTTEXT),
        [Peer("fastText", facebook, modules=["fasttext"])],
        judge=quality,
    ),
    Job(
        "glove",
        "GloVe: 100-d, window 10, x_max 10, 3 iterations, from the text",
        partial(ours, "glove", GLOVE),
        [Peer("Stanford", stanford, ["numpy"], ["vocab_count", "cooccur", "shuffle", "glove"])],
        judge=quality,
    ),
]
