"""Commands that learn, list and edit the merges of a byte-pair encoding."""

from itertools import islice
from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

import lexiscope as lx
from lexiscope.errors import require
from lexiscope.loading import model_file
from lexiscope.storage.atomic import check_output
from lexiscope_tui.cli.options import (
    READING,
    Cluster,
    Corpora,
    FileName,
    FileSplit,
    Json,
    Limit,
    Output,
    Reading,
    SplitName,
    Threads,
    TokenizerFile,
    check_destination,
    joining,
    row_limit,
)
from lexiscope_tui.cli.output import note, print_rows, reporting

SpecialTokens = Annotated[
    tuple[str, ...], Parameter(help="A special token, such as <|endoftext|>. Repeat for more.")
]


def train_bpe(
    *corpus: Corpora,
    output: Output,
    vocab_size: int | None = None,
    merges: int | None = None,
    level: Literal["byte", "char"] | None = None,
    split: SplitName | None = None,
    special_token: SpecialTokens = (),
    lowercase: bool = False,
    min_count: int = 1,
    word_counts: bool = False,
    base: Annotated[FileName | None, Parameter(name="--from")] = None,
    reading: Reading = READING,
    threads: Threads = None,
    cluster: Cluster = None,
) -> None:
    """Learn a byte-pair encoding. It reads whole documents unless given --unit.

    Example: lexiscope train bpe notes/ --vocab-size 1000 -o tokenizer.json

    Parameters
    ----------
    vocab_size
        Stop at this many tokens in all. 8,000 unless --merges is given.
    merges
        Stop after this many merges.
    level
        Start from bytes (the default), or from characters and </w> as the lecture does.
    split
        The pattern that cuts text into pieces, at byte level. o200k unless given.
    lowercase
        Fold case.
    min_count
        Merge no pair that is rarer.
    word_counts
        The corpus has a word and its count on each line.
    base
        Continue this tokenizer. Its tokens keep their ids.
    """
    from lexiscope.tokenize.bpe.word_counts import read_word_counts

    text = reading.corpus(*corpus)
    check_destination(output, lx.BPE, text, str(model_file(base)) if base else "")
    ending = Path(output).suffix.lower()
    require(level != "char" or ending == ".lxs", "Only a .lxs file holds --level char.")
    require(not lowercase or ending != ".tiktoken", "A .tiktoken file cannot hold --lowercase.")
    with joining(cluster, threads) as client, reporting() as progress:
        source = read_word_counts(text) if word_counts else text
        if base is None:
            bpe = lx.BPE.train(
                source,
                vocab_size,
                merges=merges,
                level=level or "byte",
                split=split,
                special_tokens=special_token,
                lowercase=lowercase,
                min_count=min_count,
                threads=threads,
                progress=progress,
                cluster=client,
            )
        else:
            start = lx.load(base, lx.BPE, split=split).with_tokens(special_token)
            require(
                level in (None, start.level)
                and split in (None, start.pipeline.split_label)
                and (not lowercase or start.normalize("A") == "a"),
                f"{base} keeps its own level, split and case. Leave those flags out.",
            )
            bpe = start.continued(
                source,
                vocab_size,
                merges=merges,
                min_count=min_count,
                threads=threads,
                progress=progress,
                cluster=client,
            )
    _save(bpe, output)


def edit(
    tokenizer: TokenizerFile,
    /,
    *,
    output: Output,
    merges: int | None = None,
    special_token: SpecialTokens = (),
    add_token: tuple[str, ...] = (),
    split: FileSplit = None,
) -> None:
    """Copy a BPE tokenizer with fewer merges, or with added tokens.

    Example: lexiscope edit tokenizer.json --merges 100 -o smaller.json

    Parameters
    ----------
    merges
        Keep only the first so many merges.
    add_token
        A string that is always one token. Repeat for more.
    """
    check_output(output, [model_file(tokenizer)])
    bpe = lx.load(tokenizer, lx.BPE, split=split)
    bpe = bpe if merges is None else bpe.truncated(merges)
    _save(bpe.with_tokens(special_token).with_tokens(add_token, special=False), output)


def merges(
    tokenizer: TokenizerFile,
    /,
    *,
    on: FileName | None = None,
    limit: Limit = 0,
    split: FileSplit = None,
    reading: Reading = READING,
    json: Json = False,
) -> None:
    """List a BPE tokenizer's merges, in order.

    Example: lexiscope merges tokenizer.json --limit 20

    Parameters
    ----------
    on
        Take the counts from this corpus, and add its bytes per token after each merge.
    """
    bpe = lx.load(tokenizer, lx.BPE, split=split)
    most, tokens = row_limit(limit), ("left", "right", "token")
    if on is None:
        rows = ((*merge[:3], merge.count, *merge[3:5]) for merge in bpe.merges(0, most))
        print_rows(["step", "left", "right", "count", "token", "id"], rows, json, tokens=tokens)
        return
    with reporting() as progress:
        history = bpe.history(reading.corpus(on), progress=progress)
    print_rows(history.COLUMNS, islice(history.rows(), most), json, tokens=tokens)


def pairs(
    tokenizer: TokenizerFile,
    /,
    *corpus: Corpora,
    step: int | None = None,
    limit: Limit = 10,
    split: FileSplit = None,
    reading: Reading = READING,
    json: Json = False,
) -> None:
    """List the commonest pairs in a corpus after a step of BPE: the rivals for the next merge.

    Example: lexiscope pairs tokenizer.json notes/ --step 3

    Parameters
    ----------
    step
        How many merges have been made. All of them if not given.
    """
    bpe, most = lx.load(tokenizer, lx.BPE, split=split), row_limit(limit) or 0
    with reporting() as progress:
        history = bpe.history(reading.corpus(*corpus), progress=progress)
    rows = history.next_pairs(history.steps if step is None else step, most)
    print_rows(["left", "right", "count", "chosen"], rows, json, tokens=("left", "right"))


def _save(bpe: "lx.BPE", output: str) -> None:
    bpe.save(output)
    note(f"Saved {output}: {bpe.label}, {len(bpe.table):,} merges.")
    if Path(output).suffix.lower() == ".tiktoken":
        special = "".join(f", {token.content} as id {token.id}" for token in bpe.pipeline.added)
        note(f"The format does not hold the rest: --split {bpe.pipeline.split_label}{special}.")
