"""The theme's Jinja templates. Jinja is imported only when a page must be written."""

import datetime
import traceback
from functools import cached_property
from typing import TYPE_CHECKING, Any

from generator.faults import Place, error
from generator.project.theme import Theme

if TYPE_CHECKING:
    import jinja2


class Templates:
    def __init__(self, theme: Theme) -> None:
        self.theme = theme

    @cached_property
    def _environment(self) -> "jinja2.Environment":
        from generator.publish.environment import new_environment

        environment = new_environment(self._source)
        environment.filters["date"] = self._date
        return environment

    def _source(self, name: str) -> tuple[str, str, None] | None:
        file = f"templates/{name}"
        return (self.theme.text(file), file, None) if file in self.theme.homes else None

    def _date(self, date: datetime.date, language: str) -> str:
        def written() -> str:
            from babel.dates import format_date

            return format_date(date, "long", locale=language.replace("-", "_"))

        return self.theme.cache.memo(("date", self.theme.key, date, language), written)

    def render(self, name: str, /, **context: Any) -> str:
        import jinja2

        try:
            return self._environment.get_template(name).render(context)
        except (jinja2.TemplateError, TypeError, ValueError) as failure:
            frames = traceback.extract_tb(failure.__traceback__)
            ours = [frame for frame in frames if frame.filename in self.theme.homes]
            if not ours:
                raise
            place = Place(ours[-1].filename, ours[-1].lineno or 1)
            raise error(place, f"{type(failure).__name__}: {failure}") from None
