"""Commands that train word vectors."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from cyclopts import Parameter

import lexiscope as lx
from lexiscope.native.memory import byte_count
from lexiscope_tui.cli.options import (
    READING,
    TOKENIZING,
    Cluster,
    Corpora,
    FileName,
    Memory,
    Output,
    Reading,
    ScratchFolder,
    Threads,
    Tokenizing,
    check_destination,
    joining,
)
from lexiscope_tui.cli.output import note, reporting


@Parameter(name="*", group="Parameters")
@dataclass(frozen=True, kw_only=True)
class Common:
    output: Output
    dim: int | None = None
    """Numbers in each vector (100)."""
    window: int | None = None
    """How many words each way count as near (5; for GloVe 10)."""
    min_count: int | None = None
    """Rarer words get no vector (5, less for a small text)."""
    seed: int | None = None
    """With --threads 1, the same seed gives the same bytes (1)."""
    threads: Threads = None


@Parameter(name="*", group="Learning")
@dataclass(frozen=True, kw_only=True)
class Predicting:
    negative: int | None = None
    """Random words to tell each true one from (5)."""
    sample: float | None = None
    """Words more frequent than this are often skipped; 0 keeps all (1e-4, more for a small
    text)."""
    epochs: int | None = None
    """Passes over the text (5, more for a small text)."""
    learning_rate: float | None = None
    """The size of the first steps, which falls to zero (0.05)."""
    resume: FileName | None = None
    """A model to go on from, with its tokenizer. New words are added."""


@Parameter(name="*", group="Counting")
@dataclass(frozen=True, kw_only=True)
class Counting:
    cluster: Cluster = None
    memory: Memory = None
    scratch: ScratchFolder = None


PREDICTING, COUNTING = Predicting(), Counting()


def train_skipgram(
    *corpus: Corpora,
    common: Common,
    predicting: Predicting = PREDICTING,
    tokenizing: Tokenizing = TOKENIZING,
    reading: Reading = READING,
) -> None:
    """Learn word vectors by skip-gram with negative sampling.

    Example: lexiscope train skipgram notes/ -o vectors.lxs
    """
    _train("skipgram", reading.corpus(*corpus), tokenizing, **asdict(common), **asdict(predicting))


def train_cbow(
    *corpus: Corpora,
    common: Common,
    predicting: Predicting = PREDICTING,
    tokenizing: Tokenizing = TOKENIZING,
    reading: Reading = READING,
) -> None:
    """Learn word vectors by predicting each word from those around it.

    Example: lexiscope train cbow notes/ --dim 50 -o cbow.vec
    """
    _train("cbow", reading.corpus(*corpus), tokenizing, **asdict(common), **asdict(predicting))


def train_fasttext(
    *corpus: Corpora,
    common: Common,
    min_n: int | None = None,
    max_n: int | None = None,
    buckets: int | None = None,
    predicting: Predicting = PREDICTING,
    tokenizing: Tokenizing = TOKENIZING,
    reading: Reading = READING,
) -> None:
    """Learn vectors for subwords too, so that unseen words get one.

    Example: lexiscope train fasttext notes/ --buckets 100000 -o fasttext.bin

    Parameters
    ----------
    min_n
        Characters in the shortest subwords (3).
    max_n
        Characters in the longest (6).
    buckets
        Subwords are hashed to this many vectors (2,000,000).
    """
    given: dict[str, Any] = asdict(common) | asdict(predicting) | {"min_n": min_n, "max_n": max_n}
    _train("fasttext", reading.corpus(*corpus), tokenizing, buckets=buckets, **given)


def train_glove(
    *corpus: Corpora,
    common: Common,
    epochs: int | None = None,
    learning_rate: float | None = None,
    x_max: float | None = None,
    counting: Counting = COUNTING,
    tokenizing: Tokenizing = TOKENIZING,
    reading: Reading = READING,
) -> None:
    """Fit word vectors to the logarithms of co-occurrence counts.

    Example: lexiscope train glove notes/ -o glove.vec

    Parameters
    ----------
    epochs
        Passes over the counts (15, more for a small text).
    learning_rate
        The size of AdaGrad's first steps (0.05).
    x_max
        Pairs that are rarer than this count for less (10).
    """
    given: dict[str, Any] = asdict(common) | {
        "epochs": epochs,
        "learning_rate": learning_rate,
        "x_max": x_max,
    }
    _train("glove", reading.corpus(*corpus), tokenizing, counting=counting, **given)


def train_svd(
    *corpus: Corpora,
    common: Common,
    weighting: Literal["ppmi", "raw", "sqrt", "log"] = "ppmi",
    counting: Counting = COUNTING,
    tokenizing: Tokenizing = TOKENIZING,
    reading: Reading = READING,
) -> None:
    """Get word vectors by factoring the co-occurrence matrix.

    Example: lexiscope train svd notes/ --weighting sqrt -o svd.vec

    Parameters
    ----------
    weighting
        What to factor: positive PMI, the counts (SVD), their roots (SVD-S) or logs (SVD-L).
    """
    _train(
        "svd",
        reading.corpus(*corpus),
        tokenizing,
        counting=counting,
        weighting=weighting,
        **asdict(common),
    )


def _train(
    method: str,
    text: lx.Corpus,
    tokenizing: Tokenizing,
    output: str,
    resume: FileName | None = None,
    counting: Counting = COUNTING,
    **settings: Any,
) -> None:
    check_destination(output, lx.Vectors, text, tokenizing.tokenizer, *filter(None, [resume]))
    memory = byte_count(counting.memory, "--memory")
    with joining(counting.cluster, settings["threads"]) as client, reporting() as progress:
        vectors = lx.Vectors.train(
            text,
            method,
            resume=lx.load(resume, lx.Vectors, progress=progress) if resume else None,
            tokenizer=tokenizing.choice(),
            progress=progress,
            cluster=client,
            memory=memory,
            scratch=counting.scratch or Path(output).parent,
            **settings,
        )
        progress.start("Saving")
        vectors.save(output)
    first_and_last = [f"{each:.3f}" for each in vectors.losses[:1] + vectors.losses[1:][-1:]]
    loss = f", loss {' → '.join(first_and_last)}" if first_and_last else ""
    note(f"Saved {output}: {vectors.label}, {len(vectors):,} words{loss}.")
