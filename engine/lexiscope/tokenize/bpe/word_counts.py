"""Files with a word and its count on each line."""

import csv
import re
from collections import Counter
from collections.abc import Iterator

from lexiscope.corpus.corpus import Corpus
from lexiscope.corpus.files import TextFile
from lexiscope.errors import InputError

# 5.000 is five to some, and five thousand to others.
_COUNT = re.compile(r"([0-9]{1,30})(?:\.00?)?")
_ENDS_IN_THOUSANDS = re.compile(r"\s[0-9]{1,3}(,[0-9]{3})+\s*$")
# A byte-level word may start with a space.
_SPACED = re.compile(r"( ?[^ \t]+)[ \t]+([^ \t]+)[ \t]*")


def read_word_counts(corpus: Corpus) -> Counter[str]:
    """The two are parted by white space, or are CSV. A first line with no digit is a header."""
    counts: Counter[str] = Counter()
    for file in corpus.files:
        for place, (number, cells) in enumerate(_rows(file)):
            if len(cells) == 2 and (count := _COUNT.fullmatch(cells[1].strip())):
                counts[cells[0]] += int(count[1])
            elif place or any(map(str.isdigit, "".join(cells))):
                raise InputError(
                    f"{file.name}, line {number}: expected a word, then its count in plain digits."
                )
    return +counts


def _rows(file: TextFile) -> Iterator[tuple[int, list[str]]]:
    lines = [(n, line) for n, line in enumerate(file.text().split("\n"), 1) if line.strip()]
    delimiter = next((mark for mark in ",;" if all(mark in line for _, line in lines)), None)
    for number, line in lines:
        if delimiter is None or _ENDS_IN_THOUSANDS.search(line):
            yield number, list(match.groups()) if (match := _SPACED.fullmatch(line)) else [line]
            continue
        try:
            cells = next(csv.reader([line], delimiter=delimiter, strict=True))
        except csv.Error as error:
            raise InputError(f"{file.name}, line {number}: this is not CSV ({error}).") from None
        if filled := [cell for cell in cells if cell]:
            yield number, filled
