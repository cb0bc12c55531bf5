"""The `.lxs` file: a preamble, a JSON header, then arrays that are mapped straight into memory.

Every byte is under a checksum. An array's is checked on its first use, so a huge file opens at
once. docs/formats.md gives the layout.
"""

from __future__ import annotations

import json
import math
import mmap
import os
import struct
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64, xxh3_64_intdigest

from lexiscope.errors import InputError
from lexiscope.storage.atomic import PathLike, write_atomically
from lexiscope.storage.record import Record, damaged

MAGIC = b"\x89LXS\r\n\x1a\n"
VERSION = 1

_PREAMBLE = struct.Struct("<8sQQQ")  # magic, version, header length, header checksum
_ALIGNMENT = 64
_ELEMENTS = frozenset(["|b1", "|u1", "<u2", "<u4", "<u8", "<i4", "<i8", "<f4", "<f8"])
_CHECK_AT_ONCE = 32 << 20  # a file this small takes milliseconds to check whole


class MappedFile(mmap.mmap):
    """A map that knows its file, so that another process can be told where an array lies."""

    path: Path
    stamp: tuple[int, int]

    @classmethod
    def open(cls, path: Path) -> MappedFile:
        with path.open("rb") as file:
            mapped = cls(file.fileno(), 0, access=mmap.ACCESS_READ)
            mapped.path, mapped.stamp = path.resolve(), _stamp(os.fstat(file.fileno()))
        return mapped

    @classmethod
    def place_of(cls, array: NDArray[Any]) -> tuple[Path, int, tuple[int, int]] | None:
        """The path, offset and stamp, if the array is a part of a file that is still there."""
        owner: Any = array
        while isinstance(owner, np.ndarray | memoryview):
            owner = owner.base if isinstance(owner, np.ndarray) else owner.obj
        if not (isinstance(owner, cls) and array.flags.c_contiguous and owner.path.exists()):
            return None
        offset = array.ctypes.data - np.frombuffer(owner, np.uint8).ctypes.data
        return (
            (owner.path, offset, owner.stamp) if _stamp(owner.path.stat()) == owner.stamp else None
        )


def _stamp(status: os.stat_result) -> tuple[int, int]:
    """Tells a file from one that has taken its place, on any machine."""
    return status.st_size, status.st_mtime_ns


def write_record(path: PathLike, record: Record) -> None:
    chunks: list[memoryview] = []
    # A setting may have been given as one of numpy's numbers.
    entry = _lay_out(record, chunks)
    header = json.dumps(entry, sort_keys=True, default=lambda number: number.item()).encode()
    header += b" " * (-(_PREAMBLE.size + len(header)) % _ALIGNMENT)
    with write_atomically(path) as file:
        file.write(_PREAMBLE.pack(MAGIC, VERSION, len(header), xxh3_64_intdigest(header)) + header)
        file.writelines(chunks)


def read_record(path: Path) -> Record:
    """Open a file that starts with `MAGIC`."""
    content = memoryview(MappedFile.open(path))
    if len(content) < _PREAMBLE.size:
        raise damaged(str(path), "it is cut short")
    _, version, length, checksum = _PREAMBLE.unpack_from(content)
    if version != VERSION:
        raise InputError(
            f"{path} has format version {version}, and this Lexiscope reads version {VERSION}. "
            "Upgrade Lexiscope to open it."
        )
    header = content[_PREAMBLE.size :][:length]
    if len(header) != length or xxh3_64_intdigest(header) != checksum:
        raise damaged(str(path), "its header is cut short or altered")
    record = _open(json.loads(bytes(header)), content[_PREAMBLE.size + length :], str(path))
    if len(content) <= _CHECK_AT_ONCE:
        verify(record)
    return record


def verify(record: Record) -> None:
    """Check every checksum now."""
    list(record.arrays.values())
    for part in record.parts.values():
        verify(part)


def _lay_out(record: Record, chunks: list[memoryview]) -> dict[str, Any]:
    """The record's header entry. Its arrays, each followed by padding, join `chunks`."""
    entries = {}
    for name, array in sorted(record.arrays.items()):
        content = np.ascontiguousarray(array).reshape(-1).view(np.uint8).data
        padding = memoryview(bytes(-len(content) % _ALIGNMENT))
        checksum = xxh3_64(content)
        checksum.update(padding)
        entries[name] = {
            "element": array.dtype.str,
            "shape": array.shape,
            "offset": sum(map(len, chunks)),
            "checksum": checksum.intdigest(),
        }
        chunks += [content, padding]
    parts = {name: _lay_out(part, chunks) for name, part in sorted(record.parts.items())}
    return {"kind": record.kind, "settings": record.settings, "arrays": entries, "parts": parts}


def _open(entry: dict[str, Any], body: memoryview, source: str) -> Record:
    arrays = _MappedArrays(entry["arrays"], body, source)
    parts = {name: _open(part, body, source) for name, part in entry["parts"].items()}
    return Record(entry["kind"], {**entry["settings"]}, arrays, parts, source)


class _MappedArrays(Mapping[str, NDArray[Any]]):
    """Views into the file. Sizes are checked at once, and each checksum on first use."""

    def __init__(self, entries: dict[str, Any], body: memoryview, source: str) -> None:
        self._source = source
        self._arrays: dict[str, NDArray[Any]] = {}
        self._unchecked: dict[str, tuple[memoryview, int]] = {}
        for name, entry in entries.items():
            element, shape, offset = entry["element"], entry["shape"], entry["offset"]
            if element not in _ELEMENTS or min(offset, *shape) < 0 or offset % _ALIGNMENT:
                raise damaged(source, f"the entry for {name} makes no sense")
            size = math.prod(shape) * np.dtype(element).itemsize
            end = offset + size + -size % _ALIGNMENT
            if end > len(body):
                raise damaged(source, "it is cut short")
            self._arrays[name] = np.frombuffer(body[offset:][:size], element).reshape(shape)
            self._unchecked[name] = body[offset:end], entry["checksum"]

    def __getitem__(self, name: str) -> NDArray[Any]:
        if unchecked := self._unchecked.get(name):
            if xxh3_64_intdigest(unchecked[0]) != unchecked[1]:
                raise damaged(self._source, f"{name} fails its checksum")
            self._unchecked.pop(name, None)
        return self._arrays[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._arrays)

    def __len__(self) -> int:
        return len(self._arrays)
