"""What a page takes from outside its own text: works of the bibliography, and files."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from generator.citations.model import PageCitations
from generator.faults import BuildError, Fault, Place, error
from generator.markup.pieces import Citation, Link
from generator.media.library import COLUMN, WIDE, Medium
from generator.project.model import Page, Project

MAX_THREADS = 4  # each holds a decoded photo


def citations(project: Project, page: Page) -> PageCitations:
    theme, typesetter = project.theme, project.typesetter
    asked = [citation.parts for citation in page.document.all(Citation)]
    strings = theme.strings(page.language)
    typeset = partial(typesetter.inline, cache=theme.cache)
    return project.bibliography.format(asked, page.language, strings, typesetter.macros, typeset)


def citation_faults(project: Project, page: Page) -> Iterator[Fault]:
    found = citations(project, page)
    yield from found.warnings
    for citation in page.document.all(Citation):
        is_bare = bool(citation.otherwise)  # an @name, which need not be a key
        for part in citation.parts:
            missing = found.missing.get(part.key)
            if missing and (missing.is_near or not is_bare):
                yield Fault(Place(page.file, citation.line), missing.message, warning=is_bare)


def medium(project: Project, page: Page, link: Link, path: Path) -> Medium:
    try:
        if link.is_image:
            return project.media.shown(path, WIDE if link.is_wide else COLUMN)
        return project.media.linked(path)
    except ValueError as reason:
        raise error(Place(page.file, link.line), f'cannot use "{link.path}": {reason}') from None


def media_faults(project: Project, pages: list[Page]) -> list[Fault]:
    """Makes the files fit to publish. Pillow frees the interpreter, so threads use every core."""

    def faults_of(page: Page, link: Link, path: Path) -> list[Fault]:
        try:
            warning = medium(project, page, link, path).warning
        except BuildError as failure:
            return failure.faults
        place = Place(page.file, link.line)
        return [Fault(place, f'"{link.path}": {warning}', warning=True)] if warning else []

    # All uses of a file go to one thread, so that it is scaled once.
    uses: dict[Path, list[tuple[Page, Link]]] = {}
    for page in pages:
        for link, target in page.targets.items():
            if isinstance(target, Path):
                uses.setdefault(target, []).append((page, link))
    if not uses:
        return []

    def faults_of_file(path: Path) -> list[Fault]:
        return [fault for page, link in uses[path] for fault in faults_of(page, link, path)]

    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(os.cpu_count() or 1, MAX_THREADS)) as pool:
        return [fault for faults in pool.map(faults_of_file, uses) for fault in faults]
