"""The jobs that an article needs. Nothing is run here, and no result is read."""

from dataclasses import dataclass, field

from generator.jobs.job import Job, JobGroup
from generator.jobs.options import Options
from generator.jobs.plan_calls import Calls
from generator.jobs.plan_runs import plan_run
from generator.jobs.widgets import Widgets, plan_widgets
from generator.project.model import Article, Project


@dataclass(frozen=True)
class Plan:
    results: dict[str, JobGroup]  # runs and analyses
    figures: dict[str, Job] = field(default_factory=dict)
    tables: dict[str, Job] = field(default_factory=dict)
    widgets: Widgets | None = None

    @property
    def runs(self) -> dict[str, JobGroup]:
        return {name: group for name, group in self.results.items() if group.run}

    @property
    def jobs(self) -> list[Job]:
        """Each after those that it needs."""
        jobs = [job for group in self.results.values() for job in group.jobs]
        jobs += [*self.figures.values(), *self.tables.values()]
        return [*jobs, self.widgets.job] if self.widgets else jobs


def plan_article(project: Project, article: Article, options: Options, only_results: bool) -> Plan:
    calls = Calls(project, article, options.out)
    results = {name: plan_run(calls, name, options) for name in article.runs}

    def needs(module: str, function: str) -> dict[str, JobGroup]:
        return {name: result(name) for name in article.needs(article.functions(module)[function])}

    def result(name: str) -> JobGroup:
        if name not in results:
            results[name] = JobGroup(None, (calls.analysis(name, needs("analysis", name)),))
        return results[name]

    for name in article.functions("analysis"):
        result(name)
    if only_results:
        return Plan(results)

    theme = project.theme
    languages = {code: theme.language(code, article.labels.get(code)) for code in article.pages}
    figures = {
        name: calls.figure(name, needs("figures", name), [languages[code] for code in codes])
        for name, codes in article.shown("figure").items()
    }
    tables = {
        name: calls.table(name, needs("figures", name), [languages[code] for code in codes])
        for name, codes in article.shown("table").items()
    }
    return Plan(results, figures, tables, plan_widgets(project, article, results, languages))
