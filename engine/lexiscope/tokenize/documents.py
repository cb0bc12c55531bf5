"""Whole documents to ids, exactly as they are, in memory that does not grow with them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from lexiscope.cluster.workers import Workers
from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.spans import Block
from lexiscope.corpus.units import PASSAGES, UNITS
from lexiscope.errors import SettingError, require
from lexiscope.native.arrays import U16, U32
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike, write_atomically
from lexiscope.tokenize.bpe.model import BPE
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
        parts: list[U32] = []
        for ids, last in self._runs():
            parts.append(ids)
            if last:
                yield np.concatenate(parts)
                parts = []

    def texts(self) -> Iterator[str]:
        if self.corpus.unit in (None, "file"):
            return self.corpus.documents(exact=True)
        return self.corpus.sequences()

    def rows(self, offsets: bool = False) -> Iterator[list[list[Any]]]:
        """Each document's ids and tokens. With `offsets`, each token's start and end too."""
        spelled = np.array(self.tokenizer.vocabulary.spellings.texts(), object)
        if not offsets:
            yield from ([ids.tolist(), spelled[ids].tolist()] for ids in self)
            return
        for ids, text in zip(self, self.texts(), strict=True):
            if isinstance(self.tokenizer, BPE):
                places = self.tokenizer.offsets(text, special=self.special)
            else:
                places = self.tokenizer.offsets(text)
            starts, ends = np.array(places, np.int64).reshape(-1, 2).T.tolist()
            yield [ids.tolist(), spelled[ids].tolist(), starts, ends]

    def runs(self) -> Iterator[U32]:
        """All the ids, in runs of no great length."""
        return (ids for ids, _ in self._runs())

    def array(self) -> U16 | U32:
        """All the ids, in the narrowest unsigned type that holds any of the tokenizer's."""
        # A generous guess costs nothing: memory that is never written is never taken.
        ids: U32 = np.empty(sum(file.size for file in self.corpus.files) // 2, self._element)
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

    def _runs(self) -> Iterator[tuple[U32, bool]]:
        """Each run, and whether it ends its document."""
        begun = False
        for tokens in self._encoded():
            bounds = tokens.bounds.tolist()
            for sequence, opens in enumerate(tokens.opens.tolist()):
                if opens:
                    if begun:
                        yield np.array(self.after + self.separator, np.uint32), True
                    yield np.array(self.before, np.uint32), False
                    begun = True
                yield tokens.ids[bounds[sequence] : bounds[sequence + 1]], False
        yield np.array(self.after, np.uint32), True

    def _encoded(self) -> Iterator[Tokens]:
        corpus, tokenizer, special = self.corpus, self.tokenizer, self.special

        def encode(block: Block) -> Tokens:
            if isinstance(tokenizer, BPE):
                return tokenizer.encode_block(block, special)
            tokens = tokenizer.encode_block(block)
            return Tokens(tokens.ids, tokens.bounds, tokens.opens)

        if corpus.unit not in (None, "file"):
            return self.workers.over(corpus, _sequences, encode, corpus.cutting)
        if isinstance(tokenizer, BPE) and not tokenizer.pipeline.reads_passages(special):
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
    before: list[int] = []
    after: list[int] = []
    if isinstance(tokenizer, BPE):
        if template:
            before, after = tokenizer.template.before, tokenizer.template.after
    else:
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
