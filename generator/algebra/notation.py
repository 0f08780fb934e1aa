"""How groups and words are written. Free of NumPy, so that settings are checked at no cost."""

import ast
import math
import re

MAX_ORDER = 1000
MAX_WORD_LENGTH = 200

# "x", "y", the product of two words, or a word and its exponent.
Word = str | tuple["Word", "Word | int"]


def parse_group(name: str) -> list[tuple[str, int]]:
    """The direct factors of a group: "Z2xS3" is [("Z", 2), ("S", 3)]."""
    factors = []
    for part in map(str.strip, re.split("[x×]", name)):
        if not re.fullmatch(r"[ZDSA][1-9][0-9]{0,17}|Q8", part):
            raise ValueError(
                f'unknown group "{name}"; write Zn, Dn, Sn, An, Q8 or a product such as "Z2xS3"'
            )
        if part in ("D1", "D2"):
            raise ValueError(f'"{part}" has no polygon to act on; write "Z2" or "Z2xZ2"')
        factors.append((part[0], int(part[1:])))
    if math.prod(_order(*factor) for factor in factors) > MAX_ORDER:
        raise ValueError(f'the order of "{name}" is over the limit of {MAX_ORDER:,}')
    return factors


def group_order(name: str) -> int:
    return math.prod(_order(*factor) for factor in parse_group(name))


def _order(family: str, n: int) -> int:
    arrangements = math.factorial(min(n, 20))  # 20! is past any limit already
    return {"Z": n, "Q": n, "D": 2 * n, "S": arrangements, "A": max(arrangements // 2, 1)}[family]


def parse_word(text: str) -> Word:
    """The tree of a word in x and y, such as "x*y*x^-1" or "(x*y)^2"."""
    if len(text) > MAX_WORD_LENGTH:
        raise ValueError(f"the word is over the limit of {MAX_WORD_LENGTH} characters")
    python = text.strip().replace("^", "**").replace("−", "-")
    try:
        return _word(ast.parse(python, mode="eval").body)
    except (SyntaxError, ValueError):
        raise ValueError(
            f'cannot read the word "{text}"; join x and y with * and ^, as in "x*y*x^-1"'
        ) from None


def _word(node: ast.expr) -> Word:
    match node:
        case ast.Name(id="x" | "y" as letter):
            return letter
        case ast.BinOp(left, ast.Mult(), right):
            return _word(left), _word(right)
        case ast.BinOp(base, ast.Pow(), exponent):
            return _word(base), int(ast.unparse(exponent))
    raise ValueError
