"""Other people's types as numbers, strings, arrays, lists and dicts."""

import argparse
import dataclasses
import datetime
import enum
import os
import types
import uuid
from collections.abc import Collection
from decimal import Decimal
from numbers import Complex, Integral, Real
from pathlib import Path, PurePath
from typing import Any

import numpy as np


def plainer(value: Any, folder: str) -> Any:
    """One step nearer to those. A path in the working `folder` is given from there."""
    libraries = {kind.__module__.partition(".")[0] for kind in type(value).__mro__}
    is_tensor = hasattr(type(value), "detach")
    if is_tensor or ("torch" in libraries and not isinstance(value, Collection)):
        return _from_torch(value)
    if libraries & {"pandas", "polars"} and hasattr(value, "to_numpy"):
        return _from_table(value)
    if "scipy" in libraries and hasattr(value, "tocoo"):
        sparse = value.tocoo()
        return {"indices": np.array(sparse.coords), "values": sparse.data, "shape": sparse.shape}
    match value:
        case np.ndarray() | np.generic():
            return _from_numpy(value)
        case enum.Enum():
            return value.value
        case PurePath():
            return (value.relative_to(folder) if value.is_relative_to(folder) else value).as_posix()
        case os.PathLike():
            return Path(value)
        case datetime.date() | datetime.time():
            return value.isoformat()
        case datetime.timedelta():
            return value.total_seconds()
        case np.dtype() | uuid.UUID():
            return str(value)
        case Integral():
            return int(value)
        case Real() | Decimal():
            return float(value)
        case Complex():
            return complex(value)
        case bytes() | bytearray():
            return np.frombuffer(value, np.uint8)
        case set() | frozenset():
            is_ordered = all(isinstance(item, int | float) for item in value)
            return sorted(value, key=None if is_ordered else str)
        case argparse.Namespace() | types.SimpleNamespace():
            return vars(value)
    if dataclasses.is_dataclass(type(value)):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "__array__") or hasattr(value, "__array_interface__"):
        return np.asarray(value)
    if isinstance(value, Collection):
        return list(value)
    raise TypeError(f"is of type {type(value).__name__}")


def _from_numpy(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.dtype.names:
        return {name: value[name] for name in value.dtype.names}
    if value.dtype.kind == "V" or value.dtype.char == "g":
        return value.astype(float)  # bfloat16 and its kin; long double
    return value.tolist()  # None, if it is masked


def _from_torch(value: Any) -> Any:
    import torch

    if isinstance(value, torch.device | torch.dtype):
        return str(value)
    if not isinstance(value, torch.Tensor):
        if not hasattr(value, "state_dict"):
            raise TypeError(f"is of type {type(value).__name__}")
        return value.state_dict()
    tensor = value.detach().cpu()
    if tensor.layout != torch.strided:
        sparse = tensor.to_sparse_coo().coalesce()
        return {"indices": sparse.indices(), "values": sparse.values(), "shape": sparse.shape}
    if tensor.is_quantized:
        tensor = tensor.dequantize()
    if tensor.is_floating_point() and tensor.dtype not in (torch.half, torch.float, torch.double):
        tensor = tensor.float()  # NumPy has only those three
    return tensor.numpy(force=True)


def _from_table(table: Any) -> Any:
    """A data frame is its columns, and a series its values. Labels of rows stay too."""
    index: Any = getattr(table, "index", None)  # polars has none
    is_labelled = hasattr(index, "tolist") and not np.array_equal(index, range(len(table)))
    if hasattr(table, "columns"):
        frame = table.reset_index() if is_labelled else table
        return {name: frame[name].to_numpy() for name in frame.columns}
    return dict(table.items()) if is_labelled and index.is_unique else table.to_numpy()
