"""The lists of a site's articles: the front page and the feed in each language, and the sitemap."""

import datetime
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from generator.cache import digest
from generator.markup.pieces import Author
from generator.publish.edition import Edition
from generator.publish.fill import Filler
from generator.publish.manifest import Output
from generator.publish.prepared import Prepared, address
from generator.publish.renderer import Renderer


@dataclass(frozen=True)
class Card:
    """What a list says of an article in one language."""

    language: str
    address: str
    title: str
    abstract: str
    plain_title: str
    description: str
    date: datetime.date | None
    authors: tuple[Author, ...]
    lead: dict[str, Any] | None
    listed: bool
    draft: bool


Cards = dict[str, Card]  # of one article, by language


def card(renderer: Renderer, prepared: Prepared) -> Card:
    page, document = prepared.page, prepared.document
    fill = Filler(prepared, Edition(""), renderer.templates)
    return Card(
        language=page.language,
        address=address(page),
        title=fill.typeset(fill.unlinked(document.title)).decode(),
        abstract=fill.typeset(fill.unlinked(document.abstract)).decode(),
        plain_title=fill.text(document.title),
        description=fill.text(document.description or document.abstract),
        date=document.date,
        authors=document.authors,
        lead=_lead(fill),
        listed=document.listed,
        draft=document.draft,
    )


def _lead(fill: Filler) -> dict[str, Any] | None:
    """The figure that stands for the page: the one that it names, or its first."""
    figures = [figure for figure in fill.document.figures if figure.kind == "figure"]
    if not (figure := next((f for f in figures if fill.document.lead in ("", f.name)), None)):
        return None
    picture = fill.prepared.pictures[figure.name]
    lead: dict[str, Any] = {"alt": fill.text(figure.alt or figure.caption)}
    lead["dark"] = [file.address for file in picture.dark]
    for size, file in (("wide", picture.wide), ("narrow", picture.narrow)):
        drawn = picture.drawn()[size]
        lead[size] = {"path": file.address, "width": drawn.width, "height": drawn.height}
    return lead


def listings(renderer: Renderer, articles: list[Cards]) -> list[Output]:
    key = digest(renderer.theme.key, renderer.site, renderer.draft, articles)
    writers: dict[str, Callable[[], bytes]] = {}
    for write, paths in ((_front_page, renderer.front_pages), (_feed, renderer.feeds)):
        writers |= {path: partial(write, renderer, articles, code) for code, path in paths.items()}
    if renderer.site.base_url:
        writers["sitemap.xml"] = partial(_sitemap, renderer, articles)
    return [Output(f"site/{path}", key, write) for path, write in writers.items()]


def _day(card: Card) -> datetime.date:
    return card.date or datetime.date.min


def _front_page(renderer: Renderer, articles: list[Cards], language: str) -> bytes:
    entries = [(cards.get(language) or next(iter(cards.values())), cards) for cards in articles]
    entries = [(shown, cards) for shown, cards in entries if shown.listed]
    entries.sort(key=lambda entry: _day(entry[0]), reverse=True)
    path = renderer.front_pages[language]
    edition = Edition("../" * path.count("/"))
    context = {"address": path, "translations": renderer.front_pages, "entries": entries}
    return renderer.render("index.html", language, edition, **context).encode()


def _feed(renderer: Renderer, articles: list[Cards], language: str) -> bytes:
    """Atom wants dates, and today's would change with every build: the undated get the first."""
    own = [cards[language] for cards in articles if language in cards]
    entries = sorted((c for c in own if c.listed and not c.draft), key=_day, reverse=True)
    days = [entry.date for entry in entries if entry.date] or [datetime.date(1970, 1, 1)]
    context = {"entries": entries, "first_day": days[-1], "last_day": days[0]}
    xml = renderer.render("feed.xml", language, renderer.public, **context)
    return re.sub(r"[\x00-\x08\x0b-\x1f]", "", xml).encode()


def _sitemap(renderer: Renderer, articles: list[Cards]) -> bytes:
    pages = ({code: c.address for code, c in cards.items() if not c.draft} for cards in articles)
    groups = [renderer.front_pages, *pages]
    return renderer.templates.render("sitemap.xml", groups=groups, public=renderer.public).encode()
