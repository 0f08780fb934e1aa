"""What every page of a site shares: its templates, assets, masthead and interface text."""

from typing import Any

from generator.project.model import Project
from generator.publish.assets import Assets
from generator.publish.edition import Edition
from generator.publish.templates import Templates


class Renderer:
    def __init__(self, project: Project, draft: bool) -> None:
        self.site, self.theme, self.draft = project.site, project.theme, draft
        self.assets, self.templates = Assets(self.theme), Templates(self.theme)
        self.public = Edition(self.site.base_url or None)
        first, *others = self.site.languages
        self.front_pages = {first: "index.html"} | {code: f"{code}/index.html" for code in others}
        self.feeds = {code: f"{code}/feed.xml" for code in self.front_pages if self.site.base_url}

    def render(self, template: str, language: str, edition: Edition, **context: Any) -> str:
        strings, title = self.theme.strings(language), self.site.title
        if isinstance(title, dict):
            title = title.get(language) or next(iter(title.values()), "")
        return self.templates.render(
            template,
            language=language,
            strings=strings,
            site_title=title or strings["articles"],
            home=self.front_pages[language],
            feed=self.feeds.get(language),
            directions={code: self.theme.direction(code) for code in self.site.languages},
            names={code: self.theme.language_name(code) for code in self.site.languages},
            edition=edition,
            public=self.public,
            assets=self.assets,
            draft=self.draft,
            **context,
        )
