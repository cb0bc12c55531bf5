"""A corpus in parts that can be read apart: runs of small files, and byte ranges of large ones.

Read one after another, the shards give the same sequences and documents as the whole.
"""

from __future__ import annotations

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

from lexiscope.corpus.blocks import read_blocks
from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.files import TextFile, reading
from lexiscope.corpus.spans import Block
from lexiscope.corpus.units import RAW_LINES, Cutting
from lexiscope.progress import Progress

_Item = TypeVar("_Item")

_WINDOW = 1 << 16
_LARGEST_TASK = 8  # shards
# A reader would take these for a byte order mark, if a range began with one.
_MARKS = re.compile(rb"\xef\xbb\xbf|\xff\xfe|\xfe\xff")


@dataclass(frozen=True, repr=False)
class Shard(Corpus):
    resumes: bool = False
    """Whether its document began in the shard before."""
    breaks_off: bool = False
    """Whether its document goes on in the next."""

    def fits_a_task(self, size: int) -> bool:
        """Whether another machine can read it, and hold all that comes of it."""
        return self.size <= _LARGEST_TASK * size and not any(file.spool for file in self.files)

    def announce(self, progress: Progress) -> None:
        """The whole corpus has done so."""

    def unless_empty(self, items: Iterable[_Item]) -> Iterator[_Item]:
        return iter(items)

    def _read(self, cutting: Cutting, exact: bool, progress: Progress | None) -> Iterator[Block]:
        documents = self.streams(progress, exact)
        return read_blocks(documents, cutting, exact, self.resumes, self.breaks_off)


def shards(corpus: Corpus, cutting: Cutting, size: int) -> Iterator[Shard]:
    """Shards of about `size` bytes. Plain text is cut where `cutting` allows, and JSON Lines
    between records. Other tables, and compressed files, stay whole."""

    def shard(files: list[TextFile], **edges: Any) -> Shard:
        settings = corpus.unit, corpus.default_unit, (), corpus.column, corpus.plain
        return Shard(corpus.name, tuple(files), *settings, **edges)

    run: list[TextFile] = []
    held = 0
    for file in map(_from_anywhere, corpus.files):
        if run and held + file.size > size:
            yield shard(run)
            run, held = [], 0
        layout = corpus.layout(file) if file.size > size and _can_seek(file) else None
        if layout in ("text", "lines"):
            plain = layout == "text"
            for start, end in pairwise(_cuts(file, cutting if plain else RAW_LINES, size)):
                part = replace(file, span=(start, end))
                yield shard(
                    [part], resumes=plain and start > 0, breaks_off=plain and end < file.size
                )
        else:
            run.append(file)
            held += file.size
    if run:
        yield shard(run)


def _from_anywhere(file: TextFile) -> TextFile:
    """A worker has a working folder of its own."""
    return replace(file, content=file.content.resolve()) if isinstance(file.content, Path) else file


def _can_seek(file: TextFile) -> bool:
    """Whether it is a file of UTF-8, with no compression."""
    if not isinstance(file.content, Path) or file.spool:
        return False
    next(file.chunks())  # refuses what is not text, or has no such encoding
    with reading(file.name), file.open() as stored:
        is_utf16 = stored.read(2) in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
    return codecs.lookup(file.encoding).name == "utf-8" and not (is_utf16 or file.is_compressed)


def _cuts(file: TextFile, cutting: Cutting, size: int) -> Iterator[int]:
    """Both ends, and between them a safe place about every `size` bytes, where there is one."""
    yield 0
    window = min(_WINDOW, size)
    with reading(file.name), file.open() as stored:
        start, end = size - window, file.size - window
        while start < end:
            stored.seek(start)
            data = stored.read(window + 3)
            # CRLF stands for LF, in as many bytes.
            cut = cutting.last_cut(data[:window].replace(b"\r\n", b" \n"))
            if cut and not _MARKS.match(data, cut):
                yield start + cut
                start += size
            else:
                start += window
    yield file.size
