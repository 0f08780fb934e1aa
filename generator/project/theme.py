"""Templates, assets and interface text: the packaged files, or the project's own in their place."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from generator.cache import Cache, digest
from generator.faults import Place, error
from generator.files import read_data, read_source, relative, walk
from generator.installation import SHIPPED, fingerprint
from generator.language import Language
from generator.project.locales import Locale, read_locale
from generator.tables import Toml


class Theme:
    def __init__(self, root: Path, cache: Cache) -> None:
        self.cache = cache
        self.homes = {  # of each file: the project's folder, or else ours
            relative(path, home): home
            for home in (SHIPPED, root)
            for folder in ("templates", "assets")
            for path in walk(home / folder)
        }
        files = sorted(self.homes)
        self.key = digest(fingerprint(), files, *map(self.data, files))
        self._strings: dict[str, dict[str, Any]] = {}
        self._locales: dict[str, Locale] = {}

    def text(self, file: str) -> str:
        return read_source(self.homes[file], file)

    def data(self, file: str) -> bytes:
        return read_data(self.homes[file] / file)

    def strings(self, language: str) -> dict[str, Any]:
        """Interface text. What a language's file lacks is taken from the English one."""
        if language not in self._strings:
            strings: dict[str, Any] = {}
            for code in dict.fromkeys(("en", language.partition("-")[0], language)):
                file = f"templates/strings/{code}.toml"
                for home in dict.fromkeys((SHIPPED, self.homes.get(file, SHIPPED))):
                    if (home / file).is_file():
                        toml = Toml(file, read_source(home, file))
                        strings = _merged(strings, toml.load(), toml.place)
            self._strings[language] = strings
        return self._strings[language]

    def language(self, code: str, labels: dict[str, str] | None = None) -> Language:
        return Language(code, labels=labels or {}, **self._locale(code).numbers)

    def language_name(self, code: str) -> str:
        return self._locale(code).name

    def direction(self, code: str) -> str:
        return self._locale(code).direction

    def _locale(self, code: str) -> Locale:
        if code not in self._locales:
            key = ("locale", fingerprint(), code)
            self._locales[code] = self.cache.memo(key, partial(read_locale, code))
        return self._locales[code]

    def check_language(self, code: str, place: Place) -> None:
        try:
            self.language(code)
        except LookupError:
            message = f'"{code}" is not a language; name the file by a code, such as en.md or pl.md'
            raise error(place, message) from None


def _merged(
    old: dict[str, Any], new: dict[str, Any], place: Callable[..., Place]
) -> dict[str, Any]:
    """A string must be of the kind that it replaces. Keys of the author's own may be anything."""
    merged = old | new
    for key in new:
        if key not in old:
            continue
        if problem := _misfit(key, old[key], new[key]):
            raise error(place(key), f"{key}: {problem}")
        if isinstance(new[key], dict):
            merged[key] = _merged(old[key], new[key], partial(place, key))
    return merged


def _misfit(key: str, old: Any, new: Any) -> str:
    if isinstance(old, dict):
        return "" if isinstance(new, dict) else f"write a table: a line [{key}], and then its keys"
    if isinstance(old, list):
        is_words = isinstance(new, list) and all(isinstance(word, str) for word in new)
        return "" if is_words else 'write a list of words: ["a", "i"]'
    if not isinstance(new, str):
        return "write text in quotes"
    if key == "quotes" and len(new) not in (0, 4):
        return 'write four marks, the double pair and then the single one: "“”‘’"'
    try:
        if "{}" in old:
            new.format(*["1"] * old.count("{}"))
    except (LookupError, ValueError, AttributeError):
        return f'write {{}} where the value goes, as in "{old}"'
    return ""
