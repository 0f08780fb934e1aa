"""The TeX in a field, made fit for pandoc, which drops what it does not know without a word."""

import re
from collections.abc import Callable
from typing import NamedTuple

from generator.cache import Cache
from generator.citations import pandoc
from generator.citations.bibtex import MAX_FIELD

# What MathSciNet, DBLP, Zotero and others write, and trust a style or a package to define.
_USUAL = r"""
\def\cprime{ʹ} \def\cdprime{ʺ} \def\Dbar{Đ} \def\dbar{đ} \def\polhk#1{\k{#1}} \def\ocirc#1{\r{#1}}
\def\mbox#1{{#1}} \def\hbox#1{{#1}} \def\text#1{{#1}} \def\NoCaseChange#1{{#1}} \def\noopsort#1{}
\def\relax{} \def\protect{} \def\xspace{} \def\allowbreak{} \def\newblock{} \def\unskip{}
\def\bibinfo#1#2{#2} \def\path#1{\url{#1}} \def\doi#1{\url{https://doi.org/#1}} \def\natexlab#1{}
\def\textendash{–} \def\textemdash{—} \def\textbar{|} \def\slash{/} \def\hyphen{-} \def\sf{}
\def\emdash{—} \def\endash{–} \def\sc{\scshape} \def\BibTeX{BibTeX} \def\LaTeXe{LaTeX2ε}
\def\textquotesingle{'} \def\textunderscore{\_} \def\texttimes{×} \def\textminus{−} \def\textpm{±}
"""
_IN_TEXT_ONLY = {"mbox", "hbox", "text", "sf", "sc"}
_DEFINITION = re.compile(
    r"\\(?P<command>(?:re)?newcommand|providecommand|[gex]?def"
    r"|Declare(?:RobustCommand|MathOperator|PairedDelimiter))(?P<star>\*?)\s*\{?\s*"
    r"\\(?P<name>[A-Za-z]+)\s*\}?\s*(?:\[(?P<count>\d)\]|(?P<parameters>(?:#\d\s*)*))\s*(?=\{)"
)
_COMMAND = re.compile(r"\\([A-Za-z]+)\s*|\\.")
_ARGUMENT = re.compile(r"\s*(\\[A-Za-z]+|\\?.|$)")
_BRACE = re.compile(r"\\.|[{}]")
_ADDRESS = r"https?://(?:[^\s{}()\[\]<>\"]|\([^\s{}()]*\))+(?<![.,;:])"
_NOT_TEXT = re.compile(
    rf"\\(?P<link>url|href)\s*\{{(?P<target>(?:[^{{}}]|\{{[^{{}}]*\}})*)\}}|(?P<bare>{_ADDRESS})"
    r"|(?P<maths>\$\$?(?:\\.|[^$\\])+\$\$?|\\\(.+?\\\)|\\ensuremath\{(?:[^{}]|\{[^{}]*\})*\})|\\."
)


class Macro(NamedTuple):
    arguments: int
    body: str


def definitions(text: str) -> dict[str, Macro]:
    found = {}
    for definition in _DEFINITION.finditer(text):
        count = int(definition["count"] or definition["parameters"].count("#"))
        body, end = _argument(text, definition.end())
        if definition["command"].startswith("DeclareMathOperator"):
            body = rf"\operatorname{definition['star']}{{{body}}}"
        elif definition["command"] == "DeclarePairedDelimiter":
            count, body = 1, f"{body} #1{_argument(text, end)[0]}"
        found[definition["name"]] = Macro(count, body)
    return found


def macros(preamble: str) -> dict[str, Macro]:
    """Ours win, and accents stay pandoc's: a preamble builds them from TeX's boxes."""
    found = definitions(preamble) | definitions(_USUAL)
    return {name: m for name, m in found.items() if len(name) > 1 and name not in ("url", "href")}


def _argument(text: str, start: int) -> tuple[str, int]:
    """A group without its braces, or one token; and where it ends."""
    token = _ARGUMENT.match(text, start)
    assert token
    if token[1] == "{":
        depth = 0
        for brace in _BRACE.finditer(text, token.start(1)):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if depth == 0:
                return text[token.end() : brace.start()], brace.end()
    return token[1], token.end()


def expanded(text: str, known: dict[str, Macro]) -> str:
    position, steps = 0, 0
    while found := _COMMAND.search(text, position):
        in_maths = len(re.findall(r"(?<!\\)\$", text[: found.start()])) % 2
        if found[1] not in known or (in_maths and found[1] in _IN_TEXT_ONLY):
            position = found.end()
            continue
        if (steps := steps + 1) > 10_000 or len(text) > MAX_FIELD:
            raise ValueError(f"\\{found[1]} expands without end")
        (count, body), end = known[found[1]], found.end()
        for number in range(1, count + 1):
            argument, end = _argument(text, end)
            body = body.replace(f"#{number}", argument)
        apart = " " if re.search(r"\\[A-Za-z]+$", body) else ""
        text, position = text[: found.start()] + body + apart + text[end:], found.start()
    return text


def address(field: str) -> str:
    """Without the escapes that reference managers put in one."""
    field = re.sub(r"\\textasciitilde|\$\\sim\$", "~", field.replace(r"\textunderscore", "_"))
    return re.sub(r"\\url|[\\{}]", "", field).strip()


def addresses(field: str) -> list[str]:
    found = (address(part["target"] or part["bare"] or "") for part in _NOT_TEXT.finditer(field))
    return [link for link in found if re.match("https?://", link)]


def _with_text(field: str, change: Callable[[str], str]) -> str:
    """Changes what is neither maths nor an address, and makes each address a link."""
    parts, done = [], 0
    for found in _NOT_TEXT.finditer(field):
        if found.lastgroup:
            link = address(found["target"] or found["bare"] or "")
            kept = found["maths"] or f"\\{found['link'] or 'url'}{{{link}}}"
            parts += [change(field[done : found.start()]), kept]
            done = found.end()
    return "".join([*parts, change(field[done:])])


def tidy(field: str, known: dict[str, Macro]) -> str:
    """With its macros expanded, and with a sign that TeX would choke on taken as it looks."""

    def escaped(text: str) -> str:
        text = text.replace(r"\&amp;", "&").replace("&amp;", "&")
        return re.sub(r"\\.|([%&#$_])", lambda m: f"\\{m[1]}" if m[1] else m[0], text)

    return _with_text(expanded(field, known), escaped)


def commands(field: str) -> set[str]:
    """Those outside maths."""
    text = _NOT_TEXT.sub(lambda found: " " if found.lastgroup else found[0], field)
    return {found[1] for found in _COMMAND.finditer(text) if found[1]}


def unknown_among(names: list[str], cache: Cache) -> set[str]:
    """Asks pandoc: it knows a command if what it makes of it is text."""

    def is_known(name: str) -> bool:
        try:
            made = pandoc.blocks(cache, {"from": "latex+raw_tex"}, f"x{{\\{name}{{y}}{{z}}}}", {})
        except pandoc.PandocError:
            return False
        return not re.search("'(Raw|Note|Cite|Image)", repr(made))

    return {name for name in names if not is_known(name)}


def as_text(field: str, unknown: set[str]) -> str:
    """An unknown command gives way to its argument, or shows as typed if it has none."""

    def replaced(found: re.Match[str]) -> str:
        if found[1] not in unknown:
            return found[0]
        has_argument = re.compile(r"\{[^}]").match(found.string, found.end())
        return "" if has_argument else f"{{\\textbackslash}}{found[1]}\\ "

    return _with_text(field, lambda text: _COMMAND.sub(replaced, text))
