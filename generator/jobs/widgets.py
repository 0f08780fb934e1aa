"""Plans the job of an article's widgets: which code, files and results they may have."""

import sys
from dataclasses import dataclass
from pathlib import Path

from generator.browser import runtime, toolchain
from generator.browser.contents import ON_BOARD
from generator.cache import digest
from generator.faults import Place
from generator.files import relative, walk
from generator.installation import fingerprint
from generator.jobs.job import Job, JobGroup
from generator.language import Language
from generator.project.code import Module
from generator.project.layout import language_of
from generator.project.model import Article, Project
from generator.project.scripts import bundle
from generator.project.shipping import cut
from generator.reads.journal import Read
from generator.runs.store import DERIVED


@dataclass(frozen=True)
class Widgets:
    job: Job
    whole_stdlib: bool
    wheels: list[Path]


def plan_widgets(
    project: Project, article: Article, results: dict[str, JobGroup], languages: dict[str, Language]
) -> Widgets | None:
    if not (shown := article.shown("widget")):
        return None
    functions = article.functions("widgets")
    needs = {need: results[need] for name in shown for need in article.needs(functions[name])}

    reach = project.imports.reach(article.folder / "widgets.py", article.folder)
    texts = {relative(path, article.folder): module.text for path, module in reach.items()}
    home, store = relative(article.folder, project.root), project.imports.cache
    code = store.memo(("shipped", fingerprint(), texts, [*shown]), lambda: cut(texts, shown))
    modules = {name: project.imports.parse(f"{home}/{name}", text) for name, text in code.items()}
    data = _data(project, article, modules)

    imported = [(i, module.file) for module in modules.values() for i in module.imports]
    tops = {statement.module.partition(".")[0] for statement, _ in imported}
    wheels = [project.root / "content" / name for name in project.site.widget_packages]
    if wheels:
        from generator.browser.wheels import provided

        wheels = wheels if any(provided(wheel) & tops for wheel in wheels) else []
    whole_stdlib = bool(wheels or tops & (sys.stdlib_module_names - ON_BOARD))

    request = {
        "home": home,
        "widgets": {
            name: (functions[name].place, [languages[code] for code in codes])
            for name, codes in shown.items()
        },
        "imports": {
            statement.module: Place(file, statement.line)
            for statement, file in imported
            if not statement.optional and statement.module[0] != "."
        },
        "whole_stdlib": whole_stdlib,
        "theme": {
            "worker": project.theme.text("assets/worker.js"),
            "drawing": bundle(project.theme, "controls.js", "panels.js"),
            "strings": {code: project.theme.strings(code)["widget"] for code in languages},
            "macros": project.typesetter.macros,
        },
    }
    arguments = {
        "code": code,
        "data": data,
        "places": {name: planned.jobs[0].place for name, planned in needs.items()},
        "unasked": {name: _unasked(planned, code) for name, planned in needs.items()},
        "asks": [
            (need, key, functions[name].place._replace(line=line))
            for name in shown
            for need, key, line in functions[name].asks
            if need in article.needs(functions[name])
        ],
    }
    key = digest(
        (
            toolchain.key(),
            runtime.key(),
            runtime.library_key(),
            request,
            code,
            arguments["unasked"],
        ),
        [(name, content) for name, (_, content) in data.items()],
        [planned.run and planned.run.publish for planned in needs.values()],
        [project.hashes.of(wheel) for wheel in wheels],
    )
    ours = ("browser/prerender.py", "jobs/payload.py", "runs/packing.py", "runs/results.py")
    job = Job(
        "widgets",
        article.slug,
        Place(article.code["widgets"].file),
        f"{DERIVED}/{key}",
        "generator.jobs.payload:pack_widgets",
        arguments | {"request": request | {"wheels": wheels}},
        seconds=4,
        needs=needs,
        reads=tuple(Read("generator", file) for file in ours),
    )
    return Widgets(job, whole_stdlib, wheels)


def _data(
    project: Project, article: Article, modules: dict[str, Module]
) -> dict[str, tuple[str, str]]:
    """The files that the shipped code names, each with where it lies and its hash."""
    strings = {text.removeprefix("./") for module in modules.values() for text in module.strings}
    files = {relative(path, article.folder): path for path in walk(article.folder)}
    apart = {"runs.toml", "labels.toml", *(f"{name}.py" for name in article.code), *modules}
    return {
        name: (str(path), project.hashes.of(path, "text").digest)
        for name, path in files.items()
        if (name in strings or strings.issuperset(name.split("/")))
        and name not in apart
        and not (path.parent == article.folder and language_of(path))
    }


def _unasked(planned: JobGroup, code: dict[str, str]) -> list[str]:
    """A grid of networks is large, so weights and curves ship only if the code mentions them."""
    if not planned.run or not planned.run.grid or planned.run.function:
        return []
    bulky = ("network", "checkpoints", "history", "held_out")
    return [key for key in bulky if not any(key in text for text in code.values())]
