"""Which folder a job works in: a new one, the one that it left, or a copy of an outdated one."""

import shutil
from typing import NamedTuple

from generator.jobs.history import History, in_brief
from generator.jobs.job import Job
from generator.reads.verifier import Verifier
from generator.runs.store import Summary, Version


class Workplace(NamedTuple):
    version: Version
    notes: list[str]  # for the log
    outdated: Version | None = None  # to take up first


def choose(job: Job, history: History, resume: bool) -> Workplace:
    """`resume` if the author asks for an outdated folder to be taken up."""
    store, summary = history.ledger.store, Summary(job.name, job.settings, job.is_draft)
    if not job.is_run:
        return Workplace(store.begin(history.ledger.key(job), summary), [])
    left = history.unfinished(job)
    outdated = history.outdated(job) if job.inventory else None
    if outdated and resume and not (left and left.summary.resumed):
        summary.resumed = changes = in_brief(history.differences(job, outdated))
        note = f"taking up the outdated working folder, although {changes}: {outdated.work}"
        return Workplace(store.begin(job.key, summary), [note], outdated)
    if left and left.has_work():
        return Workplace(left, ["going on in its working folder"])
    why = "" if left else history.why(job)
    notes = [f"training, as {why}" if why else "training"]
    if outdated:
        notes.append(f"the outdated working folder stays: {outdated.work}")
    if outdated and not outdated.summary.digest:
        notes.append(f"if the change was harmless, stop, and go on there with --resume {job.name}")
    return Workplace(left or store.begin(job.key, summary), notes)


def take_up(job: Job, outdated: Version, version: Version, verifier: Verifier) -> None:
    """What the earlier attempts read counts as it is now."""
    version.reads = frozenset(verifier.repeat(read, job.inventory) for read in outdated.reads)
    version.summary.seconds = outdated.summary.seconds
    shutil.copytree(outdated.work, version.work, symlinks=True)
    version.save()
