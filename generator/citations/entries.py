"""The cited entries, written again as plain biblatex that pandoc cannot misread."""

import calendar
import re
from dataclasses import replace

from generator.cache import Cache
from generator.citations import tex
from generator.citations.bibtex import Bibtex, Entry, work_id
from generator.faults import Fault, collecting, error, raise_unless_warnings

_NAMES = {"author", "editor", "translator", "bookauthor", "editora", "holder"}
_VERBATIM = {"url", "doi", "eprint"}
_BODIES = {"publisher", "school", "institution", "organization", "howpublished"}
_PARENTS = ("crossref", "xdata")
_NOTES = ("howpublished", "note", "addendum")
_VENUES = ("journal", "journaltitle", "booktitle", "publisher", "volume", "pages", *_NOTES)
# Others, such as `file`, `abstract` and `annote`, are the author's own business.
_PRINTED = {*_NAMES, *_VERBATIM, *_PARENTS, *_VENUES, "editortype", "editoratype", "entrysubtype"}
_PRINTED |= {f"{of}{part}" for of in ("", "book", "main") for part in ("title", "subtitle")}
_PRINTED |= {"titleaddon", "shorttitle", "journalsubtitle", "shortjournal", "eventtitle", "series"}
_PRINTED |= {"year", "month", "date", "origdate", "urldate", "pubstate", "edition", "version"}
_PRINTED |= {"number", "issue", "eid", "part", "volumes", "chapter", "pagetotal", "type", "langid"}
_PRINTED |= {*_BODIES, "address", "location", "venue", "isbn"}
_PRINTED |= {"issn", "eprinttype", "archiveprefix", "shorthand"}

_ARXIV_ID = r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})(?!\d)"
_ARXIV = re.compile(rf"(?i:arxiv(?:\.org/(?:abs|pdf)/|[:. ]+)|\babs/){_ARXIV_ID}")
_MONTHS = {name.lower(): str(number) for number, name in enumerate(calendar.month_abbr) if name}
_WORDS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")
_ORDINALS = {word: str(number) for number, word in enumerate(_WORDS, 1)}
# BibTeX's kinds that say what a work is, biblatex's words for them, and our strings for both.
_GENRES = {"phdthesis": "phd_thesis", "mastersthesis": "masters_thesis", "techreport": "report"}
_GENRES |= {"phd": "phd_thesis", "mathesis": "masters_thesis"}


def prepare(bibtex: Bibtex, keys: list[str], cache: Cache) -> tuple[dict[str, Entry], list[Fault]]:
    """These entries and their parents, and the warnings."""
    faults: list[Fault] = []
    entries, pending, macros = {}, list(keys), tex.macros(bibtex.preamble)
    bibtex.warnings.clear()
    for key in pending:
        with collecting(faults):
            entries[key] = entry = _tidied(bibtex.entry(key, _PRINTED), macros, faults)
            faults += _find_parents(bibtex, entry)
            pending += [parent for parent in parents(entry) if parent not in pending]
    warnings = raise_unless_warnings(faults + bibtex.warnings)
    return entries, warnings + _drop_unknown_commands(entries, cache)


def parents(entry: Entry) -> list[str]:
    """The keys of those that a prepared entry takes fields from."""
    return [key for name in _PARENTS for key in entry.fields.get(name, "").split(",") if key]


def _find_parents(bibtex: Bibtex, entry: Entry) -> list[Fault]:
    """Spells their keys as their own entries do, and warns of those that are missing."""
    warnings = []
    for name in _PARENTS:
        if name in entry.fields:
            found = {key: bibtex.find(key) for key in map(str.strip, entry.fields[name].split(","))}
            missing = [key for key in found if not found[key]]
            warnings += [_warning(entry, f'its {name} "{k}" is not in the file') for k in missing]
            entry.fields[name] = ",".join(filter(None, found.values()))
    return warnings


def _drop_unknown_commands(entries: dict[str, Entry], cache: Cache) -> list[Fault]:
    warnings = []
    used = {key: tex.commands(" ".join(entry.fields.values())) for key, entry in entries.items()}
    unknown = tex.unknown_among(sorted(set().union(*used.values())), cache)
    for key, entry in entries.items():
        if not (commands := used[key] & unknown):
            continue
        for name in sorted(commands):
            warnings.append(_warning(entry, f"unknown command \\{name}; define it in a @preamble"))
        for name in entry.fields.keys() - _VERBATIM:
            entry.fields[name] = tex.as_text(entry.fields[name], unknown)
    return warnings


def _warning(entry: Entry, message: str) -> Fault:
    return Fault(entry.place, f"{entry.key}: {message}", warning=True)


def _tidied(entry: Entry, macros: dict[str, tex.Macro], faults: list[Fault]) -> Entry:
    fields = dict(entry.fields)
    try:
        if "\ufffd" in "".join(fields.values()):
            raise ValueError("this entry is not UTF-8; save the file as UTF-8")
        for name, value in fields.items():
            if name not in _PARENTS:
                fields[name] = tex.address(value) if name in _VERBATIM else tex.tidy(value, macros)
    except ValueError as failure:
        raise error(entry.place, f"{entry.key}: {failure}") from None
    for name in sorted(_NAMES & fields.keys()):
        fields[name] = re.sub(r" AND | And ", " and ", fields[name])
        fields[name] = re.sub(r",? (and )?\{?et\.?[ ~]al\.?\}?$", " and others", fields[name])
        if _has_commas_between(fields[name]):
            faults.append(_warning(entry, f'join the {name}s with "and", not commas'))
            fields[name] = f"{{{fields[name].replace(' and others', ' et al.')}}}"
    # To biblatex, "John Wiley and Sons" is a list of two.
    for name in _BODIES & fields.keys():
        fields[name] = fields[name].replace(" and ", " {and} ")
    _tidy_numbers(fields)
    return replace(entry, fields=fields | _links(fields))


def _tidy_numbers(fields: dict[str, str]) -> None:
    if "eid" in fields:  # an article's number, which pandoc would drop
        fields.setdefault("pages", fields["eid"])
    if "year" in fields:
        fields["year"] = re.sub("[{}]", "", fields["year"]).replace("--", "–")
    if month := re.sub(r"[{}]", "", fields.pop("month", "")).lower():
        fields["month"] = _MONTHS.get(month[:3], month if month.isdigit() else "")
    if edition := re.sub(r"(?i)[ ~]*\b(edition|edn?\.?)$", "", fields.get("edition", "")):
        number = re.sub(r"(?<=\d)(st|nd|rd|th)$", "", edition.strip("{}.").lower())
        fields["edition"] = number if number.isdigit() else _ORDINALS.get(number, edition)


def _has_commas_between(names: str) -> bool:
    """As in "A. One, B. Two and C. Three". A name has at most "Last, Jr., First"."""
    while (outside := re.sub(r"\{[^{}]*\}", "x", names)) != names:
        names = outside
    parts = [name.strip(", ").split(",") for name in names.split(" and ") if "=" not in name]
    return any(len(name) > 3 or (len(name) == 3 and len(name[1].split()) > 1) for name in parts)


def _links(fields: dict[str, str]) -> dict[str, str]:
    """`url`, `doi` and the arXiv number, from wherever they were put."""
    eprint, url = fields.get("eprint", ""), fields.get("url", "")
    others = " ".join(fields.get(name, "") for name in _VENUES)
    is_arxiv = fields.get("eprinttype", fields.get("archiveprefix", "arxiv")).lower() == "arxiv"
    arxiv = _ARXIV.search(f"arXiv:{eprint} {others}" if is_arxiv else others)
    doi = re.search(r"10\.\d+/\S+", fields.get("doi", ""))
    links = [
        *re.findall(r"https?://\S+", re.sub(r"^www\.", "https://www.", url)),
        *([f"https://arxiv.org/abs/{arxiv[1]}"] if arxiv else []),
        *tex.addresses(f"{eprint} {others}"),
    ]
    return {
        "url": links[0] if links else "",
        "doi": doi[0] if doi else "",
        # pandoc would make an address of it, as it rightly does for PubMed and JSTOR.
        "eprint": "" if links else eprint,
        "arxiv": arxiv[1] if arxiv and arxiv[1] not in others else "",
    }


def written(entry: Entry, strings: dict[str, str], ours: bool) -> str:
    """`ours` tells whether it is for one of our styles, which show titles as they were typed."""
    fields = {"options": "useprefix=true"} | entry.fields
    if genre := _GENRES.get(fields.get("type", entry.kind).lower()):
        fields["type"] = strings[genre]
    for name in filter(fields.get, _PARENTS):
        fields[name] = ",".join(map(work_id, fields[name].split(",")))
    # pandoc changes the case of titles that it takes for English.
    if ours or not re.search("[a-z]{3}", fields.get("title", "")):
        fields["langid"] = "latin"
    if (arxiv := fields.pop("arxiv")) and ours:
        is_linked = arxiv in fields["url"] and not fields["doi"]
        link = "" if is_linked else f"\\href{{https://arxiv.org/abs/{arxiv}}}"
        fields["note"] = ", ".join(filter(None, [f"{link}{{arXiv:{arxiv}}}", fields.get("note")]))
    lines = "".join(f"{name} = {{{value}}},\n" for name, value in fields.items() if value)
    kind = "misc" if entry.kind == "periodical" else entry.kind  # or pandoc drops its note
    return f"@{kind}{{{work_id(entry.key)},\n{lines}}}\n"
