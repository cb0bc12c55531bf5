"""Text that comes as one column of a table: JSON Lines, CSV or TSV. Each record is a document."""

import csv
import io
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice, pairwise
from typing import Any, Literal, NamedTuple

from lexiscope.corpus.files import TextFile, unpacked_name
from lexiscope.errors import InputError
from lexiscope.progress import Progress

DEFAULT_COLUMN = "text"

Layout = Literal["text", "lines", "array", "delimited"]
"""Plain text, JSON Lines, a JSON array, or CSV and its like."""

_ENDING = re.compile(r"\.(\w+)$")
_JSON = json.JSONDecoder(strict=False)
_DELIMITERS = ",;\t|"
_ONE_COLUMN = "\x1f"  # a delimiter that no text has
_ROWS_ABOVE_HEADER = 20
_LONGEST_CELL = 2**31 - 1


def read_column(
    file: TextFile, layout: Layout, column: str | None, progress: Progress
) -> Iterator[bytes]:
    """The text of each record of a table, in UTF-8."""
    table = _Table(file, column or DEFAULT_COLUMN, progress)
    if layout == "delimited":
        return map(str.encode, table.delimited())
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


class _Header(NamedTuple):
    above: int
    """How many lines lie above it."""
    delimiter: str
    cells: list[str]
    place: int
    """Which cell names the column."""


def _names(row: list[str]) -> list[str]:
    return [cell for cell in row if cell.strip()]


def _width(row: list[str]) -> int:
    """As far as its last cell that is filled."""
    return max((place for place, cell in enumerate(row, 1) if cell.strip()), default=0)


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

    def json_lines(self) -> Iterator[bytes]:
        for number, line in enumerate(self.file.lines(self.progress), 1):
            if not line.isspace():
                yield self._text_of(self._json(line, number), number)

    def json_array(self) -> Iterator[bytes]:
        records = self._json("".join(self.file.lines(self.progress)), 1)
        return (self._text_of(each, number, "record") for number, each in enumerate(records, 1))

    def _json(self, text: str, line: int) -> Any:
        try:
            return _JSON.decode(text)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "too large or too deep")
            line += getattr(error, "lineno", 1) - 1 if "\n" in text[:-1] else 0
            raise self._fault(line, f"this is not JSON ({cause})") from None

    def _text_of(self, record: Any, number: int, unit: str = "line") -> bytes:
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
        try:
            return (text or "").encode()
        except UnicodeEncodeError:
            cause = "the text has half of a character (a lone surrogate)"
            raise self._fault(number, cause, unit) from None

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

    def _find_header(self) -> _Header:
        found = [each for mark in _ONE_COLUMN + _DELIMITERS for each in self._headers(mark)]
        if not found:
            raise self._no_such_column(self._likely_names(), "")
        return max(
            found, key=lambda each: (sum(map(bool, each.cells)), -each.above, len(each.cells))
        )

    def _likely_names(self) -> list[str]:
        """The first of the most rows that are equally wide. The commas of prose make few such."""
        alike: defaultdict[tuple[str, int], list[list[str]]] = defaultdict(list)
        for delimiter in _DELIMITERS:
            for _, row in self._first_rows(delimiter):
                if len(_names(row)) > 1:
                    alike[delimiter, len(row)].append(_names(row))
        most = max(alike.values(), key=lambda rows: (len(rows), len(rows[0])), default=None)
        return most[0] if most else [self.head[0].strip()]

    def _headers(self, delimiter: str) -> list[_Header]:
        """The rows that could be the header, if this is the delimiter."""
        found: list[_Header] = []
        rows = self._first_rows(delimiter)
        fullest_above = 0
        for index, (above, row) in enumerate(rows):
            # A title is mostly narrower than its header. Under a row as wide, this one is data.
            stands_out = fullest_above < max(len(_names(row)) - 1, 2)
            # But a wider row was a title after all, if the table goes on at this one's width.
            width_below = max((_width(below) for _, below in rows[index + 1 :]), default=0)
            narrows = bool(found) and _width(row) < _width(found[-1].cells)
            takes_over = narrows and (0 < width_below <= _width(row) or len(row) == 1)
            if (stands_out or takes_over) and (place := self.place_in(row)) is not None:
                found = [*([] if takes_over else found), _Header(above, delimiter, row, place)]
            fullest_above = max(fullest_above, len(_names(row))) if _names(row) else 0
        return found

    def _first_rows(self, delimiter: str) -> list[tuple[int, list[str]]]:
        """Each with the number of lines above it."""
        reader = csv.reader(self.head, delimiter=delimiter)
        rows = [(reader.line_num, row) for row in reader]
        return [(above, row) for (above, _), (_, row) in pairwise([(0, []), *rows])]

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
