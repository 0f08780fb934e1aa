"""Where a link, an image or a `source` block leads."""

import os
import re
from pathlib import Path

from generator.faults import Fault, Place, collecting, error, unknown
from generator.files import composed, read_source, relative, walk
from generator.installation import PACKAGE
from generator.markup.pieces import Link, Source
from generator.project.layout import language_of
from generator.project.model import Page, Project
from generator.project.settings import LANGUAGE


def find_file(folder: Path, name: str) -> Path:
    """Accents in a file's name may be stored decomposed, as macOS does."""
    path = Path(os.path.normpath(folder / name))
    if name.isascii() or path.exists() or path == path.parent:
        return path
    parent = find_file(folder, os.path.relpath(path.parent, folder))
    return next((p for p in parent.glob("*") if composed(p.name) == composed(path.name)), path)


def resolve_links(project: Project, page: Page, unread: set[str]) -> list[Fault]:
    """Fills in the page's `targets` and `included`. A link to a page at fault is let be."""
    faults: list[Fault] = []
    for link in page.document.all(Link):
        path = find_file(project.articles[page.slug].folder, link.path)
        if not (unread and relative(path, project.root) in unread):
            with collecting(faults):
                page.targets[link] = _follow(project, page, link, path)
    for block in page.document.all(Source):
        with collecting(faults):
            page.included[block] = _read_included(project, page, block)
    return faults


def _follow(project: Project, page: Page, link: Link, path: Path) -> Page | Path:
    place, folder = Place(page.file, link.line), project.articles[page.slug].folder
    if not link.is_image and (target := _page_at(project, path, page.language)):
        anchor = link.fragment.partition("?")[0]
        if anchor and anchor not in target.document.anchors:
            raise error(place, unknown("anchor", anchor, target.document.anchors))
        return target
    files = path.iterdir() if path.is_dir() else [path]
    if any(language_of(file) and file.is_file() for file in files):
        raise error(place, f'"{link.path}" is not published, so it cannot be linked')
    return _existing(project, folder, link.path, place, "image" if link.is_image else "link target")


def _page_at(project: Project, path: Path, language: str) -> Page | None:
    """A path that names only the article leads to its page in this language, or to its first."""
    within = composed(relative(path, project.root / "content"))
    found = re.fullmatch(rf"([^/]+)(?:/({LANGUAGE})\.md|/index\.html)?", within, re.IGNORECASE)
    if not found or found[1] not in project.articles:
        return None
    pages = project.articles[found[1]].pages
    if found[2]:
        return pages.get(found[2].lower())
    return pages.get(language) or next(iter(pages.values()), None)


def _read_included(project: Project, page: Page, block: Source) -> tuple[str, str]:
    """The name of the file that a `source` block shows, and its text."""
    place, folder = Place(page.file, block.line), project.articles[page.slug].folder
    name, _, definition = block.target.partition(":")
    path = find_file(PACKAGE.parent, name)
    if not (path.is_relative_to(PACKAGE) and path.is_file()):
        path = _existing(project, folder, name, place, "file")
    if not definition:
        return path.name, read_source(project.root, relative(path, project.root))
    module = project.imports.module(path)
    if not (text := module.source(definition)):
        names = (name for statement in module.statements for name in statement.defines)
        raise error(place, unknown("definition", definition, names))
    return path.name, text


def _existing(project: Project, folder: Path, name: str, place: Place, what: str) -> Path:
    path = find_file(folder, name)
    if not path.is_relative_to(project.root):
        message = f'"{name}" is outside the project; copy it in, and give its path from this file'
        raise error(place, message)
    if not path.is_file():
        pages = [project.root / p.file for a in project.articles.values() for p in a.pages.values()]
        files = [*walk(folder), *pages, *path.parent.glob("*.*")]
        if what == "image":
            files = [file for file in files if file.suffix not in (".py", ".md", ".toml")]
        raise error(place, unknown(what, name, {relative(file, folder) for file in files}))
    return path
