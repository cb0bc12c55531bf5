"""Commands for word vectors."""

from typing import Annotated

from cyclopts import Parameter

import lexiscope as lx
from lexiscope_tui.cli.options import (
    READING,
    TOKENIZING,
    Corpora,
    Json,
    Limit,
    Output,
    Reading,
    Threads,
    Tokenizing,
    check_destination,
)
from lexiscope_tui.cli.output import note, print_rows, reporting

VectorsFile = Annotated[str, Parameter(help="A file of word vectors.")]

_COLUMNS = ["word", "similarity", "frequency"]


def train_skipgram(
    *corpus: Corpora,
    output: Output,
    dim: int | None = None,
    window: int | None = None,
    negative: int | None = None,
    sample: float | None = None,
    epochs: int | None = None,
    min_count: int | None = None,
    learning_rate: float | None = None,
    seed: int | None = None,
    tokenizing: Tokenizing = TOKENIZING,
    reading: Reading = READING,
    threads: Threads = None,
) -> None:
    """Learn word vectors by skip-gram with negative sampling.

    Parameters
    ----------
    dim
        Numbers in each vector (100).
    window
        How many words each way count as near (5).
    negative
        Random words to tell each true one from (5).
    sample
        Words more frequent than this are often skipped; 0 keeps all (1e-4, more for a small text).
    epochs
        Passes over the text (5, more for a small text).
    min_count
        Rarer words get no vector (5, less for a small text).
    learning_rate
        The size of the first steps, which falls to zero (0.05).
    seed
        With --threads 1, the same seed gives the same bytes (1).
    """
    text = reading.corpus(*corpus)
    check_destination(output, lx.Vectors, text, tokenizing.tokenizer)
    with reporting() as progress:
        vectors = lx.Vectors.train(
            text,
            "skipgram",
            dim=dim,
            window=window,
            negative=negative,
            sample=sample,
            epochs=epochs,
            min_count=min_count,
            learning_rate=learning_rate,
            seed=seed,
            tokenizer=tokenizing.choice(),
            threads=threads,
            progress=progress,
        )
        progress.start("Saving")
        vectors.save(output)
    first, last = vectors.losses[0], vectors.losses[-1]
    note(f"Saved {output}: {vectors.label}, {len(vectors):,} words, loss {first:.3f} → {last:.3f}.")


def similar(vectors: VectorsFile, /, *word: str, limit: Limit = 10, json: Json = False) -> None:
    """List the nearest words by cosine.

    Parameters
    ----------
    word
        A word, or a sum such as king - man + woman.
    """
    print_rows(_COLUMNS, lx.load(vectors, lx.Vectors).similar(" ".join(word), limit), json)


def analogy(
    vectors: VectorsFile, a: str, b: str, c: str, /, *, limit: Limit = 10, json: Json = False
) -> None:
    """A is to B as C is to what?

    Parameters
    ----------
    a
        For example, man.
    b
        For example, king.
    c
        For example, woman.
    """
    print_rows(_COLUMNS, lx.load(vectors, lx.Vectors).analogy(a, b, c, limit), json)
