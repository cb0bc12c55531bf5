"""A model in, an ARPA file out, as KenLM accepts it.

Each line has an n-gram's final probability, and the weight that it gives the order below when it
is a context. That is exact for an interpolating method as well as for one that backs off.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexiscope.corpus.spans import PADDING, Spans
from lexiscope.errors import require
from lexiscope.language.markers import with_markers
from lexiscope.native.arrays import F64, I64, U8, U32, Out
from lexiscope.native.decimals import write_fixed
from lexiscope.native.intrinsics import at, load_word, store_word
from lexiscope.native.jit import kernel
from lexiscope.native.threads import in_order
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

_DECIMALS = 7
_WINDOW = 1 << 15
_TAB, _SPACE, _NEWLINE = b"\t \n"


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
        file.writelines(_sections(model.estimator, words, tokenizer.unknown_id is None))
        beside = tokenizer_beside(user_path(path))
        if beside.exists() or not isinstance(tokenizer, Whitespace) or tokenizer.lowercase:
            tokenizer.save(beside)


def _sections(
    estimator: Estimator, words: Spans, lacks_unknown: bool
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
        windows = (np.arange(i, min(i + _WINDOW, length)) for i in range(0, length, _WINDOW))
        yield from in_order(partial(_lines, estimator, words, n, below, this), windows)
        below = this
    yield b"\n\\end\\\n"


def _lines(
    estimator: Estimator, words: Spans, n: int, below: _Order, this: _Order, rows: I64
) -> memoryview:
    trie = estimator.trie
    ngrams, contexts = trie.ngrams(n, rows), trie.contexts_of(n, rows)
    if n == 1:
        suffixes = contexts
        probabilities = estimator.unigrams.take(rows, mode="clip") * (rows <= trie.size)
    else:
        last = trie.words(n)[rows[0] : rows[-1] + 1]
        suffixes = trie.find(n - 1, below.suffixes[contexts].astype(np.int64), last)
        terms = estimator.terms(n, contexts, rows)
        probabilities = estimator.combine(terms, rows, below.probabilities[suffixes])
    backoffs = np.zeros(0)
    if n < estimator.order:
        this.probabilities[rows], this.suffixes[rows] = probabilities, np.maximum(suffixes, 0)
        backoffs = _log10(estimator.terms(n + 1, rows, np.full(len(rows), -1)).weight)
    ids = ngrams.ravel()
    spelled = int(words.ends.take(ids).sum() - words.starts.take(ids).sum())
    text = np.empty(spelled + len(rows) * (n + 32) + PADDING, np.uint8)
    log10 = np.minimum(_log10(probabilities), 0)
    return text[: _format(ids, log10, backoffs, words.data, words.starts, words.ends, text)].data


def _log10(values: F64) -> F64:
    with np.errstate(all="ignore"):
        return np.nan_to_num(np.log10(values), nan=LOG_ZERO, neginf=LOG_ZERO, posinf=-LOG_ZERO)


@kernel
def _format(
    ids: U32, log10: F64, backoffs: F64, data: U8, starts: I64, ends: I64, text: Out[U8]
) -> int:
    n, position = len(ids) // len(log10), 0
    for row in range(len(log10)):
        position = write_fixed(text, position, log10[row], _DECIMALS)
        for column in range(n):
            text[at(position)] = _SPACE if column else _TAB
            id = ids[at(row * n + column)]
            start, length = starts[id], ends[id] - starts[id]
            for offset in range(0, length, 8):
                store_word(text, position + 1 + offset, load_word(data, start + offset))
            position += 1 + length
        if len(backoffs):
            text[at(position)] = _TAB
            position = write_fixed(text, position + 1, backoffs[row], _DECIMALS)
        text[at(position)] = _NEWLINE
        position += 1
    return position
