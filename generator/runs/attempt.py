"""One attempt at a job: what it leaves in its folder, and what that says of its reads."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from generator.cache import write_aside
from generator.reads.inventory import Inventory
from generator.reads.journal import (
    EXCUSED,
    IMPORTED,
    STAMPED,
    UNSTEADY,
    WROTE,
    Read,
    read_journal,
    stamped_value,
)
from generator.reads.verifier import Verifier
from generator.runs.store import Version


@dataclass
class Findings:
    reads: set[Read] = field(default_factory=set)
    named_but_absent: set[Read] = field(default_factory=set)
    written: set[str] = field(default_factory=set)  # outside the working folder
    imported: set[str] = field(default_factory=set)


def inventory_file(version: Version) -> Path:
    """It is there while the working folder may hold files of ours."""
    return version.folder / "inventory.json"


def save_inventory(version: Version, inventory: Inventory) -> None:
    write_aside(inventory_file(version), [msgspec.json.encode(inventory)])


def saved_inventory(version: Version) -> Inventory | None:
    try:
        return msgspec.json.decode(inventory_file(version).read_bytes(), type=Inventory)
    except (FileNotFoundError, msgspec.DecodeError):
        return None


def findings(version: Version, inventory: Inventory | None, verifier: Verifier) -> Findings:
    """Of the last attempt, if that has not been entered in the summary yet."""
    from generator.reads.access import accessed

    found = Findings()
    if not version.journal.exists():
        return found
    if not inventory:
        return Findings({Read("file", "its journal", UNSTEADY)})
    excused: set[str] = set()
    notes = {WROTE: found.written, EXCUSED: excused, IMPORTED: found.imported}
    for line in read_journal(version.journal):
        if line.kind in notes:
            notes[line.kind].add(line.name)
        elif line.kind == "named" and not line.value:
            found.named_but_absent.add(line)
        else:
            found.reads.add(_with_value(line, inventory, verifier))
    folder, scratch = str(version.work / inventory.home), verifier.cache.folder / "scratch"
    found.reads.update(accessed(folder, inventory, excused, scratch))
    return found


def _with_value(line: Read, inventory: Inventory, verifier: Verifier) -> Read:
    """A job journals no value that the build has already, or that would keep the job waiting."""
    if line.is_handed:
        holder = inventory.holder(line.name)
        return verifier.repeat(line if holder == line.name else Read("file", holder), inventory)
    if line.kind == "generator":
        return verifier.repeat(line)
    if line.value.startswith(STAMPED):
        is_steady = os.path.isfile(line.name) and line.value == stamped_value(line.name)
        return verifier.repeat(line) if is_steady else line._replace(value=UNSTEADY)
    return line


def all_reads(version: Version, verifier: Verifier) -> frozenset[Read]:
    """A result depends on what all of its attempts read, a killed one too."""
    if version.summary.digest:
        return version.reads
    last = findings(version, saved_inventory(version), verifier)
    verifier.outputs.written.update(last.written)
    return version.reads | last.reads
