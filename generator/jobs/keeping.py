"""Kept runs in a build: used in place of training while they hold, and written by `keep`."""

import ast
import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from generator.faults import Fault, Place, error
from generator.files import is_litter, relative
from generator.jobs.history import History, changed_settings, in_brief
from generator.jobs.job import Job, JobGroup
from generator.project.code import Module
from generator.project.model import Project
from generator.project.runs import Run
from generator.reads.disk import one_by_one, strings_in
from generator.reads.journal import Read
from generator.runs.comparison import Comparison
from generator.runs.kept import (
    FORMAT,
    Kept,
    KeptFolder,
    KeptResult,
    MadeWith,
    settings_of,
    shape_of,
)
from generator.runs.results import Result
from generator.runs.store import Summary, Version


class KeptRun:
    """A run of the project, and its folder in `kept/`."""

    def __init__(self, project: Project, group: JobGroup, history: History) -> None:
        assert group.run
        self.project, self.history, self.ledger = project, history, history.ledger
        self.group, self.run, self.jobs = group, group.run, group.jobs
        first = group.jobs[0]
        self.name, self.inventory = first.name, first.inventory
        self.call = first.arguments.get("call", {})
        self.folder = KeptFolder(project.root, self.name)
        self.settings = settings_of(self.run, first.settings.get("its code", ""))
        self.comparison = Comparison(
            project.root, self.ledger.verifier, self.inventory, self._outside
        )

    def _modules(self) -> dict[str, Module]:
        """The author's that the run may import, by name."""
        if not self.inventory:
            return {}
        folder = Path(self.inventory.folder)
        file = folder / self.call["file"]
        reached = self.project.imports.reach(file, file.parent, folder)
        return {relative(path, folder): module for path, module in reached.items()}

    def _outside(self) -> Iterator[str]:
        """The paths that the run names, and those that it read when it was trained here."""
        if not self.inventory:
            return
        yield from self.inventory.elsewhere
        for reads in {version.reads for version in self.history.of_run(self.name)}:
            yield from (read.name for read in reads if read.is_outside)
        texts = [*strings_in([self.run.settings, self.run.grid])]
        texts += [text for module in self._modules().values() for text in module.strings]
        for text in map(os.path.expanduser, texts):
            if Path(text).is_absolute() and "\0" not in text and text.count(os.sep) > 1:
                yield from (path for path, _ in one_by_one(os.path.normpath(text), ()) or ())

    def open(self) -> tuple[Result, str]:
        """Its result, and what has changed since that was made."""
        kept = self.folder.read()
        made = self.folder.results(kept, self.project.hashes)
        run = kept.made_with.restore(self.run) if kept.vouched and kept.made_with else self.run
        return Result(run, tuple(made)), self._changes(kept)

    def _changes(self, kept: Kept) -> str:
        settings = changed_settings(kept.settings, self.settings)
        return in_brief([*settings, *self.comparison.changes(kept.reads)])

    def enter(self) -> None:
        """In the ledger, in place of training."""
        result, changes = self.open()
        if changes:
            ways = ["Revert that", f"delete kept/{self.name} to train it again"]
            if len(result.made) == len(self.jobs):
                command = f"python -m generator keep {self.name} --force"
                ways.append(f"vouch that the result is not affected: {command}")
            message = f"the kept run {self.name} no longer holds: {changes}. {'; or '.join(ways)}"
            raise error(self.run.place, message)
        self.ledger.enter_kept(self.group, result)

    def keep(self, force: bool) -> None:
        """Does nothing to a run that is kept and holds."""
        if not self.folder.path.exists():
            self._create(force)
        if force and self._changes(kept := self.folder.read()):
            self._vouch(kept)
        self.enter()

    def _create(self, force: bool) -> None:
        versions = [self._version_to_keep(job, force) for job in self.jobs]
        summaries = [version.summary for version in versions]
        reads = frozenset().union(*{version.reads for version in versions})
        libraries = {f"Python {read.value}" for read in reads if read.kind == "python"}
        libraries.update(name for summary in summaries for name in summary.libraries)
        kept = Kept(
            FORMAT,
            self.settings,
            shape_of(self.run),
            self.comparison.hide(reads),
            sorted(libraries),
            vouched=any(job not in self.ledger.made for job in self.jobs),
            results=[KeptResult(s.digest, s.sizes, round(s.seconds, 1)) for s in summaries],
            made_with=MadeWith.of(_as_trained(self.run, summaries[0])),
            resumed=any(summary.resumed for summary in summaries),
        )
        self.folder.create(kept, [version.result for version in versions])

    def _version_to_keep(self, job: Job, force: bool) -> Version:
        if self.ledger.find(job):
            return self.ledger.versions[job]
        if not (last := self.history.last_finished(job)):
            raise error(job.place, f"{job.title} has not finished; build, and then keep it")
        if not force:
            ways = "build again, or vouch that the result is not affected, with --force"
            raise error(job.place, f"{job.title} is stale: {self.history.why(job)}; {ways}")
        return last

    def _vouch(self, kept: Kept) -> None:
        """From now on it is held against the settings, code and data as they are."""
        if kept.shape != shape_of(self.run):
            message = f"kept/{self.name} has other cells or seeds, so nobody can vouch for it"
            raise error(self.run.place, f"{message}; delete it, build, and keep the run anew")
        reads = {*self.comparison.updated(kept.reads), *self._code()}
        self.folder.update(replace(kept, settings=self.settings, reads=sorted(reads), vouched=True))

    def _code(self) -> Iterator[Read]:
        """The change may have brought in new modules. Of analysis.py, the text is a setting."""
        if self.inventory and not self.call["text"]:
            for name in self._modules().keys() & self.inventory.entries.keys():
                yield Read("code", name, self.inventory.value("code", name))


def _as_trained(run: Run, summary: Summary) -> Run:
    """With the settings of a version that may be stale."""
    settings = dict(run.settings)
    for name in settings.keys() & summary.settings.keys():
        with suppress(ValueError):  # a date, or infinity
            settings[name] = ast.literal_eval(summary.settings[name])
    return replace(run, settings=settings)


def strays(project: Project) -> Iterator[Fault]:
    """After a renaming, a long run would be trained again without a word."""
    for folder in sorted((project.root / "kept").glob("*/*/")):
        article = project.articles.get(folder.parent.name)
        is_known = article and folder.name in article.runs
        if not is_known and folder.is_dir() and not any(map(is_litter, folder.parts[-2:])):
            message = "this kept run is in no runs.toml; rename its folder to match, or delete it"
            place = Place(f"{relative(folder, project.root)}/run.json")
            yield Fault(place, message, warning=not article)
