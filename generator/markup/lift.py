"""Lifts maths, values, citations and references out of the text before Markdown sees it.

Markdown would read `a_1 * b_2` as emphasis, and a display's "- b" as a list. Yet only Markdown
knows what is code. So its block parser walks the text once, and we follow it through the prose.
"""

import bisect
import re
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock

from generator.faults import BuildError
from generator.markup import equations
from generator.markup.cursor import Cursor, Step
from generator.markup.dialect import INTERRUPTS, new_parser, slashes, underlined_heading
from generator.markup.rules import RULES
from generator.markup.state import State

MAX_FAULTS = 200

_STARTS = re.compile("|".join(dict.fromkeys(re.escape(start) for start, _ in RULES)))
_RULES_AT = {  # by the first letter of their start
    letter: [(start, rule) for start, rule in RULES if start[0] == letter]
    for letter in {start[0] for start, _ in RULES}
}

BlockRule = Callable[[StateBlock, int, int, bool], bool]


def lift(state: State, text: str, line: int) -> tuple[str, list[int]]:
    """The text with gaps, and the line of the file where each of its lines stood."""
    lifter = _Lifter(state, text, line)
    if any(sign in text for sign in ("`", "~~~", "    ", "\t")):
        _walker().block.parse(text, _walker(), {"lifter": lifter}, [])
    else:  # there can be no code
        lifter.prose(0, len(text))
    lines = range(line, line + text.count("\n") + 2)
    origins = [each for each in lines if each not in lifter.joined]
    return "".join(lifter.parts) + text[lifter.done :], origins


class _Lifter:
    def __init__(self, state: State, text: str, line: int) -> None:
        self.at = Cursor(state, text, 0, line, 0)
        self.parts: list[str] = []  # the result, as far as `done`
        self.done = 0
        self.position = 0  # from where the next rule is tried
        self.faults = 0
        self.joined: set[int] = set()  # lines that vanished into a gap

    def prose(self, start: int, limit: int) -> None:
        """Tries the rules between these offsets. What starts there may end beyond."""
        self.position, self.at.limit = max(start, self.position), limit
        while found := _STARTS.search(self.at.text, self.position, limit):
            if self.faults >= MAX_FAULTS:
                return
            self.move(found.start())
            self.take(self._first_rule() or (found.start() + 1, ""))

    def move(self, start: int) -> None:
        self.at.line += self.at.text.count("\n", self.at.start, start)
        self.at.start = start

    def _first_rule(self) -> Step | None:
        at = self.at
        for start, rule in _RULES_AT[at.text[at.start]]:
            try:
                if at.text.startswith(start, at.start) and (step := rule(at)):
                    return step
            except BuildError as failure:
                at.state.document.faults += failure.faults
                self.faults += 1
                return at.start + len(start), at.state.gap("")
        return None

    def take(self, step: Step) -> None:
        self.position, gap = step
        if gap:
            at = self.at
            typed = at.text[at.start : self.position]
            at.state.typed.setdefault(gap, typed)
            self.parts += at.text[self.done : at.start], gap
            self.done = self.position
            if "\n" in typed:
                self.joined.update(range(at.line + 1, at.line + 1 + typed.count("\n")))


@cache
def _walker() -> MarkdownIt:
    parser = new_parser("").disable(["table", "reference"])  # to us they are paragraphs
    ruler = parser.block.ruler
    ruler.at("fence", _fence, {"alt": INTERRUPTS})
    ruler.at("slashes", _followed(slashes), {"alt": INTERRUPTS})
    ruler.at("heading", _followed(rules_block.heading), {"alt": INTERRUPTS})
    ruler.at("lheading", _followed(underlined_heading))
    ruler.at("paragraph", _followed(rules_block.paragraph))
    return parser


def _followed(rule: BlockRule) -> BlockRule:
    """Markdown's own rule, after which we lift from the lines that it took."""

    def followed(block: StateBlock, start: int, end: int, silent: bool) -> bool:
        if not (found := rule(block, start, end, silent)) or silent:
            return found
        lifter: _Lifter = block.env["lifter"]
        while True:
            lifter.prose(block.bMarks[start], block.eMarks[block.line - 1])
            if lifter.position <= block.eMarks[block.line - 1]:
                return True
            # A display or a comment ran on. Nothing in it is Markdown, and its last line is prose.
            start = bisect.bisect_left(block.eMarks, lifter.position)
            rules_block.paragraph(block, start, end, False)

    return followed


def _fence(block: StateBlock, start: int, end: int, silent: bool) -> bool:
    """GitHub's display: a fence in the language `math`."""
    found = rules_block.fence(block, start, end, silent)
    if found and not silent and block.tokens[-1].info.strip() == "math":
        lifter: _Lifter = block.env["lifter"]
        lifter.move(block.bMarks[start] + block.tShift[start])
        gap = equations.display(lifter.at.state, block.tokens[-1].content, lifter.at.line + 1)
        lifter.take((block.eMarks[block.line - 1], gap))
    return found
