"""Dashes, and the spaces at which a line may not break."""

import re

from generator.markup.cursor import compiled
from generator.markup.pieces import CLOSE, GAP, OPEN, Citation, Reference
from generator.markup.state import State

# As TeX and most Markdown tools read them, but never the start of an --option.
_DASHES = rf"(?<=[^-|])(---)(?=[^-|])|(?<=\s)--(?=\s)|(?<=[\w)\]{CLOSE}])--(?=[\w(\[{OPEN}])"
# A gap and what touches it. Left alone, a browser may break the line even before a comma.
_CLINGING = re.compile(rf"([ \n~]?)((?:\w\xa0|[(„«“])?({GAP.pattern})(?:-\w+)?[,.;:!?)»”]*)")


def with_dashes(text: str) -> str:
    if "--" not in text:
        return text
    return compiled(_DASHES).sub(lambda dash: "—" if dash[1] else "–", text)


def tie_pattern(words: list[str]) -> re.Pattern[str]:
    """Finds the space after one of these short words, and the one before a dash."""
    before_dash = r"[ \n](?=[—–]\s)"
    if not words:
        return re.compile(f"(){before_dash}")
    return re.compile(rf"(?i)(?<![^\s(„«“])({'|'.join(map(re.escape, words))})[ \n]|{before_dash}")


def with_ties(text: str, pattern: re.Pattern[str]) -> str:
    return pattern.sub(lambda found: f"{found[1] or ''}\xa0", text)


def unbroken(state: State, html: str) -> str:
    """Keeps a formula with what touches it, and "[3]" or "(3)" with the word before."""

    def kept_together(found: re.Match[str]) -> str:
        space, rest, gap = found.groups()
        match state.document.piece(gap):
            case None if rest != gap:
                return f'{space}<span class="unbroken">{rest}</span>'
            case Citation(otherwise="") | Reference() if space == "~":  # TeX's tie
                return f"\xa0{rest}"
            case Citation() if space and state.typed[gap].startswith("[@"):
                return f"\xa0{rest}"
            case Reference(label=label, bare=bare) if space and (bare or label.startswith("eq")):
                return f"\xa0{rest}"
        return found[0]

    return _CLINGING.sub(kept_together, html) if OPEN in html else html
