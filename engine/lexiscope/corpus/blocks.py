"""Text files in, blocks of sequences out: long files are cut and short ones packed together."""

from collections.abc import Generator, Iterable, Iterator
from itertools import chain, pairwise

import numpy as np

from lexiscope.corpus import files
from lexiscope.corpus.spans import Block, Spans, padded
from lexiscope.corpus.units import PASSAGES, Cutting
from lexiscope.native.arrays import I64, U8, Flags, Out, bounds_of
from lexiscope.native.jit import kernel
from lexiscope.native.memory import require_memory

NEWLINE = 10

_BYTES_TO_TOKENIZE = 6  # at the least, for each byte of a sequence

Document = bytes | Iterable[bytes]
"""A text in UTF-8: whole, or in arbitrary cuts."""


def read_blocks(
    documents: Iterable[Document],
    cutting: Cutting,
    exact: bool,
    resumes: bool = False,
    breaks_off: bool = False,
) -> Iterator[Block]:
    """`resumes` and `breaks_off` tell of a document that lacks its start, or its end."""
    last_owner = 0 if resumes else -1
    for spans, owners in owned_spans(documents, cutting, exact, breaks_off):
        yield Block(spans.data, spans.starts, spans.ends, np.diff(owners, prepend=last_owner) != 0)
        last_owner = owners[-1]


def owned_spans(
    documents: Iterable[Document], cutting: Cutting, exact: bool = False, breaks_off: bool = False
) -> Iterator[tuple[Spans, I64]]:
    """Runs of sequences, with the number of each one's document."""
    parts: list[bytes] = []
    owners: list[int] = []
    size = 0
    for owner, document in enumerate(documents):
        for part in _parts(document, cutting, end_lines=not (exact or breaks_off)):
            parts.append(part)
            owners.append(owner)
            size += len(part)
            if size >= files.CHUNK_BYTES // 2:
                yield from _pack(parts, owners, cutting, exact)
                parts, owners, size = [], [], 0
    if parts:
        yield from _pack(parts, owners, cutting, exact)


def in_passages(block: Block) -> Iterator[tuple[Block, bool]]:
    """A block of very long sequences, cut between words so that threads can share it. With each
    part comes whether its first sequence began in the part before."""
    size = files.CHUNK_BYTES
    if len(block.data) <= 4 * size:
        yield block, False
        return
    end = int(block.ends[-1])
    windows = ((at, block.data[at : at + size].tobytes()) for at in range(0, end - size, size))
    cuts = (at + cut for at, window in windows if (cut := PASSAGES.last_cut(window)))
    for start, stop in pairwise(chain([0], cuts, [end])):
        inside = slice(block.ends.searchsorted(start, "right"), block.starts.searchsorted(stop))
        if len(part := block.sequences(inside)):
            starts, ends = part.starts.clip(start) - start, part.ends.clip(max=stop) - start
            data = padded(block.data[start:stop].data)
            yield Block(data, starts, ends, part.opens), bool(part.starts[0] < start)


def _parts(document: Document, cutting: Cutting, end_lines: bool) -> Iterator[bytes]:
    """The document, cut between sequences, and with a line for each if the unit has lines."""
    last = document if isinstance(document, bytes) else (yield from _cut(document, cutting))
    # A missing final newline is an accident of saving, and must not change a model.
    yield _as_lines(_ended(last) if end_lines else last, cutting)


def _cut(chunks: Iterable[bytes], cutting: Cutting) -> Generator[bytes, None, bytes]:
    """Yields all parts but the last, which it returns."""
    held: list[bytes] = []
    latest = b""
    for chunk in filter(None, chunks):
        # One chunk behind, so that a file of a single chunk is never cut.
        if latest and (cut := cutting.last_cut(latest)):
            yield _as_lines(b"".join([*held, memoryview(latest)[:cut]]), cutting)
            held, latest = [], latest[cut:]
        held.append(latest)
        needed = _BYTES_TO_TOKENIZE * len(held) * len(latest)
        require_memory(needed, "One long sequence", "Break it into lines, or use a smaller --unit.")
        latest = chunk
    return b"".join([*held, latest])


def _as_lines(text: bytes, cutting: Cutting) -> bytes:
    return _ended(cutting.to_lines(text)) if cutting.to_lines else text


def _ended(text: bytes) -> bytes:
    return text if text.endswith(b"\n") else text + b"\n"


def _pack(
    parts: list[bytes], owners: list[int], cutting: Cutting, exact: bool
) -> Iterator[tuple[Spans, I64]]:
    """The parts' sequences in one buffer, and each one's owner. Nothing, if all are blank."""
    data = padded(*parts)
    edges = bounds_of(np.array([len(part) for part in parts]))
    if cutting.to_lines:
        ends = np.flatnonzero(data == NEWLINE)
        starts = np.append(0, ends[:-1] + 1)
    else:
        starts, ends = edges[:-1], edges[1:]
    if exact:
        yield Spans(data, starts, ends), np.array(owners)
        return
    filled = np.empty(len(starts), np.bool_)
    _mark_filled(data, starts, ends, filled)
    if len(spans := Spans(data, starts, ends).take(filled)):
        yield spans, np.repeat(owners, np.diff(spans.starts.searchsorted(edges)))


@kernel
def _mark_filled(data: U8, starts: I64, ends: I64, filled: Out[Flags]) -> None:
    """Tell sequences with something in them from those of white space alone."""
    for i in range(len(starts)):
        position = starts[i]
        while position < ends[i] and (data[position] == 32 or 9 <= data[position] <= 13):
            position += 1
        filled[i] = position < ends[i]
