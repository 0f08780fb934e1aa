"""The place in a page's text at which a rule of `rules.py` is tried."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from generator.faults import Place, error
from generator.markup.state import State

# Where a rule's syntax ends, and the gap that takes its place. With no gap, it stays as typed.
Step = tuple[int, str]
Rule = Callable[["Cursor"], Step | None]

# A pattern is compiled when it is first needed: most pages need few, and a rebuild is short.
compiled = cache(re.compile)


@dataclass(slots=True)
class Cursor:
    state: State
    text: str
    start: int
    line: int  # in the file
    limit: int  # the end of the paragraph, as Markdown would have it

    def match(self, pattern: str) -> re.Match[str] | None:
        return compiled(pattern).match(self.text, self.start)

    def enclosed(self, opener: str, closer: str, nests: bool = False) -> tuple[str, int]:
        """What lies between `opener`, which is here, and `closer`; and where that ends."""
        inner, depth = self.start + len(opener), 1
        nested = re.escape(opener) if nests else "(?!)"
        marks = compiled(rf"(?P<closes>{re.escape(closer)})|(?P<opens>{nested})|\\[\\$]")
        for mark in marks.finditer(self.text, inner):
            if mark["opens"]:
                depth += 1
            elif mark["closes"]:
                depth -= 1
            if depth == 0:
                return self.unquoted(self.text[inner : mark.start()]), mark.end()
        message = f"this {opener} is never closed; add {closer}, or put it in backticks"
        raise error(Place(self.state.file, self.line), message)

    def unquoted(self, inner: str) -> str:
        """In a quotation, each line repeats the ">" of the first."""
        if "\n" not in inner or ">" not in inner:
            return inner
        before = self.text[self.text.rfind("\n", 0, self.start) + 1 : self.start]
        margin = before[: len(before) - len(before.lstrip(" \t>*+-.)0123456789"))]
        return re.sub(rf"\n(?:[ \t]*>){{0,{margin.count('>')}}}", "\n", inner)
