"""Takes one job from its folder to its result, on this machine."""

import os
import shutil
import threading
import time
from collections.abc import Iterable
from pathlib import Path

from generator.faults import BuildError, Fault
from generator.installation import version_of
from generator.jobs.job import Job
from generator.jobs.messages import Listener, Outcome, Request
from generator.jobs.pool import Pool, Stop
from generator.reads.bounds import Bounds, read_only
from generator.reads.copies import Copies
from generator.reads.inventory import Inventory
from generator.reads.journal import Read
from generator.reads.modules import search_path
from generator.reads.verifier import Verifier
from generator.runs import attempt
from generator.runs.results import Result
from generator.runs.store import Version

# Other libraries load these, but they shape no number.
_PLUMBING = """
    _distutils_hack _virtualenv aiohttp certifi charset_normalizer colorama filelock fsspec idna
    importlib_metadata jinja2 markupsafe msgspec packaging pip pkg_resources platformdirs psutil
    pygments requests rich setuptools threadpoolctl tqdm typing_extensions urllib3 wheel zipp
"""


class Runner:
    """Several threads may call `run` at once."""

    def __init__(self, verifier: Verifier, pool: Pool) -> None:
        self.verifier, self.pool = verifier, pool
        self.copies = Copies(verifier.hashes)
        self._lock = threading.Lock()
        self._changed_at: dict[str, float] = {}  # named paths that changed under a job

    def run(
        self, job: Job, version: Version, needs: dict[str, Result], listener: Listener, stop: Stop
    ) -> None:
        """If it fails, the version holds what it has read so far, and its work stays."""
        summary, started = version.summary, time.monotonic()
        outcome = self.pool.run(job, lambda: self._begin(job, version, needs), listener, stop)
        imported = {read.name for read in job.reads if read.kind == "library"}
        if job.inventory:
            found = attempt.findings(version, job.inventory, self.verifier.anew())
            for path in self._presume_outputs(found, started):
                listener.printed(f"{path} changed as it ran, so it counts as an output", False)
            if altered := self._close_attempt(version, job.inventory, found):
                outcome = Outcome([Fault(None, read_only(altered[0]))])
            imported |= found.imported
        _enter_libraries(version, imported)
        summary.seconds += time.monotonic() - started
        summary.sizes, summary.warnings, summary.process = outcome.sizes, outcome.warnings, 0
        if not outcome.faults:
            summary.digest = self.verifier.hashes.of(version.result).digest
        elif not stop.is_set:
            summary.failure = outcome.faults[0].message
        version.save()
        is_worth_keeping = job.is_run and (job.inventory or outcome.faults)
        # An empty one stays: some disks take longer to remove a folder than a small run takes.
        if not is_worth_keeping and any(version.work.iterdir()):
            shutil.rmtree(version.work, ignore_errors=True)
        if outcome.faults:
            raise BuildError(*outcome.faults)

    def _begin(self, job: Job, version: Version, needs: dict[str, Result]) -> Request:
        self.recover(version)
        version.reads |= set(map(self.verifier.anew().repeat, job.reads))
        version.summary.process, version.summary.failure = os.getpid(), ""
        version.save()
        folder = version.work / job.inventory.home if job.inventory else version.work
        folder.mkdir(parents=True, exist_ok=True)
        bounds = self._hand_over(job, version, needs, folder) if job.inventory else None
        return Request(
            task=job.task,
            arguments=job.arguments,
            needs=needs,
            bounds=bounds,
            folder=str(folder),
            result=version.result,
            is_run=job.is_run,
            debug=self.pool.debug,
        )

    def _hand_over(
        self, job: Job, version: Version, needs: dict[str, Result], folder: Path
    ) -> Bounds:
        inventory = job.inventory
        assert inventory
        attempt.save_inventory(version, inventory)  # first, so that no kill leaves a copy behind
        self.copies.hand_over(str(folder), inventory)
        version.journal.touch()
        call = job.arguments["call"]
        return Bounds(
            journal=str(version.journal),
            root=inventory.root,
            article=inventory.folder,
            folder=str(folder),
            cache=str(self.verifier.cache.folder),
            inputs=list(inventory.inputs),
            elsewhere=list(inventory.elsewhere),
            written=list(self.verifier.outputs.written),
            results=[made.file for result in needs.values() for made in result.made],
            libraries=self.verifier.libraries(),
            search_path=search_path(),
            sliced=call["file"] if call["text"] else "",
        )

    def recover(self, version: Version) -> None:
        """Close its last attempt, if that was killed."""
        if inventory := attempt.saved_inventory(version):
            found = attempt.findings(version, inventory, self.verifier.anew())
            self._close_attempt(version, inventory, found)

    def _close_attempt(
        self, version: Version, inventory: Inventory, found: attempt.Findings
    ) -> list[str]:
        """Save its reads, and take our files back. Gives the inputs that it wrote to."""
        with self._lock:
            self.verifier.outputs.add(found.written, set())
        version.reads |= found.reads
        version.save()
        version.journal.unlink(missing_ok=True)  # first, since taking back lists the folders
        altered = self.copies.take_back(str(version.work / inventory.home), inventory)
        attempt.inventory_file(version).unlink()
        return altered

    def _presume_outputs(self, found: attempt.Findings, started: float) -> list[str]:
        """Enter what the job must have written from C, and give those of them that are news."""
        outputs = self.verifier.outputs
        reads = [r for r in found.reads if r.kind.startswith(("named", "exists")) and r.is_outside]
        with self._lock:
            changed = self._written_from_c([*reads, *found.named_but_absent], started)
            presumed = {path for path in changed if not outputs.cover("named", path)}
            outputs.add(found.written, presumed)
        return sorted(presumed - found.written)

    def _written_from_c(self, reads: Iterable[Read], started: float) -> set[str]:
        """What appeared under the job, or changed both under it and under an earlier one."""
        verifier, paths = self.verifier.anew(), set()
        for read in sorted(reads):
            now = verifier.value(read)
            if now == read.value:
                self._changed_at.pop(read.name, None)
            elif not read.value:
                paths.add(read.name)
            elif now.startswith("/"):
                appeared = set(now.split("/")) - set(read.value.split("/"))
                paths.update(str(Path(read.name, name)) for name in appeared)
            elif self._changed_at.setdefault(read.name, time.monotonic()) < started:
                paths.add(read.name)
        return paths

    def close(self) -> None:
        self.pool.close()
        self.copies.close()


def _enter_libraries(version: Version, imported: set[str]) -> None:
    """The page names those that the job itself imported. Of the others, plumbing does not count."""
    libraries = [read for read in version.reads if read.kind == "library"]
    named = {version_of(read.value) for read in libraries if read.value and read.name in imported}
    version.summary.libraries = sorted(named)
    plumbing = set(_PLUMBING.split()) - imported
    version.reads -= {read for read in libraries if read.name in plumbing}
