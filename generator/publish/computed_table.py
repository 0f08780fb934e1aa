"""A table that figures.py has computed, with the maths of its cells typeset."""

import re
from collections.abc import Callable, Iterator
from html import escape
from typing import Any

from generator.faults import Fault
from generator.markup.maths import Typesetter, uncommented
from generator.markup.pieces import CLOSE, OPEN, Formula
from generator.publish.exports import Exports

# As in matplotlib's labels, but "$5 to $10" stays text.
_MATHS = re.compile(r"(?<!\\)\$(?!\s)((?:[^$\\]|\\.)+)(?<!\s)\$(?!\d)")


class ComputedTable:
    def __init__(self, name: str, language: str, exports: Exports, typesetter: Typesetter) -> None:
        self.name, self.language = name, language
        self.exports, self.typesetter = exports, typesetter
        self.job = exports.plan.tables[name]
        self.key = exports.key(self.job)

    @property
    def made(self) -> Any:
        return self.exports.table(self.name, self.language)

    def _texts(self) -> Iterator[str]:
        yield self.made["title"]
        yield from (text for row in self.made["header"] for text, _ in row)
        yield from (text for row in self.made["rows"] for text in row)

    def _formulas(self) -> dict[str, Formula]:
        found = (tex for text in self._texts() for tex in _MATHS.findall(text))
        return {tex: (_escaped_shares(tex), False, self.job.place.line) for tex in found}

    def faults(self) -> list[Fault]:
        formulas = list(self._formulas().values())
        return self.typesetter.check(self.job.place.file, formulas, self.exports.cache)

    def writer(self, gap_for: Callable[[bytes], str]) -> Callable[[str], str]:
        """What turns the text of a cell into HTML."""
        formulas = self._formulas()
        typeset = self.typesetter.typeset(list(formulas.values()), self.exports.cache)
        gaps = dict(zip(formulas, map(gap_for, typeset), strict=True))

        def write(text: str) -> str:
            parts = _MATHS.split(text)
            parts[::2] = [escape(re.sub(rf"[{OPEN}{CLOSE}]|\\(?=\$)", "", p)) for p in parts[::2]]
            parts[1::2] = [gaps[tex] for tex in parts[1::2]]
            return "".join(parts)

        return write


def _escaped_shares(tex: str) -> str:
    """A "50%" that was formatted into a formula starts no comment."""
    return uncommented(re.sub(r"(?<=\d)(\s?)%", r"\1\\%", tex))
