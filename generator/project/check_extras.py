"""Finds code that needs a library of the extra "articles" where that is not installed."""

import re
from collections.abc import Iterator

from generator import extras
from generator.faults import Fault, Place
from generator.project.code import Module
from generator.project.links import find_file
from generator.project.model import Article, Project


def extra_faults(project: Project, articles: list[Article]) -> list[Fault]:
    modules = [module for article in articles for module in _code(project, article)]
    needs = [need for module in modules for need in _needs(module)]
    missing = [name for name in extras.absent() if name in dict(needs)]
    cure = extras.line_to_type(missing)
    return [
        Fault(place, f'{name} is in the extra "articles", and is not installed; type: {cure}')
        for name, place in needs
        if name in missing
    ]


def _code(project: Project, article: Article) -> Iterator[Module]:
    """All that a build may run here. A kept run needs none of its libraries."""
    files = [f"{name}.py" for name in article.code if name != "widgets"]
    for name, run in article.runs.items():
        if run.function and not project.is_kept(article.slug, name):
            files.append(run.function.partition(":")[0])
    for path in (find_file(article.folder, file) for file in dict.fromkeys(files)):
        yield from project.imports.reach(path, path.parent, article.folder).values()


def _needs(module: Module) -> Iterator[tuple[str, Place]]:
    """`projections.umap` imports its library only when it is called, after the training."""
    for statement in (each for each in module.imports if not each.optional):
        place, parts = Place(module.file, statement.line), statement.module.split(".")
        yield parts[0], place
        is_ours = parts[0] == "generator" and "projections" in (*parts, *statement.names)
        if is_ours and ("umap" in statement.names or re.search(r"\bumap\(", module.text)):
            yield "umap", place
