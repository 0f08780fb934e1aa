"""Every file of the output."""

import pickle
from collections.abc import Callable, Collection
from functools import partial

from generator.cache import Cache
from generator.faults import Fault, raise_unless_warnings
from generator.installation import fingerprint
from generator.planning import ProjectPlan
from generator.publish.article import article_files
from generator.publish.exports import Exports
from generator.publish.listings import Card, Cards, card, listings
from generator.publish.manifest import FRONT, THEME, Output
from generator.publish.prepared import Prepared
from generator.publish.renderer import Renderer

_CARDS = "cards"


def render(
    planned: ProjectPlan, ready: list[str], published: Callable[[], Collection[str]], draft: bool
) -> tuple[dict[str, list[Output] | None], list[Fault]]:
    """The files of each article, or None where they stay as they are; and the warnings."""
    project, cache = planned.project, planned.ledger.store.cache
    renderer = Renderer(project, draft)
    faults: list[Fault] = []
    outputs: dict[str, list[Output] | None] = dict.fromkeys([*project.articles, *project.unread])
    cards: dict[str, Cards] = {}
    shared = renderer.assets.shared()

    def checked(prepared: Prepared) -> tuple[list[Fault], Card]:
        return list(prepared.faults()), card(renderer, prepared)

    for slug in ready:
        exports = Exports(slug, planned.plans[slug], planned.ledger, draft)
        faults += exports.faults()
        files: list[Output] = []
        outputs[slug], cards[slug] = files, {}
        for language, page in project.articles[slug].pages.items():
            prepared = Prepared(project, page, exports)
            key = ("checked", page.file, prepared.key)
            page_faults, page_card = cache.memo(key, partial(checked, prepared))
            faults += page_faults
            files += article_files(renderer, prepared, page_card)
            cards[slug][language] = page_card
    warnings = raise_unless_warnings(faults)

    untouched = outputs.keys() - cards.keys()
    if untouched:
        untouched.intersection_update(published())
    outputs[FRONT], outputs[THEME] = _listings(renderer, cache, cards, untouched), shared
    return outputs, warnings


def _listings(
    renderer: Renderer, cache: Cache, built: dict[str, Cards], untouched: set[str]
) -> list[Output] | None:
    """An `untouched` article keeps its card. If that is lost, the lists stay as they are."""
    earlier = _earlier_cards(cache)
    cards = earlier | built
    if cards != earlier:
        cache.put(_CARDS, pickle.dumps((fingerprint(), pickle.dumps(cards))))
    if not untouched <= cards.keys():
        return None
    return listings(renderer, [cards[slug] for slug in sorted({*built, *untouched})])


def _earlier_cards(cache: Cache) -> dict[str, Cards]:
    """What the front pages last said of each article."""
    made_by, cards = pickle.loads(data) if (data := cache.get(_CARDS)) else ("", b"")
    return pickle.loads(cards) if made_by == fingerprint() else {}
