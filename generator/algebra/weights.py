"""The weights format: a network as JSON, or as an .npz archive with the same keys."""

import difflib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from generator.algebra.network import Floats, Network
from generator.algebra.notation import group_order, parse_word

FORMAT = 1
MAX_BYTES = 200_000_000
ACTIVATIONS = ("square", "relu")

NAMES = ("group", "word", "activation")
MATRICES = ("left", "right", "out")
BIASES = ("hidden_bias", "out_bias")
ARRAYS = MATRICES + BIASES
KEYS = ("format", *NAMES, *ARRAYS)


def dump(network: Network, metrics: Mapping[str, Any]) -> bytes:
    fields = vars(network)
    document = {
        "format": FORMAT,
        **{key: fields[key] for key in NAMES},
        "metrics": dict(sorted(metrics.items())),
        **{key: _shortest(fields[key]) for key in ARRAYS if fields[key] is not None},
    }
    return json.dumps(
        document, separators=(",", ":"), allow_nan=False, default=lambda array: array.tolist()
    ).encode()


def _shortest(array: Floats) -> Floats:
    """The doubles with the fewest digits that round to the same float32 values."""
    exact = array.astype(np.float32)
    short = exact.astype(str).astype(float)
    # Readers round twice, to a double and then to a float32, which shifts 7.038531e-26.
    return np.where(short.astype(np.float32) == exact, short, exact)


def load(path: Path) -> Network:
    """A float32 network from anybody's file. A fault is a ValueError that starts with the path."""
    try:
        _check_size(path.stat().st_size)
        read = _read_npz if path.suffix.lower() == ".npz" else _read_json
        return _network(read(path))
    except OSError as error:
        raise ValueError(f"{path}: cannot read the file: {error.strerror}") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise ValueError(f"{path}:{line}: not UTF-8 text; give JSON in UTF-8, or an .npz") from None
    except json.JSONDecodeError as error:
        problem = f"not valid JSON: {error.msg} (column {error.colno})"
        raise ValueError(f"{path}:{error.lineno}: {problem}") from None
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"it holds {size:,} bytes, over the limit of {MAX_BYTES:,}")


def _read_json(path: Path) -> dict[str, Any]:
    try:
        document = json.loads(path.read_text(encoding="utf-8-sig"), parse_int=float)
    except RecursionError:
        raise ValueError("the JSON is nested too deeply") from None
    if not isinstance(document, dict):
        raise ValueError(f"expected a JSON object with the keys {', '.join(KEYS)}")
    return document


def _read_npz(path: Path) -> dict[str, Any]:
    """Only the format's own keys are unpacked, so that others may hold anything."""
    part = "the archive"
    with path.open("rb") as file:
        try:
            archive: Any = np.lib.npyio.NpzFile(file, allow_pickle=False)
            _check_size(sum(member.file_size for member in archive.zip.infolist()))
            fields = dict.fromkeys(archive)
            for key in KEYS:
                if key in fields:
                    part = f'"{key}"'
                    fields[key] = archive[key] if key in ARRAYS else _scalar(archive[key])
        except ValueError as error:
            raise ValueError(f"cannot read {part}: {error}") from None
        except Exception as error:  # zipfile, zlib and NumPy each have several kinds for damage
            raise ValueError(
                f"{part} is truncated or damaged ({error}); save it again with numpy.savez"
            ) from None
    return fields


def _scalar(array: np.ndarray[Any, Any]) -> Any:
    return (array.astype(str) if array.dtype.kind == "S" else array).item()


def _network(fields: dict[str, Any]) -> Network:
    _check_keys(fields)
    name, word, activation = (fields[key] for key in NAMES)
    for key in NAMES:
        if not isinstance(fields[key], str):
            raise ValueError(f'"{key}" must be a string, not {fields[key]!r:.40}')
    order = group_order(name)
    parse_word(word)
    if activation not in ACTIVATIONS:
        raise ValueError(f'unknown activation "{activation}"; write "square" or "relu"')

    arrays = {key: _numbers(key, fields[key]) for key in ARRAYS if fields.get(key) is not None}
    _check_shapes(arrays, name, order)
    return Network(name, word, activation, **arrays)


def _check_shapes(arrays: dict[str, Floats], name: str, order: int) -> None:
    left = arrays["left"]
    if left.ndim != 2 or left.size == 0:
        raise ValueError(
            f'"left" has shape {left.shape}; it needs a row for each of the {order} elements '
            f"of {name}, and a column for each neuron"
        )
    hidden = left.size // order if order in left.shape else left.shape[1]  # even if transposed
    for key, array in arrays.items():
        shape = {"hidden_bias": (hidden,), "out_bias": (order,)}.get(key, (order, hidden))
        if array.shape != shape:
            hint = "; it looks transposed" if array.shape[::-1] == shape else ""
            raise ValueError(
                f'"{key}" has shape {array.shape}, but {name} with {hidden} neurons '
                f"needs {shape}{hint}"
            )


def _check_keys(fields: dict[str, Any]) -> None:
    # Another format may have other keys, so its number is the first thing to say.
    if fields.get("format") not in (FORMAT, None):
        raise ValueError(f"unknown format {fields['format']!r:.40}; expected the number {FORMAT}")
    if missing := [f'"{key}"' for key in KEYS if fields.get(key) is None and key not in BIASES]:
        raise ValueError(f"missing {'keys' if len(missing) > 1 else 'key'} {', '.join(missing)}")
    # Other keys do no harm, but a misspelt bias would quietly give another network.
    absent = [key for key in BIASES if key not in fields]
    for key in sorted(fields.keys() - KEYS):
        if meant := difflib.get_close_matches(key.lower(), absent, cutoff=0.8):
            raise ValueError(f'unknown key "{key}"; did you mean "{meant[0]}"?')


def _numbers(key: str, value: Any) -> Floats:
    if not isinstance(value, np.ndarray):
        _check_lists(f'"{key}"', value, depth=2)
    elif value.dtype.kind not in "fiu":
        raise ValueError(f'"{key}" holds values of type {value.dtype}, not real numbers')
    with np.errstate(over="ignore"):
        array = np.asarray(value, dtype=np.float32, order="C")
    if not (finite := np.isfinite(array)).all():
        index = np.unravel_index(finite.argmin(), array.shape)
        kind = "NaN" if np.isnan(array[index]) else "infinite, or too large for float32"
        place = "".join(f"[{i}]" for i in index)
        raise ValueError(f'"{key}"{place} is {kind}')
    return array


def _check_lists(place: str, value: Any, depth: int) -> None:
    """NumPy would take true, null and "0.5" for numbers, and does not say which row is short."""
    if not isinstance(value, list):
        raise ValueError(f"{place} must be a list, not {json.dumps(value):.40}")
    has_rows = depth > 1 and value and isinstance(value[0], list)
    for i, entry in enumerate(value):
        if has_rows:
            _check_lists(f"{place}[{i}]", entry, depth - 1)
            if len(entry) != len(value[0]):
                raise ValueError(
                    f"{place}[{i}] has {len(entry)} entries, but {place}[0] has {len(value[0])}"
                )
        elif not isinstance(entry, float):
            raise ValueError(f"{place}[{i}] is {json.dumps(entry):.40}, not a number")
