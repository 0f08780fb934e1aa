"""Sites full of formulas, beside Hugo, which typesets them too, and Sphinx, which does not.

`python -m benchmarks.sites 50 papers` runs only some of the cases. Hugo needs about ten minutes for
1,000 pages.
"""

import re
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from benchmarks.measuring import GENERATOR, Cost, compare, cost, median, scratch, show, write
from benchmarks.texts import SENTENCES, bibliography, formulas, paper

HUGO = {
    "hugo.toml": """disableKinds = ["taxonomy", "term", "rss"]
[markup.goldmark.extensions.passthrough]
enable = true
delimiters = { block = [["$$", "$$"]], inline = [["$", "$"]] }
""",
    "layouts/_markup/render-passthrough.html": """{{ transform.ToMath .Inner
(dict "output" "htmlAndMathml" "displayMode" (eq .Type "block")) }}""",
    "layouts/single.html": "<h1>{{ .Title }}</h1>{{ .Content }}",
    "layouts/list.html": '{{ range .Pages }}<a href="{{ .Permalink }}">{{ .Title }}</a>{{ end }}',
}
SPHINX = {"conf.py": "", "index.rst": "Index\n=====\n\n.. toctree::\n   :glob:\n\n   p*\n"}
CASES = ("50", "100", "1000", "long", "papers")
FORMULAS = 300


def rebuild(file: Path, addition: str, *command: str | Path) -> float:
    def once() -> float:
        with file.open("a", encoding="utf-8") as text:
            text.write(addition)
        return cost(*command).seconds

    return median(once)


def ours(pages: dict[str, str]) -> tuple[Cost, float]:
    """A cold build, and one after an edit. `pages` are by their path from content/."""
    with scratch() as root:
        build = (*GENERATOR, "build", root)
        write(root / "content", pages)
        colds = []
        for _ in range(3 if len(pages) <= 100 else 1):
            shutil.rmtree(root / "build", ignore_errors=True)
            colds.append(cost(*build))
        edited = rebuild(root / "content" / next(iter(pages)), "\nMore $z$.\n", *build)
        return sorted(colds)[len(colds) // 2], edited


def hugo(pages: dict[str, str]) -> dict[str, float]:
    """Its cold build, by its name."""
    if not (program := shutil.which("hugo")):
        show("Hugo", "not on PATH, so not measured; conda-forge has it")
        return {}
    with scratch() as root:
        write(root, HUGO)
        write(root / "content", pages)
        return {"Hugo": cost(program, "--source", root, "--cacheDir", root / "cache").seconds}


def sphinx(count: int) -> float:
    """Its build after an edit."""
    with scratch() as root:
        write(root, SPHINX | {f"p{n}.rst": formulas(n, FORMULAS, rst=True) for n in range(count)})
        build = (sys.executable, "-m", "sphinx", "--quiet", root, root / "_build")
        cost(*build)
        return rebuild(root / "p0.rst", "\nMore :math:`z`.\n", *build)


def pages_of_formulas(count: int) -> None:
    pages = {f"p{n}/en.md": formulas(n, FORMULAS) for n in range(count)}
    cold, edited = ours(pages)
    compare(f"Cold, {count} pages of {FORMULAS} formulas", cold.seconds, **hugo(pages))
    show("  peak memory", f"{cold.megabytes:.0f} MB")
    compare("  after one edit, in a new process", edited, Sphinx=sphinx(count))


def long_page() -> None:
    cold, edited = ours({"a/en.md": formulas(0, 3000)})
    show("Cold, one page of 3,000 formulas", cold)
    compare("  after one edit", edited)


def papers() -> None:
    """Hugo does less here: theorems, references and citations stay plain text to it."""
    places = [(n, language) for n in range(17) for language in SENTENCES][:50]
    pages = {f"p{n}/{language}.md": paper(n, language, 0) for n, language in places}
    unlabelled = {file: re.sub(r"\\label\{.*?\}", "", text) for file, text in pages.items()}
    cold, edited = ours(pages)
    compare("Cold, 50 papers in three languages", cold.seconds, **hugo(unlabelled))
    compare("  after one edit", edited)

    pages = {f"p{n}/{language}.md": paper(n, language, 200) for n, language in places}
    cold, edited = ours(pages | {"references.bib": bibliography(200)})
    show("Cold, the same with 20 of 200 works cited in each", cold)
    compare("  after one edit", edited)


def run(cases: Sequence[str] = CASES) -> None:
    with scratch() as root:  # what a machine does only once
        warm_up = {"a/en.md": paper(0, "en", 1), "references.bib": bibliography(1)}
        cost(*GENERATOR, "build", write(root / "content", warm_up).parent)
    for case in cases:
        if case.isdigit():
            pages_of_formulas(int(case))
        else:
            {"long": long_page, "papers": papers}[case]()


if __name__ == "__main__":
    run(sys.argv[1:] or CASES)
