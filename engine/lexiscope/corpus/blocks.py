"""Text files in, blocks of sequences out: long files are cut and short ones packed together."""

from collections.abc import Iterable, Iterator

import numpy as np

from lexiscope.corpus import files
from lexiscope.corpus.spans import Block, Spans, padded
from lexiscope.corpus.units import Cutting
from lexiscope.native.arrays import I64, U8, Flags, Out, bounds_of
from lexiscope.native.jit import kernel
from lexiscope.native.memory import require_memory

NEWLINE = 10

_BYTES_TO_TOKENIZE = 6  # at the least, for each character of a sequence

Document = Iterable[str]
"""A text, in arbitrary cuts."""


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
    for owner, part in _cuts(documents, cutting, end_lines=not (exact or breaks_off)):
        if part is not None:
            parts.append(part)
            owners.append(owner)
            size += len(part)
        if parts and (part is None or size >= files.CHUNK_BYTES // 2):
            data, starts, ends, part_of = _pack(parts, cutting, exact)
            if len(starts):
                yield Spans(data, starts, ends), np.array(owners)[part_of]
            parts, owners, size = [], [], 0


def _cuts(
    documents: Iterable[Document], cutting: Cutting, end_lines: bool
) -> Iterator[tuple[int, bytes | None]]:
    """Each document's number with each cut of it, and at the very end None."""
    for number, document in enumerate(documents):
        for text in _cut(document, cutting, end_lines):
            if cutting.to_lines:
                text = cutting.to_lines(text)
                text += "" if text.endswith("\n") else "\n"
            yield number, text.encode()
    yield -1, None


def _cut(document: Document, cutting: Cutting, end_lines: bool) -> Iterator[str]:
    held: list[str] = []
    latest = ""
    for chunk in filter(None, document):
        # One chunk behind, so that a file of a single chunk is never cut.
        if cut := cutting.last_cut(latest):
            yield "".join([*held, latest[:cut]])
            held = []
        held.append(latest[cut:])
        needed = _BYTES_TO_TOKENIZE * len(held) * len(latest)
        require_memory(needed, "One long sequence", "Break it into lines, or use a smaller --unit.")
        latest = chunk
    # A missing final newline is an accident of saving, and must not change a model.
    ending = "\n" if end_lines and not latest.endswith("\n") else ""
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
