"""The instructions of lanes.py as LLVM code, which LLVM fits to the processor at hand.

The main loops of the neighbour search and of the batch SVM run 3 to 5 times as fast on these as
when left to Numba's own vectoriser (benchmarks/compiler.py).
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

from mlfs.compute.lanes import LANES

_FUSED = ("contract",)
_INDEX = ir.IntType(32)


class Lanes(types.Type):
    def __init__(self, dtype: Any) -> None:
        self.dtype, self.is_float = dtype, isinstance(dtype, types.Float)
        super().__init__(f"Lanes({dtype})")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: Lanes) -> None:
        number = manager.lookup(lanes.dtype).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(number, LANES))


def _shuffled(builder: Any, vector: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(order))(order))


def _as_lanes(context: Any, builder: Any, value: Any, given: Any, lanes: Lanes) -> Any:
    if isinstance(given, Lanes):
        return value
    number, empty = context.cast(builder, value, given, lanes.dtype), context.get_value_type(lanes)
    return _shuffled(builder, builder.insert_element(empty(None), number, _INDEX(0)), [0] * LANES)


def _address(context: Any, builder: Any, array: Any, arguments: Any) -> Any:
    fields, first = context.make_array(array)(context, builder, arguments[0]), arguments[1]
    if context.enable_boundscheck:
        for index in first, builder.add(first, first.type(LANES - 1)):
            cgutils.do_boundscheck(context, builder, index, fields.nitems)
    pointer = context.get_value_type(Lanes(array.dtype)).as_pointer()
    return builder.bitcast(builder.gep(fields.data, [first]), pointer)


@intrinsic
def load(_: Any, array: Any, first: Any) -> Any:
    def code(context: Any, builder: Any, _: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, array, args), align=1)

    return (Lanes(array.dtype)(array, types.intp), code) if array.layout == "C" else None


@intrinsic
def store(_: Any, array: Any, first: Any, lanes: Any) -> Any:
    def code(context: Any, builder: Any, _: Any, args: Any) -> Any:
        builder.store(args[2], _address(context, builder, array, args), align=1)

    fits = array.layout == "C" and array.mutable
    return (types.void(array, types.intp, Lanes(array.dtype)), code) if fits else None


@intrinsic
def zeros(_: Any, like: Any) -> Any:
    lanes = Lanes(like.dtype)
    return lanes(like), lambda context, *_: context.get_value_type(lanes)(None)


@intrinsic
def total(_: Any, lanes: Any) -> Any:
    def code(context: Any, builder: Any, _: Any, args: Any) -> Any:
        vector = args[0]
        while half := vector.type.count // 2:
            halves = (_shuffled(builder, vector, [*range(at, at + half)]) for at in (0, half))
            vector = (builder.fadd if lanes.is_float else builder.add)(*halves)
        return builder.extract_element(vector, _INDEX(0))

    return lanes.dtype(lanes), code


@intrinsic
def where_positive(_: Any, signs: Any, lanes: Any) -> Any:
    def code(context: Any, builder: Any, _: Any, args: Any) -> Any:
        compare = builder.fcmp_ordered if signs.is_float else builder.icmp_signed
        is_positive = compare(">", args[0], args[0].type(None))
        return builder.select(is_positive, args[1], args[1].type(None))

    return lanes(signs, lanes), code


@intrinsic
def below(_: Any, lanes: Any, limit: Any) -> Any:
    def code(context: Any, builder: Any, _: Any, args: Any) -> Any:
        compare = builder.fcmp_ordered if lanes.is_float else builder.icmp_signed
        flags = compare("<", args[0], _as_lanes(context, builder, args[1], limit, lanes))
        return builder.zext(builder.bitcast(flags, ir.IntType(LANES)), ir.IntType(64))

    return types.int64(lanes, limit), code


def _define(name: str) -> None:
    @intrinsic
    def apply(_: Any, left: Any, right: Any) -> Any:
        def code(context: Any, builder: Any, _: Any, args: Any) -> Any:
            both = _as_lanes(context, builder, args[0], left, right), args[1]
            if right.is_float:
                return getattr(builder, f"f{name}")(*both, flags=_FUSED)
            return getattr(builder, name)(*both)

        return right(left, right), code

    def choose(left, right):  # type: ignore[no-untyped-def]  # noqa: ANN001, ANN202
        # Numba wants the same annotations here as on the lambda, which can have none.
        return (lambda left, right: apply(left, right)) if isinstance(right, Lanes) else None

    for operation in name, f"i{name}":
        overload(getattr(operator, operation))(choose)


for _name in "add", "sub", "mul":
    _define(_name)
