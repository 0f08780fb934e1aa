"""`keep`: copies a run to `kept/`, and says what the author is about to commit."""

from generator.faults import error, unknown
from generator.inspection.look import look
from generator.inspection.text import size, table
from generator.jobs.keeping import KeptRun
from generator.jobs.options import Options


def keep(options: Options, name: str, force: bool) -> str:
    planned = look(options)
    if not (group := planned.runs.get(name)):
        raise error(None, unknown("run", name, planned.runs, "write SLUG/RUN"))
    run = KeptRun(planned.project, group, planned.history)
    run.keep(force)
    planned.project.hashes.save()

    result, rows = planned.ledger.result(group), []
    for key in result.keys:
        total = sum(made.sizes.get(key, 0) for made in result.made)
        remark = "" if key in result.published_keys else "unpublished"
        rows.append([f"  {key}", size(total), remark])
    lines = [f"Kept {name} in {run.folder.path}:", table(rows)]
    if result.made[0].is_vouched:
        lines.append("You have vouched for it since a change, and the page's note says so.")
    lines.append("Commit that folder. Whoever can read the repository can read all of these keys.")
    return "\n".join(lines)
