"""Kept runs in a build: used in place of training while they hold, and written by `keep`."""

import os
from collections.abc import Iterator
from pathlib import Path

from generator.faults import Fault, Place, error
from generator.files import is_litter, relative
from generator.jobs.job import JobGroup
from generator.jobs.ledger import Ledger, in_brief, made_of
from generator.project.code import Module
from generator.project.model import Project
from generator.reads.disk import one_by_one, strings_in
from generator.reads.journal import Read
from generator.runs import kept
from generator.runs.results import Made
from generator.runs.store import Version


class Keeping:
    """Of one run."""

    def __init__(self, project: Project, planned: JobGroup, ledger: Ledger) -> None:
        assert planned.run
        self.project, self.planned, self.ledger = project, planned, ledger
        self.run, self.job = planned.run, planned.jobs[0]
        self.name, self.folder = self.job.name, kept.folder_of(project.root, self.job.name)
        self.settings = kept.settings_of(self.run, self.job.settings.get("its code", ""))
        self.comparison = kept.Comparison(
            project.root, ledger.present, self.job.inventory, self._outside
        )

    def _modules(self) -> dict[str, Module]:
        if not self.job.inventory:
            return {}
        folder = self.project.root / self.job.inventory.folder
        path = folder / self.job.arguments["call"]["file"]
        reached = self.project.imports.reach(path, path.parent, folder)
        return {relative(path, folder): module for path, module in reached.items()}

    def _outside(self) -> Iterator[str]:
        """What the run names, and what it read when it was trained here."""
        if not self.job.inventory:
            return
        yield from self.job.inventory.elsewhere
        for version in self.ledger.store.runs():
            if version.summary.name == self.name:
                yield from (read.name for read in version.summary.reads if read.is_outside)
        texts = [*strings_in([self.run.settings, self.run.grid])]
        texts += [text for module in self._modules().values() for text in module.strings]
        for text in map(os.path.expanduser, texts):
            if Path(text).is_absolute() and "\0" not in text and text.count(os.sep) > 1:
                yield from (path for path, _ in one_by_one(os.path.normpath(text), ()) or ())

    def open(self) -> tuple[list[Made], str]:
        """Its results, and what has changed since they were made."""
        record, made = kept.open_kept(self.project.root, self.name, self.project.hashes)
        names = record.settings | self.settings
        changes = [f"{n} changed" for n in names if record.settings.get(n) != self.settings.get(n)]
        return made, in_brief([*changes, *self.comparison.changes(record.reads)])

    def enter(self) -> None:
        made, changes = self.open()
        if changes:
            ways = ["Revert that", f"delete kept/{self.name} to train it again"]
            if len(made) == len(self.planned.jobs):
                command = f"python -m generator keep {self.name} --force"
                ways.append(f"vouch that the result is not affected: {command}")
            message = f"the kept run {self.name} no longer holds: {changes}. {'; or '.join(ways)}"
            raise error(self.run.place, message)
        self.ledger.made.update(zip(self.planned.jobs, made, strict=True))

    def write(self, force: bool) -> list[Made]:
        """Does nothing to a run that is kept and holds."""
        if not self.folder.exists():
            self._copy(force)
        if force and self.open()[1]:
            record, _ = kept.open_kept(self.project.root, self.name, self.project.hashes)
            if record.shape != kept.shape_of(self.run):
                message = f"kept/{self.name} has other cells or seeds, so nobody can vouch for it"
                raise error(self.run.place, f"{message}; delete it, build, and keep the run anew")
            inventory = self.job.inventory
            names = [name for name in self._modules() if inventory and name in inventory.entries]
            code = [Read("code", n, inventory.value("code", n)) for n in names if inventory]
            code = [read for read in code if not self.job.arguments["call"]["text"]]
            kept.describe(self.folder, self.comparison.vouch(record, self.settings, code))
        self.enter()
        return [self.ledger.made[job] for job in self.planned.jobs]

    def _copy(self, force: bool) -> None:
        versions: list[Version] = []
        is_vouched = False
        for job in self.planned.jobs:
            if self.ledger.find(job):
                versions.append(self.ledger.versions[job])
            elif not (last := self.ledger.last_finished(job)):
                raise error(job.place, f"{job.title} has not finished; build, and then keep it")
            elif force:
                versions.append(last)
                is_vouched = True
            else:
                message = f"{job.title} is stale: {self.ledger.why(job)}; build again, or vouch"
                raise error(job.place, f"{message} that the result is not affected, with --force")
        summaries = [version.summary for version in versions]
        reads = {read for summary in summaries for read in summary.reads}
        python = {f"Python {read.value}" for read in reads if read.kind == "python"}
        record = kept.Kept(
            kept.FORMAT,
            self.settings,
            kept.shape_of(self.run),
            self.comparison.hide(reads),
            sorted(python.union(*(summary.libraries for summary in summaries))),
            is_vouched,
            [kept.Piece(s.digest, s.sizes, round(s.seconds, 1)) for s in summaries],
        )
        kept.write_kept(self.project.root, self.name, record, map(made_of, versions))


def strays(project: Project) -> Iterator[Fault]:
    """After a renaming, a long run would be trained again without a word."""
    for folder in sorted((project.root / "kept").glob("*/*/")):
        article = project.articles.get(folder.parent.name)
        is_known = article and folder.name in article.runs
        if not is_known and folder.is_dir() and not any(map(is_litter, folder.parts[-2:])):
            message = "this kept run is in no runs.toml; rename its folder to match, or delete it"
            place = Place(f"{relative(folder, project.root)}/run.json")
            yield Fault(place, message, warning=not article)
