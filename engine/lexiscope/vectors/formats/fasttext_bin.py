"""fastText's own file: settings, a dictionary, the rows of words and buckets, then the contexts."""

import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexiscope.errors import InputError
from lexiscope.formats import FASTTEXT_MAGIC
from lexiscope.native.arrays import F32
from lexiscope.native.memory import memory_limit
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike, write_atomically
from lexiscope.storage.scratch import Growing, Scratch
from lexiscope.tokenize.vocabulary import Vocabulary
from lexiscope.tokenize.whitespace import Whitespace
from lexiscope.vectors.formats.stream import CHUNK_BYTES, Stream, opened, plain_words
from lexiscope.vectors.subwords import Hashing, Subwords, bags_of
from lexiscope.vectors.vectors import Vectors

_HEADER = struct.Struct("<4s13id3i2q")
_ENTRY = struct.Struct("<qb")  # after a word and a NUL: its count, and whether it is a label
_MATRIX = struct.Struct("<?2q")  # whether it is quantised, and its shape
_NEGATIVE_SAMPLING, _SKIPGRAM, _SUPERVISED = 2, 2, 3


class _Header(NamedTuple):
    magic: bytes
    version: int
    dim: int
    window: int
    epochs: int
    min_count: int
    negative: int
    word_ngrams: int
    loss: int
    model: int
    buckets: int
    min_n: int
    max_n: int
    rate_updates: int
    sample: float
    entries: int
    words: int
    labels: int
    tokens: int
    pruned: int


def read(path: Path, first: int | None = None, progress: Progress | None = None) -> Vectors:
    with opened(path, first, progress) as stream:
        header = _Header(*stream.unpack(_HEADER))
        hashing = _check(header, stream)
        entries = [(stream.until(b"\0"), stream.unpack(_ENTRY)[0]) for _ in range(header.entries)]
        kept = min(header.words, first or header.words)
        spellings, counts = zip(*entries[:kept], strict=True)
        rows = _read_rows(stream, header, kept, header.buckets, keep_extra=hashing is not None)
        contexts = None
        if header.loss == _NEGATIVE_SAMPLING and header.model != _SUPERVISED:
            contexts = _read_rows(stream, header, kept, 0, keep_extra=False)

    words, matrix, subwords = Vocabulary.of(spellings), rows, None
    names = ("window", "epochs", "min_count", "negative", "tokens")
    settings = {name: getattr(header, name) for name in names}
    if hashing:
        bags, used = bags_of(words.spellings, hashing, np.arange(header.buckets))
        matrix, subwords = bags.means(rows), Subwords(hashing, used, rows)
        settings |= {"method": "fasttext", **hashing._asdict()}
    return Vectors(words, matrix, Whitespace(), np.array(counts), contexts, [], settings, subwords)


def write(vectors: Vectors, path: PathLike) -> None:
    assert vectors.subword_table
    words, subwords, about = plain_words(vectors), vectors.subword_table, vectors.settings
    counts = np.ones(len(words), np.int64) if vectors.counts is None else vectors.counts
    header = _Header(
        magic=FASTTEXT_MAGIC,
        version=12,
        dim=vectors.dim,
        **{
            name: min(about[name], 2**31 - 1)
            for name in ("window", "epochs", "min_count", "negative")
        },
        word_ngrams=1,
        loss=_NEGATIVE_SAMPLING,
        model=_SKIPGRAM,
        **subwords.hashing._asdict(),
        rate_updates=100,
        sample=about.get("sample", 1e-4),
        entries=len(words),
        words=len(words),
        labels=0,
        tokens=about["tokens"],
        pruned=-1,
    )
    contexts = (
        np.zeros_like(vectors.matrix) if vectors.context_matrix is None else vectors.context_matrix
    )
    step = max(CHUNK_BYTES // vectors.dim, 1)
    with write_atomically(path) as file:
        file.write(_HEADER.pack(*header))
        for word, count in zip(words, counts.tolist(), strict=True):
            file.write(word + b"\0" + _ENTRY.pack(count, 0))
        file.write(_MATRIX.pack(False, len(words) + header.buckets, vectors.dim))
        file.write(subwords.rows[: len(words)].data)
        for start in range(0, header.buckets, step):
            file.write(
                subwords.vectors_of(np.arange(start, min(start + step, header.buckets))).data
            )
        file.write(_MATRIX.pack(False, *contexts.shape))
        file.write(contexts.data)


def _check(header: _Header, stream: Stream) -> Hashing | None:
    """Refuse a header that cannot be right. Returns how words are cut, if they are."""
    if header.version not in (11, 12):
        raise InputError(f"{stream.path} is fastText's version {header.version}. Use 11 or 12.")
    if header.pruned >= 0:
        raise _quantised(stream)
    if not (header.dim > 0 and header.buckets >= 0 and 0 < header.words <= header.entries):
        raise stream.fault("its sizes make no sense")
    if header.max_n < max(header.min_n, 1) or (header.version, header.model) == (11, _SUPERVISED):
        return None
    hashing = Hashing(max(header.min_n, 1), header.max_n, header.buckets)
    if not hashing.is_valid:
        raise stream.fault("its subwords make no sense")
    return hashing


def _read_rows(stream: Stream, header: _Header, kept: int, extra: int, keep_extra: bool) -> F32:
    """The rows of the first `kept` words, and perhaps the `extra` rows that follow every word's."""
    quantised, *shape = stream.unpack(_MATRIX)
    if quantised:
        raise _quantised(stream)
    if shape != [header.words + extra, header.dim]:
        raise stream.fault("a matrix does not fit its dictionary")
    room = 4 * (kept + extra * keep_extra) * header.dim
    numbers = Growing(np.uint8, Scratch(limit=memory_limit() // 2), room)
    for rows, keep in ((kept, True), (header.words - kept, False), (extra, keep_extra)):
        for part in stream.parts(4 * rows * header.dim):
            if keep:
                numbers.append(np.frombuffer(part, np.uint8))
    return stream.matrix(numbers.finish().data, header.dim)


def _quantised(stream: Stream) -> InputError:
    return InputError(f"{stream.path} is a quantised fastText model. Use the .bin that made it.")
