"""The occurrences of a phrase, each in its line of the text."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from lexiscope.errors import require
from lexiscope.native.arrays import U32


class LocatedText(NamedTuple):
    """The token at position p of the stream is `data[starts[p]:ends[p]]`."""

    data: bytes
    starts: U32
    ends: U32


class Line(NamedTuple):
    """An occurrence, with the text around it as the corpus has it."""

    left: str
    match: str
    right: str


@dataclass(frozen=True, eq=False)
class Concordance:
    text: LocatedText
    firsts: U32
    lasts: U32
    """Where in the stream each occurrence has its first token, and its last."""

    def __len__(self) -> int:
        return len(self.firsts)

    def __iter__(self) -> Iterator[Line]:
        return self.lines()

    def lines(self, width: int = 60) -> Iterator[Line]:
        for start in range(0, len(self), 1024):
            yield from self.rows(start, start + 1024, width)

    def rows(self, start: int, stop: int, width: int = 60) -> list[Line]:
        """A window of the lines, with up to `width` characters of the same line on each side."""
        require(width >= 0, "--width must be 0 or more.")
        text, starts, ends = self.text
        starts, ends = starts[self.firsts[start:stop]], ends[self.lasts[start:stop]]
        lines = []
        for first, last in zip(starts.tolist(), ends.tolist(), strict=True):
            # Four bytes hold any character; the one that this cuts in two is not shown.
            left = text[max(first - 4 * width, 0) : first].decode(errors="ignore")[-width:]
            right = text[last : last + 4 * width].decode(errors="ignore")[:width]
            match = text[first:last].decode(errors="backslashreplace")
            lines.append(Line(left.rpartition("\n")[2], match, right.partition("\n")[0]))
        return lines
