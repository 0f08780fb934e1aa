"""Finds dangling names and impossible runs, before any training starts."""

from collections.abc import Collection, Iterator
from graphlib import CycleError, TopologicalSorter

from generator.faults import Fault, Place, collecting, unknown
from generator.markup.pieces import Expression
from generator.project.attachments import citation_faults, media_faults
from generator.project.check_runs import key_fault, known_keys, misspelt, run_faults
from generator.project.code import Definition
from generator.project.links import resolve_links
from generator.project.model import MODULES, Article, Page, Project


def check(project: Project, unread: set[str]) -> list[Fault]:
    """`unread` are the files, and "runs.toml:name" the runs, whose faults are known already."""
    faults: list[Fault] = []
    for article in project.articles.values():
        faults += _article(project, article, unread)
    pages = [page for article in project.articles.values() for page in article.pages.values()]
    faults += media_faults(project, pages)
    faults += _interface(project)
    if project.site.widget_packages:
        from generator.browser.wheels import check_wheels

        faults += check_wheels(project.root, project.site.widget_packages)
    return faults


def _article(project: Project, article: Article, unread: set[str]) -> list[Fault]:
    faults: list[Fault] = []
    home = f"content/{article.folder.name}/"
    at_fault = {file.removeprefix(home) for file in unread if file.startswith(home)}
    for name in article.runs:
        with collecting(faults):
            faults += run_faults(project, article, name)
    if not any(file.startswith(("runs.toml", "analysis.py")) for file in at_fault):
        with collecting(faults):
            faults += _parameters(project, article)
        faults += _circles(article)
    faults += _translations(article)
    for page in article.pages.values():
        faults += _figures(article, page, at_fault)
        with collecting(faults):
            faults += _values(project, article, page, at_fault)
        with collecting(faults):
            faults += citation_faults(project, page)
        faults += resolve_links(project, page, unread)
    return faults


def _interface(project: Project) -> Iterator[Fault]:
    for code in project.site.languages:
        file, general = (f"templates/strings/{c}.toml" for c in (code, code.partition("-")[0]))
        if file not in project.theme.homes and general not in project.theme.homes:
            message = f'the interface of "{code}" pages is in English'
            yield Fault(Place(file), f'{message}; see "The theme" in the manual', warning=True)


def _parameters(project: Project, article: Article) -> Iterator[Fault]:
    analyses = article.functions("analysis")
    for name in sorted(analyses.keys() & article.runs.keys()):
        yield Fault(analyses[name].place, f'a run is called "{name}" too; rename one of them')
    called = [*analyses.values()]
    for kind, module in MODULES.items():
        shown = article.shown(kind)
        called += [
            function for name, function in article.functions(module).items() if name in shown
        ]
    for function in called:
        yield from misspelt(project, article, function)
        yield from _unfilled(function, {*article.runs, *analyses})


def _unfilled(function: Definition, results: set[str]) -> Iterator[Fault]:
    is_widget, controls = function.controls is not None, function.controls or ()
    if function.catch_all and not is_widget:
        problem = f"{function.catch_all[0]}… is never filled, so it would get nothing"
        cure = "name each run or analysis as a parameter, or use a grid"
        yield Fault(function.place, f"{problem}; {cure}")
    if "**" in controls:  # their names cannot be told from the source
        return
    known = {*results, *controls}
    what = "control, run or analysis" if is_widget else "run or analysis"
    for name in function.required:
        if name not in known:
            hint = "if the function is a helper, start its name with _"
            yield Fault(function.place, unknown(what, name, known, hint))


def _circles(article: Article) -> Iterator[Fault]:
    analyses = article.functions("analysis")
    try:
        needs = {name: set(article.needs(f)) - set(article.runs) for name, f in analyses.items()}
        TopologicalSorter(needs).prepare()
    except CycleError as failure:
        circle = failure.args[1]
        yield Fault(analyses[circle[0]].place, f"analyses need each other: {' → '.join(circle)}")


def _figures(article: Article, page: Page, at_fault: set[str]) -> Iterator[Fault]:
    for block in page.document.exhibits:
        if block.kind not in MODULES:
            continue
        file, known = f"{MODULES[block.kind]}.py", article.functions(MODULES[block.kind])
        if block.name not in known and file not in at_fault:
            ways = {"widget": ", under @widget(…)", "table": ", or write the table in this block"}
            hint = f"define it in {file}{ways.get(block.kind, '')}"
            yield Fault(Place(page.file, block.line), unknown(block.kind, block.name, known, hint))


def _values(project: Project, article: Article, page: Page, at_fault: set[str]) -> Iterator[Fault]:
    """Keys that the source does not spell out are known only when their job has run."""
    for expression in page.document.all(Expression):
        place = Place(page.file, expression.line)
        for path in expression.paths:
            known: Collection[str]
            match path:
                case ("runs", name, *keys) if not {"runs.toml", f"runs.toml:{name}"} & at_fault:
                    what, known, file = "run", article.runs, "runs.toml"
                case ("analysis", name, *keys) if "analysis.py" not in at_fault:
                    what, known, file = "analysis", article.functions("analysis"), "analysis.py"
                case _:
                    continue
            if name not in known:
                yield Fault(place, unknown(what, name, known, f"define it in {file}"))
            elif keys:
                yield from key_fault(place, keys[0], known_keys(project, article, name))


def _translations(article: Article) -> Iterator[Fault]:
    def contents(page: Page) -> set[str]:
        claims = {f"the claim {' '.join(claim.text.split())}" for claim in page.document.claims}
        named = [block for block in page.document.exhibits if block.name]
        return claims | {f"the {block.kind} {block.name}" for block in named}

    held = {page.file: contents(page) for page in article.pages.values()}
    for file, own in held.items():
        for missing in sorted(set().union(*held.values()) - own):
            other = next(other for other in held if missing in held[other]).rpartition("/")[2]
            yield Fault(Place(file), f"{missing} is in {other} but not here", warning=True)
