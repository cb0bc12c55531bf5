"""Vectors as text: on each line a word and its numbers. word2vec and fastText put a line
`words dim` first, and GloVe does not. A word may hold spaces, so the numbers count from the right.
"""

import codecs
from collections.abc import Iterator
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from lexiscope.corpus.files import TextFile
from lexiscope.corpus.spans import PADDING, Block, Spans, padded
from lexiscope.errors import InputError, require
from lexiscope.native.arrays import F32, I64, U8, Matrix, Out
from lexiscope.native.decimals import parse_numbers, write_fixed
from lexiscope.native.jit import kernel
from lexiscope.native.threads import in_order
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike, write_atomically
from lexiscope.tokenize.vocabulary import Vocabulary
from lexiscope.tokenize.whitespace import Whitespace
from lexiscope.vectors.formats.stream import Stream, opened, plain_words
from lexiscope.vectors.vectors import Vectors

_SPACE, _NEWLINE = b" \n"
_MOST_DECIMALS = 24
_NUMBERS_AT_ONCE = 1 << 17


def read(path: Path, first: int | None = None, progress: Progress | None = None) -> Vectors:
    with opened(path, first, progress) as stream:
        blocks = _whole_lines(stream)
        opening = next(blocks)
        top = opening.lstrip().partition(b"\n")[0]
        fields, count, line = top.split(), None, 1
        if len(fields) == 2 and all(map(bytes.isdigit, fields)):
            count, dim = map(int, fields)
            opening = opening.replace(top, b"", 1)
        else:
            words_end = np.flatnonzero(np.isnan(parse_numbers(Spans.of(fields)))).max(initial=0)
            dim = len(fields) - 1 - int(words_end)
        if not 0 < dim <= len(opening):
            raise stream.fault("its first line gives no size that the rest could have")

        words: list[bytes] = []
        numbers = bytearray()
        for found, rows, lines, fault in in_order(partial(_parse, dim), chain([opening], blocks)):
            words += found
            numbers += rows.data
            if first and len(words) >= first:
                del words[first:], numbers[4 * dim * first :]
                break
            if fault is not None:
                raise InputError(f"{path}, line {line + fault}: expected a word and {dim} numbers.")
            line += lines
        else:
            if not words or count not in (None, len(words)):
                raise stream.fault(f"it claims {count} words, and holds {len(words)}")
        return Vectors(Vocabulary.of(words), stream.matrix(numbers, dim), Whitespace())


def write(vectors: Vectors, path: PathLike) -> None:
    """Each vector's largest number gets nine digits, which is all that it has."""
    words, step = plain_words(vectors), max(_NUMBERS_AT_ONCE // vectors.dim, 1)

    def lines(first: int) -> bytes:
        rows = vectors.matrix[first : first + step]
        sizes = np.abs(rows).max(axis=1).clip(1e-30)
        require(sizes.max() < 1e9, "These numbers are too large for text. Save as .bin.")
        decimals = (8 - np.floor(np.log10(sizes))).clip(0, _MOST_DECIMALS).astype(np.int64)
        text = np.empty(rows.size * (_MOST_DECIMALS + 8) + PADDING, np.uint8)
        written = text[: _write_rows(rows, decimals, text)].tobytes().splitlines(keepends=True)
        return b"".join(map(bytes.__add__, words[first : first + step], written))

    with write_atomically(path) as file:
        file.write(b"%d %d\n" % vectors.matrix.shape)
        file.writelines(in_order(lines, range(0, len(words), step)))


def _whole_lines(stream: Stream) -> Iterator[bytes]:
    """Words are kept as bytes, since word2vec can cut one inside a character."""
    head = stream.chunk()
    chunks: Iterator[bytes] = chain([head], iter(stream.chunk, b""))
    if head.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or (
        b"\n" not in head
    ):
        chunks = TextFile.at(stream.path).utf8_chunks()
    pending: list[bytes] = []
    for chunk in chunks:
        if end := chunk.rfind(b"\n") + 1:
            yield b"".join([*pending, memoryview(chunk)[:end]])
            pending.clear()
        pending.append(chunk[end:])
    yield b"".join([*pending, b"\n"])


def _parse(dim: int, text: bytes) -> tuple[list[bytes], F32, int, int | None]:
    """The words and rows up to any faulty line, the number of lines, and which is faulty."""
    data = padded(text)
    ends = np.flatnonzero(data == _NEWLINE)
    starts = np.append(0, ends[:-1] + 1)
    fields = Whitespace().cut(Block(data, starts, ends, np.zeros(len(ends), np.bool_)))
    values, sizes = parse_numbers(fields), np.diff(fields.bounds)

    lines = np.flatnonzero(sizes > dim)
    firsts = fields.bounds[lines + 1] - dim
    with np.errstate(over="ignore"):
        # Spare numbers at the end, since a block may hold less than one row.
        numbers = np.concatenate([values, np.zeros(dim)], dtype=np.float32)
    rows = sliding_window_view(numbers, dim)[firsts]
    faulty = (sizes > 0) & (sizes <= dim)
    # `Windows 95` is a word, but `cat 0.5` is a row with a number too many.
    surplus = (sizes[lines] > dim + 1) & (np.abs(np.modf(values[firsts - 1])[0]) > 0)
    faulty[lines] = surplus | np.isnan(rows).any(axis=1)
    fault = int(faulty.argmax()) if faulty.any() else None
    good = len(lines) if fault is None else int(np.searchsorted(lines, fault))
    edges = fields.starts[fields.bounds[lines]].tolist(), fields.ends[firsts - 1].tolist()
    words = [text[start:end] for start, end in zip(*edges, strict=True)]
    return words[:good], rows[:good], len(ends), fault


@kernel
def _write_rows(rows: Matrix, decimals: I64, text: Out[U8]) -> int:
    position = 0
    for row in range(len(rows)):
        for column in range(rows.shape[1]):
            text[position] = _SPACE
            position = write_fixed(text, position + 1, rows[row, column], decimals[row])
        text[position] = _NEWLINE
        position += 1
    return position
