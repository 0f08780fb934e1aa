"""From Markdown's tokens to HTML with gaps."""

import re

from markdown_it.token import Token

from generator.markup import habits, headings
from generator.markup.blocks import write_block
from generator.markup.dialect import markdown
from generator.markup.inline import Inline
from generator.markup.kinds import normal_label
from generator.markup.pieces import GAP, OPEN, Aside, Code, Label
from generator.markup.state import State
from generator.markup.tags import pair_tags
from generator.markup.tree import Tree

_BOXES = {"[ ] ": "☐", "[x] ": "☑"}


class Writer:
    def __init__(self, state: State, quotes: str, tied: list[str], body: Tree) -> None:
        self.state, self.parser = state, markdown(quotes)
        self.tree = self.body = body  # the abstract may use the body's notes
        self.inline = Inline(state, tied, self._mark)
        self.waiting: list[tuple[Tree, Token]] = []  # notes referred to, and not yet placed

    def write(self, tree: Tree) -> str:
        self.tree = tree
        headings.arrange(tree)
        return self.blocks(tree.tokens, with_notes=True)

    def title(self, heading: Token) -> str:
        """As typed, like a title in the front matter: its quotes and spaces are left alone."""
        [text] = markdown("").parseInline(heading.content, self.tree.environment)
        pair_tags([text])
        headings.take_attributes(text)
        self.state.document.top = headings.anchor(self.state, text)
        untied = Inline(self.state, [], self._mark)
        return untied.render(text.children or [], 0, [self.tree.line(heading)])

    def phrase(self, text: str, line: int) -> str:
        """Lifted Markdown that makes no paragraph, such as the title of a block."""
        tokens = self.parser.parseInline(text, self.tree.environment)
        pair_tags(tokens)
        return self.inline.render(tokens[0].children or [], 0, [line])

    def blocks(self, tokens: list[Token], with_notes: bool = False) -> str:
        """`with_notes`: a note follows the paragraph that refers to it. Otherwise it waits."""
        parts: list[str] = []
        for index, token in enumerate(tokens):
            parts.append(self._token(tokens, index))
            if self.waiting and with_notes and token.level == 0 and token.nesting <= 0:
                parts.append(self._waiting_notes())
        return "".join(parts)

    def _token(self, tokens: list[Token], index: int) -> str:
        token = tokens[index]
        match token.type:
            case "paragraph_open" if self._is_no_paragraph(tokens[index + 1].content):
                token.hidden = tokens[index + 2].hidden = True
            case "inline":
                row = token.map[0] if token.map else 0
                html = self.inline.render(token.children or [], row, self.tree.origins)
                if (before := tokens[index - 1]).type == "heading_open":
                    return self._heading(before.tag, token, html)
                return html
            case "list_item_open" if index + 2 < len(tokens):
                _tick(tokens[index + 2])
            case "heading_open" | "heading_close":
                return ""
            case "block_start":
                return write_block(self, token)
            case "fence" | "code_block":
                return self._code(token)
            case "table_open":
                return '<div class="scroll"><table>'
            case "table_close":
                return "</table></div>\n"
        return self.parser.renderer.renderToken(tokens, index, self.parser.options, {})  # type: ignore[attr-defined]

    def _code(self, token: Token) -> str:
        line = self.tree.line(token)
        for message in habits.in_fence(token.info):
            self.state.warn(line, message)
        if token.meta.get("is_indented_html"):
            message = "indented HTML after a blank line is shown as code; remove either"
            self.state.warn(line, message)
        language = re.search(r"[\w+#-]+", token.info)
        text = self.state.as_typed(token.content)
        return self.state.gap(Code(text, language[0] if language else ""))

    def _is_no_paragraph(self, text: str) -> bool:
        """It holds nothing but comments, definitions of macros, and `<pre>`."""
        if not text.startswith(OPEN) or GAP.sub("", text).strip():
            return False
        pieces = map(self.state.document.piece, GAP.findall(text))
        return all(piece == "" or isinstance(piece, Code) for piece in pieces)

    def _heading(self, tag: str, text: Token, html: str) -> str:
        anchor, number = headings.anchor(self.state, text), text.meta.get("number", "")
        if name := text.meta.get("id"):
            label = Label("section", anchor, number, "" if number else html)
            if normal_label(name).startswith("sec:") or anchor == name:
                self.state.label(self.tree.line(text), name, label)
        html = f'<span class="section-number">{number}</span> {html}' if number else html
        self.state.document.headings.append((int(tag[1]), anchor, html))
        if text.meta.get("heads_works"):
            self.state.document.works_heading = f'<h2 id="{anchor}">{html}</h2>'
            return ""
        return f'<{tag} id="{anchor}">{html}</{tag}>\n'

    def _mark(self, token: Token, line: int) -> str:
        """`[^1]`, or `^[a note in place]`. Notes are numbered as they are first referred to."""
        if (label := token.meta.get("label")) is None:
            text = self.tree.environment["footnotes"]["list"][token.meta["id"]]["content"]
            tree, note = self.tree, Token("note", "", 0, content=text, meta={"line": line})
        else:
            tree = self.tree if label in self.tree.notes else self.body
            if label not in tree.notes:
                return self.state.fault(line, f'unknown note "{label}"; add a line [^{label}]: …')
            note = tree.notes[label]
        if "number" not in note.meta:
            self.state.counts["note"] += 1
            note.meta["number"] = self.state.counts["note"]
            self.waiting.append((tree, note))
        number = note.meta["number"]
        link = f'<a href="#note:{number}" role="doc-noteref">{number}</a>'
        return self.state.gap(Aside(f'<sup class="note-mark">{link}</sup>'))

    def _waiting_notes(self) -> str:
        html, here = "", self.tree
        while self.waiting:
            self.tree, note = self.waiting.pop(0)
            if note.children is None:
                content = f"<p>{self.phrase(note.content, note.meta['line'])}</p>\n"
            else:
                content = self.blocks(note.children)
            number = note.meta["number"]
            html += f'<div class="note" role="note" id="note:{number}"><sup>{number}</sup>'
            html += f"{content}</div>\n"
        self.tree = here
        return self.state.gap(Aside(html))

    def warn_of_unused_notes(self, tree: Tree) -> None:
        for label, note in tree.notes.items():
            if "number" not in note.meta:
                message = f'nothing refers to the note "{label}"; it is left out'
                self.state.warn(tree.line(note), message)


def _tick(item: Token) -> None:
    """GitHub's list of tasks."""
    if not item.children or (text := item.children[0]).type != "text":
        return
    if box := _BOXES.get(text.content[:4].lower()):
        text.content = box + text.content[3:]
