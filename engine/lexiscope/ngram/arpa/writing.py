"""A model in, an ARPA file out, as KenLM accepts it.

Each line has an n-gram's final probability, and the weight that it gives the order below when it
is a context. That is exact for an interpolating method as well as for one that backs off.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexiscope.errors import require
from lexiscope.language.markers import with_markers
from lexiscope.native.arrays import F64, U32
from lexiscope.native.threads import in_order
from lexiscope.ngram.arpa.printing import Printer
from lexiscope.ngram.arpa.spelling import arpa_words, tokenizer_beside
from lexiscope.ngram.estimator import Estimator
from lexiscope.ngram.smoothing.settings import Smoothing
from lexiscope.storage.atomic import PathLike, user_path, write_atomically
from lexiscope.tokenize.lookup import UNKNOWN
from lexiscope.tokenize.piece_table import PieceTable
from lexiscope.tokenize.whitespace import Whitespace

if TYPE_CHECKING:
    from lexiscope.ngram.model import NgramModel

LOG_ZERO = -99

_WINDOW = 1 << 15


class _Order(NamedTuple):
    """What the next order up needs, for each row of this one."""

    probabilities: F64
    suffixes: U32


def check_expressible(smoothing: Smoothing | None, boundaries: bool) -> None:
    refusal = "ARPA cannot express this model: {}. Save it as .lxs, or {}."
    require(boundaries, refusal.format("it has no <s> and </s>", "train with boundaries"))
    if smoothing:
        require(
            smoothing.method not in ("mle", "laplace"),
            refusal.format(
                f"ARPA backs off to shorter contexts, which {smoothing.method} never does",
                "use another --smoothing",
            ),
        )
        require(
            not smoothing.closed_vocabulary,
            refusal.format("an unknown word has probability 0", "leave --closed-vocabulary out"),
        )


def write_arpa(model: NgramModel, path: PathLike) -> None:
    check_expressible(model.smoothing, model.boundaries)
    tokenizer = model.tokenizer
    words = with_markers(arpa_words(tokenizer)).spellings
    require(
        PieceTable(len(words)).add(words)[-1] == len(words) - 1 and words.lengths.all(),
        "ARPA cannot express this model: two of its tokens are spelled alike. Save it as .lxs.",
    )
    with write_atomically(path) as file:
        file.writelines(_sections(model.estimator, Printer(words), tokenizer.unknown_id is None))
        beside = tokenizer_beside(user_path(path))
        if beside.exists() or not isinstance(tokenizer, Whitespace) or tokenizer.lowercase:
            tokenizer.save(beside)


def _sections(
    estimator: Estimator, printer: Printer, lacks_unknown: bool
) -> Iterator[bytes | memoryview]:
    lengths = [estimator.trie.length(n) for n in range(1, estimator.order + 1)]
    declared = [lengths[0] + lacks_unknown, *(lengths[1:] or [0])]  # KenLM needs two orders
    yield b"\\data\\\n"
    yield from (b"ngram %d=%d\n" % each for each in enumerate(declared, 1))
    below = _Order(np.zeros(0), np.zeros(0, np.uint32))
    for n, length in enumerate([*lengths, 0][: len(declared)], 1):
        yield b"\n\\%d-grams:\n" % n
        if n == 1 and lacks_unknown:
            yield f"{LOG_ZERO}\t{UNKNOWN}\t0\n".encode()
        kept = length if n < estimator.order else 0
        this = _Order(np.empty(kept), np.empty(kept, np.uint32))
        lines = partial(_lines, estimator, printer, n, below, this)
        yield from in_order(lines, range(0, length, _WINDOW))
        below = this
    yield b"\n\\end\\\n"


def _lines(
    estimator: Estimator, printer: Printer, n: int, below: _Order, this: _Order, start: int
) -> memoryview:
    trie = estimator.trie
    window = slice(start, min(start + _WINDOW, trie.length(n)))
    rows = np.arange(start, window.stop)
    ngrams, contexts = trie.ngrams(n, rows), trie.contexts_of(n, rows)
    if n == 1:
        suffixes = contexts
        probabilities = estimator.unigrams.take(rows, mode="clip") * (rows <= trie.size)
    else:
        last = trie.words(n)[window]
        suffixes = trie.find(n - 1, below.suffixes.take(contexts).astype(np.int64), last)
        terms = estimator.terms(n, contexts, rows)
        probabilities = estimator.combine(terms, rows, below.probabilities.take(suffixes))
    backoffs = np.zeros(0)
    if n < estimator.order:
        this.probabilities[window], this.suffixes[window] = probabilities, np.maximum(suffixes, 0)
        backoffs = _log10(estimator.terms(n + 1, rows, np.full(len(rows), -1)).weight)
    return printer.lines(ngrams, np.minimum(_log10(probabilities), 0), backoffs)


def _log10(values: F64) -> F64:
    with np.errstate(all="ignore"):
        log10 = np.log10(values)
    if np.isfinite(log10).all():
        return log10
    return np.nan_to_num(log10, nan=LOG_ZERO, neginf=LOG_ZERO, posinf=-LOG_ZERO)
