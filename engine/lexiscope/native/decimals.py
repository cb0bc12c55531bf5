"""Reading and writing decimal numbers in bulk, for other tools' text formats."""

import numpy as np

from lexiscope.corpus.spans import Spans
from lexiscope.native.arrays import F64, I64, U8, Out
from lexiscope.native.intrinsics import at
from lexiscope.native.jit import inline, kernel

_ZERO, _MINUS, _PLUS, _POINT, _LOWER_E = b"0-+.e"
_MOST_DIGITS = 18  # what an int64 holds
_POWERS_OF_TEN = 10.0 ** np.arange(309)


def parse_numbers(fields: Spans) -> F64:
    """Each field as a number such as `-1.5e-3`, or NaN if it is not one."""
    values = np.empty(len(fields))
    _parse(fields.data, fields.starts, fields.ends, values)
    return values


@inline
def write_fixed(text: U8, position: int, value: float, decimals: int) -> int:
    """Write a number below 10⁹ in size, with no trailing zeros. Returns the position after."""
    scaled = int(abs(value) * _POWERS_OF_TEN[decimals] + 0.5)
    text[at(position)] = _MINUS
    position += (value < 0) & (scaled > 0)
    while decimals and scaled % 10 == 0:
        scaled //= 10
        decimals -= 1
    digits = decimals + 1
    while scaled >= _POWERS_OF_TEN[at(digits)]:
        digits += 1
    text[at(position + digits - decimals)] = _POINT
    for place in range(digits):
        rest = scaled // 10
        text[at(position + digits - 1 - place + (place < decimals))] = _ZERO + scaled - 10 * rest
        scaled = rest
    return position + digits + (decimals > 0)


@inline
def _sign(data: U8, position: int) -> tuple[int, int]:
    byte = data[at(position)]
    return 1 - 2 * (byte == _MINUS), position + ((byte == _MINUS) | (byte == _PLUS))


@kernel
def _parse(data: U8, starts: I64, ends: I64, values: Out[F64]) -> None:
    for i in range(len(starts)):
        sign, position = _sign(data, starts[i])
        end = ends[i]
        mantissa = exponent = digits = points = 0
        while position < end:
            digit = data[at(position)] - _ZERO
            if 0 <= digit <= 9:
                digits += 1
                if mantissa < 10 ** (_MOST_DIGITS - 1):
                    mantissa = 10 * mantissa + digit
                    exponent -= points
                else:
                    exponent += 1 - points
            elif digit == _POINT - _ZERO and not points:
                points = 1
            else:
                break
            position += 1
        if position + 1 < end and data[position] | 0x20 == _LOWER_E:
            power_sign, position = _sign(data, position + 1)
            digits *= position < end
            power = 0
            while position < end and 0 <= data[position] - _ZERO <= 9:
                power = min(10 * power + data[position] - _ZERO, 9999)
                position += 1
            exponent += power_sign * power
        scale = _POWERS_OF_TEN[min(abs(exponent), 308)]
        size = mantissa / scale if exponent < 0 else mantissa * scale
        values[i] = sign * size if digits and position == end else np.nan
