"""A binary heap of pairs in one flat array: the highest count first, then the lowest tie-break."""

from lexiscope.native.arrays import I64
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import inline, subroutine

ENTRY = 3
COUNT, TIE, PAIR = range(ENTRY)


@inline
def _beats(heap: I64, node: int, count: int, tie: int) -> bool:
    own = heap[at(ENTRY * node + COUNT)]
    wins: bool = (own > count) | ((own == count) & (heap[at(ENTRY * node + TIE)] < tie))
    return wins


@inline
def _put(heap: I64, node: int, count: int, tie: int, pair: int) -> None:
    heap[at(ENTRY * node + COUNT)] = count
    heap[at(ENTRY * node + TIE)] = tie
    heap[at(ENTRY * node + PAIR)] = pair


@inline
def _get(heap: I64, node: int) -> tuple[int, int, int]:
    first = ENTRY * node
    return heap[at(first + COUNT)], heap[at(first + TIE)], heap[at(first + PAIR)]


@subroutine
def push(heap: I64, size: int, count: int, tie: int, pair: int) -> int:
    """Returns the new size."""
    node = size
    while node and not _beats(heap, node - 1 >> 1, count, tie):
        above = _get(heap, node - 1 >> 1)
        _put(heap, node, above[COUNT], above[TIE], above[PAIR])
        node = node - 1 >> 1
    _put(heap, node, count, tie, pair)
    return size + 1


@subroutine
def pop(heap: I64, size: int) -> int:
    """Drop the first entry. Returns the new size."""
    size -= 1
    count, tie, pair = _get(heap, size)
    node = 0
    while 2 * node + 1 < size:
        child = 2 * node + 1
        below = _get(heap, child)
        child += (child + 1 < size) & _beats(heap, child + 1, below[COUNT], below[TIE])
        if not _beats(heap, child, count, tie):
            break
        below = _get(heap, child)
        _put(heap, node, below[COUNT], below[TIE], below[PAIR])
        node = child
    _put(heap, node, count, tie, pair)
    return size
