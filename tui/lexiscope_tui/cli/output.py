"""What commands print. stdout has only data: a table on a terminal, TSV in a pipe, or JSON Lines.

Progress and notes go to stderr.
"""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from typing import Any

from lexiscope.progress import Progress
from lexiscope_tui.cli.table import Row, table_lines
from lexiscope_tui.literal import literal, literal_json, literal_lines, readable

_MEASURED_ROWS = 500
_NEEDS_ESCAPE = re.compile(r"[\\\t\n\r]")
_TSV_ESCAPES = str.maketrans({"\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r"})


def print_rows(
    columns: Sequence[str],
    rows: Iterable[Row],
    as_json: bool,
    *,
    tokens: Sequence[str] = (),
    right_aligned: Sequence[str] = (),
    json_only: Sequence[str] = (),
) -> None:
    """Print rows as they come. On a terminal, spaces show in the `tokens` columns.

    The values of `json_only` follow the others in each row.
    """
    rest = iter(rows)
    head = list(islice(rest, _MEASURED_ROWS))  # also lets an error come before any output
    if as_json:
        _print_json([*columns, *json_only], chain(head, rest))
    elif sys.stdout.isatty():
        _write(table_lines(columns, head, rest, tokens, right_aligned))
    else:
        _write(_tsv_lines(chain([columns], head, rest), len(columns)))


def print_record(record: Mapping[str, Any], as_json: bool) -> None:
    """One row, which a terminal shows as a list of names and values."""
    if as_json or not sys.stdout.isatty():
        print_rows(list(record), [list(record.values())], as_json)
        return
    width = max(map(len, record), default=0)
    shown = {name: value for name, value in record.items() if value is not None}
    _write(f"{literal(name):{width}}  {readable(value)}" for name, value in shown.items())


def print_text(text: str, end: str = "\n") -> None:
    """Text exactly as it is, unless a terminal would act on part of it."""
    _emit((literal_lines(text) if sys.stdout.isatty() else text) + end)


def print_lines(lines: Iterable[str]) -> None:
    _write(map(literal, lines) if sys.stdout.isatty() else lines)


def note(message: str) -> None:
    print(literal(message), file=sys.stderr)


@contextmanager
def reporting(bar: bool = True) -> Iterator[Progress]:
    """A `Progress` that draws a bar on a terminal, and prints its notes when the work ends."""
    with _progress_bar(bar and sys.stderr.isatty()) as draw:
        progress = Progress(draw)
        try:
            yield progress
        except BaseException:
            progress.cancel()  # so that threads still at work stop too
            raise
    for message in progress.notes:
        note(message)


@contextmanager
def _progress_bar(shown: bool) -> Iterator[Callable[[Progress], None] | None]:
    if not shown:
        yield None
        return
    from rich import progress as rich
    from rich.console import Console

    columns = rich.TextColumn("{task.description}", markup=False), rich.BarColumn()
    with rich.Progress(
        *(*columns, rich.TaskProgressColumn(), rich.TimeElapsedColumn()),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as display:
        task = display.add_task("", total=1)
        yield lambda progress: display.update(
            task, description=literal(progress.stage), completed=0.999 * (progress.fraction or 0)
        )


def _write(lines: Iterable[str]) -> None:
    rest = iter(lines)
    while batch := list(islice(rest, _MEASURED_ROWS)):
        _emit("\n".join(batch) + "\n")


def _emit(text: str) -> None:
    """Data is UTF-8 with LF endings, whatever the locale."""
    sys.stdout.buffer.write(text.encode(errors="backslashreplace"))
    sys.stdout.buffer.flush()


def _print_json(names: Sequence[str], rows: Iterator[Row]) -> None:
    """msgspec is several times as fast as `json`, and writes infinity as null."""
    from msgspec.json import Encoder

    encode = Encoder(enc_hook=lambda number: number.item()).encode_lines
    while batch := [dict(zip(names, row, strict=True)) for row in islice(rows, _MEASURED_ROWS)]:
        try:
            lines = encode(batch)
        except UnicodeEncodeError:  # the name of a file need not be text
            lines = encode([{name: _as_text(row[name]) for name in names} for row in batch])
        _emit(literal_json(lines.decode()))


def _as_text(value: Any) -> Any:
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value


def _tsv_lines(rows: Iterator[Row], width: int) -> Iterator[str]:
    """A column at a time, since most hold only numbers or need no escapes."""
    while batch := list(islice(rows, _MEASURED_ROWS)):
        columns = islice(zip(*batch, strict=False), width)
        yield from map("\t".join, zip(*map(_tsv_column, columns), strict=True))


def _tsv_column(values: Sequence[Any]) -> Iterable[str]:
    kinds = set(map(type, values))
    if kinds <= {int, float}:
        return map(repr, values)
    plain = kinds == {str} and not _NEEDS_ESCAPE.search("".join(values))
    return values if plain else map(_tsv, values)


def _tsv(value: Any) -> str:
    if isinstance(value, str):
        return value.translate(_TSV_ESCAPES) if _NEEDS_ESCAPE.search(value) else value
    if isinstance(value, list | tuple):
        return " ".join(map(_tsv, value))
    return "" if value is None else str(value)
