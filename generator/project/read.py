"""From a folder to a `Project`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

from generator.cache import Cache, digest
from generator.citations.bibliography import Bibliography
from generator.faults import Fault, Place, collecting, error, raise_unless_warnings
from generator.files import composed, is_litter, read_source
from generator.hashes import Hashes
from generator.installation import fingerprint
from generator.markup.maths import MACROS, Typesetter, uncommented
from generator.markup.pieces import Document
from generator.media.library import Library
from generator.project.check import check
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
    folders = article_folders(root)
    found = [reader.article(folder) for folder in folders]
    articles = {a.slug: a for a in found if a.pages or (a.runs and not prose_matters)}
    unread = [a.slug for a in found if only and not a.pages and a.slug not in only]
    meant = {article.folder for article in articles.values()}
    meant |= {(root / file).parent for file in reader.unread | reader.drafts}
    reader.faults += strays(root, folders, meant)
    if not (articles or reader.drafts) and all(fault.warning for fault in reader.faults):
        reader.faults.append(Fault(None, "there is no article; write content/SLUG/en.md"))
    used = sorted({language for article in articles.values() for language in article.pages})
    languages = [language for language in reader.site.languages or used if language in used]
    site = replace(reader.site, languages=tuple(languages or reader.site.languages[:1] or ["en"]))
    hashes = Hashes(cache)
    works, media = (
        Bibliography(root, cache, hashes, site.citation_style),
        Library(root, cache, hashes),
    )
    project = Project(
        root, site, reader.theme, works, media, typesetter, articles, reader.imports, hashes, unread
    )
    others = tuple(f"content/{a.folder.name}/" for a in found if only and a.slug not in only)

    def matters(fault: Fault) -> bool:
        file = fault.place.file if fault.place else ""
        return not file.startswith(others) and (
            prose_matters or file.endswith((".py", "runs.toml"))
        )

    faults = reader.faults + check(project, reader.unread)
    return project, raise_unless_warnings(list(filter(matters, faults)))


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
        prose = sorted(p for p in folder.iterdir() if p.suffix.lower() == ".md")
        prose = [path for path in prose if not is_litter(path.name)]
        pages = self.pages(slug, [f"{home}/{path.name}" for path in prose])
        declared: dict[str, Run | None]
        declared = self.optional(f"{home}/runs.toml", lambda t: read_runs(t, self.faults), {})
        runs = {name: run for name, run in declared.items() if run}
        self.unread |= {f"{home}/runs.toml:{name}" for name in declared.keys() - runs.keys()}
        labels: dict[str, dict[str, str]]
        labels = self.optional(f"{home}/labels.toml", self.labels, {})
        modules = {
            name: self.optional(
                f"{home}/{name}.py", lambda s: self.imports.module(self.root / s.file), None
            )
            for name in CODE
        }
        code = {name: module for name, module in modules.items() if module}
        return Article(slug, folder, pages, runs, labels, code)

    def labels(self, toml: Toml) -> dict[str, dict[str, str]]:
        return self.cache.memo(("labels", fingerprint(), toml.text), lambda: read_labels(toml))

    def pages(self, slug: str, files: list[str]) -> dict[str, Page]:
        pages: dict[str, Page] = {}
        for file in files:
            if not (language := language_of(Path(file))):
                continue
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

        def parse() -> Document:
            self.typesetter.wake()
            from generator.markup.document import parse

            document = parse(file, text, *typography)
            document.faults.extend(self.typesetter.check(file, document.formulas, self.cache))
            return document

        document = self.cache.memo(("page", file, key), parse)
        return Page(slug, language, file, key, document)
