"""A run as the JSON that readers can download."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
import numpy as np

from generator.algebra.network import Network
from generator.algebra.weights import dump
from generator.runs.results import Result

NUMBERS_AT_ONCE = 100_000


def download(result: Result, draft: bool) -> bytes:
    """A built-in network is in the weights format."""
    assert result.run
    record = result.published()
    facts: dict[str, Any] = {key: record[key] for key in record}
    if draft:
        facts["draft"] = True
    if result.run.grid:
        facts["cells"] = [cell["seeds"] for cell in facts["cells"]]
    elif result.run.function:
        facts.setdefault("seeds", result.run.seeds)
    elif "network" in facts:
        network = facts.pop("network")
        facts.pop("held_out", None)
        return dump(network, msgspec.json.decode(_json(facts)))
    return _json(facts)


def _json(value: Any) -> bytes:
    """A complex number is a pair, and what is masked or not finite is null."""
    written = bytearray()
    for part in _parts(value):
        written += part
    return written  # type: ignore[return-value]  # a copy would double the memory


def _parts(value: Any) -> Iterator[bytes]:
    """A large array goes a little at a time: as Python's numbers it would fill the memory."""
    value = vars(value) if isinstance(value, Network) else value
    is_large = isinstance(value, np.ndarray) and value.size > NUMBERS_AT_ONCE
    if isinstance(value, Mapping):
        yield b"{"
        for number, key in enumerate(value):
            yield b"%s%s:" % (b"," if number else b"", _ENCODER.encode(str(key)))
            yield from _parts(value[key])
        yield b"}"
    elif is_large and value.ndim == 1:
        for start in range(0, value.size, NUMBERS_AT_ONCE):
            yield b"," if start else b"["
            yield _ENCODER.encode(value[start : start + NUMBERS_AT_ONCE].tolist())[1:-1]
        yield b"]"
    elif is_large or isinstance(value, list):
        yield b"["
        for number, item in enumerate(value):
            yield b"," if number else b""
            yield from _parts(item)
        yield b"]"
    else:
        yield _ENCODER.encode(value)


def _plain(value: Any) -> Any:
    return [value.real, value.imag] if isinstance(value, complex) else value.tolist()


_ENCODER = msgspec.json.Encoder(enc_hook=_plain)
