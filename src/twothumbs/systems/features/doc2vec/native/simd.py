"""The arithmetic on rows of weights, as SIMD code.

A row is a bare pointer to `width` floats, which are worked through a cache line at a time. LLVM
splits a line to fit narrower processors. Several outputs are met in one pass, so the hidden layer
is read once for them all, and no width overflows the registers. A pass's `span` is its width
and the rows that are coming, which it fetches meanwhile.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import zip_longest
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending
from numba.core import cgutils, types
from numba.core.codegen import get_host_cpu_features

from twothumbs.systems.features.doc2vec.model import LANES
from twothumbs.systems.features.doc2vec.native.compiling import step

Row = Any

_INT = ir.IntType(32)
_LINE = ir.VectorType(ir.FloatType(), LANES)
_ROW = types.CPointer(types.float32)
_FUSE = ("contract",)
_LOCALITY = 3 if "+avx512f" in get_host_cpu_features() else 2
"""Fetch into the first-level cache, which was quicker on Zen 5, or the second, as on Zen 3."""

# Callers leave out an intrinsic's first parameter, which numba's annotations do not allow for.
intrinsic: Any = extending.intrinsic


@intrinsic
def row_of(typing: Any, matrix: Any, index: Any) -> Any:
    """`matrix[index]`"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return _locate(context, builder, matrix, *values)

    return _ROW(matrix, types.intp), emit


@intrinsic
def local_rows(typing: Any, group: Any, lines: Any) -> Any:
    """Room for `len(group)` rows of `len(lines)` lines. LLVM keeps in registers what fits there."""
    rows = types.UniTuple(_ROW, len(group))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        rooms = [cgutils.alloca_once(builder, ir.ArrayType(_LINE, len(lines))) for _ in group]
        found = [builder.bitcast(room, context.get_value_type(_ROW)) for room in rooms]
        return context.make_tuple(builder, rows, found)

    return rows(group, lines), emit


@intrinsic
def rows_of(typing: Any, matrix: Any, listed: Any, first: Any, group: Any, column: Any) -> Any:
    """`matrix[listed[first : first + len(group)], column:]`, as a tuple's length is in its type."""
    rows = types.Tuple([_ROW] * len(group))

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        found = []
        for offset in range(len(group)):
            place = builder.add(values[2], cgutils.intp_t(offset))
            index = builder.load(_locate(context, builder, listed, values[1], place))
            index = builder.zext(index, cgutils.intp_t)
            row = _locate(context, builder, matrix, values[0], index)
            found.append(builder.gep(row, [values[4]]))
        return context.make_tuple(builder, rows, found)

    return rows(matrix, listed, types.intp, group, types.intp), emit


@intrinsic
def cut_short(typing: Any, rows: Any, count: Any, spare: Any) -> Any:
    """The first `count` rows, and the `spare` one in place of each of the others."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        counts = map(cgutils.intp_t, range(len(rows)))
        chosen = [
            builder.select(builder.icmp_signed(">", values[1], before), row, values[2])
            for before, row in zip(counts, cgutils.unpack_tuple(builder, values[0]), strict=True)
        ]
        return context.make_tuple(builder, rows, chosen)

    return rows(rows, types.intp, spare), emit


@intrinsic
def advance(typing: Any, row: Any, floats: Any) -> Any:
    """`row[floats:]`"""
    return row(row, types.intp), lambda _, builder, __, values: builder.gep(values[0], values[1:])


@intrinsic
def prefetch_item(typing: Any, array: Any, index: Any) -> Any:
    """Start to bring `array[index]` into the cache. An index past the end does no harm."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        items = context.make_array(array)(context, builder, values[0]).data
        _fetch(builder, builder.gep(items, [values[1]]))

    return types.void(array, types.intp), emit


@intrinsic
def copy_items(typing: Any, into: Any, at: Any, source: Any, first: Any) -> Any:
    """`into[at : at + LANES] = source[first : first + LANES]`"""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        ends = [
            _locate(context, builder, into, *values[:2]),
            _locate(context, builder, source, *values[2:]),
        ]
        target, origin = (
            builder.bitcast(end, ir.VectorType(end.type.pointee, LANES).as_pointer())
            for end in ends
        )
        builder.store(builder.load(origin, align=1), target, align=1)

    return types.void(into, types.intp, source, types.intp), emit


@intrinsic
def recurs(typing: Any, items: Any, first: Any, distance: Any, end: Any) -> Any:
    """Whether any of `items[first : first + LANES]` comes again so much later, before the `end`."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        line, later = ir.VectorType(_INT, LANES), builder.add(values[1], values[2])
        places = (_locate(context, builder, items, values[0], at) for at in (values[1], later))
        a, b = (builder.load(builder.bitcast(at, line.as_pointer()), align=4) for at in places)
        left = builder.trunc(builder.sub(values[3], later), _INT)
        lefts = _pick(builder, builder.insert_element(line(None), left, _INT(0)), [0] * LANES)
        inside = builder.icmp_signed("<", line(list(range(LANES))), lefts)
        same = builder.and_(builder.icmp_signed("==", a, b), inside)
        bits = ir.IntType(LANES)
        return builder.icmp_unsigned("!=", builder.bitcast(same, bits), bits(0))

    return types.boolean(items, types.intp, types.intp, types.intp), emit


@intrinsic
def dots(typing: Any, into: Any, adding: Any, rows: Any, hidden: Any, span: Any) -> Any:
    """`into[:] = rows @ hidden`, or `+=` if `adding`. The sums are always in the same order."""

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        into, adding, rows, hidden, span = values
        rows = cgutils.unpack_tuple(builder, rows)
        sums = [cgutils.alloca_once_value(builder, _LINE(None)) for _ in rows]
        with _lines(builder, *cgutils.unpack_tuple(builder, span)) as line:
            shared = line.load(hidden)
            for row, at in zip(rows, sums, strict=True):
                builder.store(_add_product(builder, builder.load(at), shared, line.load(row)), at)
        totals = _totals(builder, [builder.load(at) for at in sums])
        place = builder.bitcast(into, totals.type.as_pointer())
        added = builder.fadd(builder.load(place, align=4), totals)
        builder.store(builder.select(adding, added, totals), place, align=4)

    return types.void(into, types.boolean, rows, hidden, span), emit


@intrinsic
def exchange(typing: Any, rows: Any, moves: Any, sums: Any, pulls: Any, span: Any) -> Any:
    """Step one or both sides of some dot products, each by the other's old value.

    `moves` has a number for each row, or is one for all. `span` is `(width, coming)`.
    If `sums` is `(into, scale, base)`, then `into[:] = scale * base + moves @ rows`.
    If `pulls` is `(hidden,)`, each row gains `move * hidden`. If it is `(hidden, a, b)`, the first
    row is multiplied by `a` before that, and the others by `b`. Either may be `()`.
    """
    one_move = moves != _ROW

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> None:
        rows, sums, pulls, span = (cgutils.unpack_tuple(builder, values[i]) for i in (0, 2, 3, 4))
        moves = [
            values[1] if one_move else builder.load(builder.gep(values[1], [_INT(index)]))
            for index in range(len(rows))
        ]
        with _lines(builder, *span) as line:
            total = sums and builder.fmul(_spread(builder, sums[1]), line.load(sums[2]))
            hidden = pulls and line.load(pulls[0])
            for place, (row, move) in enumerate(zip(rows, moves, strict=True)):
                old, move = line.load(row), _spread(builder, move)
                if sums:
                    total = _add_product(builder, total, move, old)
                if pulls:
                    keep = pulls[1:] and _spread(builder, pulls[2 if place else 1])
                    kept = builder.fmul(keep, old) if keep else old
                    line.store(row, _add_product(builder, kept, move, hidden))
            if sums:
                line.store(sums[0], total)

    return types.void(rows, types.float32 if one_move else moves, sums, pulls, span), emit


@step
def set_scaled(into: Row, scale: float, row: Row, span: tuple) -> None:
    """`into[:] = scale * row`"""
    exchange((), 0, (into, np.float32(scale), row), (), span)


@step
def add_scaled(into: Row, scale: float, row: Row, span: tuple) -> None:
    """`into += scale * row`"""
    exchange((into,), scale, (), (row,), span)


def _locate(context: Any, builder: Any, kind: Any, array: Any, index: Any) -> Any:
    """Point to `array[index]`, checking the index if numba checks bounds."""
    array = context.make_array(kind)(context, builder, array)
    length, *width = cgutils.unpack_tuple(builder, array.shape)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, index, length)
    return builder.gep(array.data, [builder.mul(index, *width) if width else index])


class _Line:
    """The same cache line of any row."""

    def __init__(self, builder: Any, first: Any) -> None:
        self._builder, self._first = builder, first

    def of(self, row: Any) -> Any:
        return self._builder.bitcast(self._builder.gep(row, [self._first]), _LINE.as_pointer())

    def load(self, row: Any) -> Any:
        return self._builder.load(self.of(row), align=4)

    def store(self, row: Any, value: Any) -> None:
        self._builder.store(value, self.of(row), align=4)


@contextmanager
def _lines(builder: Any, width: Any, coming: Any) -> Iterator[_Line]:
    """A loop over a row. Fetches are spread along it, since a burst of them would stall."""
    builder.assume(builder.icmp_signed(">", width, width.type(0)))
    with cgutils.for_range_slice(builder, width.type(0), width, width.type(LANES)) as (first, _):
        line = _Line(builder, first)
        for row in cgutils.unpack_tuple(builder, coming):
            _fetch(builder, line.of(row))
        yield line


def _add_product(builder: Any, total: Any, a: Any, b: Any) -> Any:
    return builder.fadd(total, builder.fmul(a, b, flags=_FUSE), flags=_FUSE)


def _spread(builder: Any, number: Any) -> Any:
    return _pick(builder, builder.insert_element(_LINE(None), number, _INT(0)), [0] * LANES)


def _totals(builder: Any, lines: list[Any]) -> Any:
    """The sum of each line, by adding its halves again and again. Lines share the additions."""
    count, size = len(lines), LANES
    while size := size // 2:
        lows = [lane for lane in range(2 * LANES) if not lane // size % 2]
        highs = [lane + size for lane in lows]
        lines = [
            builder.fadd(_pick(builder, a, lows, b), _pick(builder, a, highs, b))
            for a, b in zip_longest(lines[::2], lines[1::2], fillvalue=_LINE(None))
        ]
    return _pick(builder, lines[0], list(range(count)))


def _fetch(builder: Any, pointer: Any) -> None:
    shape = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
    fetch = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
    address, to_read, as_data = builder.bitcast(pointer, cgutils.voidptr_t), 0, 1
    builder.call(fetch, [address, _INT(to_read), _INT(_LOCALITY), _INT(as_data)])


def _pick(builder: Any, vector: Any, lanes: list[int], second: Any = None) -> Any:
    return builder.shuffle_vector(vector, second or vector, ir.VectorType(_INT, len(lanes))(lanes))
