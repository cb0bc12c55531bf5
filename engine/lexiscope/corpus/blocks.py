"""Text files in, blocks of sequences out: long files are cut and short ones packed together."""

from collections.abc import Iterable, Iterator

import numpy as np

from lexiscope.corpus import files
from lexiscope.corpus.spans import Block, padded
from lexiscope.corpus.units import Cutting
from lexiscope.native.arrays import I64, U8, Flags, Out, bounds_of
from lexiscope.native.jit import kernel
from lexiscope.progress import Progress

NEWLINE = 10

Document = Iterable[str]
"""A text, in arbitrary cuts."""


def read_blocks(
    documents: Iterable[Document], cutting: Cutting, exact: bool
) -> Iterator[Block]:
    parts: list[bytes] = []
    owners: list[int] = []
    size = 0
    last_owner = -1
    for owner, part in _cuts(documents, cutting, exact):
        if part is not None:
            parts.append(part)
            owners.append(owner)
            size += len(part)
        if parts and (part is None or size >= files.CHUNK_BYTES // 2):
            data, starts, ends, part_of = _pack(parts, cutting, exact)
            if len(starts):
                owner_of = np.array(owners)[part_of]
                yield Block(data, starts, ends, np.diff(owner_of, prepend=last_owner) != 0)
                last_owner = owner_of[-1]
            parts, owners, size = [], [], 0


def _cuts(
    documents: Iterable[Document], cutting: Cutting, exact: bool
) -> Iterator[tuple[int, bytes | None]]:
    """Each document's number with each cut of it, and at the very end None."""
    for number, document in enumerate(documents):
        for text in _cut(document, cutting, exact):
            if cutting.to_lines:
                text = cutting.to_lines(text)
                text += "" if text.endswith("\n") else "\n"
            yield number, text.encode()
    yield -1, None


def _cut(document: Document, cutting: Cutting, exact: bool) -> Iterator[str]:
    held: list[str] = []
    latest = ""
    for chunk in filter(None, document):
        # One chunk behind, so that a file of a single chunk is never cut.
        if cut := cutting.last_cut(latest):
            yield "".join([*held, latest[:cut]])
            held = []
        held.append(latest[cut:])
        latest = chunk
    # A missing final newline is an accident of saving, and must not change a model.
    ending = "" if exact or latest.endswith("\n") else "\n"
    yield "".join([*held, latest, ending])


def _pack(parts: list[bytes], cutting: Cutting, exact: bool) -> tuple[U8, I64, I64, I64]:
    """The parts in one buffer, where each sequence starts and ends, and which part holds it."""
    data = padded(*parts)
    edges = bounds_of(np.array([len(part) for part in parts]))
    if cutting.to_lines:
        ends = np.flatnonzero(data == NEWLINE)
        starts = np.append(0, ends[:-1] + 1)
    else:
        starts, ends = edges[:-1], edges[1:]
    if exact:
        return data, starts, ends, np.arange(len(parts))
    filled = np.empty(len(starts), np.bool_)
    _mark_filled(data, starts, ends, filled)
    starts, ends = starts[filled], ends[filled]
    return data, starts, ends, np.searchsorted(edges, starts, side="right") - 1


@kernel
def _mark_filled(data: U8, starts: I64, ends: I64, filled: Out[Flags]) -> None:
    """Tell sequences with something in them from those of white space alone."""
    for i in range(len(starts)):
        position = starts[i]
        while position < ends[i] and (data[position] == 32 or 9 <= data[position] <= 13):
            position += 1
        filled[i] = position < ends[i]
