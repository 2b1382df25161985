"""The innermost loops of two products, as vector instructions that no plain loop compiles to."""

from itertools import product
from typing import Any

from llvmlite import binding, ir
from numba import config, types
from numba.core import cgutils
from numba.extending import intrinsic

ROWS, COLUMNS = 4, 16
"""The size of a tile, whose sums fit the registers."""
RUN = 128
"""The inputs that are summed in 16 bits."""
WORDS = RUN // 4

_I8, _I16, _I32, _I64 = (ir.IntType(bits) for bits in (8, 16, 32, 64))
_BYTES, _LANES, _SUMS = ir.VectorType(_I8, 32), ir.VectorType(_I16, 16), ir.VectorType(_I32, 8)
_FLOAT, _FLOATS, _ZERO = ir.FloatType(), ir.VectorType(ir.FloatType(), 8), _I64(0)
_VECTORS = COLUMNS // _SUMS.count


def can_run() -> bool:
    """Whether the processor has AVX2, and the compiler was not told to do without."""
    is_native = config.ENABLE_AVX and not (config.CPU_NAME or config.CPU_FEATURES)
    return bool(is_native and not config.DISABLE_JIT and _has("avx2"))


def are_quickest() -> bool:
    """Whether it also lacks the wider or fused instructions that ONNX Runtime would use."""
    return can_run() and not (_has("avxvnni") or _has("avx512bw"))


def _has(feature: str) -> bool:
    is_x86 = binding.get_process_triple().startswith("x86_64")
    return is_x86 and bool(binding.get_host_cpu_features().get(feature))


@intrinsic
def multiply_bytes(_: Any, rows: Any, columns: Any, found: Any, tile: Any, panel: Any) -> Any:
    """Write to *found* the products of one tile of rows and one panel of columns.

    The *rows* are their bytes, starts and steps; the *columns* their bytes, steps and biases.
    """
    return types.void(rows, columns, found, types.int64, types.int64), _write_bytes


@intrinsic
def multiply_floats(_: Any, left: Any, right: Any, found: Any) -> Any:
    """Write ``left @ right`` to *found*. The rows of the last two must be whole, unbroken tiles."""
    return types.void(left, right, found), _write_floats


def _write_bytes(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    code = _Code(context, builder)
    (whole, starts, row_steps), (panels, steps, biases) = (
        map(code.array, kinds, cgutils.unpack_tuple(builder, arrays))
        for kinds, arrays in zip(signature.args[:2], arguments, strict=False)
    )
    found, (tile, panel) = code.array(signature.args[2], arguments[2]), arguments[3:]
    cells = list(product(range(ROWS), range(_VECTORS)))
    sums = {cell: code.variable(_SUMS(None)) for cell in cells}
    with code.loop(code.size(whole, 1)) as run:
        rows = [code.nth(run.index, ROWS, row) for row in range(ROWS)]
        begun = [code.repeated(code.load(starts, tile, _I32, row), _LANES) for row in rows]
        lanes = {cell: code.variable(begun[cell[0]]) for cell in cells}
        with code.loop(_I64(WORDS)) as word:
            place = code.nth(run.index, WORDS, word.index)
            for row, vector in cells:
                weights = code.load(panels, panel, _BYTES, code.nth(place, _VECTORS, vector))
                inputs = code.load(whole, tile, _I32, code.nth(rows[row], WORDS, word.index))
                more = code.paired("ub.sw", _LANES, weights, code.repeated(inputs, _BYTES))
                code.add_to(lanes[row, vector], more)
        for cell in cells:
            ones = _LANES([1] * _LANES.count)
            code.add_to(sums[cell], code.paired("wd", _SUMS, builder.load(lanes[cell]), ones))
    for row, vector in cells:
        own, place = code.nth(tile, ROWS, row), code.nth(panel, _VECTORS, vector)
        step = code.repeated(code.load(row_steps, _ZERO, _FLOAT, own), _FLOATS)
        scale, bias = (code.load(array, _ZERO, _FLOATS, place) for array in (steps, biases))
        total = builder.fmul(builder.sitofp(builder.load(sums[row, vector]), _FLOATS), step)
        code.store(found, own, code.fused(total, scale, bias), place)


def _write_floats(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
    code, floats = _Code(context, builder), ir.VectorType(_FLOAT, COLUMNS)
    left, right, found = map(code.array, signature.args, arguments)
    last = builder.sub(code.size(left, 0), _I64(1))
    tiles = builder.sdiv(builder.add(last, _I64(ROWS)), _I64(ROWS))
    panels = builder.sdiv(code.size(right, 1), _I64(COLUMNS))
    with code.loop(tiles) as tile, code.loop(panels) as panel:
        # A tile that passes the end does the last row again.
        rows = [code.nth(tile.index, ROWS, row) for row in range(ROWS)]
        rows = [builder.select(builder.icmp_signed("<", row, last), row, last) for row in rows]
        sums = [code.variable(floats(None)) for _ in rows]
        with code.loop(code.size(right, 0)) as step:
            theirs = code.load(right, step.index, floats, panel.index)
            for row, total in zip(rows, sums, strict=True):
                item = cgutils.get_item_pointer(
                    context, builder, signature.args[0], left, [row, step.index]
                )
                ours = code.repeated(builder.load(item), floats)
                builder.store(code.fused(ours, theirs, builder.load(total)), total)
        for row, total in zip(rows, sums, strict=True):
            code.store(found, row, builder.load(total), panel.index)


class _Code:
    """Shorthand for writing LLVM's instructions."""

    def __init__(self, context: Any, builder: Any) -> None:
        self._context, self._builder = context, builder

    def array(self, kind: Any, value: Any) -> Any:
        return self._context.make_array(kind)(self._context, self._builder, value)

    def size(self, array: Any, axis: int) -> Any:
        return self._builder.extract_value(array.shape, axis)

    def loop(self, count: Any) -> Any:
        return cgutils.for_range(self._builder, count)

    def variable(self, value: Any) -> Any:
        return cgutils.alloca_once_value(self._builder, value)

    def add_to(self, total: Any, more: Any) -> None:
        self._builder.store(self._builder.add(self._builder.load(total), more), total)

    def nth(self, group: Any, size: int, member: Any) -> Any:
        member = _I64(member) if isinstance(member, int) else member
        return self._builder.add(self._builder.mul(group, _I64(size)), member)

    def load(self, array: Any, first: Any, kind: Any, place: Any) -> Any:
        """Return an item of ``array[first]``, taken as a row of that *kind*."""
        return self._builder.load(self._pointer(array, first, kind, place), align=1)

    def store(self, array: Any, first: Any, value: Any, place: Any) -> None:
        self._builder.store(value, self._pointer(array, first, value.type, place), align=1)

    def repeated(self, word: Any, kind: Any) -> Any:
        """Fill a vector with copies of four bytes."""
        count = kind.count if word.type == _FLOAT else _SUMS.count
        one = self._builder.insert_element(ir.VectorType(word.type, count)(None), word, _I32(0))
        every = self._builder.shuffle_vector(one, one, ir.VectorType(_I32, count)(None))
        return self._builder.bitcast(every, kind)

    def fused(self, one: Any, other: Any, added: Any) -> Any:
        """Multiply and add, in one instruction if there is one."""
        times = self._builder.fmul(one, other, flags=["contract"])
        return self._builder.fadd(times, added, flags=["contract"])

    def paired(self, variant: str, kind: Any, one: Any, other: Any) -> Any:
        """Multiply two vectors, and add each two neighbours."""
        name, shape = f"llvm.x86.avx2.pmadd.{variant}", ir.FunctionType(kind, [one.type] * 2)
        function = cgutils.get_or_insert_function(self._builder.module, shape, name)
        return self._builder.call(function, [one, other])

    def _pointer(self, array: Any, first: Any, kind: Any, place: Any) -> Any:
        offset = self._builder.mul(first, self._builder.extract_value(array.strides, 0))
        start = cgutils.pointer_add(self._builder, array.data, offset, kind.as_pointer())
        return self._builder.gep(start, [place])
