"""Processor instructions that numba has no words for, in LLVM IR that suits any target.

Each is written as the code that emits it. A kernel calls it without the first argument.
"""

from collections.abc import Callable
from typing import Any

from lexiscope.native.jit import before_compiling

ID_LANES = 16
SHORT_LANES = 32
"""How many items `sum_shorts` and `shorts_above` read, whatever their mask."""


class Emitter:
    def __init__(self, context: Any, builder: Any, types: tuple[Any, ...]) -> None:
        from llvmlite import ir

        self.ir, self.builder = ir, builder
        self._context, self._types = context, types

    def address(self, array: Any, index: Any, element: Any) -> Any:
        """A pointer to item `index` of the first argument, taken flat, as an `element`."""
        items = self._context.make_array(self._types[0])(self._context, self.builder, array).data
        return self.builder.bitcast(self.builder.gep(items, [index]), element.as_pointer())

    def integer(self, value: int, bits: int = 64) -> Any:
        return self.ir.IntType(bits)(value)

    def splat(self, value: Any, lanes: int) -> Any:
        """A vector with `value` in every lane."""
        empty = self.ir.VectorType(value.type, lanes)(None)
        first = self.builder.insert_element(empty, value, self.integer(0, 32))
        zeros = self.ir.VectorType(self.ir.IntType(32), lanes)(None)
        return self.builder.shuffle_vector(first, empty, zeros)

    def call(self, name: str, returns: Any, *arguments: Any) -> Any:
        from numba.core.cgutils import get_or_insert_function

        kind = self.ir.FunctionType(returns, [argument.type for argument in arguments])
        return self.builder.call(get_or_insert_function(self.builder.module, kind, name), arguments)


def intrinsic(
    returns: str | Callable[[], Any],
) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Teach numba a function. Integer arguments reach the emitter as 64 bits."""

    def register(emit: Callable[..., Any]) -> None:
        from numba.core import imputils, types
        from numba.core.typing import templates

        def signature(_: Any, arguments: Any, __: Any) -> Any:
            widened = [types.int64 if isinstance(a, types.Integer) else a for a in arguments]
            result = returns() if callable(returns) else getattr(types, returns)
            return templates.signature(result, *widened)

        def lower(context: Any, builder: Any, called: Any, arguments: Any) -> Any:
            result = emit(Emitter(context, builder, called.args), *arguments)
            return context.get_dummy_value() if returns == "void" else result

        template = type(emit.__name__, (templates.AbstractTemplate,), {"generic": signature})
        templates.infer_global(emit)(template)
        imputils.lower_builtin(emit, types.VarArg(types.Any))(lower)

    def decorate(emit: Callable[..., Any]) -> Callable[..., Any]:
        before_compiling(lambda: register(emit))
        return emit

    return decorate


@intrinsic("void")
def prefetch(code: Emitter, array: Any, index: Any) -> None:
    """Start bringing `array.flat[index]` into the cache. Any index is safe."""
    address = code.address(array, index, code.ir.IntType(8))
    read, keep, data = (code.integer(flag, 32) for flag in (0, 3, 1))
    code.call("llvm.prefetch.p0", code.ir.VoidType(), address, read, keep, data)


@intrinsic("int64")
def load_word(code: Emitter, data: Any, index: Any) -> Any:
    """The eight bytes from `data[index]`, the first of them lowest."""
    return code.builder.load(code.address(data, index, code.ir.IntType(64)), align=1)


@intrinsic("void")
def store_word(code: Emitter, data: Any, index: Any, word: Any) -> None:
    """Write eight bytes from `data[index]` on."""
    code.builder.store(word, code.address(data, index, word.type), align=1)


@intrinsic("int64")
def bytes_between(code: Emitter, data: Any, index: Any, low: Any, high: Any) -> Any:
    """A mask whose bit k says that low <= data[index + k] <= high, for 64 bytes at once."""
    builder, byte = code.builder, code.ir.IntType(8)
    lanes = builder.load(code.address(data, index, code.ir.VectorType(byte, 64)), align=1)
    above = builder.sub(lanes, code.splat(builder.trunc(low, byte), 64))
    width = code.splat(builder.trunc(builder.sub(high, low), byte), 64)
    return builder.bitcast(builder.icmp_unsigned("<=", above, width), code.ir.IntType(64))


def _shorts(code: Emitter, values: Any, index: Any, mask: Any) -> Any:
    """`SHORT_LANES` 16-bit values from `values[index]`, with zero where the mask's bit is."""
    vector = code.ir.VectorType(code.ir.IntType(16), SHORT_LANES)
    bits = code.builder.trunc(mask, code.ir.IntType(SHORT_LANES))
    chosen = code.builder.bitcast(bits, code.ir.VectorType(code.ir.IntType(1), SHORT_LANES))
    loaded = code.builder.load(code.address(values, index, vector), align=2)
    return code.builder.select(chosen, loaded, vector(None))


@intrinsic("int64")
def sum_shorts(code: Emitter, values: Any, index: Any, mask: Any) -> Any:
    """The sum of the 16-bit `values[index + k]` for which the mask has bit k."""
    wide = code.ir.IntType(32)
    terms = code.builder.zext(
        _shorts(code, values, index, mask), code.ir.VectorType(wide, SHORT_LANES)
    )
    total = code.call(f"llvm.vector.reduce.add.v{SHORT_LANES}i32", wide, terms)
    return code.builder.zext(total, code.ir.IntType(64))


@intrinsic("int64")
def shorts_above(code: Emitter, values: Any, index: Any, mask: Any, floor: Any) -> Any:
    """How many of those same values are above `floor`."""
    builder = code.builder
    floors = code.splat(builder.trunc(floor, code.ir.IntType(16)), SHORT_LANES)
    above = builder.icmp_unsigned(">", _shorts(code, values, index, mask), floors)
    count = builder.ctpop(builder.bitcast(above, code.ir.IntType(SHORT_LANES)))
    return builder.zext(count, code.ir.IntType(64))


@intrinsic("int64")
def ids_equal(code: Emitter, ids: Any, index: Any, wanted: Any) -> Any:
    """A mask whose bit k says that the 32-bit `ids[index + k]` is `wanted`, for `ID_LANES`."""
    builder, word = code.builder, code.ir.IntType(32)
    lanes = builder.load(code.address(ids, index, code.ir.VectorType(word, ID_LANES)), align=4)
    equal = builder.icmp_unsigned("==", lanes, code.splat(builder.trunc(wanted, word), ID_LANES))
    return builder.zext(builder.bitcast(equal, code.ir.IntType(ID_LANES)), code.ir.IntType(64))


def _least(code: Emitter, lanes: Any) -> Any:
    kind = lanes.type
    name = f"llvm.vector.reduce.umin.v{kind.count}i{kind.element.width}"
    return code.call(name, kind.element, lanes)


@intrinsic("int64")
def least_of_64(code: Emitter, values: Any, index: Any) -> Any:
    """The least of the 64 unsigned 32-bit values from `values[index]`."""
    vector = code.ir.VectorType(code.ir.IntType(32), 64)
    lanes = code.builder.load(code.address(values, index, vector), align=4)
    return code.builder.zext(_least(code, lanes), code.ir.IntType(64))


@intrinsic("int64")
def least_xor_of_8(code: Emitter, words: Any, index: Any, key: Any) -> Any:
    """The least `words[index + k] ^ key` for k below 8, taken as unsigned."""
    lanes = code.builder.load(code.address(words, index, code.ir.VectorType(key.type, 8)), align=8)
    return _least(code, code.builder.xor(lanes, code.splat(key, 8)))


@intrinsic("int64")
def leading_zeros(code: Emitter, word: Any) -> Any:
    """How many bits lie above the highest set bit, or 64."""
    return code.builder.ctlz(word, code.integer(0, 1))


@intrinsic("int64")
def trailing_zeros(code: Emitter, word: Any) -> Any:
    """The position of the lowest set bit, or 64."""
    return code.builder.cttz(word, code.integer(0, 1))


@intrinsic("int64")
def shift_right(code: Emitter, word: Any, bits: Any) -> Any:
    """`word >> bits` with zeros shifted in. It keeps hashes in int64, clear of numba's habit of
    turning a mix of signed and unsigned integers into a float."""
    return code.builder.lshr(word, bits)


@intrinsic("uint64")
def at(code: Emitter, index: Any) -> Any:
    """An index known not to be negative: `array[at(i)]` skips the test for wrapping round."""
    return index
