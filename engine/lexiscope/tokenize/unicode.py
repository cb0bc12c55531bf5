"""Unicode for scanners: one table of character classes, and UTF-8 decoding inside kernels."""

from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from lexiscope.errors import LexiscopeError
from lexiscope.native.arrays import U8, U16
from lexiscope.native.cache import kernel_folder
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import inline
from lexiscope.storage.atomic import write_atomically

UPPER = 1
LOWER = 2
CASELESS = 4
MARK = 8
NUMBER = 16
SPACE = 32
UNSPACED = 64  # written without spaces, and with about a word to a character
JOINER = 128  # invisible, or a modifier of the character before
LETTER = UPPER | LOWER | CASELESS

_PATTERNS = {
    UPPER: r"\p{Lu}\p{Lt}",
    LOWER: r"\p{Ll}",
    CASELESS: r"\p{Lm}\p{Lo}",
    MARK: r"\p{M}",
    NUMBER: r"\p{N}",
    SPACE: r"\p{White_Space}",
    UNSPACED: r"\p{Han}\p{Hiragana}",
    JOINER: r"\xad\u200c\u200d\u2060\p{Emoji_Modifier}\U000e0020-\U000e007f",
}
_CODE_POINTS = 0x110000
# The other planes are unassigned or private.
_ASSIGNED = ((0, 0x34000), (0xE0000, 0xE0200))


@cache
def character_classes() -> U16:
    """The class bits of every code point. They are kept beside the kernels, since finding them
    would be a good part of a short command's time."""
    folder, source = kernel_folder(), find_spec("regex")
    if not (folder and source and source.origin):
        return _classify()
    path = folder / f"classes-{Path(source.origin).stat().st_mtime_ns}"
    with suppress(OSError):
        if len(kept := np.fromfile(path, np.uint16)) == _CODE_POINTS:
            return kept
    classes = _classify()
    with suppress(LexiscopeError), write_atomically(path) as file:
        file.write(classes.data)
    return classes


def _classify() -> U16:
    """By `regex`, whose tables are newer than Python's."""
    import regex

    classes = np.zeros(_CODE_POINTS, np.uint16)
    for first, last in _ASSIGNED:
        text = np.arange(first, last, dtype="<u4").tobytes().decode("utf-32-le", "surrogatepass")
        for bit, pattern in _PATTERNS.items():
            for run in regex.finditer(f"[{pattern}]+", text):
                classes[first + run.start() : first + run.end()] |= bit
    return classes


@inline
def character_width(lead: int) -> int:
    """How many bytes a UTF-8 character has, from its first."""
    return 1 + (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0)


@inline
def read_character(data: U8, position: int) -> tuple[int, int]:
    """The code point at `position` in valid UTF-8, and the position after it."""
    lead = data[at(position)] + 0
    if lead < 0x80:
        return lead, position + 1
    second = data[at(position + 1)] & 0x3F
    if lead < 0xE0:
        return (lead & 0x1F) << 6 | second, position + 2
    third = data[at(position + 2)] & 0x3F
    if lead < 0xF0:
        return (lead & 0x0F) << 12 | second << 6 | third, position + 3
    fourth = data[at(position + 3)] & 0x3F
    return (lead & 0x07) << 18 | second << 12 | third << 6 | fourth, position + 4
