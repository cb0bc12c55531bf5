"""Commands that look into a corpus."""

import lexiscope as lx
from lexiscope_corpora import CORPORA
from lexiscope_tui.cli.options import (
    READING,
    TOKENIZING,
    Corpora,
    Json,
    Reading,
    Threads,
    Tokenizing,
)
from lexiscope_tui.cli.output import print_record, print_rows, reporting


def stats(
    *corpus: Corpora,
    min_count: int = 1,
    tokenizing: Tokenizing = TOKENIZING,
    reading: Reading = READING,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Size, types, and the Zipf and Heaps fits of a corpus.

    Parameters
    ----------
    min_count
        Count rarer tokens as unknown.
    """
    with reporting() as progress:
        tokenized = lx.tokenize_corpus(
            reading.corpus(*corpus),
            tokenizing.choice(),
            min_count=min_count,
            threads=threads,
            progress=progress,
        )
    print_record(lx.CorpusStats.of(tokenized).summary(), json)


def corpora(*, json: Json = False) -> None:
    """List the corpora that can be opened by name."""
    rows = [(entry.name, entry.summary, entry.unit, entry.credit) for entry in CORPORA.values()]
    print_rows(["name", "summary"], rows, json, json_only=["unit", "credit"])
