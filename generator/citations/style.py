"""The citation style: one of ours, or the author's CSL file."""

from dataclasses import dataclass
from pathlib import Path

from generator.faults import Place, error, unknown
from generator.files import read_source, relative
from generator.tables import Toml

OURS = {"numeric": True, "author-year": False}  # whether it cites by number
_SITE = "content/site.toml"
_FOLDER = Path(__file__).parent / "styles"
_CSL = "{http://purl.org/net/xbiblio/csl}"


@dataclass(frozen=True)
class Style:
    name: str  # one of ours, or "own"
    xml: str
    is_numbered: bool
    has_locator: bool = False  # whether it writes "p. 5" its own way
    place: Place | None = None


def built_in(name: str) -> Style:
    xml, parts = ((_FOLDER / f"{file}.xml").read_text("utf-8") for file in (name, "parts"))
    return Style(name, xml.replace("  <parts/>\n", parts), OURS[name])


def style_file(root: Path, setting: str) -> str:
    """Its path may be given from `content/`, where site.toml is, or from the project."""
    for folder in (root / "content", root):
        if (path := folder / setting.replace("\\", "/")).is_file():
            return relative(path, root)
    place = Toml(_SITE, read_source(root, _SITE)).place("citation_style")
    files = [path.name for path in (root / "content").glob("*.csl")]
    raise error(place, unknown("citation style", setting, [*OURS, *files], "or name a .csl file"))


def read_style(root: Path, file: str) -> Style:
    from xml.etree import ElementTree

    text, place = read_source(root, file).lstrip(), Place(file)
    try:
        style = ElementTree.fromstring(text)
    except ElementTree.ParseError as failure:
        raise error(Place(file, failure.position[0]), f"this is not CSL: {failure}") from None
    if (parent := style.find(f".//{_CSL}link[@rel='independent-parent']")) is not None:
        raise error(place, f"this style only points to {parent.get('href')}; download that one")
    if (citation := style.find(f"{_CSL}citation")) is None:
        raise error(place, "this is not a CSL style: it has no <citation>")
    if style.get("class") == "note":
        raise error(place, "this style cites in footnotes; choose one that cites in the text")
    macros = {macro.get("name"): macro for macro in style.iter(f"{_CSL}macro")}
    used = [*citation.findall(f"{_CSL}layout")]
    for part in used:
        called = (node.get("macro") for node in part.iter())
        used += [macros.pop(name) for name in called if name and name in macros]
    variables = {node.get("variable") for part in used for node in part.iter()}
    is_numbered = bool(variables & {"citation-number", "citation-label"})
    return Style("own", text, is_numbered, "locator" in variables, place)
