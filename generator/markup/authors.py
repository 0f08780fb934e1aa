"""The authors in a page's front matter."""

import re

from generator.faults import unknown
from generator.markup.nodes import QUOTE_IT, Node, Yaml, items
from generator.markup.pieces import Author

_AFFILIATIONS = ("affiliation", "affiliations")
_DETAILS = ("name", *_AFFILIATIONS, "orcid", "url")


def read_authors(yaml: Yaml, node: Node) -> tuple[Author, ...]:
    return tuple(_author(yaml, item) for item in items(node))


def _author(yaml: Yaml, node: Node) -> Author:
    if node.id != "mapping":
        return Author(yaml.prose(node))
    for key, value in node.value:
        if not value.value and node.flow_style:  # {name: A, affiliation: MIT, Boston}
            raise yaml.refusal(key, f'YAML cuts at the comma before "{key.value}"; {QUOTE_IT}')
        if key.value not in _DETAILS:
            message = unknown("detail of an author", str(key.value), _DETAILS)
            yaml.warn(key, message)
    given = {str(key.value): value for key, value in node.value if value.value}
    if "name" not in given:
        raise yaml.refusal(node, "give each author a name: - {name: A. Author, affiliation: …}")
    places = [item for key in _AFFILIATIONS if key in given for item in items(given[key])]
    return Author(
        _name(yaml, given["name"]),
        tuple(_name(yaml, place) for place in places),
        _orcid(yaml, given["orcid"]) if "orcid" in given else "",
        _url(yaml, given["url"]) if "url" in given else "",
    )


def _name(yaml: Yaml, node: Node) -> str:
    """Quarto and Distill may give the name of a person or a place in parts."""
    if node.id != "mapping":
        return yaml.prose(node)
    parts = {str(key.value): value for key, value in node.value}
    keys = [key for key in ("name", "literal", "given", "family") if key in parts]
    if not keys:
        raise yaml.refusal(node, "write the name itself: affiliation: Some University")
    return " ".join(yaml.prose(parts[key]) for key in keys)


def _orcid(yaml: Yaml, node: Node) -> str:
    orcid = re.sub(r"^(?:https?://)?(?:www\.)?orcid\.org/|/$", "", yaml.text(node)).upper()
    if not re.fullmatch(r"([0-9]{4}-){3}[0-9]{3}[0-9X]", orcid):
        raise yaml.refusal(node, "write an ORCID as 0000-0002-1825-0097")
    digits = [10 if digit == "X" else int(digit) for digit in orcid.replace("-", "")]
    if sum(digit << n for n, digit in enumerate(reversed(digits))) % 11 != 1:  # ISO 7064
        yaml.warn(node, f"the ORCID {orcid} fails its checksum; copy it again")
    return orcid


def _url(yaml: Yaml, node: Node) -> str:
    if not re.match("https?://", url := yaml.text(node)):
        raise yaml.refusal(node, "write an address as https://example.org/")
    return url
