"""Controls: each turns what the page asks for into a value that the function may get."""

import inspect
import math
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from generator.language import shown, t
from generator.widgets.messages import ControlState

# What earlier controls are set to, and the widget's runs and analyses, by name.
Scope = Mapping[str, Any]
Bound = float | Callable[..., Any]
Settled = tuple[Any, ControlState]

LARGEST_CANVAS = 128


def _resolve(setting: Any, scope: Scope) -> Any:
    if callable(setting):
        setting = setting(*(scope[name] for name in inspect.signature(setting).parameters))
    return setting.tolist() if isinstance(setting, np.generic | np.ndarray) else setting


def _number(wanted: object) -> float | None:
    try:
        number = float(str(wanted))
    except ValueError:
        return None
    return number if math.isfinite(number) else None


# `wanted` is text from the page, a value that a mark sets, or None. One that is out of range moves
# to the nearest end, unless it is `linked`: one that came from a link falls back to the default.


@dataclass(frozen=True)
class Slider:
    label: str
    low: Bound
    high: Bound
    default: Bound | None = None
    step: float = 1
    unit: str = ""
    play: bool = False

    def settle(self, wanted: object, scope: Scope, linked: bool) -> Settled:
        low, high = _resolve(self.low, scope), _resolve(self.high, scope)
        last = int((high - low) / self.step + 1e-9)

        def nearest(number: float) -> float:
            steps = round((min(max(number, low), high) - low) / self.step)
            return round(float(low + self.step * min(steps, last)), 12) + 0.0  # never −0

        default = low if self.default is None else _resolve(self.default, scope)
        number = _number(wanted)
        if number is None or (linked and not low <= number <= high):
            number = default
        value, unit = nearest(number), t(self.unit)
        return type(low + self.step)(value), {
            "kind": "range",
            "value": _written(value),
            "default": _written(nearest(default)),
            "min": low,
            "max": high,
            "step": self.step,
            "play": self.play,
            "unit": f"\xa0{unit}" if unit[:1].isalpha() else unit,
        }


def _written(number: float) -> str:
    return str(number).removesuffix(".0")


@dataclass(frozen=True)
class Steps:
    label: str
    values: Iterable[float] | Callable[..., Any]
    default: Bound | None = None
    play: bool = False

    def settle(self, wanted: object, scope: Scope, linked: bool) -> Settled:
        values = np.array(list(_resolve(self.values, scope))).tolist()

        def nearest(number: float) -> Any:
            return min(values, key=lambda value: 0 if value == number else abs(value - number))

        default = values[0] if self.default is None else nearest(_resolve(self.default, scope))
        number = math.inf if wanted == "inf" else _number(wanted)
        value = default if number is None or (linked and number not in values) else nearest(number)
        return value, {
            "kind": "range",
            "value": _written(value),
            "default": _written(default),
            "min": 0,
            "max": len(values) - 1,
            "step": 1,
            "play": self.play,
            "values": [_written(value) for value in values],
            "texts": [shown(value) for value in values],
        }


@dataclass(frozen=True)
class Choice:
    label: str
    options: Iterable[Any] | Callable[..., Any]
    default: Any = None

    def settle(self, wanted: object, scope: Scope, linked: bool) -> Settled:
        options = _resolve(self.options, scope)
        labels = options if isinstance(options, Mapping) else {value: value for value in options}
        grouped = any(isinstance(labels[key], Mapping) for key in labels)
        groups = labels if grouped else {"": labels}
        values = {str(value): value for heading in groups for value in groups[heading]}
        default = next(iter(values)) if self.default is None else _resolve(self.default, scope)
        if str(default) not in values and not callable(self.options):
            raise ValueError(f'the default {default!r} is not an option of "{self.label}"')
        first = next(key for key in (str(default), *values) if key in values)
        chosen = str(wanted) if wanted is not None and str(wanted) in values else first
        listed = [
            (shown(heading), [(str(key), shown(groups[heading][key])) for key in groups[heading]])
            for heading in groups
        ]
        return values[chosen], {
            "kind": "select",
            "value": chosen,
            "default": first,
            "groups": listed,
        }


@dataclass(frozen=True)
class Toggle:
    label: str
    default: bool = False

    def settle(self, wanted: object, scope: Scope, linked: bool) -> Settled:
        value = {"true": True, "false": False}.get(str(wanted).lower(), bool(self.default))
        default = str(bool(self.default)).lower()
        return value, {"kind": "checkbox", "value": str(value).lower(), "default": default}


@dataclass(frozen=True)
class Button:
    label: str

    def settle(self, wanted: object, scope: Scope, linked: bool) -> Settled:
        presses, _ = Slider(self.label, 0, 2**31 - 1).settle(wanted, scope, linked)
        return presses, {"kind": "button", "value": str(presses), "default": "0"}


@dataclass(frozen=True)
class Text:
    label: str
    default: str | Callable[..., Any] = ""
    limit: int = 200

    def settle(self, wanted: object, scope: Scope, linked: bool) -> Settled:
        default = str(_resolve(self.default, scope))[: self.limit]
        value = default if wanted is None else re.sub("[\r\n]", "", str(wanted))[: self.limit]
        return value, {"kind": "text", "value": value, "default": default, "limit": self.limit}


@dataclass(frozen=True)
class Canvas:
    """Gives `size` rows of `size` cells, the top row first, from 0 for blank to 1 for ink."""

    label: str
    size: int = 28
    default: ArrayLike | Callable[..., Any] = 0
    brush: float | None = None  # its width in cells

    def settle(self, wanted: object, scope: Scope, linked: bool) -> Settled:
        if not 1 <= self.size <= LARGEST_CANVAS:
            raise ValueError(f"a Canvas has from 1 to {LARGEST_CANVAS} cells a side")
        default = self._levels(_resolve(self.default, scope))
        if isinstance(wanted, str):
            levels = _read_drawing(wanted, len(default)) or default
        else:
            levels = default if wanted is None else self._levels(wanted)
        return np.frombuffer(levels, np.uint8).reshape(self.size, self.size) / 255, {
            "kind": "canvas",
            "value": _write_drawing(levels),
            "default": _write_drawing(default),
            "size": self.size,
            "brush": self.brush or max(1, self.size / 10),
        }

    def _levels(self, cells: Any) -> bytes:
        shape = (self.size, self.size)
        if np.shape(cells) not in ((), shape):
            raise ValueError(f'"{self.label}" holds an array of {shape}, not {np.shape(cells)}')
        return np.rint(255 * np.broadcast_to(cells, shape).clip(0, 1)).astype(np.uint8).tobytes()


# A drawing is two hexadecimal digits for each cell, with "-12-" for twelve blank ones.


def _write_drawing(levels: bytes) -> str:
    runs = re.findall(rb"(\0+)|([^\0]+)", levels)
    return "".join(f"-{len(blanks)}-" if blanks else ink.hex() for blanks, ink in runs)


def _read_drawing(text: str, count: int) -> bytes | None:
    levels = b""
    for blanks, ink in re.findall(r"-([0-9]{1,5})-|((?:[0-9a-f]{2})+)", text)[: count + 1]:
        levels += bytes(int(blanks)) if blanks else bytes.fromhex(ink)
        if len(levels) > count:
            break
    return levels if len(levels) == count else None


@dataclass(frozen=True)
class Position:
    """Has no field of its own: a mark sets it. It keeps the shape and the type of its default."""

    default: ArrayLike | Callable[..., Any]
    low: Bound = -math.inf
    high: Bound = math.inf
    label = ""

    def settle(self, wanted: object, scope: Scope, linked: bool) -> Settled:
        default = np.array(_resolve(self.default, scope))
        low, high = _resolve(self.low, scope), _resolve(self.high, scope)
        if isinstance(wanted, str):
            numbers = np.array([_number(part) for part in wanted.split("_")], float)
        else:
            numbers = _coordinates(default if wanted is None else wanted, default)
        fits = len(numbers) == len(_coordinates(default, default)) and np.isfinite(numbers).all()
        if not fits or (linked and not (numbers == numbers.clip(low, high)).all()):
            numbers = _coordinates(default, default)
        numbers = numbers.clip(low, high)
        if default.dtype.kind in "iu":
            numbers = numbers.round().clip(-(2**31), 2**31 - 1)
        value = numbers.view(complex) if np.iscomplexobj(default) else numbers.astype(default.dtype)
        return value.reshape(default.shape) if default.ndim else value.item(), {
            "kind": "position",
            "value": "_".join(map(_written, numbers.tolist())),
            "default": "_".join(map(_written, _coordinates(default, default).tolist())),
        }


def _coordinates(value: Any, like: Any) -> Any:
    return np.array(value, complex if np.iscomplexobj(like) else float).ravel().view(float)


@dataclass(frozen=True)
class Shared:
    """Every figure of the page that has a shared control of this name follows one value."""

    control: "Control"

    @property
    def label(self) -> str:
        return self.control.label

    def settle(self, wanted: object, scope: Scope, linked: bool) -> Settled:
        value, state = self.control.settle(wanted, scope, linked)
        return value, state | {"shared": True}


Control = Slider | Steps | Choice | Toggle | Button | Text | Canvas | Position | Shared
