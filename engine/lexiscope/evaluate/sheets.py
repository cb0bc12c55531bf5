"""Evaluation sets as people save them: rows of cells, under any title, with any usual delimiter."""

import csv
import io
import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from lexiscope.corpus.files import TextFile
from lexiscope.errors import InputError
from lexiscope.storage.atomic import PathLike, user_path

DELIMITERS = "\t;|,"
_TOP_COMMENT, _COMMENT = re.compile("#"), re.compile(r"#(\s|$)")
_NUMBER = re.compile(r"[+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d{1,2})?")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    path: Path
    text: str

    @classmethod
    def read(cls, path: PathLike, encoding: str = "utf-8") -> Self:
        text = TextFile.at(user_path(path), encoding).text()
        return cls(Path(path), unicodedata.normalize("NFC", text))

    def rows(self, delimiter: str | None, quoted: bool = False) -> list[Row]:
        """Cut at a delimiter, or at white space. Blank rows, `#` comments at the top and empty
        cells at the end are left out. Only `quoted` lets a cell run over several lines."""
        lines = self.text.split("\n")
        if delimiter is None:
            cut = list(enumerate(map(str.split, lines), 1))
        elif quoted:
            reader = csv.reader(
                io.StringIO(self.text), delimiter=delimiter, skipinitialspace=True, strict=True
            )
            try:
                cut = [(reader.line_num, cells) for cells in reader]
            except csv.Error:
                return self.rows(delimiter)
        else:
            cut = [(number, _cells(line, delimiter)) for number, line in enumerate(lines, 1)]
        rows: list[Row] = []
        for number, cells in cut:
            cells = list(map(str.strip, cells))
            while cells and not cells[-1]:
                cells.pop()
            if cells and not (_COMMENT if rows else _TOP_COMMENT).match(cells[0]):
                rows.append(Row(number, cells))
        return rows

    def fault(self, row: Row, what: str) -> InputError:
        return InputError(f"{self.path}, line {row.line}: {what}")


def number(cell: str) -> float | None:
    """With a decimal point or a decimal comma."""
    plain = unicodedata.normalize("NFKC", cell).replace("−", "-")
    return float(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else None


def _cells(line: str, delimiter: str) -> list[str]:
    if '"' in line:
        with suppress(csv.Error):  # the quotation mark may be only text
            return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
    return line.split(delimiter)
