"""Holds the reads of a kept run against this machine, where its data may be missing.

In `kept/`, the name of a data file stands only as a hash, and so does each name in a listing.
"""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from pathlib import Path

from generator.reads.inventory import Inventory
from generator.reads.journal import INSTALLED, Read
from generator.reads.verifier import Verifier, describe_change
from generator.runs.kept import hidden

HIDDEN = "#"  # starts a name that is only a hash
_PERSONAL = {"HOME", "USER", "LOGNAME", "USERNAME", "USERPROFILE"}


class Comparison:
    def __init__(
        self,
        root: Path,
        verifier: Verifier,
        inventory: Inventory | None,
        outside: Callable[[], Iterable[str]],
    ) -> None:
        """`outside` gives the absolute paths that a hidden name may stand for."""
        self.verifier, self.inventory, self.outside = verifier, inventory, outside
        self.homes = {"project": root, "~": Path.home()}

    def hide(self, reads: Iterable[Read]) -> list[Read]:
        """The reads as they are kept."""
        own = filter(self._belongs_to_experiment, reads)
        return sorted({Read(r.kind, self._kept_name(r), _kept_value(r.value)) for r in own})

    def _belongs_to_experiment(self, read: Read) -> bool:
        """And not to the versions, the machine or the generator."""
        if read.kind in (*INSTALLED, "named/large") or read.name in _PERSONAL:
            return False
        return not self.verifier.outputs.cover(read.kind, read.name)

    def _kept_name(self, read: Read) -> str:
        if read.kind in ("variable", "module") or (read.kind == "code" and read.is_handed):
            return read.name
        return self._hidden_path(read.name)

    def _hidden_path(self, name: str) -> str:
        if os.path.isabs(name):
            for mark, home in self.homes.items():
                if Path(name).is_relative_to(home):
                    return HIDDEN + hidden(f"{mark}:{Path(name).relative_to(home).as_posix()}")
        return HIDDEN + hidden(name)

    @cached_property
    def _real_names(self) -> dict[str, str]:
        handed = self.inventory.entries if self.inventory else ()
        return {self._hidden_path(name): name for name in {*handed, *self.outside()}}

    def _repeated(self, read: Read) -> Read | None:
        """With its real name and its value now, if the read can be made here."""
        name = self._real_names.get(read.name) if read.name.startswith(HIDDEN) else read.name
        if name is None:
            return None
        if read.kind == "variable" and os.path.isabs(os.getenv(name, "")):
            return None  # a path differs between machines
        now = self.verifier.repeat(Read(read.kind, name), self.inventory)
        is_thinned = read.kind == "file" and now.value == "folder"  # a tree, most of it not here
        is_own_code = read.kind == "code" and name == read.name  # which may not be missing
        return now if is_own_code or (now.value and not is_thinned) else None

    def changes(self, reads: Iterable[Read]) -> Iterator[str]:
        for read in reads:
            if not (now := self._repeated(read)):
                continue
            if now.value.startswith("/"):
                yield from self._new_in_folder(read, now)
            elif now.value != read.value:
                yield describe_change(read._replace(name=now.name), now.value)

    def _new_in_folder(self, read: Read, now: Read) -> Iterator[str]:
        """What is gone from it may only be missing here."""
        known = set(read.value.split("/"))
        for name in filter(None, now.value.split("/")):
            if hidden(name) not in known:
                path = os.path.normpath(os.path.join(now.name, name))
                if not self.verifier.outputs.cover(read.kind, path):
                    yield f"{path} appeared"

    def updated(self, reads: Iterable[Read]) -> Iterator[Read]:
        """With the values that they have here, and without the code that is gone."""
        for read in reads:
            if not (now := self._repeated(read)):
                yield read
            elif now.value:
                yield read._replace(value=_kept_value(now.value))


def _kept_value(value: str) -> str:
    if not value.startswith("/"):
        return value
    return "/" + "/".join(hidden(name) for name in value.split("/") if name)
