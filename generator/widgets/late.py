"""Python starts without the results and without some modules. A question may have to wait."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from generator.record import unpack

RESULTS = Path("/results")


class Late(BaseException):
    """Ends a question that the page will ask again. No `except ImportError` may take a fallback."""


@dataclass(frozen=True)
class Arrivals:
    is_incomplete: Callable[[], bool]  # asking also tells the worker that something was missed

    def miss(self) -> None:
        if self.is_incomplete():
            raise Late

    def find_spec(self, *_: object) -> None:
        """As the last resort of `import`."""
        self.miss()

    def read_results(self) -> Mapping[str, Any]:
        if not RESULTS.exists():
            self.miss()
        return unpack(RESULTS.read_bytes())


class Results(Mapping[str, Any]):
    """The widgets' runs and analyses, read when one is first asked for."""

    def __init__(self, read: Callable[[], Mapping[str, Any]]) -> None:
        self.read = read  # gives a new copy each time

    @cached_property
    def _shared(self) -> Mapping[str, Any]:
        return self.read()

    def __getitem__(self, name: str) -> Any:
        return self._shared[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._shared)

    def __len__(self) -> int:
        return len(self._shared)
