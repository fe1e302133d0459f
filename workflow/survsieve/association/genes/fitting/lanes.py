"""A Numba type that holds one number for each of WIDTH genes, so that a formula runs on all of them at once.

Arrays of such values have WIDTH as their last axis, and `load` and `store` count in whole values. Numba's own
vectorizer would need a short loop for each operation, at several times the cost.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from survsieve.data import Floats
from survsieve.jit import inner_kernel

WIDTH = 64
_FLOATS, _BITS = ir.VectorType(ir.DoubleType(), WIDTH), ir.VectorType(ir.IntType(64), WIDTH)
_TAYLOR = tuple(1 / math.factorial(order) for order in range(11, -1, -1))
_ROUNDER = 1.5 * 2**52  # adding it leaves the nearest integer in a float's last bits
LARGEST_EXPONENT = 650.0

Lanes = Any


class _LanesType(types.Type):
    pass


_LANES = _LanesType("lanes")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


def zeros(*shape: int) -> Floats:
    """An array of lanes that starts on a cache line: a store across two lines costs double."""
    size = math.prod(shape) * WIDTH
    room = np.zeros(size + 8)
    first = -room.ctypes.data % 64 // 8
    return room[first : first + size].reshape(*shape, WIDTH)


def _spread(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == _LANES:
        return value
    number = context.cast(builder, value, kind, types.float64)
    first = builder.insert_element(_FLOATS(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _unary(emit: Callable[[Any, Any], Any]) -> Any:
    """A function of lanes, or of a number that stands in every lane, from its LLVM instructions."""

    def typed(_: Any, value: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return emit(builder, _spread(context, builder, arguments[0], signature.args[0]))

        return _LANES(value), build

    return intrinsic(typed)


def _define(instruction: str, *operators: Any) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            both = (_spread(context, builder, *one) for one in zip(arguments, signature.args, strict=True))
            return getattr(builder, instruction)(*both, flags=("contract",))

        return _LANES(left, right), build

    def choose(left, right):  # type: ignore[no-untyped-def]  # Numba compares this signature with the lambda's
        return (lambda left, right: apply(left, right)) if _LANES in (left, right) else None

    for symbol in operators:
        overload(symbol, inline="always")(choose)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub, operator.isub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    position = context.cast(builder, arguments[1], signature.args[1], types.intp)
    first = builder.gep(data, [builder.mul(position, position.type(WIDTH))])
    return builder.bitcast(first, _FLOATS.as_pointer())


def _load(_: Any, array: Any, position: Any) -> Any:
    def build(context: Any, builder: Any, *call: Any) -> Any:
        return builder.load(_address(context, builder, *call), align=8)

    return (_LANES(array, position), build) if array.layout == "C" else None


def _store(_: Any, array: Any, position: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        lanes = _spread(context, builder, arguments[2], signature.args[2])
        builder.store(lanes, _address(context, builder, signature, arguments), align=8)

    return (types.none(array, position, value), build) if array.layout == "C" else None


def _exp(builder: Any, x: Any) -> Any:
    """To 1e-14, as 2^k exp(x - k ln 2). Beyond LARGEST_EXPONENT on either side it is NaN."""

    def times_plus(value: Any, factor: Any, term: Any) -> Any:
        return builder.fadd(builder.fmul(value, factor, flags=("contract",)), term, flags=("contract",))

    def call(name: str, *values: Any) -> Any:
        kind = ir.FunctionType(_FLOATS, [_FLOATS] * len(values))
        function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{WIDTH}f64")
        return builder.call(function, values)

    shifted = call("fmuladd", x, _FLOATS(1 / math.log(2)), _FLOATS(_ROUNDER))
    power = builder.shl(builder.add(builder.bitcast(shifted, _BITS), _BITS(1023)), _BITS(52))
    whole = builder.sub(builder.bitcast(shifted, _BITS), builder.bitcast(_FLOATS(_ROUNDER), _BITS))
    remainder = times_plus(builder.sitofp(whole, _FLOATS), _FLOATS(-math.log(2)), x)
    series = _FLOATS(_TAYLOR[0])
    for coefficient in _TAYLOR[1:]:
        series = times_plus(series, remainder, _FLOATS(coefficient))
    inside = builder.fcmp_ordered("<", call("fabs", x), _FLOATS(LARGEST_EXPONENT))
    return builder.select(inside, builder.fmul(series, builder.bitcast(power, _FLOATS)), _FLOATS(math.nan))


def _binary_scale(builder: Any, x: Any) -> Any:
    return builder.and_(builder.lshr(builder.bitcast(x, _BITS), _BITS(52)), _BITS(2047))


def _exponent(builder: Any, x: Any) -> Any:
    return builder.sitofp(builder.sub(_binary_scale(builder, x), _BITS(1023)), _FLOATS)


def _mantissa(builder: Any, x: Any) -> Any:
    inverse = builder.shl(builder.sub(_BITS(2046), _binary_scale(builder, x)), _BITS(52))
    return builder.fmul(x, builder.bitcast(inverse, _FLOATS))


load: Any = intrinsic(_load)
store: Any = intrinsic(_store)
spread = _unary(lambda builder, x: x)
exp = _unary(_exp)
exponent, mantissa = _unary(_exponent), _unary(_mantissa)  # x = mantissa 2^exponent


@inner_kernel
def clear(array: Floats) -> None:
    for position in range(array.size // WIDTH):
        store(array, position, 0.0)
