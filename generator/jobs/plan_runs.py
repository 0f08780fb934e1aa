"""Plans a run: a job for each seed of each cell."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from generator.cache import digest
from generator.files import relative
from generator.installation import PACKAGE
from generator.jobs.job import Job, JobGroup
from generator.jobs.options import Options
from generator.jobs.plan_calls import ALWAYS_READ, Calls, inputs_of
from generator.project.links import find_file
from generator.project.runs import Run
from generator.reads.journal import Read
from generator.runs.store import RUNS
from generator.training import cost
from generator.training.recipe import Recipe

DRAFT_EPOCHS = 100


def plan_run(calls: Calls, name: str, options: Options) -> JobGroup:
    run, slug = calls.article.runs[name], calls.article.slug
    draft = options.draft and not calls.project.is_kept(slug, name)
    plan_cells = _function_cells if run.function else _network_cells
    cells = plan_cells(calls, f"{slug}/{name}", run, options.device, draft)
    jobs = [job for settings, cell in cells for job in _seeds(run, settings, cell)]
    # The axes of a grid stay as they are, so that the prose finds its cells.
    if draft and not run.function and "epochs" not in run.grid:
        run = replace(run, settings=_cut_short(run.settings))
    return JobGroup(run, tuple(jobs))


def _seeds(run: Run, cell_settings: dict[str, Any], cell: Job) -> Iterator[Job]:
    words = [f"{name} = {cell_settings[name]!r}" for name in run.grid]
    for seed in run.seeds:
        settings = cell.settings | {"seed": repr(seed)}
        yield replace(
            cell,
            key=f"{RUNS}/{digest(sorted(settings.items()))}",
            settings=settings,
            arguments=cell.arguments | {"seed": seed},
            cell=", ".join([*words, f"seed {seed}"] if len(run.seeds) > 1 else words),
            varied=tuple(run.grid),
        )


def _network_cells(
    calls: Calls, name: str, run: Run, device: str, draft: bool
) -> Iterator[tuple[dict[str, Any], Job]]:
    """Each cell's settings, and its job with no seed or key yet."""
    modules = calls.project.imports.reach(PACKAGE / "jobs/network.py")
    code = [Read("generator", relative(path, PACKAGE)) for path in modules]
    reads = (*ALWAYS_READ, Read("library", "torch"), *code)
    for asked in run.cells():
        settings = _cut_short(asked) if draft else asked
        recipe = replace(Recipe(**settings), checkpoints=tuple(settings["checkpoints"]))
        job = Job(
            "run",
            name,
            run.place,
            key="",
            task="generator.jobs.network:train_network",
            arguments={"device": device, "recipe": recipe},
            seconds=cost.seconds(recipe),
            settings=_spelt(settings | {"device": device}),
            reads=reads,
            preload=("generator.jobs.network",),
            memory=cost.peak_bytes(recipe),
            uses_gpu=device != "cpu",
            is_draft=settings != asked,
        )
        yield asked, job


def _function_cells(
    calls: Calls, name: str, run: Run, device: str, draft: bool
) -> Iterator[tuple[dict[str, Any], Job]]:
    """The same, for the author's own trainer."""
    file, _, function = run.function.partition(":")
    path = find_file(calls.article.folder, file)
    call = calls.call("run", path, function, inputs_of(run))
    assert call.inventory
    parameters = calls.project.imports.module(path).functions[function].parameters
    offered = {"device": device, "threads": run.threads, "draft": draft}
    taken = {key: value for key, value in offered.items() if key in parameters}
    shared = {
        # An input is in the key only where it cannot be seen whether the run read it.
        "inputs": [i for i in run.inputs if i.startswith("~") or Path(i).is_absolute()],
        "function": run.function,
        "threads": run.threads,
        "depth": call.inventory.depth,
    }
    for settings in run.cells():
        options = taken | settings
        job = replace(
            call,
            name=name,
            place=run.place,
            task="generator.jobs.sandbox:train",
            arguments=call.arguments | {"options": options},
            seconds=30,
            settings=_spelt(shared) | {"its code": call.key} | _spelt(options),
            threads=run.threads,
            uses_gpu="device" in taken and device != "cpu",
            is_draft=draft and "draft" in taken,
        )
        yield settings, job


def _cut_short(settings: dict[str, Any]) -> dict[str, Any]:
    return settings | {"epochs": min(settings["epochs"], DRAFT_EPOCHS)}


def _spelt(settings: dict[str, Any]) -> dict[str, str]:
    return {name: repr(value) for name, value in settings.items()}
