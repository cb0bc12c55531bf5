"""Text that comes as one column of a table: JSON Lines, CSV or TSV. Each record is a document."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any, Literal

from lexiscope.corpus.files import TextFile, unpacked_name
from lexiscope.errors import InputError
from lexiscope.progress import Progress

DEFAULT_COLUMN = "text"

Layout = Literal["text", "lines", "array", "delimited"]
"""Plain text, JSON Lines, a JSON array, or CSV and its like."""

_ENDING = re.compile(r"\.(\w+)$")
_LONE_SURROGATE = re.compile("[\ud800-\udfff]")
_DELIMITERS = ",;\t|"
_ONE_COLUMN = "\x1f"  # a delimiter that no text has
_ROWS_ABOVE_HEADER = 20
_LONGEST_CELL = 2**31 - 1


def read_column(
    file: TextFile, layout: Layout, column: str | None, progress: Progress
) -> Iterator[str]:
    """The text of each record of a table."""
    table = _Table(file, column or DEFAULT_COLUMN, progress)
    if layout == "delimited":
        return table.delimited()
    return table.json_lines() if layout == "lines" else table.json_array()


def layout_of(file: TextFile, column: str | None) -> Layout:
    """A table is known by its ending, by a `column` being asked for, or by its first lines."""
    ending = match[1].lower() if (match := _ENDING.search(unpacked_name(file.name))) else ""
    if ending == "txt" and not column:
        return "text"
    table = _Table(file.whole, column or DEFAULT_COLUMN, Progress())
    head = [line for line in table.head if line.strip()]
    if not head:
        return "text"
    objects = [value for line in head[:2] if isinstance(value := _parsed(line), dict)]
    if ending in ("jsonl", "ndjson") or (column and head[0].lstrip().startswith("{")):
        return "lines"
    if len(objects) == 2 or (
        len(head) == len(objects) == 1 and table.place_in(objects[0]) is not None
    ):
        return "lines"
    if ending == "json" and re.match(r"\s*\[\s*\{", "".join(head)):
        return "array"
    cells = re.split(f"[{_DELIMITERS}]", head[0].strip().replace('"', ""))
    looks_like_header = len(cells) > 1 and table.column in cells and " " not in "".join(cells)
    return "delimited" if column or ending in ("csv", "tsv") or looks_like_header else "text"


def _parsed(line: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(line) if line.lstrip().startswith("{") else None
    return None


class _Table:
    def __init__(self, file: TextFile, column: str, progress: Progress) -> None:
        self.file, self.column, self.progress = file, column, progress

    @cached_property
    def head(self) -> list[str]:
        return list(islice(io.StringIO(next(self.file.chunks())), _ROWS_ABOVE_HEADER))

    def place_in(self, names: Iterable[str]) -> int | None:
        """Which of these names is the column's: exactly, or else but for case and padding."""
        names = list(names)
        for wanted, spelled in [
            (self.column, names),
            (self.column.strip().casefold(), [name.strip().casefold() for name in names]),
        ]:
            if spelled.count(wanted) > 1:
                raise InputError(f"{self.file.name} has two columns {wanted!r}. Rename one.")
            if wanted in spelled:
                return spelled.index(wanted)
        return None

    def json_lines(self) -> Iterator[str]:
        for number, line in enumerate(self.file.lines(self.progress), 1):
            if not line.isspace():
                yield self._text_of(self._json(line, number), number)

    def json_array(self) -> Iterator[str]:
        records = self._json("".join(self.file.lines(self.progress)), 1)
        return (self._text_of(each, number, "record") for number, each in enumerate(records, 1))

    def _json(self, text: str, line: int) -> Any:
        try:
            return json.loads(text, strict=False)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too large or too deep")
            line += getattr(error, "lineno", 1) - 1 if "\n" in text[:-1] else 0
            raise self._fault(line, f"this is not JSON ({cause})") from None

    def _text_of(self, record: Any, number: int, unit: str = "line") -> str:
        if not isinstance(record, dict):
            raise self._fault(number, "this is not a JSON object", unit)
        if self.column in record:
            text = record[self.column]
        elif (place := self.place_in(record)) is not None:
            text = list(record.values())[place]
        else:
            raise self._no_such_column(record, f", {unit} {self.file.lines_before + number},")
        if not isinstance(text, str | None):
            raise self._fault(number, f"{self.column!r} is not a string", unit)
        if text and not text.isascii() and _LONE_SURROGATE.search(text):
            raise self._fault(number, "the text has half of a character (a lone surrogate)", unit)
        return text or ""

    def delimited(self) -> Iterator[str]:
        csv.field_size_limit(max(csv.field_size_limit(), _LONGEST_CELL))
        above, delimiter, header, place = self._find_header()

        def rows(quoting: Any, progress: Progress | None = None) -> Any:
            lines = islice(self.file.lines(progress), above + 1, None)
            return csv.reader(lines, delimiter=delimiter, quoting=quoting, strict=True)

        quoting: Any = csv.QUOTE_MINIMAL
        if delimiter == "\t":
            # Spreadsheets quote the cells of a TSV file. Data sets leave quotation marks as text.
            try:
                for row in rows(quoting):
                    self.progress.advance(0)
                    if any(
                        "\n" in c and c.count("\t") == c.count("\n") * (len(header) - 1)
                        for c in row
                    ):
                        raise csv.Error("stray quotation marks enclose whole rows")
            except csv.Error:
                quoting = csv.QUOTE_NONE
        reader, line = rows(quoting, self.progress), above + 2
        try:
            for row in reader:
                if any(map(str.strip, row[len(header) :])):
                    raise csv.Error("it has more cells than the header")
                if row != header and len(row) > place and row[place]:  # joined files repeat theirs
                    yield row[place]
                line = above + 2 + reader.line_num
        except csv.Error as error:
            raise self._fault(line, f"the row's quotes are wrong ({error})") from None

    def _find_header(self) -> tuple[int, str, list[str], int]:
        """How many lines lie above it, its delimiter, its names, and the column's place."""
        found, widest = [], [self.head[0].strip()]
        for delimiter in _ONE_COLUMN + _DELIMITERS:
            rows = [next(csv.reader([line], delimiter=delimiter)) for line in self.head]
            named = [[name for name in row if name.strip()] for row in rows]
            widest = max(widest, next((n for n in named if len(n) > 1), []), key=len)
            fullest_above = 0
            for above, (row, names) in enumerate(zip(rows, named, strict=True)):
                # A title is narrower than its header. Under a row as wide, this one is data.
                if (
                    fullest_above < max(len(names) - 1, 2)
                    and (place := self.place_in(row)) is not None
                ):
                    found.append((above, delimiter, row, place))
                fullest_above = max(fullest_above, len(names)) if names else 0
        if not found:
            raise self._no_such_column(widest, "")
        return max(
            found, key=lambda header: (sum(map(bool, header[2])), -header[0], len(header[2]))
        )

    def _no_such_column(self, names: Iterable[str], where: str) -> InputError:
        listed = ", ".join(repr(name[:40]) for name in islice(names, 30))
        return InputError(
            f"{self.file.name}{where} has no column {self.column!r}. Its columns are {listed}. "
            "Choose one with --column, or give --plain to read the file as it is."
        )

    def _fault(self, number: int, cause: str, unit: str = "line") -> InputError:
        return InputError(
            f"{self.file.name}, {unit} {self.file.lines_before + number}: {cause}. "
            "Mend it, or give --plain to read the file as it is."
        )
