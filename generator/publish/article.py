"""An article's page on the site, and the same as a single file."""

import json
import re
from pathlib import PurePosixPath

from generator.markup.pieces import CLOSE, OPEN
from generator.publish import self_citation
from generator.publish.assets import Assets
from generator.publish.edition import Edition
from generator.publish.fill import Filler
from generator.publish.listings import Card
from generator.publish.manifest import Output
from generator.publish.prepared import Prepared
from generator.publish.renderer import Renderer

# Gaps for a single file's styles and scripts.
_STYLE, _SCRIPTS = f"{OPEN}style{CLOSE}", f"{OPEN}scripts{CLOSE}"


def article_files(renderer: Renderer, prepared: Prepared, card: Card) -> list[Output]:
    page, assets = prepared.page, renderer.assets
    single = f"offline/{page.slug}.{page.language}.html"

    def on_site() -> bytes:
        fill = Filler(prepared, Edition("../../"), renderer.templates)
        return fill.typeset(_html(renderer, fill, card, single))

    def as_one_file() -> bytes:
        fill = Filler(prepared, Edition(renderer.public.root, single=True), renderer.templates)
        return _self_contained(assets, fill, _html(renderer, fill, card, single))

    scripts = [assets.live, assets.charts, assets.tex] if prepared.python else []
    return [
        *prepared.files(),
        *scripts,
        Output(f"site/{card.address}", prepared.key, on_site),
        Output(single, prepared.key, as_one_file, copies=(f"site/{single}",)),
    ]


def _html(renderer: Renderer, fill: Filler, card: Card, single: str) -> str:
    """With gaps for what is too large to pass through a template."""
    prepared, document, edition = fill.prepared, fill.document, fill.edition
    url = renderer.public.link(card.address.removesuffix("index.html"))
    return renderer.render(
        "article.html",
        card.language,
        edition,
        address=card.address,
        translations=prepared.translations,
        document=document,
        title=fill.html(document.title),
        plain_title=card.plain_title,
        quoted_title=fill.unlinked(document.title),
        abstract=fill.html(document.abstract),
        description=card.description,
        url=url,
        bibtex=self_citation.entry(fill, url) if document.authors or document.doi else "",
        lead=card.lead,
        contents=[(level, anchor, fill.unlinked(h)) for level, anchor, h in document.headings],
        body=fill.html(document.body),
        works_heading=fill.html(document.works_heading),
        works=prepared.citations.works,
        citation_style=prepared.citations.style,
        single=single,
        weights=prepared.exports.weights,
        runs=prepared.exports.runs,
        libraries=prepared.exports.libraries,
        python=prepared.python,
        python_sizes=[] if edition.single else [len(part.make()) for part in prepared.python],
        python_links=[edition.link(part) for part in prepared.python],
        macros=prepared.typesetter.macros,
        spoken=prepared.language.settings(),
        inline_style=_STYLE,
        inline_scripts=_SCRIPTS,
    )


def _self_contained(assets: Assets, fill: Filler, html: str) -> bytes:
    prepared, document = fill.prepared, fill.document
    head, middle, tail = map(fill.chunks, re.split(f"{_STYLE}|{_SCRIPTS}", html))
    widgets = [prepared.widget(name) for name in prepared.sources]
    maths = b"".join(chunk for chunk in middle if b'"' in chunk)  # base64 has no quotes
    maths += "".join(widget.formulas for widget in widgets).encode()
    style = assets.inline_style(html + "".join(tex for tex, *_ in document.formulas), maths)
    scripts = [assets.inline_script(assets.page)]
    if any(widget.has_tex for widget in widgets):
        scripts += [assets.inline_tex]
    if prepared.python:
        scripts = _with_python(assets, prepared.python, scripts)
    return b"".join([*head, style, *middle, *scripts, *tail])


def _with_python(assets: Assets, python: list[Output], scripts: list[bytes]) -> list[bytes]:
    """Parts are text, for `download.js` to pass on. To run one takes longer, and keeps a copy."""
    parts = {PurePosixPath(part.path).name.partition(".")[0]: part for part in python}
    return [
        b"<script>globalThis.heldParts = %s;</script>" % json.dumps(list(parts)).encode(),
        *map(assets.inline_script, (assets.live, assets.charts)),
        *scripts,
        *(
            b'<script type="text/plain" data-part="%s">%s</script>'
            % (name.encode(), parts[name].make())
            for name in sorted(parts, key=lambda name: name.startswith("later"))
        ),
    ]
