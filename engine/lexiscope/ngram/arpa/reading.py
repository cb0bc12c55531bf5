"""An ARPA file's entries in, a model out."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote_to_bytes

import numpy as np

from lexiscope.corpus.files import TextFile
from lexiscope.corpus.spans import Spans
from lexiscope.errors import InputError
from lexiscope.language.markers import END, START, with_markers
from lexiscope.loading import load
from lexiscope.native.arrays import F32, U32, bounds_of
from lexiscope.native.threads import in_order
from lexiscope.ngram.arpa.parsing import Lines, malformed, read_sections
from lexiscope.ngram.arpa.spelling import (
    arpa_words,
    is_escaped,
    tokenizer_beside,
)
from lexiscope.ngram.arpa.stored import StoredProbabilities
from lexiscope.ngram.model import NgramModel
from lexiscope.ngram.trie import Ngrams, Trie
from lexiscope.progress import Progress
from lexiscope.storage.record import Record
from lexiscope.tokenize.lookup import UNKNOWN, LookupTokenizer
from lexiscope.tokenize.piece_table import MISSING, PieceTable
from lexiscope.tokenize.tokenized import TokenizerChoice, choose_tokenizer
from lexiscope.tokenize.tokenizer import Tokenizer
from lexiscope.tokenize.vocabulary import Vocabulary
from lexiscope.tokenize.whitespace import Whitespace

_ABSENT_UNKNOWN = -100.0  # what KenLM gives an unknown word when a file has no <unk>


class _Order(NamedTuple):
    ngrams: Ngrams
    log10: F32
    backoff: F32

    @staticmethod
    def join(parts: list[_Order]) -> _Order:
        return _Order(*(np.concatenate(column) for column in zip(*parts, strict=True)))


def read_arpa(
    path: Path,
    tokenizer: TokenizerChoice | None = None,
    progress: Progress | None = None,
) -> NgramModel:
    """Text is read by the tokenizer given, or the one saved beside the file, or `whitespace`."""
    file, progress = TextFile.at(path), progress or Progress()
    words = PieceTable()
    orders: list[_Order] = []
    for n, section in groupby(read_sections(file, progress), lambda lines: lines.n):
        if n > len(orders) + 1:
            raise malformed(file, f"it has {n}-grams but no {n - 1}-grams")
        # Unigrams add to the table of words, which takes one thread.
        parts = in_order(partial(_numbered, words), section, 1 if n == 1 else None)
        orders.append(_Order.join(list(parts)))

    chosen = _choose(path, tokenizer, words.pieces)
    if tokenizer is None and not is_escaped(chosen) and chosen.vocabulary.id("%20") is not None:
        beside = tokenizer_beside(path).name
        progress.note(
            f"{path} seems to hold subwords. Put {beside} beside it, or give --tokenizer."
        )
    ids = _ids(chosen, words.pieces)
    orders = [order._replace(ngrams=ids[order.ngrams]) for order in orders]
    orders[0] = _every_unigram(orders[0], chosen)
    progress.start("Sorting n-grams", len(orders))
    trie = _build_trie(file, orders, chosen.size, progress)
    return NgramModel(chosen, StoredProbabilities(trie), {"source": path.name})


def _numbered(words: PieceTable, lines: Lines) -> _Order:
    entries = lines.parse()
    numbers = (words.add if lines.n == 1 else words.find)(entries.words).reshape(-1, lines.n)
    if np.any(numbers == MISSING):
        lines.check(np.all(numbers != MISSING, axis=1), "has a word that is no unigram")
    return _Order(numbers, entries.log10, entries.backoff)


def _choose(path: Path, choice: TokenizerChoice | None, words: Spans) -> Tokenizer:
    """A tokenizer whose vocabulary covers the file's words."""
    # The CMU tools write <UNK>. In a file that also has <unk>, it is a word like any other.
    unknown = "<UNK>" if Vocabulary(words).id(UNKNOWN) is None else UNKNOWN
    ordinary = words.take(Vocabulary.of([START, END, unknown]).find(words) == MISSING)

    def covers(tokenizer: Tokenizer) -> bool:
        return bool(np.all(arpa_words(tokenizer).find(ordinary) != MISSING))

    def matches(tokenizer: Tokenizer) -> bool:
        known = tokenizer.size - (tokenizer.unknown_id is not None)
        return known == len(ordinary) and covers(tokenizer)

    if choice is None and tokenizer_beside(path).is_file():
        beside = load(tokenizer_beside(path), Tokenizer)
        if matches(beside):  # or else it was left by an earlier file of this name
            return beside
    tokenizer = Whitespace() if choice is None else choose_tokenizer(choice)
    if isinstance(tokenizer, LookupTokenizer) and not matches(tokenizer):
        spellings = (ordinary[i] for i in range(len(ordinary)))
        tokens = map(unquote_to_bytes, spellings) if is_escaped(tokenizer) else spellings
        tokenizer = tokenizer.with_vocabulary(Vocabulary.of(chain([UNKNOWN], tokens)))
    if not covers(tokenizer):
        raise InputError(
            f"{path} has words that this --tokenizer lacks. Give the one that made it."
        )
    return tokenizer


def _ids(tokenizer: Tokenizer, words: Spans) -> U32:
    """The id of each word. An `<unk>` that the tokenizer has no use for is `MISSING`."""
    ids = with_markers(arpa_words(tokenizer)).find(words)
    if tokenizer.unknown_id is not None:
        ids[ids == MISSING] = tokenizer.unknown_id
    return ids


def _every_unigram(given: _Order, tokenizer: Tokenizer) -> _Order:
    """A row for every id. One that the file lacks is scored as KenLM would: as `<unk>`."""
    ids = given.ngrams[:, 0]
    unknown = given.log10[(ids == MISSING) | (ids == tokenizer.unknown_id)]
    absent = np.setdiff1d(np.arange(tokenizer.size + 2, dtype=np.uint32), ids)
    log10 = np.full(len(absent), unknown[0] if len(unknown) else _ABSENT_UNKNOWN, np.float32)
    return _Order.join([given, _Order(absent[:, None], log10, np.zeros_like(log10))])


def _build_trie(file: TextFile, orders: list[_Order], size: int, progress: Progress) -> Trie:
    levels: list[Record] = []
    while len(levels) < len(orders):
        n = len(levels) + 1
        order = orders[n - 1]
        if np.any(order.ngrams == MISSING):
            kept = np.all(order.ngrams != MISSING, axis=1)
            order = _Order(order.ngrams[kept], order.log10[kept], order.backoff[kept])
        contexts = np.zeros(len(order.ngrams), np.int64)
        if levels:
            contexts = Trie(levels, size).rows_of(order.ngrams[:, :-1])
        if np.any(contexts < 0):
            # Pruning can drop a context and keep what follows it. Put it back, and redo its order.
            orphans = np.unique(order.ngrams[contexts < 0, :-1], axis=0)
            levels.pop()
            orders[n - 2] = _Order.join([orders[n - 2], _implied(Trie(levels, size), orphans)])
            continue
        keys = contexts << 32 | order.ngrams[:, -1].astype(np.int64)
        ranking = np.argsort(keys)
        keys = keys[ranking]
        if np.any(keys[1:] == keys[:-1]):
            raise malformed(file, f"it has the same {n}-gram twice")
        if levels:
            followers = np.bincount(keys >> 32, minlength=levels[-1].settings["length"])
            children = {"children": bounds_of(followers).astype(np.uint32)}
            levels[-1] = replace(levels[-1], arrays={**levels[-1].arrays, **children})
        arrays = {"words": keys.astype(np.uint32), "log10": order.log10[ranking]}
        if n < len(orders):
            arrays["backoff"] = order.backoff[ranking]
        levels.append(Record("level", {"length": len(keys)}, arrays))
        progress.advance()
    return Trie(levels, size)


def _implied(below: Trie, ngrams: Ngrams) -> _Order:
    """Entries that change nothing: each has the probability that backing off would give it."""
    stored, contexts = StoredProbabilities(below), below.rows_of(ngrams[:, :-1])
    backoffs = np.where(contexts >= 0, below.levels[-1].arrays["backoff"][contexts], 0)
    with np.errstate(divide="ignore"):
        log10 = (backoffs + np.log10(stored.of_ngrams(ngrams[:, 1:]))).astype(np.float32)
    return _Order(ngrams, log10, np.zeros_like(log10))
