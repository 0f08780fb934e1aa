"""Markup of other tools that would be printed as typed here, and what to write in its place."""

import re
from collections.abc import Iterator

from generator.markup.cursor import compiled

_CITE = "cite as [@key]"
_REFER = "refer as @fig:name, @eq:name, @sec:name, or link as [text](#heading)"
_BLOCKS = "a block is /// note, /// warning, /// theorem, /// figure and so on, up to a line of ///"
_LINK = "link as [text](../slug/en.md)"
_DISPLAY = "write a display as $$ … $$"
_COMPUTE = "no code in the text is run; compute in analysis.py or figures.py"
_EMBED = "show a video or an HTML file of your own with /// figure | file"

_TEXT = {
    # Jekyll and Hugo
    r"\{%-?\s*cite\b": _CITE,
    r"\{%-?\s*\w*|\{\{[<%]\s*/?\w*": "there are no includes or shortcodes; write Markdown, "
    "or a block such as /// figure, /// note or /// source",
    r"\{: *(?:no_)?toc *\}|^\[(?:TOC|toc)\]": "remove it, as the contents come by themselves",
    r"\{::?\s*[.#\w][^}]*\}?": 'write a class as [text]{.name}, and a size as <img width="300" …>',
    r"\\[(\[](?=.*\\[)\]]|$)": r"write maths as $ … $ or $$ … $$, with single backslashes inside",
    # MyST and reStructuredText
    r"(?:\{cite[\w:]*\}|:cite(?::\w+)?:)(?=`)": _CITE,
    r"(?:\{(?:ref|numref|eq|doc|prf:ref)\}|:(?:ref|numref|eqref|eq|doc):)(?=`)": _REFER,
    r"(?:\{math\}|:math:)(?=`)": "write maths as $ … $",
    r"^\([\w:.-]+\)=\s*$|^:\w*label:": "label a heading as ## Title {#sec:name}, "
    r"and a display with \label{eq:name}",
    r"(?:(?<![\w}])\{[a-z][\w:-]+\}|(?<!\w):[a-z_]{3,}:)(?=`)": "write it in Markdown",
    r"^:::+ *\{ *#(?:thm|lem|prp|cor|cnj|def|exm|exr|rem)-.*": "write /// theorem | name, "
    "/// lemma | name and so on, up to a line of ///",
    r"^\.\. [\w:-]+::|^:::.*|^(?:!!!|\?\?\?\+?) \w+|^\[![A-Za-z]+\]": _BLOCKS,
    r"^% \w|%%": "write a comment as <!-- … -->",
    # Obsidian
    r"!\[\[": "write an image as ![alt](file)",
    r"\[\[[^\W\d][^\[\]]*\]\]|\[\[[\d#][^\[\],]*[^\W\d][^\[\]]*\]\]": _LINK,
    r"(?<![\w=])==\w[^=]*\S==(?!\w)": "highlight as <mark>text</mark>",
    # pandoc and Quarto
    r"\{#(?:tbl|tab)[:-]|^Table: ": "caption a table with /// table | name",
    r"^: +\S": "caption a table with /// table | name, and define a term with /// definition",
    r"\{#fig[:-]": "caption a picture with /// figure | file",
    r"\{\s*(?:width|height|fig-\w+)=": 'size a picture as <img src="file" width="300" alt="…">',
    r"\{(?:#|\.[a-z]|target=)[^}]*\}?": "only headings, displays and [text] take attributes",
    r"\]\[[a-zA-Z][\w -]+\]": "add a line [name]: address for this link",
    r"!\[[^\[\]]*\]\(": "this is no address of a picture; write ![alt](<its file.png>)",
    # A keyboard
    r"^#{1,6}\xa0": "a heading takes a plain space after #, not a non-breaking one",
    # LaTeX
    r"\\label\{": "name a heading as ## Title {#sec:name}, and a block as /// theorem | name",
    r"\$\\[a-zA-Z]+|\$[a-zA-Z][_^][{\w]\b": "this formula is never closed; end it with $",
    r"\\(?:emph|textit|textbf)\{": "write *emphasis* or **bold**",
    r"\\footnote\{": "write a note as ^[text]",
    r"\\(?:sub)*section\*?\{": "write a heading as ## Title",
    r"\\[a-zA-Z]{3,}\{|\\(?:l?dots|qed|noindent|item|maketitle)\b": "TeX works only inside maths",
}
_ANY_TEXT = "(?m)" + "|".join(f"({pattern})" for pattern in _TEXT)
_TEXT_ADVICE = list(_TEXT.values())  # by the group that matched
_TAGS = {
    "d-cite|dt-cite": _CITE,
    "d-footnote|dt-fn": "write a note as [^1], with a line [^1]: …",
    "d-math": "write maths as $ … $",
    "d-code|dt-code": "put code between lines of ```",
    "iframe|video|audio|embed|object|svg|canvas": _EMBED,
    "script": "a page runs no script from its text; " + _EMBED,
    "style|link": "put styles in a .css file in assets/",
    "source": "show one picture with <img>, or a video with /// figure | file",
    "font": "colour text as [text]{.blue}",
    "dt?-.*": "write Markdown in its place",
}
_DIRECTIVE = r"\{(?![.#])=?([\w:-]+)[^{}]*\}|(mermaid|markmap)\b|ad-(\w+)"
_FENCES = {
    "math": _DISPLAY,
    "figure|image": "write /// figure | file",
    "python|r|julia|ojs|code-cell": _COMPUTE,
    "raw|html|latex|index": "write Markdown in its place, or remove it",
    "mermaid|markmap|dot|tikz": "save the diagram as a picture, and show it with /// figure | file",
}


def in_text(text: str, starts_line: bool, before_code: bool) -> Iterator[str]:
    """A role is a name and then a code span, so `before_code` says whether one follows."""
    text = ("" if starts_line else " ") + text + ("`" if before_code else "")
    for found in compiled(_ANY_TEXT).finditer(text):
        yield _shown(found[0], _TEXT_ADVICE[(found.lastindex or 1) - 1])


def in_tag(name: str, typed: str) -> Iterator[str]:
    """For a tag that stays text. A bare one, such as <bos>, is most likely meant as text."""
    advice = _advice(_TAGS, name)
    if not typed.startswith("</") and (advice or "=" in typed):
        yield _shown(f"<{name}>", advice or "this tag is never closed, or is not one that passes")


def in_fence(info: str) -> Iterator[str]:
    """MyST's directives and Quarto's cells."""
    if found := re.match(_DIRECTIVE, info.strip()):
        name = found[found.lastindex or 1]
        yield f'"```{found[0]}" is shown as code; {_advice(_FENCES, name) or _BLOCKS}'


def _advice(table: dict[str, str], name: str) -> str:
    return next((advice for names, advice in table.items() if re.fullmatch(names, name)), "")


def _shown(typed: str, advice: str) -> str:
    return f'"{typed.strip()[:40]}" is shown as typed; {advice}, or put it in backticks'
