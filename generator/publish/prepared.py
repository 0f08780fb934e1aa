"""One page with all that it refers to looked up, ready to be written in either edition."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from generator.cache import digest
from generator.faults import Fault, Place
from generator.markup.maths import Typesetter
from generator.markup.pieces import Expression, Link, Table
from generator.project.attachments import medium, references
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
    def __init__(
        self, project: Project, page: Page, exports: Exports, typesetter: Typesetter
    ) -> None:
        self.project, self.page, self.exports, self.typesetter = project, page, exports, typesetter
        self.article, self.document = project.articles[page.slug], page.document
        self.language = project.theme.language(
            page.language, self.article.labels.get(page.language)
        )
        shown = self.document.figures
        self.pictures = {f.name: self._picture(f.name) for f in shown if f.kind == "figure"}
        self.sources = {
            f.name: self.article.code["widgets"].with_helpers(f.name)
            for f in shown
            if f.kind == "widget"
        }
        self.tables = {
            table.name: ComputedTable(table.name, page.language, exports, typesetter)
            for table in self.document.all(Table)
            if not table.content
        }
        self.included = page.included
        self.targets = {link: self._target(link) for link in page.targets}
        self.references = references(project, page)
        self.python = exports.python() if self.sources else []
        self.translations = {code: address(other) for code, other in self.article.pages.items()}
        self.key = digest(
            (project.theme.key, project.site, page.key, page.language, self.translations),
            (exports.draft, exports.stored, self.included, self.sources, self.language),
            (exports.runs, exports.libraries, [table.key for table in self.tables.values()]),
            (self.references.style, self.references.citations, self.references.works),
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

    def files(self) -> list[Output]:
        """What must be on the site for this page."""
        drawn = [f for p in self.pictures.values() for f in (p.wide, p.narrow, *p.dark, p.numbers)]
        linked = [target.output for target in self.targets.values() if isinstance(target, Attached)]
        return [*filter(None, drawn), *linked, *self.python, *self.exports.weights.values()]

    def formulas(self) -> list[bytes]:
        """Not kept: those of a whole site would not fit in memory."""
        return self.typesetter.typeset(self.document.formulas, self.exports.store)

    @cached_property
    def _evaluated(self) -> tuple[dict[str, str], list[Fault]]:
        if not (expressions := self.document.all(Expression)):
            return {}, []
        from generator.markup.values import evaluate

        names = {"runs": [*self.article.runs], "analysis": [*self.article.functions("analysis")]}
        scope = {key: _Results(self.exports, tuple(known)) for key, known in names.items()}
        asked = list(dict.fromkeys((e.text, e.is_claim) for e in expressions))
        draft = self.exports.draft
        # Not keyed on lines: a prose edit moves them, and should not load every result again.
        key = (
            "values",
            self.project.theme.key,
            asked,
            self.exports.stored,
            self.language.code,
            draft,
        )
        answers = self.exports.store.memo(
            key,
            lambda: {
                question: evaluate(*question, scope, self.language, draft) for question in asked
            },
        )
        faults = [
            Fault(Place(self.page.file, e.line), answer.problem, answer.forgiven)
            for e in expressions
            if (answer := answers[e.text, e.is_claim]).problem
        ]
        return {
            text: answer.text for (text, is_claim), answer in answers.items() if not is_claim
        }, faults

    @property
    def values(self) -> dict[str, str]:
        return self._evaluated[0]

    def faults(self) -> list[Fault]:
        """False claims, values that cannot be had, and labels left in another language."""
        drawn = [picture.drawn() for picture in self.pictures.values()]
        drawn += [self.exports.widget(name, self.page.language) for name in self.sources]
        drawn += [table.made for table in self.tables.values()]
        bad_tex = [fault for table in self.tables.values() for fault in table.faults()]
        labels = Place(self.page.file.rpartition("/")[0] + "/labels.toml")
        return (
            self._evaluated[1]
            + bad_tex
            + [
                Fault(labels, f'[{self.page.language}] lacks the label "{label}"', warning=True)
                for label in sorted({label for figure in drawn for label in figure.untranslated})
            ]
        )
