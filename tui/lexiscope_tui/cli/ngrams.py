"""Commands for n-gram models."""

from itertools import islice
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import lexiscope as lx
from lexiscope.native.memory import byte_count
from lexiscope.ngram.arpa.writing import check_expressible
from lexiscope.ngram.rows import Sort
from lexiscope.ngram.smoothing.settings import MethodName
from lexiscope_tui.cli.options import (
    OPENING,
    READING,
    TOKENIZING,
    Cluster,
    Corpora,
    FileName,
    Json,
    Limit,
    Memory,
    MinCount,
    Opening,
    Output,
    Reading,
    ScratchFolder,
    Threads,
    Tokenizing,
    check_destination,
    joining,
    note_companion,
    numbers,
    row_limit,
)
from lexiscope_tui.cli.output import note, print_rows, reporting


def train_ngram(
    *corpus: Corpora,
    output: Output,
    order: int = 3,
    smoothing: MethodName = "kneser-ney",
    alpha: float | None = None,
    lambdas: str | None = None,
    valid: FileName | None = None,
    prune: str = "0",
    min_count: MinCount = 1,
    closed_vocabulary: bool = False,
    boundaries: Annotated[bool, Parameter(negative="--no-boundaries")] = True,
    tokenizing: Tokenizing = TOKENIZING,
    reading: Reading = READING,
    threads: Threads = None,
    cluster: Cluster = None,
    memory: Memory = None,
    scratch: ScratchFolder = None,
) -> None:
    """Count n-grams and smooth them into a language model.

    Example: lexiscope train ngram notes/ --order 5 -o model.lxs

    Parameters
    ----------
    order
        The n of the longest n-grams.
    smoothing
        How to give probability to what was never seen. kneser-ney is the modified form.
    alpha
        What laplace adds to each count (1), or stupid-backoff's factor (0.4).
    lambdas
        The weights of interpolation, highest order first, as in 0.6,0.3,0.1.
    valid
        Held-out text on which to tune the weights of interpolation.
    prune
        Drop n-grams seen this often or less: one count for all orders above 1, or one for each
        order from 1 up, as in 0,0,1.
    closed_vocabulary
        Allow for no unknown token, as textbook examples do.
    boundaries
        Mark the start and end of each sequence, and predict the end.
    """
    text = reading.corpus(*corpus)
    held_out = reading.corpus(valid) if valid else None
    check_destination(output, lx.NgramModel, text, tokenizing.tokenizer, valid or "")
    if output.lower().endswith(".arpa"):
        check_expressible(lx.Smoothing(smoothing, closed_vocabulary=closed_vocabulary), boundaries)
    bound = byte_count(memory, "--memory")
    with joining(cluster, threads) as client, reporting() as progress:
        model = lx.NgramModel.train(
            text,
            order,
            smoothing,
            alpha=alpha,
            lambdas=None if lambdas is None else numbers(lambdas, "--lambdas", float),
            valid=held_out,
            prune=numbers(prune, "--prune", int),
            closed_vocabulary=closed_vocabulary,
            boundaries=boundaries,
            tokenizer=tokenizing.choice(),
            min_count=min_count,
            threads=threads,
            progress=progress,
            cluster=client,
            memory=bound,
            scratch=scratch or Path(output).parent,
        )
        progress.start("Saving")
        model.save(output)
    note(f"Saved {output}: {model.label}, {sum(model.describe()['ngrams']):,} n-grams.")
    note_companion(output)


def ngrams(
    model: FileName,
    /,
    *,
    order: int | None = None,
    context: str = "",
    pattern: str = "",
    min_count: int = 1,
    max_count: int | None = None,
    unseen: bool = False,
    sort: Sort = "count",
    reverse: bool = False,
    limit: Limit = 0,
    opening: Opening = OPENING,
    json: Json = False,
) -> None:
    """List a model's n-grams, with their counts and probabilities.

    Example: lexiscope ngrams model.lxs --context "of the" --limit 20

    Parameters
    ----------
    model
        An n-gram model.
    order
        Which n-grams. The longest, or those that the context or pattern spells, if not given.
    context
        Only those in which this text comes before the last token.
    pattern
        Only those that begin so, where a star is any token: "of * people".
    min_count
        Only those seen at least this often.
    max_count
        Only those seen at most this often.
    unseen
        Add the tokens that never followed the context.
    sort
        association (log-likelihood ratio) and pmi find collocations among bigrams.
    reverse
        Turn the order round.
    """
    opened = opening.model(model, lx.NgramModel)
    with reporting() as progress:
        table = lx.NgramTable(
            opened,
            order,
            context=context,
            pattern=pattern,
            min_count=min_count,
            max_count=max_count,
            unseen=unseen,
            sort=sort,
            reverse=reverse,
            progress=progress,
        )
    if not table and opened.tokenizer.keeps_spacing:
        note("No n-gram matches. In this model a token may begin with a space.")
    rows = ((row.ngram, row.count, row.prob, row.raw, row.tokens) for row in table)
    columns = ["ngram", "count", "prob"]
    print_rows(columns, islice(rows, row_limit(limit)), json, json_only=["raw", "tokens"])
