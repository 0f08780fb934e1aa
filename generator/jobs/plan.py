"""The jobs that an article needs. Nothing is run here, and no result is read."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from generator.browser import toolchain
from generator.cache import digest
from generator.files import relative
from generator.hashes import code_content
from generator.installation import PACKAGE
from generator.jobs.job import Job, JobGroup
from generator.jobs.options import Options
from generator.jobs.widgets import Widgets, plan_widgets
from generator.project.layout import language_of
from generator.project.links import find_file
from generator.project.model import Article, Project
from generator.project.runs import Run
from generator.reads.inventory import Inventory, Stock
from generator.reads.journal import Read
from generator.runs.store import DERIVED, RUNS
from generator.training import cost
from generator.training.recipe import Recipe

DRAFT_EPOCHS = 100
FACES = ("Regular", "It", "Semibold", "Bold")
ALWAYS = (Read("python", ""), Read("library", "numpy"))
# Slow to import, so worth having ready in a worker. torch's first optimiser imports its compiler.
HEAVY = {"torch": "torch", "torch._dynamo": "optim"}  # and a word of the code that will need it


@dataclass(frozen=True)
class Plan:
    results: dict[str, JobGroup]  # runs and analyses
    figures: dict[str, Job]
    tables: dict[str, Job]
    widgets: Widgets | None

    @property
    def runs(self) -> dict[str, JobGroup]:
        return {name: planned for name, planned in self.results.items() if planned.run}

    @property
    def jobs(self) -> list[Job]:
        """Each after those that it needs."""
        computed = [job for planned in self.results.values() for job in planned.jobs]
        shown = [*self.figures.values(), *self.tables.values()]
        return [*computed, *shown, *([self.widgets.job] if self.widgets else [])]


class Planner:
    def __init__(self, project: Project, article: Article, options: Options) -> None:
        self.project, self.article = project, article
        self.out, self.draft, self.device = options.out, options.draft, options.device

    def plan(self, only_results: bool = False) -> Plan:
        article = self.article
        results = {name: self.run(name) for name in article.runs}

        def needs(module: str, name: str) -> dict[str, JobGroup]:
            return {need: result(need) for need in article.needs(article.functions(module)[name])}

        def result(name: str) -> JobGroup:
            if name not in results:
                job = self._derived("analysis", "analysis", name, needs("analysis", name))
                results[name] = JobGroup(None, (job,))
            return results[name]

        for name in article.functions("analysis"):
            result(name)
        if only_results:
            return Plan(results, {}, {}, None)
        theme = self.project.theme
        languages = {code: theme.language(code, article.labels.get(code)) for code in article.pages}
        figures = {
            name: self._figure(name, needs("figures", name), [languages[code] for code in codes])
            for name, codes in article.shown("figure").items()
        }
        tables = {
            name: self._table(name, needs("figures", name), [languages[code] for code in codes])
            for name, codes in article.shown("table").items()
        }
        widgets = plan_widgets(self.project, article, results, languages)
        return Plan(results, figures, tables, widgets)

    @cached_property
    def _stock(self) -> Stock:
        root, folder = self.project.root, self.article.folder
        apart = [path for path in folder.iterdir() if language_of(path)]
        apart += [folder / "runs.toml", folder / "labels.toml"]
        return Stock(root, folder, apart, self.out, self.project.hashes)

    def run(self, name: str) -> JobGroup:
        run = self.article.runs[name]
        draft = self.draft and not self.project.is_kept(self.article.slug, name)
        template = self._function(name, run) if run.function else self._network(name, run)
        jobs = []
        for cell in run.cells():
            fill = self._function_cell if run.function else self._network_cell
            changes = fill(template, cell, draft)
            varied = [f"{key} = {cell[key]!r}" for key in run.grid]
            for seed in run.seeds:
                settings = changes["settings"] | {"seed": repr(seed)}
                own = {
                    "key": f"{RUNS}/{digest(sorted(settings.items()))}",
                    "settings": settings,
                    "arguments": changes["arguments"] | {"seed": seed},
                    "cell": ", ".join([*varied, f"seed {seed}"] if run.seeds[1:] else varied),
                    "varied": tuple(run.grid),
                }
                jobs.append(Job(**vars(template) | changes | own))
        return JobGroup(_drafted(run) if draft and not run.function else run, tuple(jobs))

    def _network(self, name: str, run: Run) -> Job:
        modules = self.project.imports.reach(PACKAGE / "jobs/network.py")
        code = [Read("generator", relative(path, PACKAGE)) for path in modules]
        return Job(
            "run",
            f"{self.article.slug}/{name}",
            run.place,
            key="",
            task="generator.jobs.network:train_network",
            arguments={"device": self.device},
            seconds=0,
            reads=(*ALWAYS, Read("library", "torch"), *code),
            preload=("generator.jobs.network",),
            uses_gpu=self.device != "cpu",
        )

    def _network_cell(self, template: Job, cell: dict[str, Any], draft: bool) -> dict[str, Any]:
        is_draft = draft and cell["epochs"] > DRAFT_EPOCHS
        cell = cell | {"epochs": DRAFT_EPOCHS} if is_draft else cell
        recipe = replace(Recipe(**cell), checkpoints=tuple(cell["checkpoints"]))
        return {
            "settings": _spelt(cell | template.arguments),
            "arguments": template.arguments | {"recipe": recipe},
            "is_draft": is_draft,
            "seconds": cost.seconds(recipe),
            "memory": cost.peak_bytes(recipe),
        }

    def _function(self, name: str, run: Run) -> Job:
        file, _, function = run.function.partition(":")
        path = find_file(self.article.folder, file)
        inventory = self._stock.inventory(_inputs(run))
        job = self._call("run", path, function, inventory)
        parameters = self.project.imports.module(path).functions[function].parameters
        offered = {"device": self.device, "threads": run.threads, "draft": False}
        options = {key: value for key, value in offered.items() if key in parameters}
        # An input is in the key only where it cannot be seen whether the run read it.
        placed: dict[str, Any] = {
            "inputs": [i for i in run.inputs if i[0] == "~" or Path(i).is_absolute()]
        }
        placed |= {
            "function": run.function,
            "threads": run.threads,
            "depth": inventory.home.count("_/"),
        }
        return replace(
            job,
            name=f"{self.article.slug}/{name}",
            place=run.place,
            task="generator.jobs.sandbox:train",
            arguments=job.arguments | {"options": options},
            seconds=30,
            settings=_spelt(placed) | {"its code": job.key},
            threads=run.threads,
            uses_gpu="device" in options and self.device != "cpu",
        )

    def _function_cell(self, template: Job, cell: dict[str, Any], draft: bool) -> dict[str, Any]:
        options = template.arguments["options"] | cell
        options |= {"draft": draft} if "draft" in options else {}
        return {
            "settings": template.settings | _spelt(options),
            "arguments": template.arguments | {"options": options},
            "is_draft": options.get("draft", False),
        }

    def _call(self, kind: str, path: Path, function: str, inventory: Inventory) -> Job:
        """Of analysis.py and figures.py, a job gets only what its function can reach."""
        article, module = self.article, self.project.imports.module(path)
        text = module.only(function) if module in article.code.values() else ""
        reached = self.project.imports.reach(path, path.parent, article.folder).values()
        imported = {i.module.partition(".")[0] for each in reached for i in each.imports}
        call = {"file": relative(path, article.folder), "function": function, "text": text}
        return Job(
            kind,
            f"{article.slug}/{function}",
            module.functions[function].place,
            key=text
            and self.project.theme.cache.memo(("code", text), lambda: code_content(text).digest),
            task="generator.jobs.sandbox:analyse",
            arguments={"call": call},
            seconds=5,
            inventory=inventory,
            reads=(*ALWAYS, *(Read("tree", path) for path in inventory.elsewhere)),
            imports=tuple(sorted(imported)),
            preload=tuple(
                name
                for name, word in HEAVY.items()
                if name.partition(".")[0] in imported and any(word in m.text for m in reached)
            ),
        )

    def _derived(self, kind: str, module: str, name: str, needs: dict[str, JobGroup]) -> Job:
        inputs = [path for run in self.article.runs.values() for path in _inputs(run)]
        job = self._call(
            kind, self.article.folder / f"{module}.py", name, self._stock.inventory(inputs)
        )
        assert job.inventory
        ours = [
            Read("generator", file) for file in ("record.py", "runs/packing.py", "runs/plain.py")
        ]
        key = digest(kind, name, job.key, job.inventory.elsewhere)
        return replace(job, key=f"{DERIVED}/{key}", needs=needs, reads=(*job.reads, *ours))

    def _figure(self, name: str, needs: dict[str, JobGroup], languages: list[Any]) -> Job:
        job = self._derived("figure", "figures", name, needs)
        fonts = [toolchain.package(f"source-sans/TTF/SourceSans3-{face}.ttf") for face in FACES]
        return replace(
            job,
            key=f"{DERIVED}/{digest(job.key, languages, toolchain.key())}",
            task="generator.figures.draw:draw",
            arguments=job.arguments | {"languages": languages, "fonts": fonts},
            seconds=2,
            preload=(*job.preload, "generator.figures.draw"),
        )

    def _table(self, name: str, needs: dict[str, JobGroup], languages: list[Any]) -> Job:
        job = self._derived("table", "figures", name, needs)
        return replace(
            job,
            key=f"{DERIVED}/{digest(job.key, languages)}",
            task="generator.figures.tables:tabulate",
            arguments=job.arguments | {"languages": languages},
            seconds=1,
        )


def _inputs(run: Run) -> list[str]:
    """A function's file may lie outside the article's folder."""
    file = run.function.partition(":")[0]
    return [*run.inputs, file] if file.startswith("..") else [*run.inputs]


def _spelt(settings: dict[str, Any]) -> dict[str, str]:
    return {name: repr(value) for name, value in settings.items()}


def _drafted(run: Run) -> Run:
    """The axes of a grid stay as they are, so that the prose finds its cells."""
    if "epochs" in run.grid:
        return run
    return replace(
        run, settings=run.settings | {"epochs": min(run.settings["epochs"], DRAFT_EPOCHS)}
    )
