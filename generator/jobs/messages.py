"""What the build and a worker say to each other.

A request and its outcome are files in the worker's scratch folder, and a line on its input says
that one is there. All else comes on its output, among what the job prints.
"""

import json
import os
import sys
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from generator.faults import Fault
from generator.installation import PACKAGE
from generator.reads.bounds import Bounds

if TYPE_CHECKING:  # a run must not come to depend on the modules that this one loads
    from generator.runs.results import Result

SIGNAL = b"\0generator "  # starts a line of the worker's output that is meant for the build


@dataclass(frozen=True)
class Request:
    task: str
    arguments: dict[str, Any]
    needs: dict[str, "Result"]
    bounds: Bounds | None
    folder: str  # to work in
    result: str  # where it goes
    is_run: bool  # so that no value in its result may fail it
    debug: bool = False


@dataclass(frozen=True)
class Outcome:
    faults: list[Fault] = field(default_factory=list)
    sizes: dict[str, int] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


class Listener(Protocol):
    """Hears from a job while it is under way."""

    def progress(self, step: float, total: float, measures: list[str]) -> None: ...

    def printed(self, line: str, is_passing: bool) -> None:
        """A passing line ends in a carriage return, to be drawn over."""


def send(channel: int, *message: object) -> None:
    os.write(channel, SIGNAL + json.dumps(message).encode() + b"\n")


def python_command(module: str, call: str) -> list[str]:
    """Makes a call in a new Python, with this very generator."""
    statements = [
        f"import os, sys; sys.path.insert(0, {str(PACKAGE.parent)!r})",
        "import generator; del sys.path[0]",
        f"import {module}; {module}.{call}",
    ]
    return [sys.executable, "-P", "-u", "-c", "; ".join(statements)]
