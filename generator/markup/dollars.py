"""Tells inline maths from prices and shell variables."""

import re
from typing import Literal

from generator.markup import equations
from generator.markup.cursor import Cursor, Step, compiled

# Up to the next dollar. A formula may go on to the next line, but not to the next block.
_PAIR = (
    r"\$((?:[^$\\\n`]++|\\(?:text\w*|mbox)\{[^{}\n]*\}|\\[\s\S]"
    r"|\n(?![ \t>]*(?:\n|#+[ ]|\|[ ]|///)))++)\$"
)
_TEX = r"\\[a-zA-Z{|]|[_^=]"
_COMMAND = r"\\[a-zA-Z]"
_WORD = r"(?<![\\\w])(?!(?:sin|cos|tan|log|exp|min|max|mod|det|dim|gcd)h?\b)[^\W\d_]{3,}+(?!\()"
_DOUBT = (
    'cannot tell whether "{}" is maths, so it is shown as typed; '
    r"write maths as \( … \), or a dollar sign as \$"
)


def github_maths(at: Cursor) -> Step | None:
    """GitHub's $`x`$."""
    if not (found := at.match(r"\$`([^`\n]+)`\$")):
        return None
    return found.end(), equations.inline(at.state, found[1], at.line)


def inline_maths(at: Cursor) -> Step | None:
    """`$x$`. Otherwise only this dollar is passed over: the next one may open a formula."""
    if not (found := at.match(_PAIR)):
        return None
    before = at.text[max(at.start - 2, 0) : at.start]
    after = at.text[found.end() : found.end() + 2]
    tex = at.unquoted(found[1])
    uncommented = re.sub(r"(?<![\\\d])%.*\n", "\n", tex) if "%" in tex else tex
    match _judge(before, uncommented, after):
        case "maths":
            return found.end(), equations.inline(at.state, tex, at.line)
        case "doubtful":
            at.state.warn(at.line, _DOUBT.format(" ".join(found[0].split())[:60]))
    return None


def _judge(before: str, inner: str, after: str) -> Literal["maths", "text", "doubtful"]:
    """`inner` stands between two dollars, with a little of what is `before` and `after` them."""
    is_tex = _has(_TEX, inner)
    is_padded = inner[0].isspace() or (inner[-1].isspace() and inner[-2:] != "\\ ")
    if is_tex and not (is_padded or "\n" in inner or after[:1].isalnum()):
        return "maths"

    # Whether the second dollar looks like the start of something: "… and $10", "($x$)".
    reopens = _has(r"[\s(\[/,;:~*–—-]$", inner) and _has(r"^[\w\\{]|^\.\d", after)
    if reopens and _has(r"^[A-Z_]{3,}\b|^\{[A-Z_]{3,}\}", inner):  # $HOME/$USER
        return "text"
    if _opens_a_price(inner, after, reopens) or _ends_a_price(before, inner):
        return "text"

    has_word, has_command = _has(_WORD, inner), _has(_COMMAND, inner)
    if _has(r"\n[ \t]*(?:[-*+]|\d+[.)]) ", inner) and has_word and not has_command:
        return "doubtful"  # two items of a list
    if not is_padded:
        is_doubtful = after[:1].isdigit() and has_word and not is_tex
    elif is_tex:
        is_prose = _has(rf"{_WORD}\s+{_WORD}", re.sub(r"\{[^{}]*\}", "", inner))
        is_doubtful = is_prose or (reopens and not has_command and not inner[0].isspace())
    else:
        is_doubtful = reopens or has_word or _has(r"\b[^\W\d]{2}\s+\w|^\s*\|[^|]*$", inner)
    return "doubtful" if is_doubtful else "maths"


def _opens_a_price(inner: str, after: str, reopens: bool) -> bool:
    """Whether the first dollar is that of "$5"."""
    if not _has(r"^ ?[.-]?\d", inner) or _has(_COMMAND, inner):
        return False
    if reopens:  # $5 and $6
        return True
    if _has(_TEX, inner):
        return False
    is_sentence = _has(rf"{_WORD}|\n[ \t]*[-*+] |\b[^\W\d]{{2}} [\dA-Z]", inner)
    if is_sentence and _has(r"(?s)^\S.*(?:\s|\s[\d.,]+|\b[A-Z]{2})$", inner):  # … or 4$, … in US$
        return True
    return _has(r"\D\s$", inner) and _has(r"[^\W\d]", inner) and _has(r"^ ?\d", after)  # $ 5 or $ 6


def _ends_a_price(before: str, inner: str) -> bool:
    """Whether the first dollar is that of "5$", or of "Cost ($)"."""
    if _has(_TEX, inner):
        return False
    if _has(r"^[)\]]|^[.,;:!?]\s|^[\s|,/]+$", inner):
        return True
    follows_amount = _has(r"\d\s?$", before) and _has(r"^[\s,/–-]", inner)
    return follows_amount and _has(rf"{_WORD}|[^\s\d]\s+\d[\d.,]*\s?$|^[/–-]\d+$", inner)


def _has(pattern: str, text: str) -> bool:
    return compiled(pattern).search(text) is not None
