"""A hash table that numbers byte strings in the order in which it first sees them.

Vocabularies, piece counts and caches are all arrays indexed by those numbers.

A slot is two words. A piece of up to 11 bytes is its own key (8 bytes in the first word; 3 more
and the length in the second, beside its number), so most lookups touch one cache line. A longer
piece is keyed by its hash and confirmed against its stored spelling.
"""

import numpy as np

from lexiscope.corpus.spans import PADDING, Spans
from lexiscope.errors import require
from lexiscope.native.arrays import I64, U8, U32, Out, widened
from lexiscope.native.intrinsics import at, load_word, prefetch, shift_right, store_word
from lexiscope.native.jit import inline, kernel, subroutine

MISSING = 0xFFFFFFFF
MAX_PIECES = 1 << 30

_INLINE_BYTES = 11
_HASHED = 0xFF  # stands for the length of a longer piece
_BATCH = 256  # lookups whose cache misses overlap
# By length: the bits of a piece's first word, and of its second, that are its own.
_HEAD_BITS = np.array([(1 << 8 * n) - 1 if n < 8 else -1 for n in range(_INLINE_BYTES + 2)])
_TAIL_BITS = np.array([(1 << 8 * max(n - 8, 0)) - 1 for n in range(_INLINE_BYTES + 2)])
_MIX_A = 0x2545F4914F6CDD1D
_MIX_B = 0x5851F42D4C957F2D


class PieceTable:
    """`find` may run on many threads at once; `add` on one, with no `find` beside it.

    >>> PieceTable().add(Spans.of([b"to", b"be", b"to"])).tolist()
    [0, 1, 0]
    """

    def __init__(self, expected: int = 256) -> None:
        self._size = 0
        capacity = 1 << max(2 * expected, 16).bit_length()
        self._slots = np.zeros(2 * capacity, np.int64)
        self._bounds = np.zeros(capacity // 2 + 1, np.int64)
        self._spellings = np.zeros(4 * capacity + PADDING, np.uint8)

    def __len__(self) -> int:
        return self._size

    @property
    def pieces(self) -> Spans:
        """Every piece, by number."""
        return Spans(self._spellings, self._bounds[: self._size], self._bounds[1 : self._size + 1])

    def add(self, pieces: Spans) -> U32:
        """The number of each piece. One not seen before takes the next."""
        numbers = np.empty(len(pieces), np.uint32)
        done = 0
        while True:
            done, self._size = self._look_up(pieces, done, numbers, True)
            if done == len(pieces):
                return numbers
            self._grow(int(pieces.ends[done] - pieces.starts[done]))

    def find(self, pieces: Spans) -> U32:
        """The number of each piece, or `MISSING`."""
        numbers = np.empty(len(pieces), np.uint32)
        self._look_up(pieces, 0, numbers, False)
        return numbers

    def _look_up(self, pieces: Spans, first: int, numbers: U32, add: bool) -> tuple[int, int]:
        table = self._slots, self._spellings, self._bounds, self._size
        keys = np.empty(4 * _BATCH, np.int64)
        return _look_up(*table, pieces.data, pieces.starts, pieces.ends, first, add, keys, numbers)

    def _grow(self, length: int) -> None:
        needed = int(self._bounds[self._size]) + length + PADDING
        if needed > len(self._spellings):
            self._spellings = widened(self._spellings, 2 * needed)
        if self._size == len(self._bounds) - 1:
            require(self._size < MAX_PIECES, f"The text has over {MAX_PIECES:,} distinct tokens.")
            old, self._slots = self._slots, np.zeros(2 * len(self._slots), np.int64)
            self._bounds = widened(self._bounds, 2 * self._size + 1)
            _move_slots(old, self._slots)


def number_pieces(pieces: Spans) -> tuple[Spans, U32]:
    """The distinct pieces in the order in which they come, and the number of each among them."""
    table = PieceTable(min(len(pieces) // 5, 1 << 16))
    numbers = table.add(pieces)
    return table.pieces, numbers


@subroutine
def _hash(data: U8, start: int, end: int) -> int:
    mixed = (end - start) * _MIX_B
    for position in range(start, end - 8, 8):
        mixed = (mixed ^ load_word(data, position)) * _MIX_A
        mixed ^= shift_right(mixed, 29)
    hashed: int = (mixed ^ load_word(data, end - 8)) * _MIX_A
    return hashed


@inline
def _short_key(data: U8, start: int, end: int) -> tuple[int, int]:
    """A word and 32 bits more, which are never zero: an empty slot's are. That of a longer piece
    is in no slot."""
    length = min(end - start, _INLINE_BYTES + 1)
    tail = load_word(data, start + 8) & _TAIL_BITS[at(length)]
    return load_word(data, start) & _HEAD_BITS[at(length)], tail << 8 | length + 1


@inline
def _home(head: int, tail: int, slots: I64) -> int:
    mixed = (head ^ shift_right(head, 32) ^ tail * _MIX_B) * _MIX_A
    slot: int = shift_right(mixed, 31) & (len(slots) - 2)
    return slot


@subroutine
def _spelled(spellings: U8, first: int, last: int, data: U8, start: int, end: int) -> bool:
    if last - first != end - start:
        return False
    differences: int = load_word(spellings, last - 8) ^ load_word(data, end - 8)
    for offset in range(0, end - start - 8, 8):
        differences |= load_word(spellings, first + offset) ^ load_word(data, start + offset)
    return differences == 0


@kernel
def _look_up(
    slots: Out[I64],
    spellings: Out[U8],
    bounds: Out[I64],
    size: int,
    data: U8,
    starts: I64,
    ends: I64,
    first: int,
    add: bool,
    keys: Out[I64],
    numbers: Out[U32],
) -> tuple[int, int]:
    """Number the pieces from `first` on. Returns how far it got before the table was full, and
    the table's new size.

    Most pieces are short, known and in their home slot. They are settled first, with no branch to
    mispredict, and the others are listed for a second look."""
    for batch in range(first, len(starts), _BATCH):
        count = min(_BATCH, len(starts) - batch)
        for k in range(count):
            head, tail = _short_key(data, starts[at(batch + k)], ends[at(batch + k)])
            slot = _home(head, tail, slots)
            keys[at(4 * k)], keys[at(4 * k + 1)], keys[at(4 * k + 2)] = head, tail, slot
            prefetch(slots, slot)
        others = 0
        for k in range(count):
            head, tail, slot = keys[at(4 * k)], keys[at(4 * k + 1)], keys[at(4 * k + 2)]
            entry = slots[at(slot + 1)]
            numbers[at(batch + k)], keys[at(4 * others + 3)] = entry >> 32, k
            others += (slots[at(slot)] ^ head | entry & 0xFFFFFFFF ^ tail) != 0
        for other in range(others):
            k = keys[at(4 * other + 3)]
            start, end = starts[at(batch + k)], ends[at(batch + k)]
            if end - start > _INLINE_BYTES:
                head = _hash(data, start, end)
                slot = _home(head, _HASHED, slots)
                keys[at(4 * k)], keys[at(4 * k + 1)], keys[at(4 * k + 2)] = head, _HASHED, slot
                prefetch(slots, slot)
        for other in range(others):
            known = slots[at(keys[at(4 * keys[at(4 * other + 3)] + 2)] + 1)] >> 32
            prefetch(spellings, bounds[at(known)])
        for other in range(others):
            k = keys[at(4 * other + 3)]
            head, tail, slot = keys[at(4 * k)], keys[at(4 * k + 1)], keys[at(4 * k + 2)]
            start, end = starts[at(batch + k)], ends[at(batch + k)]
            number = MISSING
            while slots[at(slot + 1)]:
                entry = slots[at(slot + 1)]
                if slots[at(slot)] == head and entry & 0xFFFFFFFF == tail:
                    known = entry >> 32
                    if tail != _HASHED or _spelled(
                        spellings, bounds[known], bounds[known + 1], data, start, end
                    ):
                        number = known
                        break
                slot = (slot + 2) & (len(slots) - 1)
            if number == MISSING and add:
                used = bounds[size]
                if size + 1 == len(bounds) or used + end - start + PADDING > len(spellings):
                    return batch + k, size
                for offset in range(0, end - start, 8):
                    store_word(spellings, used + offset, load_word(data, start + offset))
                bounds[size + 1] = used + end - start
                slots[slot], slots[slot + 1] = head, size << 32 | tail
                number = size
                size += 1
            numbers[at(batch + k)] = number
    return len(starts), size


@kernel
def _move_slots(old: I64, new: Out[I64]) -> None:
    for source in range(0, len(old), 2):
        if old[source + 1]:
            slot = _home(old[source], old[source + 1] & 0xFFFFFFFF, new)
            while new[slot + 1]:
                slot = (slot + 2) & (len(new) - 1)
            new[slot], new[slot + 1] = old[source], old[source + 1]
