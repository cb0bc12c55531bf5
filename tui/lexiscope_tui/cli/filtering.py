"""The command that keeps the probable documents of a corpus."""

import math
import sys
from typing import Annotated

from cyclopts import Parameter

import lexiscope as lx
from lexiscope.errors import require
from lexiscope.language.filtering import Bin
from lexiscope.storage.atomic import check_output
from lexiscope_tui.cli.options import (
    OPENING,
    READING,
    Cluster,
    Corpora,
    FileName,
    Json,
    ModelFile,
    Opening,
    Reading,
    Threads,
    joining,
    numbers,
)
from lexiscope_tui.cli.output import note, print_rows, reporting

_BAR_CELLS = 32


def filter_documents(
    model: ModelFile,
    /,
    *corpus: Corpora,
    output: Annotated[FileName, Parameter(alias="-o")],
    threshold: str | None = None,
    percentile: str | None = None,
    buckets: int | None = None,
    reading: Reading = READING,
    threads: Threads = None,
    cluster: Cluster = None,
    opening: Opening = OPENING,
    json: Json = False,
) -> None:
    """Keep the most probable records of JSON Lines, or sequences of text, and print a histogram.

    Example: lexiscope filter model.lxs crawl.jsonl --percentile 30 -o clean.jsonl

    Parameters
    ----------
    output
        The file to write, or - for a pipe. It is compressed if it ends in .gz, .bz2, .xz or .zst.
    threshold
        Keep those with at most this many bits per byte. Several, as in 2,2.5, make buckets.
    percentile
        Keep this many in a hundred, from the most probable: 50 if not given. Several make buckets.
    buckets
        Deal all the documents into so many files of equal share, the most probable in the first.
    """
    opened, text = opening.model(model, lx.LanguageModel), reading.corpus(*corpus)
    piped = output == "-"
    if piped:
        require(not sys.stdout.isatty(), "-o - is for a pipe. Give a file's name.")
        require(not json, "With -o -, the documents take the place of --json. Leave it out.")
    else:
        check_output(output, [model, opening.tokenizer or ""])
    limits = None if threshold is None else numbers(threshold, "--threshold", float)
    shares = None if percentile is None else numbers(percentile, "--percentile", float)
    with joining(cluster, threads) as client, reporting() as progress:
        result = opened.filter(
            text,
            sys.stdout.buffer if piped else output,
            threshold=limits,
            percentile=shares,
            buckets=buckets,
            threads=threads,
            progress=progress,
            cluster=client,
        )
    if not piped:
        _print_histogram(result.histogram, json)
    for path, documents, most in result.buckets:
        limit = f", with at most {most:.6g} bits per byte" if math.isfinite(most) else ""
        done = f"Saved {path}:" if path else "Kept"
        note(f"{done} {documents:,} of {result.documents:,} documents{limit}.")


def _print_histogram(bins: list[Bin], json: bool) -> None:
    if json or not sys.stdout.isatty():
        print_rows(Bin._fields, bins, json)
        return
    tallest = max(each.documents for each in bins)
    rows = [(_span(each), *each[2:], _bar(each, tallest)) for each in bins]
    print_rows(["bits per byte", "documents", "kept", "█ kept  ░ dropped"], rows, json)


def _span(each: Bin) -> str:
    return (
        f"{each.above:.2f} to {each.up_to:.2f}"
        if each.up_to < math.inf
        else f"over {each.above:.2f}"
    )


def _bar(each: Bin, tallest: int) -> str:
    kept, whole = (math.ceil(_BAR_CELLS * n / tallest) for n in (each.kept, each.documents))
    return ("█" * kept).ljust(whole, "░")
