"""Sixteen floats as one value, for loops that must stay in the processor's vector registers.

In a kernel, `Lanes` take + - * /, `min` and `max`, with each other or with a number on either
side. LLVM fits them to whatever width the processor has.
"""

import operator
from functools import cache, partial
from typing import Any

import numpy as np

from lexiscope.native.arrays import F32
from lexiscope.native.intrinsics import Emitter, intrinsic
from lexiscope.native.jit import before_compiling

LANES = 16
Lanes = Any

_LINE_BYTES = 4 * LANES
_ROWS_AT_ONCE = 1024


def aligned_zeros(rows: int, columns: int) -> F32:
    """A matrix whose rows are padded to whole `Lanes`, each of which fills one cache line."""
    width = columns + -columns % LANES
    room = np.zeros(rows * width + LANES, np.float32)
    start = -room.ctypes.data % _LINE_BYTES // room.itemsize
    return room[start : start + rows * width].reshape(rows, width)


def unpadded(matrix: F32, columns: int) -> F32:
    """Close up the rows where they lie, which spares a copy and spoils `matrix`."""
    closed = matrix.reshape(-1)[: len(matrix) * columns].reshape(-1, columns)
    for first in range(0, len(matrix), _ROWS_AT_ONCE):
        closed[first : first + _ROWS_AT_ONCE] = matrix[first : first + _ROWS_AT_ONCE, :columns]
    return closed


@cache
def _lanes_type() -> Any:
    from llvmlite import ir
    from numba.core import types
    from numba.extending import models, register_model

    kind = type("Lanes", (types.Type,), {})
    vector = ir.VectorType(ir.FloatType(), LANES)
    register_model(kind)(partial(models.PrimitiveModel, be_type=vector))
    return kind("lanes")


@intrinsic(_lanes_type)
def zero_lanes(code: Emitter) -> Any:
    return code.ir.VectorType(code.ir.FloatType(), LANES)(None)


@intrinsic(_lanes_type)
def load_lanes(code: Emitter, array: Any, index: Any) -> Any:
    """The floats from `array.flat[index]` on."""
    vector = code.ir.VectorType(code.ir.FloatType(), LANES)
    return code.builder.load(code.address(array, index, vector), align=4)


@intrinsic(_lanes_type)
def weigh_fields(code: Emitter, array: Any, index: Any, bits: Any, *weights: Any) -> Any:
    """For each 32-bit integer from `array[index]` on, a weighted sum of the small numbers in it.

    Each half of it holds a field of so many `bits` for each of the `weights`, lowest first. A
    weight is two signed 16-bit numbers, one for each half. x86 has one instruction for such a pair.
    """
    builder, ir = code.builder, code.ir
    halves, wide = (ir.VectorType(ir.IntType(size), 2 * LANES) for size in (16, 32))
    packed = builder.load(code.address(array, index, halves), align=4)
    step, one = code.splat(builder.trunc(bits, ir.IntType(16)), 2 * LANES), halves([1] * 2 * LANES)
    mask, total = builder.sub(builder.shl(one, step), one), ir.VectorType(wide.element, LANES)(None)
    for weight in weights:
        pairs = builder.bitcast(code.splat(builder.trunc(weight, wide.element), LANES), halves)
        fields, packed = builder.and_(packed, mask), builder.lshr(packed, step)
        products = builder.mul(builder.sext(fields, wide), builder.sext(pairs, wide))
        total = builder.add(total, builder.add(*_even_and_odd(code, products, products)))
    return builder.sitofp(total, ir.VectorType(ir.FloatType(), LANES))


@intrinsic("float32")
def lane(code: Emitter, lanes: Any, index: Any) -> Any:
    return code.builder.extract_element(lanes, index)


@intrinsic("float32")
def highest_lane(code: Emitter, lanes: Any) -> Any:
    return code.call(f"llvm.vector.reduce.fmax.v{LANES}f32", code.ir.FloatType(), lanes)


@intrinsic("void")
def store_lanes(code: Emitter, array: Any, index: Any, lanes: Any) -> None:
    code.builder.store(lanes, code.address(array, index, lanes.type), align=4)


@intrinsic(_lanes_type)
def add_pairs(code: Emitter, left: Any, right: Any) -> Any:
    """The sums of neighbouring lanes: eight from `left`, then eight from `right`."""
    return code.builder.fadd(*_even_and_odd(code, left, right))


def _even_and_odd(code: Emitter, left: Any, right: Any) -> list[Any]:
    """Of the first 2 × `LANES` lanes of the two, laid end to end."""
    picks = code.ir.VectorType(code.ir.IntType(32), LANES)
    return [
        code.builder.shuffle_vector(left, right, picks(list(range(first, 2 * LANES, 2))))
        for first in (0, 1)
    ]


def _register_operator(function: Any, instruction: str) -> None:
    from numba.core import imputils, types
    from numba.core.typing import templates

    lanes = _lanes_type()

    def signature(_: Any, arguments: Any, __: Any) -> Any:
        if lanes not in arguments:
            return None
        return templates.signature(lanes, *(a if a == lanes else types.float32 for a in arguments))

    def lower(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
        code = Emitter(context, builder, called.args)
        left, right = (
            value if kind == lanes else code.splat(value, LANES)
            for value, kind in zip(arguments, called.args, strict=True)
        )
        if instruction in "<>":
            return builder.select(builder.fcmp_ordered(instruction, left, right), left, right)
        return getattr(builder, instruction)(left, right, flags=["contract"])

    template = type("LanesOperator", (templates.AbstractTemplate,), {"generic": signature})
    templates.infer_global(function)(template)
    for operands in ((lanes, lanes), (lanes, types.float32), (types.float32, lanes)):
        imputils.lower_builtin(function, *operands)(lower)


for _function, _instruction in {
    operator.add: "fadd",
    operator.iadd: "fadd",
    operator.sub: "fsub",
    operator.mul: "fmul",
    operator.truediv: "fdiv",
    min: "<",
    max: ">",
}.items():
    before_compiling(partial(_register_operator, _function, _instruction))
