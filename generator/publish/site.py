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
from generator.publish.listings import Card, card, listings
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
    outputs: dict[str, list[Output] | None] = dict.fromkeys(
        [*project.articles, *project.unread, FRONT]
    )
    outputs[THEME] = renderer.assets.shared()
    cards: dict[str, dict[str, Card]] = {}

    def check(prepared: Prepared) -> tuple[list[Fault], Card]:
        return prepared.faults(), card(renderer, prepared)

    for slug in ready:
        exports = Exports(slug, planned.plans[slug], planned.ledger, draft)
        faults += exports.faults()
        files, own_cards = [], {}
        for language, page in project.articles[slug].pages.items():
            prepared = Prepared(project, page, exports, project.typesetter)
            key = ("checked", page.file, prepared.key)
            own, own_cards[language] = cache.memo(key, partial(check, prepared))
            faults += own
            files += article_files(renderer, prepared, own_cards[language])
        outputs[slug], cards[slug] = files, own_cards
    warnings = raise_unless_warnings(faults)

    left = [slug for slug in outputs if slug not in cards and slug[0] != "/"]
    earlier = _cards(cache)
    left = sorted(set(left).intersection(published())) if left else []
    if all(slug in earlier for slug in left):  # or else the front pages stay as they are too
        cards = dict(sorted((cards | {slug: earlier[slug] for slug in left}).items()))
        outputs[FRONT] = listings(renderer, [*cards.values()])
    if (cards := earlier | cards) != earlier:
        cache.put(_CARDS, pickle.dumps((fingerprint(), pickle.dumps(cards))))
    return outputs, warnings


def _cards(cache: Cache) -> dict[str, dict[str, Card]]:
    """What the front pages last said of each article."""
    made_by, cards = pickle.loads(data) if (data := cache.get(_CARDS)) else ("", b"")
    return pickle.loads(cards) if made_by == fingerprint() else {}
