"""Random numbers inside kernels. Each depends on a seed and a turn alone, so there is no state."""

from lexiscope.native.intrinsics import shift_right
from lexiscope.native.jit import inline


@inline
def random_bits(seed: int, turn: int) -> int:
    """64 random bits for each turn: SplitMix64, with its constants written as signed."""
    bits = seed + turn * -0x61C8864680B583EB
    bits = (bits ^ shift_right(bits, 30)) * -0x40A7B892E31B1A47
    bits = (bits ^ shift_right(bits, 27)) * -0x6B2FB644ECCEEE15
    return int(bits ^ shift_right(bits, 31))


@inline
def below(bits: int, limit: int) -> int:
    """A number from 0 to `limit` − 1, out of the high bits. Chances use the low ones."""
    return int(shift_right(bits, 32) * limit >> 32)
