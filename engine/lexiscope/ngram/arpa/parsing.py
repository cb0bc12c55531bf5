"""An ARPA file in, the entries of each order out.

It reads what KenLM, SRILM, IRSTLM and the CMU tools write: prose above `\\data\\`, padded count
lines, spaces for tabs, back-offs left out. Counts in the header are checked, never allocated.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lexiscope.corpus.blocks import read_blocks
from lexiscope.corpus.files import TextFile
from lexiscope.corpus.spans import Block, Spans
from lexiscope.corpus.units import RAW_LINES
from lexiscope.errors import InputError
from lexiscope.native.arrays import F32, F64, U32, Flags
from lexiscope.native.decimals import parse_numbers
from lexiscope.ngram.trie import MAX_ORDER, Ngrams
from lexiscope.progress import Progress
from lexiscope.tokenize.piece_table import MISSING
from lexiscope.tokenize.whitespace import Whitespace

_COUNT = re.compile(r"ngram\s+(\d{1,9})\s*=\s*(\d{1,18})")
_BACKSLASH = ord("\\")
_ROUNDING = 1e-3  # IRSTLM writes log-probabilities a little above 0
_LARGEST_LOGARITHM = 200


class Entries(NamedTuple):
    ngrams: Ngrams
    log10: F32
    backoff: F32

    @staticmethod
    def join(parts: Iterable[Entries]) -> Entries:
        return Entries(*map(np.concatenate, zip(*parts, strict=True)))

    def only(self, which: Flags) -> Entries:
        return Entries(*(column.compress(which, axis=0) for column in self))


@dataclass(frozen=True)
class Lines:
    """Some lines from the section for order `n`."""

    file: TextFile
    n: int
    block: Block

    def parse(self, number: Callable[[Spans], U32]) -> Entries:
        """`number` gives each word its id."""
        fields = Whitespace().cut(self.block)
        firsts, extra = fields.bounds[:-1], np.diff(fields.bounds) - self.n - 1
        self._check((extra == 0) | (extra == 1), f"is no {self.n}-gram entry")
        log10, backoff = _logarithms(fields.take(firsts)), np.zeros(len(firsts))
        weights = firsts[extra == 1] + self.n + 1
        backoff[extra == 1] = _logarithms(fields.take(weights))
        self._check((log10 < _ROUNDING) & (backoff < _LARGEST_LOGARITHM), "has a bad number")
        is_word = np.ones(len(fields), np.bool_)
        is_word[firsts] = is_word[weights] = False
        ngrams = number(fields.take(np.flatnonzero(is_word))).reshape(-1, self.n)
        if np.any(ngrams == MISSING):
            self._check(np.all(ngrams != MISSING, axis=1), "has a word that is no unigram")
        return Entries(ngrams, np.minimum(log10, 0).astype(np.float32), backoff.astype(np.float32))

    def _check(self, good: Flags, fault: str) -> None:
        if not good.all():
            line = self.block[int(np.argmin(good))].decode()[:80]
            raise malformed(self.file, f"the line {line!r} {fault}")


def malformed(file: TextFile, fault: str) -> InputError:
    return InputError(f"{file.name} is not a whole ARPA file: {fault}.")


def read_sections(file: TextFile, progress: Progress) -> Iterator[Lines]:
    """The entries' lines, order by order. It fails at the end if the header told otherwise."""
    declared: list[int] = []
    found: list[int] = []
    started = False
    for command, lines in _runs(file, progress):
        if not started:
            started = command == "\\data\\"
        elif command == "\\end\\":
            if found + [0] * (len(declared) - len(found)) != declared or not any(found[:1]):
                raise malformed(file, f"its header counts {declared} n-grams, and it has {found}")
            return
        elif command:
            if command != f"\\{len(found) + 1}-grams:" or len(found) == len(declared):
                raise malformed(file, f"{command[:80]!r} is out of place")
            found.append(0)
        elif found:
            if 0 in found[:-1]:
                raise malformed(
                    file, f"it has {len(found)}-grams but no {found.index(0) + 1}-grams"
                )
            found[-1] += len(lines)
            yield Lines(file, len(found), lines)
        else:
            for line in map(str.strip, lines.texts()):
                count = _COUNT.fullmatch(line)
                if not count or not int(count[1]) == len(declared) + 1 <= MAX_ORDER:
                    raise malformed(file, f"{line[:80]!r} is not the next count line")
                declared.append(int(count[2]))
    raise malformed(file, "it is cut short, with no \\end\\ line")


def _runs(file: TextFile, progress: Progress) -> Iterator[tuple[str, Block]]:
    """Each line that starts with a backslash, and with "" each run of other lines."""
    progress.start("Reading", file.size)
    for block in read_blocks([file.utf8_chunks(progress=progress)], RAW_LINES, exact=False):
        commands = np.flatnonzero(block.data[block.starts] == _BACKSLASH).tolist()
        for start, stop in pairwise(sorted({0, len(block), *commands, *(i + 1 for i in commands)})):
            lines = block.sequences(slice(start, stop))
            is_command = block.data[block.starts[start]] == _BACKSLASH
            yield block[start].decode().strip() if is_command else "", lines


def _logarithms(fields: Spans) -> F64:
    values = parse_numbers(fields)
    for index in np.flatnonzero(np.isnan(values)).tolist():
        if fields[index].lower() not in (b"-inf", b"-infinity"):
            break
        values[index] = -np.inf
    return np.where(values < -1e30, -np.inf, values)
