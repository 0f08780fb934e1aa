"""What Babel knows of a language. It is slow to load, so callers keep its answers."""

from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import babel

_PLURAL_FORMS = ("zero", "one", "two", "few", "many", "other")


class Locale(NamedTuple):
    name: str  # the language's own
    direction: str
    numbers: dict[str, Any]  # fields of a `Language`


def read_locale(code: str) -> Locale:
    """Raises `LookupError` for a code that is no language."""
    from babel import numbers

    if not (locale := _parsed(code)):
        raise LookupError(code)
    forms: list[str] = [locale.plural_form(n) for n in range(200)]
    order = [form for form in _PLURAL_FORMS if form in forms]
    name = locale.display_name or code
    return Locale(
        name[0].upper() + name[1:],
        locale.text_direction,
        {
            "decimal": numbers.get_decimal_symbol(locale),
            "group": numbers.get_group_symbol(locale),
            "percent": locale.percent_formats[None].suffix[0] or "%",
            "plurals": [order.index(form) for form in forms],
        },
    )


@cache
def is_language(code: str) -> bool:
    """In all its parts. Babel settles for less: it would read "to-do" as Tongan."""
    if not (locale := _parsed(code)):
        return False
    known = {part.lower() for part in (locale.language, locale.script, locale.territory) if part}
    return set(code.split("-")) <= known


def _parsed(code: str) -> "babel.Locale | None":
    import babel

    try:
        return babel.Locale.parse(code, sep="-")
    except (babel.UnknownLocaleError, ValueError):
        return None
