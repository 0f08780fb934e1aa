"""Tables of settings: reading TOML, and checking a table against a dataclass."""

import dataclasses
import math
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar, get_args

import msgspec

from generator.faults import BuildError, Fault, Place, error, unknown

T = TypeVar("T")


@dataclass(frozen=True)
class Toml:
    file: str
    text: str

    def load(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self.text)
        except tomllib.TOMLDecodeError as failure:
            at = re.search(r" \(at (?:line (\d+).*|end of document)\)", str(failure))
            line = int(at[1]) if at and at[1] else self.text.rstrip().count("\n") + 1
            reason = str(failure)[: at.start() if at else None]
            hint = 'write key = "text" in straight quotes, key = 0.5 or key = true, each key once'
            raise error(Place(self.file, line), f"bad TOML: {reason}; {hint}") from None
        except RecursionError:
            raise error(Place(self.file), "nested over the limit of 50 deep") from None

    def place(self, *keys: str) -> Place:
        """Where a key stands. tomllib keeps no lines, so look for each key after the last."""
        position = 0
        for key in keys:
            name = rf"""(?:^|[\[.,{{])[ \t]*(["']?){re.escape(key)}\1[ \t]*[=\].]"""
            if found := re.compile(name, re.MULTILINE).search(self.text, position):
                position = found.end() - 1
        return Place(self.file, self.text.count("\n", 0, position) + 1)


def convert(
    kind: type[T],
    table: Mapping[str, Any],
    place: Callable[[str], Place],
    checks: Mapping[str, Callable[[Any], object]] | None = None,
    others: Iterable[str] = (),
) -> T:
    """A dataclass from a table, or all of its faults. A check raises `ValueError`.

    `others` are the settings that were read elsewhere, to suggest in place of a misspelt one.
    """
    fields = {field.name: field for field in dataclasses.fields(kind)}  # type: ignore[arg-type]
    values, faults = {}, []
    for key, value in table.items():
        if key not in fields:
            faults.append(Fault(place(key), unknown("setting", key, [*fields, *others])))
            continue
        try:
            values[key] = msgspec.convert(value, fields[key].type)
            if isinstance(value, float) and not math.isfinite(value):
                raise ValueError("give a finite number")
            if checks and key in checks:
                checks[key](values[key])
        except (msgspec.ValidationError, ValueError) as failure:
            faults.append(Fault(place(key), f"{key}: {_reason(failure, fields[key].type, value)}"))
    for key, field in fields.items():
        if field.default is field.default_factory is dataclasses.MISSING and key not in table:
            faults.append(Fault(place(key), f'the setting "{key}" is missing; add it'))
    if faults:
        raise BuildError(*faults)
    return kind(**values)


def _reason(failure: Exception, kind: object, value: object) -> str:
    """In plainer words than msgspec's."""
    if choices := [choice for choice in get_args(kind) if isinstance(choice, str)]:
        return unknown("value", str(value), choices)
    if "RFC3339" in str(failure):
        return "write a date as 2027-01-31"
    return re.sub(r"`| - at .*", "", str(failure).replace("Expected", "expected"))


def must_match(pattern: str, advice: str) -> Callable[[Any], None]:
    def check(value: str | tuple[str, ...]) -> None:
        for item in [value] if isinstance(value, str) else value:
            if not re.fullmatch(pattern, item, re.IGNORECASE):
                raise ValueError(f'cannot use "{item}"; {advice}')

    return check
