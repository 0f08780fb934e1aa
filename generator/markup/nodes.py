"""YAML as nodes, not values: nodes know their lines, and `title: 1984` stays text."""

import re
from typing import Any

from generator.faults import BuildError, Place, error
from generator.markup.state import State

QUOTE_IT = "put such text in single quotes: title: 'A: b'"

Node = Any  # PyYAML's, which is imported only for a page that has front matter


class Yaml:
    def __init__(self, state: State, source: str, first_line: int) -> None:
        self.state, self.first_line = state, first_line
        self.source = re.sub(r"(?m)^[ \t\xa0]+", lambda m: " " * len(m[0].expandtabs(2)), source)
        self.key = ""  # the one being read, which a refusal names

    def pairs(self) -> list[tuple[Node, Node]]:
        """Each key and its value."""
        import yaml

        try:
            root = yaml.compose(self.source, yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError) as failure:
            mark = getattr(failure, "problem_mark", None)
            reason = getattr(failure, "problem", "it cannot be read")
            message = f"bad front matter: {reason}; if it holds a colon or a backslash, {QUOTE_IT}"
            place = Place(self.state.file, self.first_line + (mark.line if mark else 0))
            raise error(place, message) from None
        if root and not isinstance(root, yaml.MappingNode):
            message = "front matter is lines of key: value, such as title: Hello"
            raise error(Place(self.state.file, self.first_line), message)
        return root.value if root else []

    def line(self, node: Node) -> int:
        line = self.first_line + node.start_mark.line
        starts_below = getattr(node, "style", "") in ("|", ">")
        return line + 1 if starts_below else line

    def warn(self, node: Node, message: str) -> None:
        self.state.warn(self.line(node), message)

    def refusal(self, node: Node, message: str) -> BuildError:
        return error(Place(self.state.file, self.line(node)), f"{self.key}: {message}")

    def text(self, node: Node) -> str:
        typed = self.source[node.start_mark.index : node.end_mark.index]
        # In double quotes, YAML reads the start of \theta as a tab.
        escaped = re.match(r'(?s)"(?=.*\$)(?:[^\\]|\\[^a-zA-Z])*\\[a-zA-Z]', typed)
        if escaped or node.id != "scalar":
            raise self.refusal(node, f"YAML would alter it; {QUOTE_IT}")
        return node.value

    def prose(self, node: Node) -> str:
        """Text in which a leading ! or &, or a " #", is meant as typed."""
        is_unquoted = node.id == "scalar" and not node.style
        has_tag = self.source.startswith(("!", "&"), node.start_mark.index)
        has_comment = self.source.startswith(" #", node.end_mark.index)
        if is_unquoted and (has_tag or has_comment):
            raise self.refusal(node, f"YAML would alter it; {QUOTE_IT}")
        return self.text(node).strip()


def items(node: Node) -> list[Node]:
    """Those of a list, or else the node alone."""
    return node.value if node.id == "sequence" else [node]
