"""Whole documents to ids, exactly as they are, in memory that does not grow with them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from lexiscope.cluster.workers import Workers
from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.spans import Block
from lexiscope.corpus.units import PASSAGES, UNITS
from lexiscope.errors import SettingError, require
from lexiscope.native.arrays import I64, U16, U32
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike, write_atomically
from lexiscope.tokenize.bpe.model import BPE
from lexiscope.tokenize.lookup import LookupTokenizer
from lexiscope.tokenize.tokenizer import Tokenizer, Tokens

if TYPE_CHECKING:
    from distributed import Client


@dataclass(frozen=True, eq=False)
class EncodedDocuments:
    """The corpus is read and encoded anew each time that its ids are asked for."""

    tokenizer: Tokenizer
    corpus: Corpus
    special: bool
    before: list[int]
    after: list[int]
    separator: list[int]
    workers: Workers

    def __iter__(self) -> Iterator[U32]:
        """The ids of each document. All but the last end in the separator."""
        held: list[U32] = []
        for ids, ends in self._runs():
            start = 0
            for end in ends.tolist():
                yield np.concatenate([*held, ids[start:end]])
                held, start = [], end
            held.append(ids[start:])

    def texts(self) -> Iterator[str]:
        if self.corpus.by_document:
            return self.corpus.documents(exact=True)
        return self.corpus.sequences()

    def rows(self, offsets: bool = False) -> Iterator[list[list[Any]]]:
        """Each document's ids and tokens. With `offsets`, each token's start and end too."""
        spelled = np.array(self.tokenizer.vocabulary.spellings.texts(), object)
        if not offsets:
            yield from ([ids.tolist(), spelled[ids].tolist()] for ids in self)
            return
        for ids, text in zip(self, self.texts(), strict=True):
            places = self.tokenizer.offsets(text, special=self.special)
            starts, ends = np.array(places, np.int64).reshape(-1, 2).T.tolist()
            yield [ids.tolist(), spelled[ids].tolist(), starts, ends]

    def runs(self) -> Iterator[U32]:
        """All the ids, in runs of no great length."""
        return (ids for ids, _ in self._runs())

    def array(self) -> U16 | U32:
        """All the ids, in the narrowest unsigned type that holds any of the tokenizer's."""
        # A generous guess costs nothing: memory that is never written is never taken.
        ids: U32 = np.empty(self.corpus.size // 2, self._element)
        count = 0
        for run in self.runs():
            if count + len(run) > len(ids):
                ids.resize(2 * (count + len(run)), refcheck=False)
            ids[count : count + len(run)] = run
            count += len(run)
        ids.resize(count, refcheck=False)
        return ids

    def save(self, path: PathLike) -> int:
        """Write `array` to a `.npy` file as it is made. Returns its length."""
        count = 0
        with write_atomically(path) as file:
            header = {"descr": np.dtype(self._element).str, "fortran_order": False}
            # numpy pads a header so that a longer shape fits in its place.
            np.lib.format.write_array_header_1_0(file, {**header, "shape": (0,)})
            for run in self.runs():
                file.write(run.astype(self._element).data)
                count += len(run)
            file.seek(0)
            np.lib.format.write_array_header_1_0(file, {**header, "shape": (count,)})
        return count

    @property
    def _element(self) -> type:
        return np.uint16 if self.tokenizer.size <= 1 << 16 else np.uint32

    def _runs(self) -> Iterator[tuple[U32, I64]]:
        """Each run, and the places in it where a document ends."""
        closing = self.after + self.separator
        between = np.array(closing + self.before, np.uint32)
        yield np.array(self.before, np.uint32), np.zeros(0, np.int64)
        for number, tokens in enumerate(self._encoded()):
            ids, openings = tokens.ids, tokens.bounds[:-1][tokens.opens][number == 0 :]
            if len(between) and len(openings):
                ids = np.insert(ids, openings.repeat(len(between)), np.tile(between, len(openings)))
            yield ids, openings + len(between) * np.arange(len(openings)) + len(closing)
        yield np.array(self.after, np.uint32), np.array([len(self.after)])

    def _encoded(self) -> Iterator[Tokens]:
        corpus, encode = self.corpus, partial(self.tokenizer.encode_block, special=self.special)
        if not corpus.by_document:
            return self.workers.over(corpus, _sequences, encode, corpus.cutting)
        if not self.tokenizer.reads_passages(self.special):
            return self.workers.over(corpus, _whole_documents, encode, UNITS["file"])
        return self.workers.over(corpus, _passages, encode, PASSAGES)


def _sequences(corpus: Corpus, progress: Progress) -> Iterator[Block]:
    return (Block(b.data, b.starts, b.ends, np.ones_like(b.opens)) for b in corpus.blocks(progress))


def _whole_documents(corpus: Corpus, progress: Progress) -> Iterator[Block]:
    return (Block.of_texts([each]) for each in corpus.documents(progress, exact=True))


def _passages(corpus: Corpus, progress: Progress) -> Iterator[Block]:
    return corpus.passages(progress, exact=True)


def encode_documents(
    tokenizer: Tokenizer,
    corpus: Corpus,
    *,
    separator: str | None = None,
    special: bool = False,
    template: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
    cluster: Client | None = None,
) -> EncodedDocuments:
    """A document is a file, or each sequence if the corpus was given a unit.

    `separator` is a token to put between documents. `special` and `template` are `BPE.encode`'s.
    """
    Corpus.check(corpus)
    before: list[int] = []
    after: list[int] = []
    if isinstance(tokenizer, BPE):
        if template:
            before, after = tokenizer.template.before, tokenizer.template.after
    elif isinstance(tokenizer, LookupTokenizer):
        tokenizer.require_vocabulary()
        require(not special and not template, "--special and --template need a BPE tokenizer.")
    between = [] if separator is None else [_id_of(tokenizer, separator)]
    workers = Workers.of(threads, progress, cluster)
    return EncodedDocuments(tokenizer, corpus, special, before, after, between, workers)


def _id_of(tokenizer: Tokenizer, token: str) -> int:
    added = tokenizer.pipeline.added if isinstance(tokenizer, BPE) else ()
    found = next((each.id for each in added if each.content == token), None)
    found = tokenizer.vocabulary.id(token) if found is None and token else found
    if found is None:
        remedy = f"Try {added[0].content!r}." if added else "Train one with --special-token."
        raise SettingError(f"--separator {token!r} is not a token of this tokenizer. {remedy}")
    return found
