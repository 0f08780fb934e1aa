"""A `.bib` file as people keep it. An entry is read only when it is cited, so no other can fail."""

import calendar
import re
from bisect import bisect_left
from collections.abc import Container
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from generator.faults import BuildError, Fault, Place, error

MAX_FIELD = 200_000  # letters, which three thousand authors do not reach

# BibTeX has no comments, but everybody writes them: between entries, and after `%` between fields.
_START = re.compile(r"^[ \t]*%.*|@[ \t]*([A-Za-z]+)\s*([{(])\s*([^\s,={}]*)", re.MULTILINE)
_BLANK = r"(?:\s|%.*)*+"
_FIELD = re.compile(rf"{_BLANK}(?:,{_BLANK})*+(?:([^\s=,{{}}()\"#]+){_BLANK}={_BLANK}|(?=[}})]))")
_WORD = re.compile(r"[^\s,#{}()\"%]+")
_JOIN = re.compile(rf"{_BLANK}#{_BLANK}")
_DELIMITER = re.compile(r'[{}]|(?<!\\)"')
_NEXT = re.compile(r"\n@[A-Za-z]+\s*[{(]\s*[^\s,={}]+\s*,")  # in a value, it tells of an open brace
_MONTHS = {name.lower() for name in [*calendar.month_name, *calendar.month_abbr, "Sept"]}


@dataclass(frozen=True)
class Entry:
    key: str
    kind: str
    place: Place
    fields: dict[str, str]  # in TeX, by lower-case name


def work_id(key: str) -> str:
    """What pandoc knows an entry by, since a key may hold any sign."""
    return f"w{key.encode().hex()}"


def _letters(title: str) -> str:
    return re.sub(r"\W", "", title).lower()


class Bibtex:
    def __init__(self, file: str, text: str) -> None:
        self.file, self.text = file, text
        self.warnings: list[Fault] = []
        self.starts: dict[str, list[tuple[str, int]]] = {}  # each key's kind and first field
        self._strings: dict[str, list[int]] = {}  # where each is defined
        self._defined: dict[int, str] = {}
        self._preambles: list[int] = []
        position = 0
        while found := _START.search(text, position):
            kind, position = (found[1] or "").lower(), found.end()
            if kind == "comment":
                position = self._closer(found.start(2)) or position
            elif kind == "preamble":
                self._preambles.append(found.start(3))
            elif kind == "string":
                self._strings.setdefault(found[3].lower(), []).append(found.start(3))
            elif kind:
                self.starts.setdefault(found[3], []).append((kind, position))

    @cached_property
    def preamble(self) -> str:
        """Of one that cannot be read, the commands will be reported where they are used."""
        parts = []
        for start in self._preambles:
            with suppress(BuildError):
                parts.append(self._value(start)[0])
        return "\n".join(parts)

    def find(self, key: str) -> str | None:
        """BibTeX ignores case where one entry names another."""
        return key if key in self.starts else self._by_lower_case.get(key.lower())

    @cached_property
    def _by_lower_case(self) -> dict[str, str]:
        return {key.lower(): key for key in self.starts}

    def entry(self, key: str, wanted: Container[str]) -> Entry:
        """With the fields of these names. The others need only be closed."""
        first, *others = (
            Entry(key, kind, self._place(start), self._fields(start, wanted))
            for kind, start in self.starts[key]
        )
        for other in others:
            earlier = f"the entry at line {first.place.line}"
            if _letters(other.fields.get("title", "")) != _letters(first.fields.get("title", "")):
                raise error(other.place, f'{earlier} has the key "{key}" too; rename one of them')
            if (other.kind, other.fields) != (first.kind, first.fields):
                self._warn(other.place, f"{key}: {earlier} differs, and is the one used; keep one")
        return first

    def _place(self, position: int) -> Place:
        return Place(self.file, bisect_left(self._line_ends, position) + 1)

    @cached_property
    def _line_ends(self) -> list[int]:
        return [found.start() for found in re.finditer("\n", self.text)]

    def _warn(self, place: Place, message: str) -> None:
        self.warnings.append(Fault(place, message, warning=True))

    def _fields(self, position: int, wanted: Container[str]) -> dict[str, str]:
        fields: dict[str, str] = {}
        while (found := _FIELD.match(self.text, position)) and found[1]:
            warned = len(self.warnings)
            value, position = self._value(found.end())
            if found[1].lower() not in wanted:
                del self.warnings[warned:]
            elif fields.setdefault(found[1].lower(), value) != value:
                self._warn(self._place(found.end()), f"a second {found[1]} is left out; keep one")
        if not found:
            advice = "write name = {value}, with a comma after each and a } after the last"
            raise error(self._place(position), f"bad BibTeX after this field; {advice}")
        return {name: value.strip() for name, value in fields.items() if value.strip()}

    def _value(self, position: int) -> tuple[str, int]:
        """Its parts joined, and where it ends."""
        value = ""
        while True:
            if word := _WORD.match(self.text, position):
                value, end = value + self._named(word[0], position), word.end()
            elif (end := self._closer(position)) and not _NEXT.search(self.text, position, end):
                value += re.sub(r"\s+", " ", self.text[position + 1 : end - 1])
            else:
                advice = "put it in braces, and close each brace in it"
                raise error(self._place(position), f"bad BibTeX in this value; {advice}")
            if not (join := _JOIN.match(self.text, end)):
                return value, end
            position = join.end()

    def _closer(self, start: int) -> int:
        """Just past what closes the brace or the quote at `start`; 0 if nothing does."""
        if not (closer := {"{": "}", '"': '"'}.get(self.text[start : start + 1])):
            return 0
        depth = 0
        for found in _DELIMITER.finditer(self.text, start + 1):
            if depth == 0 and found[0] == closer:
                return found.end()
            depth += (found[0] == "{") - (found[0] == "}")
        return 0

    def _named(self, word: str, position: int) -> str:
        """A number, a month, or what a @string has defined."""
        earlier = [start for start in self._strings.get(word.lower(), ()) if start < position]
        if earlier and (definition := _FIELD.match(self.text, earlier[-1])) and definition[1]:
            if earlier[-1] not in self._defined:
                self._defined[earlier[-1]] = ""  # while it is read, since it may name itself
                self._defined[earlier[-1]] = self._value(definition.end())[0][:MAX_FIELD]
            return self._defined[earlier[-1]]
        if not word[0].isdigit() and word.lower() not in _MONTHS:
            self._warn(self._place(position), f'no @string defines "{word}"; write {{{word}}}')
        return word
