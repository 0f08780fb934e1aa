"""Tells the terminal how a build ended."""

import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from generator.faults import BuildError, Fault, explain
from generator.jobs.options import Options

if TYPE_CHECKING:
    from generator.pipeline import Report


class Reporter:
    def __init__(self, options: Options, root: Path) -> None:
        """`root` is the project as it was typed."""
        self.options, self.root = options, root
        self.begin()

    def begin(self) -> None:
        self.started = time.monotonic()

    def describe(self, faults: Iterable[Fault]) -> str:
        return "\n".join(fault.describe(self.root) for fault in faults)

    def failure(self, failure: BuildError | OSError) -> str:
        if isinstance(failure, BuildError):
            problem = self.describe(failure.faults)
        else:
            problem = f"{explain(failure)}; the last site and finished runs are kept"
        print(problem, file=sys.stderr)
        return problem

    def success(self, report: "Report") -> None:
        if report.warnings:
            print(self.describe(report.warnings), file=sys.stderr)
        seconds = time.monotonic() - self.started
        print(
            f"{'Draft' if self.options.draft else 'Built'} in {seconds:.1f} s: "
            f"{self.options.out / 'site' / 'index.html'} (pages: {report.pages}, "
            f"runs trained: {report.trained}, files written: {report.written})",
            flush=True,
        )
