"""A result as bytes, which `record.unpack` reads. Arrays are never copied whole."""

import json
import sys
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from generator.record import RECORDS
from generator.runs.plain import plainer

ALIGNMENT = 64
MAX_DEPTH = 100
_NOTHING = object()


class Packed:
    def __init__(self, result: Mapping[Any, Any], folder: str = "") -> None:
        """Paths in `folder` are stored from there."""
        self.folder = folder
        self.left_out: list[str] = []  # what has no plain form, and why
        self.sizes: dict[str, int] = {}  # the bytes under each key
        self._arrays: dict[int, tuple[int, Any]] = {}  # by identity, with their offsets
        self._end = 0  # of the last array
        self._array_bytes = 0  # so far, with an array counted under every key that holds it
        self._open: list[int] = []  # the identities of the values that are being encoded
        self._header = json.dumps(self._record(result, "result", is_top=True)).encode()

    def chunks(self) -> Iterator[bytes]:
        yield self._header.ljust(_aligned(len(self._header) + 1) - 1) + b"\n"
        position = 0
        for offset, array in self._arrays.values():
            yield bytes(offset - position)
            flat = np.asarray(array).reshape(-1) if array.flags.c_contiguous else array.flat
            step = 2**22 // max(array.itemsize, 1) + 1
            for start in range(0, array.size, step):
                yield flat[start : start + step].tobytes()
            position = offset + array.nbytes

    def _encode(self, value: Any, path: str) -> object:
        if value is None or type(value) in (bool, float, str):
            return value
        try:
            if id(value) in self._open or len(self._open) > MAX_DEPTH:
                raise TypeError("holds itself, or is nested too deeply")
            self._open.append(id(value))
            try:
                return self._encode_plain(value, path)
            finally:
                self._open.pop()
        except Exception as failure:  # another library's conversion may raise anything
            reason = failure if type(failure) is TypeError else f"cannot be stored ({failure})"
            self.left_out.append(f"{path} {reason}")
            return _NOTHING

    def _encode_plain(self, value: Any, path: str) -> object:
        match value:
            case Mapping():
                return self._record(value, path)
            case np.ndarray() if value.ndim and _is_instance(value, "numpy.ma", "MaskedArray"):
                parts = [np.ma.filled(value, value.dtype.type(0)), np.ma.getmaskarray(value)]
                return {"masked": self._encode(parts, path)}
            case np.ndarray() if value.ndim and _is_portable(value.dtype):
                return self._array(value)
            case int() if value.bit_length() > 10_000:
                raise TypeError("is too long a number")
            case int() | float() | str():
                return value
            case complex():
                return {"complex": [value.real, value.imag]}
            case list() | tuple() | range():
                items = (self._encode(item, f"{path}[{i}]") for i, item in enumerate(value))
                return [None if item is _NOTHING else item for item in items]
        if _is_instance(value, "generator.algebra.network", "Network"):
            return {"network": self._record(vars(value), path)}
        return self._encode(plainer(value, self.folder), path)

    def _array(self, value: Any) -> object:
        if id(value) not in self._arrays:
            offset = _aligned(self._end)
            self._arrays[id(value)] = offset, value
            self._end = offset + value.nbytes
        self._array_bytes += value.nbytes
        return {"array": [value.dtype.str, value.shape, self._arrays[id(value)][0]]}

    def _record(self, value: Mapping[Any, Any], path: str, is_top: bool = False) -> object:
        pairs = []
        for key in value:
            before, name = self._array_bytes, self._encode(key, f"a key of {path}")
            item = self._encode(value[key], f"{path}.{key}")
            if name is _NOTHING or item is _NOTHING:
                continue
            is_hashable = isinstance(name, str) or "{" not in json.dumps(name)
            pairs.append([name if is_hashable else str(key), item])
            if is_top:
                self.sizes[str(key)] = self._array_bytes - before + len(json.dumps(item))
        kind = next((name for name, kind in RECORDS.items() if type(value) is kind), "record")
        return {kind: pairs}


def _is_instance(value: object, module: str, kind: str) -> bool:
    """Without importing the module: every run would wait for that, and might depend on it."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], kind))


def _aligned(offset: int) -> int:
    return offset + -offset % ALIGNMENT


def _is_portable(dtype: np.dtype[Any]) -> bool:
    """Booleans, numbers, text and times, but no long double."""
    return dtype.kind in "biufcUMm" and dtype.char != "g"


def pack(result: Mapping[Any, Any]) -> bytes:
    return b"".join(Packed(result).chunks())
