"""Plans the jobs that call an article's own functions: analyses, figures and tables."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from generator.browser import toolchain
from generator.cache import digest
from generator.files import relative
from generator.hashes import code_content
from generator.jobs.job import Job, JobGroup
from generator.language import Language
from generator.project.layout import language_of
from generator.project.model import Article, Project
from generator.project.runs import Run
from generator.reads.journal import Read
from generator.reads.scanner import Scanner
from generator.runs.store import DERIVED

ALWAYS_READ = (Read("python", ""), Read("library", "numpy"))
FACES = ("Regular", "It", "Semibold", "Bold")
# They shape what a function gets of the results that it needs.
_STORAGE = ("record.py", "runs/packing.py", "runs/plain.py")


class Calls:
    def __init__(self, project: Project, article: Article, out: Path) -> None:
        self.project, self.article, self.out = project, article, out

    @cached_property
    def _scanner(self) -> Scanner:
        root, folder = self.project.root, self.article.folder
        withheld = [path for path in folder.iterdir() if language_of(path)]
        withheld += [folder / "runs.toml", folder / "labels.toml"]
        return Scanner(root, folder, withheld, self.out, self.project.hashes)

    def call(self, kind: str, path: Path, function: str, inputs: list[str]) -> Job:
        """A job with no task yet.

        Of analysis.py and figures.py it gets only the text that its function can reach, and the
        hash of that text is its key so far.
        """
        article, imports = self.article, self.project.imports
        module, inventory = imports.module(path), self._scanner.inventory(inputs)
        text = module.only(function) if module in article.code.values() else ""
        reached = imports.reach(path, path.parent, article.folder).values()
        imported = {i.module.partition(".")[0] for each in reached for i in each.imports}
        preload = ["torch"] if "torch" in imported else []
        if preload and any("optim" in each.text for each in reached):
            preload.append("torch._dynamo")  # the first optimiser imports it
        call = {"file": relative(path, article.folder), "function": function, "text": text}
        return Job(
            kind,
            f"{article.slug}/{function}",
            module.functions[function].place,
            key=self._code_key(text) if text else "",
            task="",
            arguments={"call": call},
            seconds=0,
            inventory=inventory,
            reads=(*ALWAYS_READ, *(Read("tree", path) for path in inventory.elsewhere)),
            imports=tuple(sorted(imported)),
            preload=tuple(preload),
        )

    def _code_key(self, text: str) -> str:
        return self.project.theme.cache.memo(("code", text), lambda: code_content(text).digest)

    def _derived(self, kind: str, file: str, name: str, needs: dict[str, JobGroup]) -> Job:
        inputs = [path for run in self.article.runs.values() for path in inputs_of(run)]
        job = self.call(kind, self.article.folder / file, name, inputs)
        assert job.inventory
        key = digest(kind, name, job.key, job.inventory.elsewhere)
        reads = (*job.reads, *(Read("generator", module) for module in _STORAGE))
        return replace(job, key=f"{DERIVED}/{key}", needs=needs, reads=reads)

    def analysis(self, name: str, needs: dict[str, JobGroup]) -> Job:
        job = self._derived("analysis", "analysis.py", name, needs)
        return replace(job, task="generator.jobs.sandbox:analyse", seconds=5)

    def figure(self, name: str, needs: dict[str, JobGroup], languages: list[Language]) -> Job:
        job = self._derived("figure", "figures.py", name, needs)
        fonts = [toolchain.package(f"source-sans/TTF/SourceSans3-{face}.ttf") for face in FACES]
        return replace(
            job,
            key=f"{DERIVED}/{digest(job.key, languages, toolchain.key())}",
            task="generator.figures.draw:draw",
            arguments=job.arguments | {"languages": languages, "fonts": fonts},
            seconds=2,
            preload=(*job.preload, "generator.figures.draw"),
        )

    def table(self, name: str, needs: dict[str, JobGroup], languages: list[Language]) -> Job:
        job = self._derived("table", "figures.py", name, needs)
        return replace(
            job,
            key=f"{DERIVED}/{digest(job.key, languages)}",
            task="generator.figures.tables:tabulate",
            arguments=job.arguments | {"languages": languages},
            seconds=1,
        )


def inputs_of(run: Run) -> list[str]:
    """A function's file is one if it lies outside the article's folder."""
    file = run.function.partition(":")[0]
    return [*run.inputs, file] if file.startswith("..") else [*run.inputs]
