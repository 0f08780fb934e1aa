"""Code as HTML. Pygments is imported only for code that the cache lacks."""

from functools import cache
from html import escape
from typing import Any


def highlight(code: str, language: str) -> str:
    """`language` is a name or a file's suffix. Code in an unknown one is left plain."""
    import pygments

    lexer = _lexer(language or "text")
    html = pygments.highlight(code, lexer, _formatter()) if lexer else escape(code)
    return f'<pre class="scroll" translate="no"><code>{html.rstrip()}</code></pre>\n'


@cache
def _lexer(language: str) -> Any:
    from pygments.lexers import get_lexer_by_name
    from pygments.util import ClassNotFound

    try:
        return get_lexer_by_name(language, stripnl=False)
    except ClassNotFound:
        return None


@cache
def _formatter() -> Any:
    from pygments.formatters.html import HtmlFormatter

    return HtmlFormatter(nowrap=True)
