"""What is wrong with a project, and where."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple


class Place(NamedTuple):
    file: str  # relative to the project
    line: int = 1


@dataclass(frozen=True)
class Fault:
    place: Place | None
    message: str
    warning: bool = False
    callers: tuple[tuple[Place, str], ...] = ()  # the author's other frames, from the innermost

    def describe(self, root: Path) -> str:
        where = f"{root / self.place.file}:{self.place.line}: " if self.place else ""
        lines = [
            f"  called from {root / at.file}:{at.line}, in {name}" for at, name in self.callers
        ]
        return "\n".join([f"{where}{'warning: ' if self.warning else ''}{self.message}", *lines])


class BuildError(Exception):
    def __init__(self, *faults: Fault) -> None:
        super().__init__(*faults)
        self.faults = list(dict.fromkeys(faults))


def error(place: Place | None, message: str) -> BuildError:
    return BuildError(Fault(place, message))


@contextmanager
def collecting(faults: list[Fault]) -> Iterator[None]:
    """Note a failure and go on, so that the author sees all faults in one go."""
    try:
        yield
    except BuildError as failure:
        faults.extend(failure.faults)


def raise_unless_warnings(faults: list[Fault]) -> list[Fault]:
    """Stop the build unless all of these are warnings. Errors come last, where they are seen."""
    if not all(fault.warning for fault in faults):
        raise BuildError(*sorted(faults, key=lambda f: (not f.warning, f.place or Place(""))))
    return list(dict.fromkeys(faults))


def nearest(name: str, known: Iterable[str], likeness: float, most: int = 1) -> list[str]:
    from difflib import get_close_matches

    return get_close_matches(name[:200], sorted(known), most, likeness)


def unknown(what: str, name: str, known: Iterable[str], otherwise: str = "") -> str:
    """Name what is missing, and the nearest thing that there is."""
    names = list(known)
    if near := nearest(name, names, 0.5):
        return f'unknown {what} "{name}"; did you mean "{near[0]}"?'
    parts = [f'unknown {what} "{name}"', otherwise]
    if 0 < len(names) < 200:
        some = nearest(name, names, 0, 15)
        parts.append(f"known: {', '.join(some)}{'…' if len(some) < len(names) else ''}")
    return "; ".join(filter(None, parts))


def explain(failure: Exception) -> str:
    if isinstance(failure, OSError) and failure.filename:
        return f"{failure.filename}: {failure.strerror}"
    return str(failure) or type(failure).__name__
