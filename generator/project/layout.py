"""Which files of `content/` are pages, and which only look as if they were meant to be."""

import re
from collections.abc import Iterator
from pathlib import Path

from generator.faults import Fault, Place
from generator.files import is_litter, relative
from generator.project.locales import is_language
from generator.project.settings import LANGUAGE

# Each kind of file that holds an article elsewhere, and how to make a page of it.
_PROSE = dict.fromkeys((".md", ".markdown", ".mdx", ".qmd", ".rmd", ".md.txt"), "") | {
    ".ipynb": "; convert it with jupyter nbconvert --to markdown",
    **dict.fromkeys((".rst", ".tex", ".docx"), "; convert it with pandoc --to markdown"),
}
_MEANT_AS_PAGE = re.compile(r"(?i)[a-z]{2}(_[a-z0-9]+)?|_?index|article")


def language_of(path: Path) -> str | None:
    """`pl` for PL.md and `zh-cn` for zh-CN.md, but none for to-do.md or faq.md."""
    if not (found := re.fullmatch(rf"({LANGUAGE})\.md", path.name.lower())):
        return None
    return found[1] if len(found[1]) == 2 or is_language(found[1]) else None


def article_folders(root: Path) -> list[Path]:
    folders = [path for path in sorted((root / "content").iterdir()) if path.is_dir()]
    return [folder for folder in folders if not is_litter(folder.name) and folder.name[0] != "_"]


def strays(root: Path, folders: list[Path], published: set[Path]) -> Iterator[Fault]:
    """An article that would be left out without a word."""
    paths = [path for path in (root / "content").glob("*.md") if path.stem.lower() != "readme"]
    for folder in folders:
        has_pages = folder in published
        files = folder.iterdir() if has_pages else folder.rglob("*")
        paths += [path for path in files if _is_stray(path, folder, has_pages)]
    message = "not published; a page is content/SLUG/LANGUAGE.md, such as content/hello/en.md"
    for path in sorted(paths):
        _, suffix = _split(path)
        yield Fault(Place(relative(path, root)), message + _PROSE[suffix], warning=bool(published))


def _is_stray(path: Path, folder: Path, has_pages: bool) -> bool:
    stem, suffix = _split(path)
    is_page = path.parent == folder and language_of(path)
    if suffix not in _PROSE or is_page or is_litter(path.name):
        return False
    if _PROSE[suffix] and path.with_suffix(".md").is_file():
        return False  # beside a page, a notebook or a paper is as likely to be its source
    return bool(_MEANT_AS_PAGE.fullmatch(stem)) or (not has_pages and stem.lower() != "readme")


def _split(path: Path) -> tuple[str, str]:
    """Notepad saves en.md as en.md.txt."""
    suffix = ".md.txt" if path.name.lower().endswith(".md.txt") else path.suffix.lower()
    return path.name[: len(path.name) - len(suffix)], suffix
