"""Compiling kernels with numba, and keeping them in the user's cache folder.

A kernel allocates nothing and releases the GIL. It does a bounded amount of work and returns, so that Python can
look at the clock and at Ctrl-C between calls. Tables and stacks reach it as numpy records, whose fixed shapes
compile to constant offsets.
"""

import hashlib
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from llvmlite import ir
from numba.core import cgutils, serialize, types
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime.nrt import rtsys
from numba.extending import intrinsic

from ..support import atomic_write, cache_folder

Array = Any  # an array inside a kernel, whose elements numba types
Internal = Any  # one of numba's own objects, which have no annotations
Function = TypeVar("Function", bound=Callable[..., Any])

LANES = 32  # bytes in a row of `permute`
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function, *, nogil: bool = True) -> Function:
    """Compile on the first call from Python, or load what an earlier run compiled."""
    dispatcher: Any = numba.njit(nogil=nogil, **_OPTIONS)(function)
    dispatcher._cache = _KernelCache(function)
    return dispatcher


def brief_kernel(function: Function) -> Function:
    """A kernel of microseconds keeps the GIL, as getting it back from another thread would take longer."""
    return kernel(function, nogil=False)


def inline(function: Function) -> Function:
    """A part of a kernel. Python must not call it."""
    options: dict[str, Any] = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True}
    dispatcher: Any = numba.njit(**options)(function)
    return dispatcher


def _lowest_bit(_context: Internal, mask: Internal) -> Internal:
    def generate(context: Internal, builder: Internal, _signature: Internal, arguments: Internal) -> Internal:
        return builder.cttz(arguments[0], context.get_constant(types.boolean, True))

    return types.int64(types.int64), generate


def _atomic(operation: str) -> Callable[[Any, int], int]:
    def define(_context: Internal, cell: Internal, value: Internal) -> Internal:
        def generate(context: Internal, builder: Internal, _signature: Internal, arguments: Internal) -> Internal:
            pointer = context.make_array(cell)(context, builder, arguments[0]).data
            return builder.atomic_rmw(operation, pointer, arguments[1], "seq_cst")

        return types.int64(cell, types.int64), generate

    return intrinsic(define)  # pyright: ignore[reportReturnType]


def _prefetch(_context: Internal, array: Internal, index: Internal) -> Internal:
    def generate(context: Internal, builder: Internal, _signature: Internal, arguments: Internal) -> Internal:
        data = context.make_array(array)(context, builder, arguments[0]).data
        address = builder.bitcast(builder.gep(data, [arguments[1]]), cgutils.voidptr_t)
        values = [address, *map(cgutils.int32_t, (0, 3, 1))]  # to read, into every level, as data
        kind = ir.FunctionType(ir.VoidType(), [value.type for value in values])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0i8"), values)

    return types.void(array, types.int64), generate


def _permute(_context: Internal, result: Internal, values: Internal, order: Internal) -> Internal:
    def generate(context: Internal, builder: Internal, signature: Internal, arguments: Internal) -> Internal:
        row = ir.VectorType(ir.IntType(8), LANES)
        target, *sources = (
            builder.bitcast(context.make_array(kind)(context, builder, array).data, row.as_pointer())
            for kind, array in zip(signature.args, arguments, strict=True)
        )
        (old, places), new = (builder.load(source, align=1) for source in sources), ir.Constant(row, None)
        for lane in map(cgutils.int32_t, range(LANES)):
            value = builder.extract_element(old, builder.extract_element(places, lane))
            new = builder.insert_element(new, value, lane)
        builder.store(new, target, align=1)

    return types.void(result, values, order), generate


# result[:] = values[order], in one shuffle where the processor has one.
permute: Callable[[Array, Array, Array], None] = intrinsic(_permute)  # pyright: ignore[reportAssignmentType]
# Starts to fetch an array's element, by its flat index, into the processor's cache.
prefetch: Callable[[Array, int], None] = intrinsic(_prefetch)  # pyright: ignore[reportAssignmentType]
lowest_bit: Callable[[int], int] = intrinsic(_lowest_bit)  # pyright: ignore[reportAssignmentType]
# Each changes an int64 array of one element that threads share, and returns what it held before.
atomic_add, atomic_min = _atomic("add"), _atomic("min")


def is_compiled(function: Callable[..., Any]) -> bool:
    """Whether an earlier run is likely to have left this kernel in the cache."""
    return any(kernel_folder().glob(f"{function.__module__}.{function.__name__}-*"))


def kernel_folder() -> Path:
    return cache_folder() / "kernels"


@cache
def _source_stamp(folder: Path) -> bytes:
    """A kernel takes code and constants from its own folder and from this one."""
    files = sorted({*folder.glob("*.py"), *Path(__file__).parent.glob("*.py")})
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()


class _KernelCache(NullCache):
    """Numba's own cache ignores a read-only folder, trusts a damaged file, and misses changes in other modules."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function

    def load_overload(self, sig: Internal, target_context: Internal) -> Internal:
        try:
            data = self._path(sig, target_context).read_bytes()
        except OSError:
            return None
        seal, payload = data[:32], data[32:]
        if seal != self._seal(payload):
            return None
        rtsys.initialize(target_context)
        return CompileResult._rebuild(target_context, *pickle.loads(payload))

    def save_overload(self, sig: Internal, cres: Internal) -> None:
        if not cres.library.has_dynamic_globals:
            payload = serialize.dumps(cres._reduce())
            with suppress(OSError), atomic_write(self._path(sig, cres.target_context)) as file:
                file.write(self._seal(payload) + payload)

    def _path(self, signature: Internal, context: Internal) -> Path:
        build = repr((signature, context.codegen().magic_tuple(), sys.version_info[:2], numba.__version__))
        name = f"{self.function.__module__}.{self.function.__name__}"
        return kernel_folder() / f"{name}-{hashlib.sha256(build.encode()).hexdigest()[:16]}.kernel"

    def _seal(self, payload: bytes) -> bytes:
        return hashlib.sha256(_source_stamp(Path(self.function.__code__.co_filename).parent) + payload).digest()
