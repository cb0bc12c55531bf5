"""The command that trains a neural language model."""

from typing import Annotated, Any

from cyclopts import Parameter

import lexiscope as lx
from lexiscope.neural.training import Epoch
from lexiscope_tui.cli.options import (
    READING,
    TOKENIZING,
    Corpora,
    FileName,
    MinCount,
    Output,
    Reading,
    Threads,
    Tokenizing,
    check_destination,
)
from lexiscope_tui.cli.output import note, reporting

_Whole = Annotated[int | None, Parameter(group="Network")]
_Real = Annotated[float | None, Parameter(group="Network")]


def train_neural(
    *corpus: Corpora,
    output: Output,
    valid: FileName | None = None,
    epochs: int | None = None,
    vectors: FileName | None = None,
    checkpoint: FileName | None = None,
    resume: FileName | None = None,
    min_count: MinCount = 1,
    order: _Whole = None,
    dim: _Whole = None,
    hidden: _Whole = None,
    dropout: _Real = None,
    learning_rate: _Real = None,
    weight_decay: _Real = None,
    batch: _Whole = None,
    samples: _Whole = None,
    seed: _Whole = None,
    tokenizing: Tokenizing = TOKENIZING,
    reading: Reading = READING,
    threads: Threads = None,
) -> None:
    """Train a feed-forward neural language model.

    Example: lexiscope train neural notes/ --epochs 2 -o neural.lxs

    Parameters
    ----------
    valid
        Held-out text that picks the best epoch and stops training. A little of the corpus is set
        aside if this is not given.
    epochs
        Passes over the text, at most (8, more for a tiny text).
    vectors
        Word vectors for the embeddings to start from.
    checkpoint
        A .lxs file to write after each epoch.
    resume
        A checkpoint to go on from exactly, or a neural model to train further.
    order
        Predict each token from the order - 1 before it (5).
    dim
        Numbers in each token's embedding (128).
    hidden
        Units in the hidden layer (256).
    dropout
        The share of units silenced at each step, against overfitting (0.2).
    learning_rate
        Adam's step size, which halves whenever an epoch fails to help (0.003).
    weight_decay
        How fast weights shrink toward zero (0.05).
    batch
        Tokens in each step (512).
    samples
        Tokens that stand in for the whole vocabulary while training (512).
    seed
        With the same --threads, the same seed gives the same model (1).
    """
    settings: dict[str, Any] = {
        "order": order,
        "dim": dim,
        "hidden": hidden,
        "dropout": dropout,
        "learning_rate": learning_rate,
        "weight_decay": weight_decay,
        "batch": batch,
        "samples": samples,
        "seed": seed,
    }
    text, held_out = reading.corpus(*corpus), reading.corpus(valid) if valid else None
    inputs = tokenizing.tokenizer, valid or "", vectors or ""
    check_destination(output, lx.NeuralModel, text, *inputs, resume or "")
    if checkpoint:
        check_destination(checkpoint, lx.NeuralModel, text, *inputs)
    with reporting() as progress:
        model = lx.NeuralModel.train(
            text,
            valid=held_out,
            epochs=epochs,
            vectors=lx.load(vectors, lx.Vectors) if vectors else None,
            resume=lx.load(resume, lx.NeuralModel) if resume else None,
            checkpoint=checkpoint,
            tokenizer=tokenizing.choice(),
            min_count=min_count,
            threads=threads,
            progress=progress,
            on_epoch=_report,
            **{name: value for name, value in settings.items() if value is not None},
        )
        model.save(output)
    note(
        f"Saved {output}: {model.label}, {len(model.epochs)} epoch{'s' * (len(model.epochs) != 1)}."
    )


def _report(epoch: Epoch) -> None:
    if epoch.valid_perplexity:
        note(
            f"Epoch {epoch.number}: perplexity {epoch.train_perplexity:.1f} in training, "
            f"{epoch.valid_perplexity:.1f} on the validation text."
        )
