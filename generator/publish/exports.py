"""An article's results as published files: weights, pictures, their numbers, and Python."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

from generator.browser import runtime
from generator.cache import digest
from generator.faults import Fault
from generator.installation import fingerprint
from generator.jobs.job import Job
from generator.jobs.ledger import Ledger
from generator.jobs.plan import Plan
from generator.project.runs import Run
from generator.publish.assets import hashed
from generator.publish.manifest import Output
from generator.runs.results import Result

MAX_LISTED = 12  # values of one setting of a grid


@dataclass(frozen=True)
class Picture:
    wide: Output
    narrow: Output
    dark: tuple[Output, ...]  # wide and narrow, unless only the light ones can be read
    numbers: Output | None  # unless the author keeps them back
    drawn: Callable[[], Any]  # the sizes of both versions, and untranslated labels


@dataclass(frozen=True)
class RunNote:
    """What a page says of a run. It holds nothing unpublished, so no template can show that."""

    settings: dict[str, Any]
    seeds: tuple[int, ...]
    kept_with: list[str]  # the versions that made it, if it is a kept run
    is_vouched: bool
    is_resumed: bool


class Exports:
    """Nothing is read from the cache until a file that needs it must be written."""

    def __init__(self, slug: str, plan: Plan, ledger: Ledger, draft: bool) -> None:
        self.slug, self.plan, self.ledger, self.draft = slug, plan, ledger, draft
        self.cache = ledger.store.cache
        self.results = {name: ledger.result(planned) for name, planned in plan.results.items()}
        self.result = cache(lambda name: self.results[name].load())
        self._made = cache(lambda job: ledger.made[job].load())
        self.runs = {name: _note(r.run, r) for name, r in self.results.items() if r.run}
        computed = [result for result in self.results.values() if not result.made[0].is_kept]
        self.libraries = sorted({name for result in computed for name in result.libraries})
        self.result_keys = [(name, result.key) for name, result in self.results.items()]
        self.weights = {
            name: Output(
                f"site/data/{slug}/{name}.json",
                digest(fingerprint(), result.key, result.run.publish, draft),
                partial(self._download, name),
            )
            for name, result in self.results.items()
            if result.run
        }

    def faults(self) -> Iterator[Fault]:
        for name, result in self.results.items():
            if result.run:
                yield from result.faults(name, result.run.place)
                for warning in dict.fromkeys(w for made in result.made for w in made.warnings):
                    yield Fault(result.run.place, f"run {name}: {warning}", warning=True)

    def key(self, job: Job) -> str:
        """By what it made, so that the same picture has the same address on every machine."""
        return self.ledger.made[job].digest

    def picture(self, name: str, language: str) -> Picture:
        job = self.plan.figures[name]

        def drawn() -> Any:
            return self._made(job)[language]

        def file(ending: str, make: Callable[[], bytes]) -> Output:
            return hashed(f"{name}.{language}{ending}", self.key(job), make, f"figures/{self.slug}")

        def darkens() -> bool:
            return drawn().wide.dark is not None and drawn().narrow.dark is not None

        dark = (
            file(".dark.webp", lambda: drawn().wide.dark.tobytes()),
            file(".narrow.dark.webp", lambda: drawn().narrow.dark.tobytes()),
        )
        return Picture(
            file(".png", lambda: drawn().wide.light.tobytes()),
            file(".narrow.webp", lambda: drawn().narrow.light.tobytes()),
            dark if self.cache.memo(("darkens", self.key(job), language), darkens) else (),
            file(".json", lambda: drawn().numbers.encode()),
            drawn,
        )

    def table(self, name: str, language: str) -> Any:
        return self._made(self.plan.tables[name])[language]

    def widget(self, name: str, language: str) -> Any:
        assert self.plan.widgets
        return self._made(self.plan.widgets.job).drawn[name][language]

    def python(self) -> list[Output]:
        """The scripts that hold Python, its packages, and this article's code and data.

        Those named "later" are fetched after the others, each kind in this order.
        """
        if not (widgets := self.plan.widgets):
            return []
        shared = runtime.parts(widgets.whole_stdlib, widgets.wheels)

        def own(part: str) -> Output:
            def script() -> bytes:
                return self._made(widgets.job).scripts[part].encode()

            return hashed(f"{part}.js", self.key(widgets.job), script)

        common = [Output(f"site/assets/{p.name}", p.name, p.read_bytes) for p in shared]
        return [own("later-results"), *common, own("article")]

    def _download(self, name: str) -> bytes:
        from generator.publish.downloads import download

        return download(self.results[name], self.draft)


def _note(run: Run, result: Result) -> RunNote:
    grid = {name: _listed(run.published_grid.get(name, ["…"])) for name in run.grid}
    first = result.made[0]
    kept_with = result.libraries if first.is_kept else []
    settings = run.published_settings | grid
    return RunNote(settings, run.seeds, kept_with, first.is_vouched, result.is_resumed)


def _listed(values: list[Any]) -> str:
    if len(values) > MAX_LISTED:
        values = [*values[:3], "…", values[-1]]
    return f"[{', '.join(map(_typed, values))}]"


def _typed(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
