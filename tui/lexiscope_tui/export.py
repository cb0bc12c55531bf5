"""A view's table, on its way to a CSV file."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from lexiscope.progress import Progress
from lexiscope.storage.atomic import write_atomically
from lexiscope_tui.literal import csv_cell

_ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class Export:
    name: str
    """The file name to offer, without its ending."""
    columns: Sequence[str]
    rows: Iterable[Sequence[object]]
    """Plain values. They are read in a job, so a generator may be long."""
    count: int | None = None

    def write(self, path: str, progress: Progress) -> int:
        """Returns the number of rows."""
        progress.start("Writing", self.count)
        rows = iter(self.rows)
        with write_atomically(path) as file:
            # The byte-order mark tells a spreadsheet that this is UTF-8.
            file.write(_as_csv([self.columns]).encode("utf-8-sig"))
            while batch := list(islice(rows, _ROWS_AT_ONCE)):
                file.write(_as_csv(batch).encode(errors="backslashreplace"))
                progress.advance(len(batch))
        return int(progress.done)


def _as_csv(rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([csv_cell(cell) for cell in row] for row in rows)
    return text.getvalue()
