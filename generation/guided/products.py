"""Matrix products for a handful of rows, at the speed at which memory yields the weights.

The libraries' kernels suit one row or many. For five, PyTorch's and ONNX Runtime's take about
twice as long as reading the weights does, and in four bits they are no quicker than in eight.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from acrostica.compiled import inlined, kernel, subroutine

Floats = NDArray[np.float32]
ROWS, COLUMNS = 5, 32  # of a tile, whose sums stay in the processor's registers
BLOCK = 64  # inputs that share a scale, so that a few huge ones blur only their neighbours
AHEAD = 4096  # bytes of weights that are asked for before they are needed
BYTE, SHORT, WHOLE, REAL = ir.IntType(8), ir.IntType(16), ir.IntType(32), ir.FloatType()


class Matrix(NamedTuple):
    """Weights in eight bits, each 128 too large, in the order in which they are read."""

    fours: NDArray[np.int32]  # by tile, four inputs, and output
    scales: Floats  # of each output


class Store:
    """One stretch of memory for all matrices: it gets large pages, which are quicker to read."""

    def __init__(self, weights: int) -> None:
        room = np.zeros(weights // 4 + 2**20, np.int32)  # with some to spare for whole tiles
        self.free = room[-room.ctypes.data % 64 // 4 :]  # from the start of a cache line

    def quantised(self, weight: Floats) -> Matrix:
        """`weight` has a row for each output, and whole blocks of inputs."""
        outputs, fours = len(weight) + -len(weight) % COLUMNS, weight.shape[1] // 4
        own, self.free = np.split(self.free, [outputs * fours])
        matrix = Matrix(own.reshape(-1, fours, COLUMNS), np.zeros(outputs, np.float32))
        _pack(weight, matrix)
        return matrix


@kernel
def _pack(weight: Floats, matrix: Matrix) -> None:
    row = np.empty(weight.shape[1], np.int8)
    fours = row.view(np.int32)
    for output in range(len(weight)):
        matrix.scales[output] = _round(weight[output], row)[0]
        for four in range(len(fours)):
            matrix.fours[output // COLUMNS, four, output % COLUMNS] = fours[four] ^ 0x80808080


@inlined
def _round(row: Floats, whole: NDArray[np.int8]) -> tuple[np.float32, np.int32]:
    """Fill `whole`, and return what a unit of it is worth, and its sum."""
    largest, total = np.float32(1e-20), np.int32(0)
    for place in range(len(row)):
        largest = max(largest, abs(row[place]))
    factor = np.float32(127) / largest
    for place in range(len(row)):
        rounded = np.int32(np.rint(row[place] * factor))
        whole[place], total = rounded, np.int32(total + rounded)
    return np.float32(1) / factor, total


@kernel
def project(rows: Floats, matrix: Matrix) -> Floats:
    """`rows @ weight.T`, for a multiple of ROWS."""
    count, blocks = len(rows), rows.shape[1] // BLOCK
    whole, steps = np.empty((blocks, count, BLOCK), np.int8), np.empty((blocks, count), np.float32)
    out = np.empty((count, len(matrix.scales)), np.float32)
    for row in range(count):
        excess = 0.0
        for block in range(blocks):
            steps[block, row], total = _round(rows[row, block * BLOCK :][:BLOCK], whole[block, row])
            excess += 128 * total * steps[block, row]
        out[row] = -excess
    _add_blocks(
        whole.view(np.int32), steps, matrix.fours.reshape(-1, blocks, BLOCK // 4, COLUMNS), out
    )
    for row in range(count):
        for column in range(out.shape[1]):
            out[row, column] *= matrix.scales[column]
    return out


@subroutine
def _add_blocks(
    left: NDArray[np.int32], steps: Floats, right: NDArray[np.int32], out: Floats
) -> None:
    for tile in range(len(right)):
        for row in range(0, len(out), ROWS):
            sums = out[row:, tile * COLUMNS :]
            for block in range(len(left)):
                _add_tile(left[block, row:], right[tile, block], steps[block, row:], sums)


@subroutine
def add_product(left: Floats, right: Floats, scales: Floats, out: Floats) -> None:
    """`out += scales[:, None] * left @ right`, in whole tiles. Each row is contiguous."""
    for column in range(0, out.shape[1], COLUMNS):
        for row in range(0, len(out), ROWS):
            _add_tile(left[row:], right[:, column:], scales[row:], out[row:, column:])


def _tile_code(_: Any, left: Any, right: Any, scales: Any, out: Any) -> Any:
    """The first tile of `add_product`, for reals or for fours of bytes, in LLVM's vectors."""
    in_bytes = left.dtype == types.int32
    lane, lead = (WHOLE, AHEAD) if in_bytes else (REAL, 4 * COLUMNS)
    vector, reals = ir.VectorType(lane, COLUMNS), ir.VectorType(REAL, COLUMNS)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        left, right, scales, out = (
            context.make_array(kind)(context, builder, array)
            for kind, array in zip(signature.args, arguments, strict=True)
        )

        def at(array: Any, row: Any, kind: Any) -> Any:
            offset = builder.mul(builder.extract_value(array.strides, 0), row)
            return cgutils.pointer_add(builder, array.data, offset, kind.as_pointer())

        def repeated(place: Any) -> Any:
            return _picked(builder, builder.load(place, align=4), [0] * COLUMNS)

        def add_reals(total: Any, one: Any, other: Any) -> Any:
            terms = builder.fmul(one, other, flags=["contract"])
            return builder.fadd(total, terms, flags=["contract"])

        vnni = "+avx512vnni" in context.codegen().magic_tuple()[2]
        add = partial(_add_fours, builder, vnni) if in_bytes else add_reals
        sums = {
            cgutils.intp_t(row): cgutils.alloca_once_value(builder, vector(None))
            for row in range(ROWS)
        }
        with cgutils.for_range(builder, builder.extract_value(right.shape, 0)) as loop:
            weights = builder.load(at(right, loop.index, vector), align=4)
            for distance in (lead, lead + 64):
                ahead = builder.gep(at(right, loop.index, BYTE), [WHOLE(distance)])
                _call(builder, "llvm.prefetch.p0", ir.VoidType(), ahead, *map(WHOLE, (0, 3, 1)))
            for row, total in sums.items():
                inputs = repeated(builder.gep(at(left, row, ir.VectorType(lane, 1)), [loop.index]))
                builder.store(add(builder.load(total), weights, inputs), total)
        for row, total in sums.items():
            found = builder.sitofp(builder.load(total), reals) if in_bytes else builder.load(total)
            place, scale = at(out, row, reals), repeated(at(scales, row, ir.VectorType(REAL, 1)))
            builder.store(add_reals(builder.load(place, align=4), found, scale), place, align=4)

    return types.void(left, right, scales, out), generate


_add_tile: Any = intrinsic(_tile_code)


def _add_fours(builder: Any, vnni: bool, total: Any, unsigned: Any, signed: Any) -> Any:
    """To each lane of `total`, add the four products of the others' bytes."""
    if vnni:  # one instruction does it for sixteen lanes
        halves = [
            [_picked(builder, vector, lanes) for vector in (total, unsigned, signed)]
            for lanes in (range(16), range(16, 32))
        ]
        sums = (_call(builder, "llvm.x86.avx512.vpdpbusd.512", h[0].type, *h) for h in halves)
        return builder.shuffle_vector(*sums, total.type(list(range(COLUMNS))))
    # In this shape, LLVM finds the instruction that adds two products of sixteen bits.
    shorts, wide = ir.VectorType(SHORT, 2 * COLUMNS), ir.VectorType(WHOLE, 2 * COLUMNS)
    for shift in (8, 0):
        one, other = (
            builder.shl(builder.bitcast(v, shorts), shorts(shift)) for v in (unsigned, signed)
        )
        one, other = builder.lshr(one, shorts(8)), builder.ashr(other, shorts(8))
        terms = builder.mul(builder.sext(one, wide), builder.sext(other, wide))
        pairs = (_picked(builder, terms, range(first, 2 * COLUMNS, 2)) for first in (0, 1))
        total = builder.add(total, builder.add(*pairs))
    return total


def _picked(builder: Any, vector: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(WHOLE, len(lanes))(list(lanes)))


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)
