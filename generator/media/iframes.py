"""An author's HTML file, with the scripts, styles and pictures that it names put inside it."""

import itertools
from html import escape
from html.parser import HTMLParser
from typing import NamedTuple

# The attributes by which a tag loads a file.
_LOADS = {"src", "poster"}
_LOADS_BY_HREF = {"link", "image"}


class Tag(NamedTuple):
    start: int
    end: int
    name: str
    attributes: dict[str, str | None]
    addresses: dict[str, str]  # those of its attributes that load something


def loading_tags(html: str) -> list[Tag]:
    tags = []
    lines = [0, *itertools.accumulate(len(line) + 1 for line in html.split("\n"))]

    class Finder(HTMLParser):
        def handle_starttag(self, name: str, pairs: list[tuple[str, str | None]]) -> None:
            attributes = dict(pairs)
            is_loaded = name != "link" or "stylesheet" in (attributes.get("rel") or "")
            keys = {"href"} if name in _LOADS_BY_HREF else _LOADS
            addresses = {
                key: value.strip()
                for key, value in attributes.items()
                if key in keys and value and not value.startswith(("data:", "#", "about:"))
            }
            if addresses and is_loaded:
                start = lines[self.getpos()[0] - 1] + self.getpos()[1]
                end = start + len(self.get_starttag_text() or "")
                tags.append(Tag(start, end, name, attributes, addresses))

    Finder().feed(html)
    return tags


def with_addresses(html: str, new: dict[str, str]) -> str:
    parts, done = [], 0
    for tag in loading_tags(html):
        changed = {key: new.get(address, address) for key, address in tag.addresses.items()}
        pairs = (f' {k}="{escape(v or "")}"' for k, v in (tag.attributes | changed).items())
        closing = "/>" if html.endswith("/>", 0, tag.end) else ">"
        parts += [html[done : tag.start], f"<{tag.name}{''.join(pairs)}{closing}"]
        done = tag.end
    return "".join([*parts, html[done:]])
