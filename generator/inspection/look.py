"""A project's runs and analyses, planned as a build would plan them."""

from contextlib import closing
from dataclasses import replace

from generator.cache import Cache
from generator.jobs.options import Options
from generator.markup.maths import Typesetter
from generator.planning import ProjectPlan, plan_project
from generator.project.read import check_project, read
from generator.reads.outputs import Outputs
from generator.runs.store import Store


def look(options: Options) -> ProjectPlan:
    """Takes no lock, so it works beside a build. A fault in the prose is no obstacle."""
    check_project(options.root)
    cache = Cache(options.out / "cache")
    with closing(Typesetter()) as typesetter:
        project, _ = read(options.root, cache, typesetter, only=options.only, prose_matters=False)
    store, outputs = Store(cache), Outputs(cache)
    planned = plan_project(project, options, store, outputs, only_results=True)
    if (missing := planned.missing()) and options.device != "cuda" and _has_used_gpu(store):
        on_gpu = plan_project(project, replace(options, device="cuda"), store, outputs, True)
        if len(on_gpu.missing()) < len(missing):
            planned = on_gpu
    project.hashes.save()
    return planned


def _has_used_gpu(store: Store) -> bool:
    return any(version.summary.settings.get("device") == repr("cuda") for version in store.runs())
