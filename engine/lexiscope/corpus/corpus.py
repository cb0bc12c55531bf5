"""A corpus: documents made of sequences. It holds no text itself, and reads it on each pass."""

from __future__ import annotations

import io
import os
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar, cast

import xxhash

from lexiscope.corpus.blocks import Document, read_blocks
from lexiscope.corpus.files import GivenText, TextFile, reading, with_line_feeds
from lexiscope.corpus.sources import find_files
from lexiscope.corpus.spans import Block, utf8
from lexiscope.corpus.tables import Layout, layout_of, read_column
from lexiscope.corpus.units import PASSAGES, RAW_LINES, UNITS, Cutting, Unit
from lexiscope.errors import InputError, require
from lexiscope.progress import Progress
from lexiscope.storage.atomic import PathLike

_Item = TypeVar("_Item")

_SKIPPED_NAMES = 8
_OPENING, _MOST_OPENINGS = 1 << 16, 1000


@dataclass(frozen=True, repr=False)
class Corpus:
    """
    >>> list(Corpus.from_text("I am Sam\\n\\nSam I am").sequences())
    ['I am Sam', 'Sam I am']
    """

    name: str
    files: tuple[TextFile, ...]
    unit: Unit | None = None
    """The unit that the user asked for, if any."""
    default_unit: Unit = "line"
    skipped: tuple[str, ...] = ()
    column: str | None = None
    plain: bool = False

    def __post_init__(self) -> None:
        require(self.unit in (None, *UNITS), f"--unit must be one of {', '.join(UNITS)}.")
        require(not (self.column and self.plain), "Give --column or --plain, not both.")

    @classmethod
    def read(
        cls,
        *sources: PathLike | Iterable[PathLike],
        unit: Unit | None = None,
        encoding: str = "utf-8",
        column: str | None = None,
        plain: bool = False,
        progress: Progress | None = None,
    ) -> Corpus:
        """Open files, folders, globs, `-` (standard input) or catalogue names, or lists of them.

        Compressed files are read as they are. Of JSON Lines, CSV and TSV, only the `column` is
        read (`text` unless named), unless `plain`.
        """
        names = [name for source in sources for name in _names(source)]
        require(names, "Name a corpus: a file, a folder, - for standard input, or sotu.")
        found = [find_files(name, encoding, progress) for name in names]
        units = {each.unit or "line" for each in found}
        return cls(
            name=", ".join("standard input" if name == "-" else name for name in names),
            files=tuple(file for each in found for file in each.files),
            unit=unit,
            default_unit=cast(Unit, units.pop() if len(units) == 1 else "line"),
            skipped=tuple(name for each in found for name in each.skipped),
            column=column,
            plain=plain,
        )

    @classmethod
    def from_text(
        cls, text: str | Iterable[str], *, unit: Unit | None = None, name: str = "The text"
    ) -> Corpus:
        """A corpus of one document, or of one for each string."""
        documents = [text] if isinstance(text, str | bytes) else text
        files = tuple(GivenText(name, utf8(each).removeprefix(BOM_UTF8)) for each in documents)
        return cls(name, files, unit, plain=True)

    def sample(self, size: float, *, progress: Progress | None = None) -> Corpus:
        """About `size` bytes of whole lines from all through the text, held in memory, and the
        same each time. A smaller corpus is kept whole."""
        from lexiscope.corpus.sampling import take_sample

        return take_sample(self, int(size), progress or Progress())

    @staticmethod
    def check(value: object) -> None:
        """A string could be a path or the text itself, so neither is taken for a corpus."""
        if not isinstance(value, Corpus):
            raise InputError(
                f"Expected a Corpus, not {type(value).__name__}. "
                "Make one with Corpus.read(path) or Corpus.from_text(text)."
            )

    @property
    def paths(self) -> list[Path]:
        return [file.content for file in self.files if isinstance(file.content, Path)]

    @property
    def size(self) -> int:
        """Bytes as stored."""
        return sum(file.size for file in self.files)

    @cached_property
    def origin(self) -> dict[str, str]:
        """What a model records of the corpus that made it: its name, and a hash of its files."""
        digest = xxhash.xxh3_128((self.column or "").encode(errors="replace"))
        for file in self.files:
            digest.update(f"{file.size} {file.encoding} ".encode())
            with reading(file.name), file.open() as stored:
                while data := stored.read(1 << 20):
                    digest.update(data)
        return {
            # Models get shared, so they do not tell where on its disk the corpus lay.
            "corpus": ", ".join(Path(name).name or name for name in self.name.split(", ")),
            "unit": self.unit or self.default_unit,
            "fingerprint": digest.hexdigest(),
        }

    @property
    def cutting(self) -> Cutting:
        """How it falls into sequences."""
        return UNITS[self.unit or self.default_unit]

    @property
    def by_document(self) -> bool:
        """Whether BPE and `encode` take whole documents, as they do unless given a smaller unit."""
        return self.unit in (None, "file")

    def layout(self, file: TextFile) -> Layout:
        return "text" if self.plain else layout_of(file, self.column)

    @cached_property
    def openings(self) -> list[str]:
        """A hash of how each of the first files begins, by which it is known again however it is
        saved, compressed or grouped with others."""
        heads = (next(file.chunks())[:_OPENING].strip() for file in self.files[:_MOST_OPENINGS])
        column = self.column or ""
        return sorted({xxhash.xxh3_64_hexdigest(utf8(column + head)) for head in heads if head})

    def blocks(self, progress: Progress | None = None) -> Iterator[Block]:
        """Whole sequences, without line endings. Blank ones are skipped."""
        return self._read(self.cutting, False, progress)

    def lines(self, progress: Progress | None = None) -> Iterator[Block]:
        """The lines that are not blank, with any sentence markers left in."""
        return self._read(RAW_LINES, False, progress)

    def passages(self, progress: Progress | None = None, exact: bool = False) -> Iterator[Block]:
        """The documents with their white space, long ones cut where no token can straddle.

        `exact` keeps line endings as they were saved, and documents that are blank or empty.
        """
        return self._read(PASSAGES, exact, progress)

    def sequences(self) -> Iterator[str]:
        for block in self.blocks():
            yield from block.texts()

    def documents(self, progress: Progress | None = None, exact: bool = False) -> Iterator[str]:
        """The whole text of each file, or of each record of one that is a table."""
        for document in self.streams(progress, exact):
            yield (document if isinstance(document, bytes) else b"".join(document)).decode()

    def streams(self, progress: Progress | None = None, exact: bool = False) -> Iterator[Document]:
        """`documents` as UTF-8, with no need to hold a long one."""
        progress = progress or Progress()
        self.announce(progress)
        for file in self.files:
            if (layout := self.layout(file)) == "text":
                yield file.utf8_chunks(exact, progress)
            else:
                records = read_column(file, layout, self.column, progress)
                yield from records if exact else map(with_line_feeds, records)

    def announce(self, progress: Progress) -> None:
        """Tell that a pass over the text begins."""
        progress.start("Reading", self.size)
        if self.skipped:
            more = len(self.skipped) - _SKIPPED_NAMES
            names = ", ".join(self.skipped[:_SKIPPED_NAMES])
            progress.note(f"Skipped {names}{f' and {more} more' if more > 0 else ''}.")

    def unless_empty(self, items: Iterable[_Item]) -> Iterator[_Item]:
        """What a pass gives, which is an error if it is nothing."""
        empty = True
        for item in items:
            empty = False
            yield item
        if empty:
            raise InputError(f"{self.name} is empty. Choose a file with some text in it.")

    def _read(self, cutting: Cutting, exact: bool, progress: Progress | None) -> Iterator[Block]:
        return self.unless_empty(read_blocks(self.streams(progress, exact), cutting, exact))

    def __repr__(self) -> str:
        return f"<Corpus: {self.name}>"


def _names(source: object) -> list[str]:
    """An open file is no list of names, though it can be gone through like one."""
    if isinstance(source, str | os.PathLike):
        return [os.fspath(source)]
    if isinstance(source, bytes | io.IOBase) or not isinstance(source, Iterable):
        raise InputError(
            f"Corpus.read takes paths, not {type(source).__name__}. For text, use Corpus.from_text."
        )
    return [name for each in source for name in _names(each)]
