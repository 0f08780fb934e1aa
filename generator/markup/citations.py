"""The syntax of citations, as in pandoc, natbib and biblatex."""

import re
from html import escape

from generator.citations.model import Cited, Mode
from generator.faults import Place, error
from generator.markup.cursor import Cursor, Step
from generator.markup.kinds import PREFIX
from generator.markup.pieces import Citation

# "[mAP @0.5]", "[top-1 @224px]", "[recall @k]", "[AP @IoU=0.5]"
_MEASURE = r"(?<=\s)@(?:(?:\d{1,3}(?:\.\d+)?[a-zA-Z]{,2}|[kKnN])(?![\w/]|\.\d)|\w+=)"
_BRACKETED = (
    rf"\[((?:[^\[\]$@`{{]*[\s-](?!{_MEASURE}))?"
    rf"@(?!{PREFIX})[\w{{][^\[\]`]*+)\]"
    r"(?![(]|\[(?![@^]))"  # the text of a link
)
_CITED = (
    r"(?s)(?P<before>.*?)(?P<minus>-?)"
    r"@(?:\{(?P<braced>[^\s{}]+)\}|(?P<key>[^\s,;{}]*\w))(?P<after>.*)"
)
_BARE = r"(?<![\w@/\[])@(?:\{([^\s{}]+)\}|([^\W_]+(?:[_:.+/-]+[^\W_]+)*))"
_LOCATOR = r"(?: \[((?=[^\]]*\d)[\w\s.,§–-]+)\](?![(\[:]))?"
_COMMANDS: dict[str, Mode] = {
    **dict.fromkeys(("cite", "citep", "citealp", "parencite", "autocite"), "plain"),
    **dict.fromkeys(("citet", "citealt", "textcite"), "narrative"),
    **dict.fromkeys(("citeyear", "citeyearpar"), "year"),
    "citeauthor": "author",
}
_OPTION = r"(?:\[([^\]]*)\])?"


def citation(at: Cursor) -> Step | None:
    """`[@one; see @two, p. 5]`, and `[-@one]` without the author."""
    if not (found := at.match(_BRACKETED)):
        return None
    with_semicolons = re.sub(r"(@[^\s,;]+)[,\s]+(?=@)", r"\1;", at.unquoted(found[1]))
    cited = tuple(_cited(at, part) for part in with_semicolons.split(";"))
    return found.end(), at.state.gap(Citation(at.line, cited))


def _cited(at: Cursor, text: str) -> Cited:
    found = re.fullmatch(_CITED, text)
    if not found or "@" in found["after"]:
        raise error(Place(at.state.file, at.line), "write a citation as [@one; @two, p. 5]")
    key = found["braced"] or found["key"]
    mode: Mode = "year" if found["minus"] else "plain"
    return Cited(key, found["before"].lstrip(), found["after"].rstrip(), mode)


def narrative(at: Cursor) -> Step | None:
    """`@one` or `@one [p. 5]`. It may as well be somebody's handle, if there is no such key."""
    if not (found := at.match(_BARE + _LOCATOR)):
        return None
    braced, key, locator = found.groups()
    cited = Cited(braced or key, after=f", {locator}" if locator else "", mode="narrative")
    return found.end(), at.state.gap(Citation(at.line, (cited,), otherwise=escape(found[0])))


def tex_citation(at: Cursor) -> Step | None:
    r"""`\citep[see][p.~5]{one,two}`, `\citet{one}`, and the others of `_COMMANDS`."""
    found = at.match(rf"\\(?i:({'|'.join(_COMMANDS)}))\*?{_OPTION}{_OPTION}\{{([^{{}}]+)\}}")
    if not found:
        return None
    command, first_option, second_option, listed = found.groups()
    if not (keys := re.findall(r"[^\s,]+", at.unquoted(listed))):
        return None
    before, after = ("", first_option) if second_option is None else (first_option, second_option)
    parts = [Cited(key, mode=_COMMANDS[command.lower()]) for key in keys]
    parts[0] = parts[0]._replace(before=f"{before} " if before else "")
    parts[-1] = parts[-1]._replace(after=f", {after}" if after else "")
    if len(parts) == 1 or parts[0].mode in ("plain", "year"):
        return found.end(), at.state.gap(Citation(at.line, tuple(parts)))
    gaps = [at.state.gap(Citation(at.line, (part,))) for part in parts]
    return found.end(), at.state.gap(", ".join(gaps))
