"""An article's page on the site, and the same as a single file."""

import re
from functools import partial

from generator.markup.pieces import CLOSE, OPEN
from generator.publish import self_citation
from generator.publish.edition import Edition
from generator.publish.fill import Filler
from generator.publish.listings import Card
from generator.publish.manifest import Output
from generator.publish.prepared import Prepared
from generator.publish.renderer import Renderer

# Gaps for a single file's styles and scripts, which are too large to pass through a template.
_STYLE, _SCRIPTS = f"{OPEN}style{CLOSE}", f"{OPEN}scripts{CLOSE}"


def article_files(renderer: Renderer, prepared: Prepared, card: Card) -> list[Output]:
    single = f"offline/{prepared.page.slug}.{card.language}.html"
    write = partial(_write, renderer, prepared, card, single)
    offline = Edition(renderer.public.root, single=True)
    return [
        *prepared.files(),
        *(
            [renderer.assets.live, renderer.assets.charts, renderer.assets.tex]
            if prepared.python
            else []
        ),
        Output(f"site/{card.address}", prepared.key, partial(write, Edition("../../"))),
        Output(single, prepared.key, partial(write, offline), copies=(f"site/{single}",)),
    ]


def _write(
    renderer: Renderer, prepared: Prepared, card: Card, single: str, edition: Edition
) -> bytes:
    document, assets = prepared.document, renderer.assets
    fill = Filler(prepared, edition, renderer.templates)
    url = renderer.public.link(card.address.removesuffix("index.html"))
    html = renderer.render(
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
        works=prepared.references.works,
        citation_style=prepared.references.style,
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
    if not edition.single:
        return fill.typeset(html)
    head, middle, tail = map(fill.chunks, re.split(f"{_STYLE}|{_SCRIPTS}", html))
    widgets = [prepared.exports.widget(name, card.language) for name in prepared.sources]
    maths = b"".join(chunk for chunk in middle if b'"' in chunk)  # base64 has no quotes
    maths += "".join(widget.formulas for widget in widgets).encode()
    style = assets.inline_style(html + "".join(tex for tex, *_ in document.formulas), maths)
    scripts = [assets.inline_script(assets.page)]
    if any(widget.has_tex for widget in widgets):
        scripts += [assets.inline_library(assets.tex)]
    if prepared.python:
        scripts += [assets.inline_library(assets.charts)]
        scripts += [b"<script>%s</script>" % part.make() for part in prepared.python]
        scripts += [assets.inline_script(assets.live)]
    return b"".join([*head, style, *middle, *scripts, *tail])
