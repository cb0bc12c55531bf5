"""Commands that look into a corpus."""

import shutil
import sys
from itertools import islice
from typing import Literal

import lexiscope as lx
from lexiscope.corpus import downloads
from lexiscope.errors import require
from lexiscope_corpora import CORPORA, PRETRAINED, SETS
from lexiscope_tui.cli.options import (
    READING,
    TOKENIZING,
    Corpora,
    FileName,
    Files,
    Json,
    Limit,
    MinCount,
    Reading,
    Threads,
    Tokenizing,
    row_limit,
)
from lexiscope_tui.cli.output import note, print_lines, print_record, print_rows, reporting


def stats(
    *corpus: Corpora,
    commonest: int | None = None,
    min_count: MinCount = 1,
    tokenizing: Tokenizing = TOKENIZING,
    reading: Reading = READING,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Size, types, and the Zipf and Heaps fits of a corpus.

    Example: lexiscope stats notes/

    Parameters
    ----------
    commonest
        List this many of the commonest tokens instead, with their counts (0: all).
    """
    require((commonest or 0) >= 0, "--commonest must be 0 (all) or more.")
    with reporting() as progress:
        tokenized = lx.tokenize_corpus(
            reading.corpus(*corpus),
            tokenizing.choice(),
            min_count=min_count,
            threads=threads,
            progress=progress,
        )
    measured = lx.CorpusStats.of(tokenized)
    if commonest is None:
        print_record(measured.summary(), json)
    else:
        rows = measured.commonest(0, commonest or len(measured.ranked_ids))
        print_rows(["token", "count"], rows, json, tokens=["token"])


def search(
    corpus: list[FileName],
    phrase: str,
    /,
    *,
    continuations: bool = False,
    longest_suffix: bool = False,
    sort: Literal["corpus", "right"] = "corpus",
    width: int | None = None,
    limit: Limit = 0,
    tokenizing: Tokenizing = TOKENIZING,
    reading: Reading = READING,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Every occurrence of a phrase, in its context.

    Example: lexiscope search notes/ "of the world" --limit 20

    Parameters
    ----------
    corpus
        Files, folders, globs, catalogue names, or - for standard input.
    phrase
        Any number of tokens. <s> and </s> stand for the ends of a sequence.
    continuations
        Count the tokens that follow it instead.
    longest_suffix
        Look for as much of the end of the phrase as the corpus holds.
    sort
        right groups the lines by what follows the phrase.
    width
        The characters of context on each side: 60, or what fits the terminal.
    """
    require(phrase.strip(), "Give a phrase to search for.")
    try:
        text, tokenizer = reading.corpus(*corpus), tokenizing.choice()
    except lx.InputError as error:
        raise lx.InputError(str(error) + " Put a phrase in quotes." * (len(corpus) > 1)) from None
    with reporting() as progress:
        tokenized = lx.tokenize_corpus(text, tokenizer, threads=threads, progress=progress)
        index = lx.CorpusIndex.of(tokenized, threads=threads, progress=progress)
    if longest_suffix:
        phrase = index.longest_suffix(phrase).text
    concordance = index.search(phrase, sort=sort)
    if continuations:
        rows = index.continuations(phrase, limit)
        print_rows(["token", "count"], rows, json, tokens=["token"])
    else:
        if width is None:
            fitting = (shutil.get_terminal_size().columns - len(phrase) - 10) // 2
            width = min(max(fitting, 10), 60) if sys.stdout.isatty() and not json else 60
        lines = islice(concordance.lines(width), row_limit(limit))
        print_rows(["left", "match", "right"], lines, json, right_aligned=["left"])
    if not concordance:
        note("The corpus does not hold that phrase.")


def tokenize(
    *file: Files,
    tokenizing: Tokenizing = TOKENIZING,
    reading: Reading = READING,
    json: Json = False,
) -> None:
    """Split text into tokens, a sequence to a line, as other tools expect it.

    White space inside a character or BPE token is spelled as in ARPA files: %20the.

    Example: lexiscope tokenize notes/ > tokens.txt
    """
    from lexiscope.ngram.arpa.spelling import arpa_lines
    from lexiscope.tokenize.tokenized import token_texts

    with reporting(bar=not sys.stdout.isatty()) as progress:
        text, tokenizer = reading.text(*file), tokenizing.choice()
        if json:
            print_rows(["tokens"], zip(token_texts(text, tokenizer, progress)), json)
        else:
            print_lines(arpa_lines(text, tokenizer, progress))


def corpora(*name: str, json: Json = False) -> None:
    """List the corpora, evaluation sets and vectors that can be named in place of a file.

    Example: lexiscope corpora --json

    Parameters
    ----------
    name
        Names to download now, for use with no network. Otherwise that happens on first use.
    """
    kinds = {"corpus": CORPORA, "set": SETS, "vectors": PRETRAINED}
    entries = {key: (kind, entry) for kind, some in kinds.items() for key, entry in some.items()}
    for each in name:
        require(each in entries, f"The catalogue has no {each}. `lexiscope corpora` lists it.")
    with reporting(bar=bool(name)) as progress:
        for each in name:
            downloads.fetch(entries[each][1], progress)
    rows = [
        (entry.name, kind, downloads.is_here(entry), entry.summary, entry.unit, entry.credit)
        for kind, entry in map(entries.__getitem__, name or entries)
    ]
    print_rows(["name", "kind", "here", "summary"], rows, json, json_only=["unit", "credit"])
