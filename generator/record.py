"""The results of runs and analyses, and reading them from bytes. `packing.py` writes those."""

import json
import math
from typing import Any

import numpy as np


class Record(dict[Any, Any]):
    """A dict whose keys read as attributes too. A key called `values` wins over the method."""

    def __getattribute__(self, name: str) -> Any:
        return self[name] if name in self else super().__getattribute__(name)

    def __getattr__(self, name: str) -> Any:
        raise AttributeError(_lacks(self, name))

    def __missing__(self, key: object) -> Any:
        raise KeyError(_lacks(self, key))


class Published(Record):
    """What a widget gets of a run."""


class Grid(Record):
    """A run with a `grid` of settings. In its `cells`, the last setting runs fastest."""

    METHODS = ("at", "array")  # that the prose may call

    def at(self, **settings: Any) -> Record:
        axes, index = self["grid"], 0
        needed = {name for name in axes if len(axes[name]) > 1}
        if not needed <= settings.keys() <= set(axes):
            hint = "; then pick a seed, as in .seeds[1]" if "seed" in settings else ""
            raise TypeError(f"give one value for each of {', '.join(axes)}, and no other{hint}")
        for name in axes:
            values = axes[name]
            if (wanted := settings.get(name, values[0])) not in values:
                known = "list it under publish" if None in values else f"it has {values}"
                raise ValueError(f"{name} = {wanted!r} is not in the grid; {known}")
            index = index * len(values) + values.index(wanted)
        return self["cells"][index]

    def array(self, key: str) -> Any:
        """With an axis for each setting, one for the seeds, and then the value's own."""
        values = [seed for cell in self["cells"] for seed in cell["seeds"]]
        for part in key.split("."):
            values = [getattr(value, part) for value in values]
        if len(set(map(np.shape, values))) > 1:
            raise ValueError(f'"{key}" has other shapes in other cells; go through .cells instead')
        axes = [len(self["grid"][name]) for name in self["grid"]]
        array = np.ma.stack(values) if hasattr(values[0], "mask") else np.array(values)
        return array.reshape(*axes, len(values) // math.prod(axes), *array.shape[1:])


RECORDS = {"record": Record, "published": Published, "grid": Grid}


def _lacks(record: Record, key: object) -> str:
    hints = {
        Published: "; a widget gets only what the run lists under publish in runs.toml",
        Grid: "; pick a cell with .at(…), or all with .array(…)",
    }
    message = f'no "{key}" in this result, only {", ".join(map(str, record))}'
    return message + hints.get(type(record), "")


def unpack(packed: Any) -> Any:
    """A line of JSON, then the raw arrays. Unlike a pickle, any NumPy and any Python read it.

    Arrays are views of `packed` if it is writable, as a mapped file is, and copies otherwise.
    """
    start = packed.find(b"\n") + 1

    def array(dtype: str, shape: list[int], offset: int) -> Any:
        found = np.frombuffer(packed, dtype, math.prod(shape), start + offset).reshape(shape)
        # 64-bit integers cannot index or count in the browser's 32-bit NumPy.
        is_too_wide = found.dtype == np.int64 and found.dtype != np.intp
        if is_too_wide and np.array_equal(found, found.astype(np.intp)):
            return found.astype(np.intp)
        return found if found.flags.writeable else found.copy()

    def decode(node: dict[str, Any]) -> object:
        [(kind, content)] = node.items()
        match kind:
            case "array":
                return array(*content)
            case "masked":
                return np.ma.masked_array(*content)
            case "network":  # a job comes to depend on the modules of `algebra` that are loaded
                from generator.algebra.network import Network

                return Network(**content)
            case "complex":
                return complex(*content)
        return RECORDS[kind]((_hashable(key), value) for key, value in content)

    return json.loads(packed[:start], object_hook=decode)


def _hashable(key: Any) -> Any:
    return tuple(map(_hashable, key)) if isinstance(key, list) else key
