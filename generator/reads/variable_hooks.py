"""Tells the tracer of the environment variables that the author's code reads."""

import os
import re
from collections.abc import Iterator, Set
from typing import Any

from generator.reads.journal import variable_value
from generator.reads.tracer import Tracer

# These only place or authorise the work.
_PLACING = re.compile(
    r"(SLURM|PBS|LSB|SGE|SSH|LC|XDG|TERM|NCCL|MALLOC|GENERATOR)_.*|PYTHON.*|.*_VISIBLE_DEVICES"
    r"|.*_NUM_THREADS|(.*_)?(TOKEN|SECRET|PASSWORD|CREDENTIALS|PROXY)|.*(API|ACCESS|SECRET)_?KEY(_ID)?"
    r"|WANDB_KEY|PATH|PATHEXT|TMPDIR|TE?MP|(OLD)?PWD|TERM|COLUMNS|LINES|LANG(UAGE)?|HOSTNAME"
    r"|DISPLAY|(NO|FORCE)_COLOR|MPLBACKEND|MASTER_(ADDR|PORT)",
    re.IGNORECASE,
)
_VARIABLE_NAME = re.compile(r"[A-Z][A-Z\d_]+")


class VariableHooks:
    def __init__(self, tracer: Tracer, literals: Set[str]) -> None:
        """`literals` are the strings in the author's modules, and grow as those are imported."""
        self.tracer, self.literals = tracer, literals
        self.at_start = dict(os.environ)
        # A copy of `os.environ` looks up each name that iterating gave it. Those are told from
        # the author's own look-ups by their identity.
        self.iterated: dict[int, str] = {}

    def install(self) -> None:
        hooks = self

        class Environment(os._Environ):  # type: ignore[type-arg]
            def __getitem__(self, name: str) -> Any:
                if isinstance(name, str):
                    hooks.tracer.hear(hooks._get, name)
                return super().__getitem__(name)

            def __iter__(self) -> Iterator[str]:
                hooks.tracer.hear(hooks._iterate)
                names = list(super().__iter__())
                hooks.iterated = {id(name): name for name in names}
                return iter(names)

        os.environ.__class__ = Environment

    def _get(self, name: str) -> None:
        if id(name) not in self.iterated and self.tracer.owners.caller().owner == "author":
            self._note(name)

    def _iterate(self) -> None:
        """Going through all of them counts for those that the author's code spells, or begins."""
        if self.tracer.owners.caller().owner == "author":
            spelt = tuple(filter(_VARIABLE_NAME.fullmatch, self.literals))
            begun = [name for name in self.at_start if name.startswith(spelt)]
            for name in {*spelt, *begun}:
                self._note(name)

    def _note(self, name: str) -> None:
        value = self.at_start.get(name)
        was_set_by_job = os.environ.get(name) != value
        if not was_set_by_job and not _PLACING.fullmatch(name):
            self.tracer.note("variable", name, variable_value(value))
            self.tracer.mention(value or "")
