"""Reading and writing decimal numbers in bulk, for other tools' text formats."""

import numpy as np

from lexiscope.corpus.spans import Spans
from lexiscope.native.arrays import F64, I64, U8, Out
from lexiscope.native.intrinsics import at, load_word, store_word, trailing_zeros
from lexiscope.native.jit import inline, kernel

_ZERO, _MINUS, _PLUS, _POINT, _LOWER_E = b"0-+.e"
_MOST_DIGITS = 200  # well inside what a float holds
_EACH_BYTE = 0x0101010101010101
_LOW_HALVES = 0x0F * _EACH_BYTE
_POWERS_OF_TEN = 10.0 ** np.arange(309)
# "0000" to "9999", each as one integer.
FOUR_DIGITS = (np.arange(10_000)[:, None] // [1000, 100, 10, 1] % 10 + _ZERO) @ 256 ** np.arange(4)


def parse_numbers(fields: Spans) -> F64:
    """Each field as a number such as `-1.5e-3`, or NaN if it is not one."""
    values = np.empty(len(fields))
    _parse(fields.data, fields.starts, fields.ends, values)
    return values


@inline
def write_fixed(text: U8, position: int, value: float, decimals: int) -> int:
    """Write a number of 16 significant digits at most, with no trailing zeros. Returns the position
    after it. The eight bytes after its last decimal may be overwritten."""
    scaled = int(abs(value) * _POWERS_OF_TEN[at(decimals)] + 0.5)
    text[at(position)] = _MINUS
    position += (value < 0) & (scaled > 0)
    digits = decimals + 1
    while scaled >= _POWERS_OF_TEN[at(digits)]:
        digits += 1
    # The digits go one place too far right. Then the whole part moves back, to let in the point.
    point, end = position + digits - decimals, position + digits + 1
    for zeros in range(position + 1, end - 16, 8):
        store_word(text, zeros, _ZERO * _EACH_BYTE)
    if digits > 8:
        _write_digits(text, end - 8, scaled // 10**8, min(digits - 8, 8))
    _write_digits(text, end, scaled % 10**8, min(digits, 8))
    while position < point:
        text[at(position)] = text[at(position + 1)]
        position += 1
    text[at(point)] = _POINT
    while text[at(end - 1)] == _ZERO:
        end -= 1
    return end - (end - 1 == point)


@inline
def _write_digits(text: U8, end: int, number: int, count: int) -> None:
    """The last `count` of a number's eight digits, up to `end`."""
    high = number // 10_000
    word = FOUR_DIGITS[at(high)] | FOUR_DIGITS[at(number - 10_000 * high)] << 32
    store_word(text, end - count, word >> 64 - 8 * count)


@inline
def _sign(data: U8, position: int) -> tuple[int, int]:
    byte = data[at(position)]
    return 1 - 2 * (byte == _MINUS), position + ((byte == _MINUS) | (byte == _PLUS))


@inline
def _digits(data: U8, position: int, end: int, value: float) -> tuple[float, int]:
    """Carry a number on through a run of digits, eight at a time. Returns it, and where it ends."""
    count = 8
    while count == 8 and position < end:
        digits = load_word(data, position) ^ _ZERO * _EACH_BYTE
        others = (digits | (digits & _LOW_HALVES) + 6 * _EACH_BYTE) & ~_LOW_HALVES  # bytes over 9
        count = min(trailing_zeros(others) >> 3, end - position)
        digits = digits << 32 - 4 * count << 32 - 4 * count  # one shift cannot reach 64
        # Neighbouring digits make pairs, the pairs fours, and the fours one number.
        pairs = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FF
        fours = (pairs * 100 + (pairs >> 16)) & 0x0000FFFF0000FFFF
        value = value * _POWERS_OF_TEN[at(count)] + ((fours * 10_000 + (fours >> 32)) & 0xFFFFFFFF)
        position += count
    return value, position


@kernel
def _parse(data: U8, starts: I64, ends: I64, values: Out[F64]) -> None:
    for i in range(len(starts)):
        (sign, first), end = _sign(data, starts[at(i)]), ends[at(i)]
        mantissa, position, exponent = 0.0, first, 0
        while position < end and 0 <= data[at(position)] - _ZERO <= 9:  # seldom more than one
            mantissa, position = 10 * mantissa + (data[at(position)] - _ZERO), position + 1
        digits = position - first
        if position < end and data[at(position)] == _POINT:
            point = position + 1
            mantissa, position = _digits(data, point, end, mantissa)
            digits, exponent = digits + position - point, point - position
        digits *= digits <= _MOST_DIGITS
        if position + 1 < end and data[position] | 0x20 == _LOWER_E:
            power_sign, first = _sign(data, position + 1)
            power, position = _digits(data, first, end, 0.0)
            digits *= position > first
            exponent += power_sign * int(min(power, 9999))
        scale = _POWERS_OF_TEN[at(min(abs(exponent), 308))]
        size = mantissa / scale if exponent < 0 else mantissa * scale
        values[at(i)] = sign * size if digits and position == end else np.nan
