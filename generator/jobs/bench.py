"""Takes one job from its folder to its result, on this machine."""

import os
import shutil
import threading
import time
from pathlib import Path

from generator.faults import BuildError, Fault
from generator.jobs.job import Job
from generator.jobs.perform import Outcome, Request
from generator.jobs.processes import Listener, Stop, Workers
from generator.reads.bounds import Bounds
from generator.reads.inventory import Inventory
from generator.reads.journal import Read
from generator.reads.modules import search_path
from generator.reads.present import Present, version_of
from generator.reads.tracer import read_only
from generator.reads.workshop import Workshop, altered
from generator.runs import attempt
from generator.runs.results import Result
from generator.runs.store import JOURNAL, Version


class Bench:
    def __init__(self, present: Present, workers: Workers, debug: bool = False) -> None:
        self.present, self.debug = present, debug
        self.workshop, self.workers = Workshop(present.hashes), workers
        self.lock = threading.Lock()
        self.doubted: dict[str, float] = {}  # named paths that changed under a job, and when

    def do(
        self, job: Job, version: Version, needs: dict[str, Result], listener: Listener, stop: Stop
    ) -> None:
        """If it fails, the summary holds what it has read so far, and its work stays."""
        summary, present, started = version.summary, self.present.anew(), time.monotonic()
        self.settle(version)
        known = [read._replace(value=present.value(read, None)) for read in job.reads]
        summary.reads = list(dict.fromkeys([*summary.reads, *known]))
        summary.process, summary.failure = os.getpid(), ""
        version.save()
        folder = version.work / job.inventory.home if job.inventory else version.work
        folder.mkdir(parents=True, exist_ok=True)
        bounds = self._furnish(job, job.inventory, version, folder) if job.inventory else None
        request = Request(
            job.task,
            job.arguments,
            needs,
            bounds,
            str(folder),
            str(version.result),
            job.is_run,
            self.debug,
        )
        outcome = self.workers.do(job, request, listener, stop)
        found = self.settle(version, started)
        for path in sorted(found.presumed - found.written):
            listener.printed(f"{path} changed as it ran, so it counts as an output", False)
        if found.altered:
            outcome = Outcome([Fault(None, read_only(found.altered[0]))])
        imported = found.imported | {read.name for read in job.reads if read.kind == "library"}
        used = [read for read in summary.reads if read.kind == "library" and read.value]
        summary.libraries = sorted({version_of(r.value) for r in used if r.name in imported})
        summary.reads = [r for r in summary.reads if not _is_plumbing(r) or r.name in imported]
        summary.seconds += time.monotonic() - started
        summary.digest = "" if outcome.faults else present.hashes.of(version.result).digest
        summary.sizes = outcome.sizes
        summary.warnings, summary.process = outcome.warnings, 0
        summary.failure = "" if stop.is_set or not outcome.faults else outcome.faults[0].message
        version.save()
        # Nothing in it is the author's, or worth going on from.
        if not job.is_run or (not job.inventory and not outcome.faults):
            shutil.rmtree(version.work, ignore_errors=True)
        if outcome.faults:
            raise BuildError(*outcome.faults)

    def _furnish(self, job: Job, inventory: Inventory, version: Version, folder: Path) -> Bounds:
        self.workshop.furnish(folder, inventory)
        call = job.arguments["call"]
        return Bounds(
            journal=str(attempt.begin(version, inventory)),
            root=inventory.root,
            article=inventory.folder,
            folder=str(folder),
            cache=str(self.present.cache.folder),
            inputs=list(inventory.inputs),
            elsewhere=list(inventory.elsewhere),
            written=list(self.present.outputs.written),
            libraries=self.present.libraries,
            search_path=search_path(),
            sliced=call["file"] if call["text"] else "",
        )

    def settle(self, version: Version, started: float | None = None) -> attempt.Findings:
        """Enter the last attempt in the summary, and take our files back."""
        if not (inventory := attempt.inventory_of(version)):
            return attempt.Findings()
        present, folder = self.present.anew(), version.work / inventory.home
        found = attempt.findings(version, present)
        with self.lock:
            named = [*found.reads, *found.unborn] if started else []
            found.presumed = self._presumed(named, present, started or 0)
            present.outputs.add(found.written, found.presumed)
        version.summary.reads = list(dict.fromkeys([*version.summary.reads, *found.reads]))
        version.save()
        (version.folder / JOURNAL).unlink(missing_ok=True)
        found.altered = list(altered(folder, inventory))  # only now, since it lists folders
        self.workshop.clear(folder, inventory)
        (version.folder / attempt.INVENTORY).unlink()
        return found

    def _presumed(self, reads: list[Read], present: Present, started: float) -> set[str]:
        """What the job must have written from C: it appeared meanwhile, or changes every time."""
        presumed = set()
        for read in reads:
            if not read.is_outside or not read.kind.startswith(("named", "exists")):
                continue
            now = present.value(read, None)
            if now == read.value:
                self.doubted.pop(read.name, None)
            elif not read.value:
                presumed.add(read.name)
            elif now.startswith("/"):
                appeared = set(now.split("/")) - set(read.value.split("/"))
                presumed.update(str(Path(read.name, name)) for name in appeared)
            elif self.doubted.setdefault(read.name, time.monotonic()) < started:
                presumed.add(read.name)
        return {path for path in presumed if not present.outputs.cover("named", path)}

    def close(self) -> None:
        self.workers.close()
        self.workshop.close()


# Other libraries load these, but they shape no number.
_PLUMBING = """
    _distutils_hack _virtualenv aiohttp certifi charset_normalizer colorama filelock fsspec idna
    importlib_metadata jinja2 markupsafe msgspec packaging pip pkg_resources platformdirs psutil
    pygments requests rich setuptools threadpoolctl tqdm typing_extensions urllib3 wheel zipp
"""


def _is_plumbing(read: Read) -> bool:
    return read.kind == "library" and read.name in _PLUMBING.split()
