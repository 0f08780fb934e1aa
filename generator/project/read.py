"""From a folder to a `Project`."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from generator.cache import Cache, digest
from generator.citations.bibliography import Bibliography
from generator.faults import Fault, Place, collecting, error, raise_unless_warnings
from generator.files import composed, read_source
from generator.hashes import Hashes
from generator.installation import fingerprint
from generator.markup.maths import MACROS, Typesetter, uncommented
from generator.markup.pieces import Document
from generator.media.library import Library
from generator.project.check import check
from generator.project.code import Module
from generator.project.imports import Imports
from generator.project.layout import article_folders, language_of, strays
from generator.project.model import Article, Page, Project
from generator.project.runs import Run, read_runs
from generator.project.settings import Site, read_labels, read_site
from generator.project.theme import Theme
from generator.tables import Toml

T = TypeVar("T")

CODE = ("analysis", "figures", "widgets")


def check_project(root: Path) -> None:
    if not (root / "content").is_dir():
        raise error(None, f"{root} has no content/ folder; write content/SLUG/en.md there")


def read(
    root: Path,
    cache: Cache,
    typesetter: Typesetter,
    with_drafts: bool = True,
    only: tuple[str, ...] = (),
    prose_matters: bool = True,
) -> tuple[Project, list[Fault]]:
    """The project and its warnings. All of its faults are raised together.

    With `only`, the faults of other articles are passed over.
    """
    reader = _Reader(root, cache, typesetter, with_drafts)
    found = [reader.article(folder) for folder in article_folders(root)]
    articles = {a.slug: a for a in found if a.pages or (a.runs and not prose_matters)}
    others = [article for article in found if only and article.slug not in only]
    reader.check_formulas(articles.values())
    reader.check_folders(found, articles.values())
    site, hashes = _with_used_languages(reader.site, articles.values()), Hashes(cache)
    project = Project(
        root=root,
        site=site,
        theme=reader.theme,
        bibliography=Bibliography(root, cache, hashes, site.citation_style),
        media=Library(root, cache, hashes),
        typesetter=typesetter,
        articles=articles,
        imports=reader.imports,
        hashes=hashes,
        unread=[article.slug for article in others if not article.pages],
    )
    passed_over = tuple(f"content/{article.folder.name}/" for article in others)

    def matters(fault: Fault) -> bool:
        file = fault.place.file if fault.place else ""
        is_prose = not file.endswith((".py", "runs.toml"))
        return not file.startswith(passed_over) and (prose_matters or not is_prose)

    faults = reader.faults + check(project, reader.unread)
    return project, raise_unless_warnings(list(filter(matters, faults)))


def _with_used_languages(site: Site, articles: Collection[Article]) -> Site:
    used = sorted({language for article in articles for language in article.pages})
    languages = tuple(language for language in site.languages or used if language in used)
    return replace(site, languages=languages or site.languages[:1] or ("en",))


class _Reader:
    def __init__(self, root: Path, cache: Cache, typesetter: Typesetter, with_drafts: bool) -> None:
        self.root, self.cache, self.typesetter = root, cache, typesetter
        self.with_drafts = with_drafts
        self.drafts: set[str] = set()  # the pages that are left out
        self.faults: list[Fault] = []
        self.unread: set[str] = set()  # files at fault: names that they may define go unchecked
        self.theme = Theme(root, cache)
        self.imports = Imports(root, cache)
        self.site = self.optional("content/site.toml", read_site, Site())
        macros = self.optional(MACROS, lambda source: uncommented(source.text), "")
        self.faults += typesetter.define(macros, cache)

    def optional(self, file: str, parse: Callable[[Toml], T], default: T) -> T:
        if (self.root / file).is_file():
            with collecting(self.faults):
                return parse(Toml(file, read_source(self.root, file)))
            self.unread.add(file)
        return default

    def article(self, folder: Path) -> Article:
        slug, home = composed(folder.name), f"content/{folder.name}"
        pages = self.pages(slug, folder)
        runs = self.runs(f"{home}/runs.toml")
        labels: dict[str, dict[str, str]] = self.optional(f"{home}/labels.toml", self.labels, {})
        modules = {name: self.module(f"{home}/{name}.py") for name in CODE}
        code = {name: module for name, module in modules.items() if module}
        return Article(slug, folder, pages, runs, labels, code)

    def runs(self, file: str) -> dict[str, Run]:
        declared: dict[str, Run | None]
        declared = self.optional(file, lambda toml: read_runs(toml, self.faults), {})
        self.unread |= {f"{file}:{name}" for name, run in declared.items() if not run}
        return {name: run for name, run in declared.items() if run}

    def module(self, file: str) -> Module | None:
        return self.optional(file, lambda _: self.imports.module(self.root / file), None)

    def labels(self, toml: Toml) -> dict[str, dict[str, str]]:
        return self.cache.memo(("labels", fingerprint(), toml.text), lambda: read_labels(toml))

    def pages(self, slug: str, folder: Path) -> dict[str, Page]:
        pages: dict[str, Page] = {}
        for path in sorted(folder.iterdir()):
            if not (language := language_of(path)):
                continue
            file = f"content/{folder.name}/{path.name}"
            if self.site.languages and language not in self.site.languages:
                message = f'not published; add "{language}" to the languages in site.toml'
                self.faults.append(Fault(Place(file), message, warning=True))
                continue
            self.unread.add(file)
            with collecting(self.faults):
                if language in pages:
                    raise error(Place(file), f"the same page as {pages[language].file}; keep one")
                self.theme.check_language(language, Place(file))
                page = self.page(slug, language, file)
                self.unread.remove(file)
                if page.document.draft and not self.with_drafts:
                    self.drafts.add(file)
                else:
                    pages[language] = page
                    self.faults += page.document.faults
        order = self.site.languages or sorted(pages)
        return {language: pages[language] for language in order if language in pages}

    def page(self, slug: str, language: str, file: str) -> Page:
        text, strings = read_source(self.root, file), self.theme.strings(language)
        typography = strings["quotes"], strings["tied"]
        key = digest(fingerprint(), text.rstrip("\n").encode(), typography, self.typesetter.macros)

        def parsed() -> Document:
            self.typesetter.wake()
            from generator.markup.document import parse

            document = parse(file, text, *typography)
            self.typesetter.begin(file, document.formulas, self.cache)
            return document

        document = self.cache.memo(("page", file, key), parsed)
        return Page(slug, language, file, key, document)

    def check_formulas(self, articles: Collection[Article]) -> None:
        """Once all pages are parsed, so that parsing does not wait for KaTeX."""
        for article in articles:
            for page in article.pages.values():
                find = partial(self.typesetter.check, page.file, page.document.formulas, self.cache)
                self.faults += self.cache.memo(("formulas", page.file, page.key), find)

    def check_folders(self, found: list[Article], published: Collection[Article]) -> None:
        with_pages = {article.folder for article in published}
        with_pages |= {(self.root / file).parent for file in self.unread | self.drafts}
        self.faults += strays(self.root, [article.folder for article in found], with_pages)
        if not (published or self.drafts) and all(fault.warning for fault in self.faults):
            self.faults.append(Fault(None, "there is no article; write content/SLUG/en.md"))
