"""Files of token ids, and the way back from them to text."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from lexiscope.corpus.files import TextFile
from lexiscope.corpus.sources import find_files
from lexiscope.errors import InputError
from lexiscope.tokenize.bpe.model import BPE
from lexiscope.tokenize.tokenizer import Tokenizer
from lexiscope.tokenize.vocabulary import Ids

_IDS_AT_ONCE = 1 << 18
_PUNCTUATION = re.compile(r"[\[\],]")


def read_ids(source: str, encoding: str = "utf-8") -> Iterator[Ids]:
    """Each row of ids in a `.npy` file, in what `encode` printed, or in lines of numbers."""
    for file in find_files(source, encoding).files:
        with file.open() as stored:
            is_array = stored.read(6) == np.lib.format.MAGIC_PREFIX
        yield from _array_rows(file) if is_array else _text_rows(file)


def decode_rows(tokenizer: Tokenizer, rows: Iterable[Ids], lines: bool = False) -> Iterator[bytes]:
    """The text in parts. A row ends its line with `lines`, or where tokens keep no spacing."""
    for ids in rows:
        if isinstance(tokenizer, BPE) and tokenizer.level == "byte":
            for start in range(0, len(ids), _IDS_AT_ONCE):
                yield tokenizer.decode_bytes(ids[start : start + _IDS_AT_ONCE])
        else:
            yield tokenizer.decode(ids).encode()
        if lines or not tokenizer.keeps_spacing:
            yield b"\n"


def _array_rows(file: TextFile) -> Iterator[Ids]:
    stored = file.content
    try:
        array = np.load(stored, "r") if isinstance(stored, Path) else np.load(io.BytesIO(stored))
    except (ValueError, EOFError, SyntaxError, MemoryError) as error:
        raise InputError(f"{file.name} is damaged, or is not an array of ids.") from error
    if array.dtype.kind not in "iu" or array.ndim not in (1, 2):
        raise InputError(f"{file.name} holds {array.ndim}-D {array.dtype}, not rows of ids.")
    yield from np.atleast_2d(array)


def _text_rows(file: TextFile) -> Iterator[Ids]:
    table = False
    for number, line in enumerate(file.text().split("\n"), 1):
        if line.startswith("ids\t"):
            table = True
        elif line.strip() or (table and line):
            try:
                yield np.array(_parse(line, table), np.int64)
            except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
                raise InputError(
                    f"{file.name}, line {number}: expected ids, as `lexiscope encode` prints them."
                ) from None


def _parse(line: str, table: bool) -> list[int]:
    if line.lstrip().startswith("{"):
        return [int(str(value)) for value in json.loads(line)["ids"]]
    return list(map(int, _PUNCTUATION.sub(" ", line.split("\t")[0] if table else line).split()))
