"""One page with all that it refers to looked up, ready to be written in either edition."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from generator.cache import digest
from generator.faults import Fault, Place
from generator.installation import fingerprint
from generator.markup.pieces import Answer, Expression, Link, Table
from generator.project.attachments import citations, medium
from generator.project.model import Page, Project
from generator.publish.computed_table import ComputedTable
from generator.publish.embedding import Attached, attached
from generator.publish.exports import Exports, Picture
from generator.publish.manifest import Output


def address(page: Page) -> str:
    return f"{page.language}/{page.slug}/index.html"


@dataclass(frozen=True)
class _Results(Mapping[str, Any]):
    """`runs` or `analysis` in an expression."""

    exports: Exports
    names: tuple[str, ...]

    def __getitem__(self, name: str) -> Any:
        if name not in self.names:
            raise KeyError(name)
        return self.exports.result(name)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)


class Prepared:
    """`key` covers all that the page's HTML depends on."""

    def __init__(self, project: Project, page: Page, exports: Exports) -> None:
        self.project, self.page, self.exports = project, page, exports
        self.typesetter = project.typesetter
        self.article, self.document = project.articles[page.slug], page.document
        labels = self.article.labels.get(page.language)
        self.language = project.theme.language(page.language, labels)
        shown = self.document.figures
        self.pictures = {f.name: self._picture(f.name) for f in shown if f.kind == "figure"}
        self.sources = {
            f.name: self.article.code["widgets"].with_helpers(f.name)
            for f in shown
            if f.kind == "widget"
        }
        self.tables = {
            table.name: ComputedTable(table.name, page.language, exports, self.typesetter)
            for table in self.document.all(Table)
            if not table.content
        }
        self.included = page.included
        self.targets = {link: self._target(link) for link in page.targets}
        self.citations = citations(project, page)
        self.python = exports.python() if self.sources else []
        self.translations = {code: address(other) for code, other in self.article.pages.items()}
        self.key = digest(
            (project.theme.key, project.site, page.key, page.language, self.translations),
            (exports.draft, exports.result_keys, self.included, self.sources, self.language),
            (exports.runs, exports.libraries, [table.key for table in self.tables.values()]),
            (self.citations.style, self.citations.shown, self.citations.works),
            [output.path for output in self.files()],
            [target for target in self.targets.values() if isinstance(target, str)],
        )

    def _picture(self, name: str) -> Picture:
        """`data: false` in one language holds for all."""
        picture = self.exports.picture(name, self.page.language)
        blocks = [f for page in self.article.pages.values() for f in page.document.figures]
        is_private = any(block.name == name and not block.data for block in blocks)
        return replace(picture, numbers=None) if is_private else picture

    def _target(self, link: Link) -> str | Attached:
        target = self.page.targets[link]
        if isinstance(target, Page):
            return address(target)
        return attached(target, medium(self.project, self.page, link, target))

    def widget(self, name: str) -> Any:
        return self.exports.widget(name, self.page.language)

    def files(self) -> list[Output]:
        """What must be on the site for this page."""
        drawn = [f for p in self.pictures.values() for f in (p.wide, p.narrow, *p.dark, p.numbers)]
        linked = [target.output for target in self.targets.values() if isinstance(target, Attached)]
        return [*filter(None, drawn), *linked, *self.python, *self.exports.weights.values()]

    def formulas(self) -> list[bytes]:
        """Not kept: those of a whole site would not fit in memory."""
        return self.typesetter.typeset(self.document.formulas, self.exports.cache)

    @cached_property
    def _answers(self) -> dict[tuple[str, bool], Answer]:
        """By an expression's text, and whether it is a claim."""
        asked = list(dict.fromkeys((e.text, e.is_claim) for e in self.document.all(Expression)))
        exports, language = self.exports, self.language

        def evaluated() -> dict[tuple[str, bool], Answer]:
            from generator.markup.values import evaluate

            scope = {
                "runs": _Results(exports, tuple(self.article.runs)),
                "analysis": _Results(exports, tuple(self.article.functions("analysis"))),
            }
            return {each: evaluate(*each, scope, language, exports.draft) for each in asked}

        # Not keyed on lines: a prose edit moves them, and should not load every result again.
        key = ("values", fingerprint(), asked, exports.result_keys, language.code, exports.draft)
        return exports.cache.memo(key, evaluated)

    def value(self, expression: Expression) -> Answer:
        return self._answers[expression.text, expression.is_claim]

    def faults(self) -> Iterator[Fault]:
        """False claims, values that cannot be had, and labels left in another language."""
        for expression in self.document.all(Expression):
            if (answer := self.value(expression)).problem:
                yield Fault(Place(self.page.file, expression.line), answer.problem, answer.forgiven)
        for table in self.tables.values():
            yield from table.faults()
        drawn = [picture.drawn() for picture in self.pictures.values()]
        drawn += [self.widget(name) for name in self.sources]
        drawn += [table.made for table in self.tables.values()]
        place = Place(self.page.file.rpartition("/")[0] + "/labels.toml")
        for label in sorted({label for each in drawn for label in each.untranslated}):
            yield Fault(place, f'[{self.page.language}] lacks the label "{label}"', warning=True)
