"""Packs an article's widgets for the page, and draws them once from that very payload."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from generator.browser import runtime, toolchain
from generator.faults import BuildError, Fault, Place
from generator.language import Language

SECONDS_PER_VIEW = 10


def prerender(
    home: str,  # the article's folder, from the project
    widgets: dict[str, tuple[Place, list[Language]]],
    imports: dict[str, Place],  # every module that the code may import, in any state
    whole_stdlib: bool,
    wheels: list[Path],
    theme: dict[str, Any],  # its scripts and text, for prerender.js
    files: dict[str, bytes],
    results: bytes,  # packed
) -> object:
    contents = {f"/article/{name}": data for name, data in files.items()}
    # Figures that need no results start without them.
    parts = {"later-results": {"/results": results}, "article": contents}
    own = {name: runtime.script(name, part).decode() for name, part in parts.items()}
    shared = [part.read_text("utf-8") for part in runtime.parts(whole_stdlib, wheels)]
    views = [(name, language) for name, (_, shown) in widgets.items() for language in shown]
    questions = [{"module": module} for module in imports] + [
        {"name": name, "language": language.settings(), "values": {}, "linked": [], "patient": True}
        for name, language in views
    ]
    job = {"parts": [*own.values(), *shared], "questions": questions, "seconds": SECONDS_PER_VIEW}
    job["d3"] = toolchain.D3
    job["sources"] = [data.decode() for name, data in files.items() if name.endswith(".py")]
    answers = json.loads(toolchain.run("prerender.js", json.dumps(job | theme).encode()))

    places = [*imports.values(), *(widgets[name][0] for name, _ in views)]
    failures = zip(places, answers, strict=False)  # the answers end at one that never came
    if faults := [_fault(home, at, a["error"]) for at, a in failures if "error" in a]:
        raise BuildError(*faults)
    drawn: dict[str, dict[str, object]] = {name: {} for name in widgets}
    for (name, language), answer in zip(views, answers[len(imports) :], strict=True):
        drawn[name][language.code] = answer
    if faults := [*_disagreements(places[len(imports) :], answers[len(imports) :])]:
        raise BuildError(*dict.fromkeys(faults))
    return {"scripts": own, "drawn": drawn}


def _disagreements(places: list[Place], views: list[dict[str, Any]]) -> Iterator[Fault]:
    """Figures that follow one value must start from one."""
    defaults: dict[str, str] = {}
    for place, view in zip(places, views, strict=True):
        for name, default in view["shared"]:
            if (first := defaults.setdefault(name, default)) != default:
                message = f'the shared control "{name}" starts at {default} here, and at {first}'
                yield Fault(place, f"{message} in an earlier widget; give both one default")


def _fault(home: str, place: Place, error: dict[str, Any]) -> Fault:
    if error.get("line"):
        place = Place(f"{home}/{error['file']}", error["line"])
    # NumPy takes a file that it cannot find for an address.
    if error.get("module") == "urllib.request" or error["message"].startswith("FileNotFound"):
        return Fault(
            place, 'no such file in the page; name it in a string, as in open("points.csv")'
        )
    if error.get("module"):
        advice = "move this work to analysis.py, or list a wheel for Pyodide in site.toml"
        return Fault(place, f'the browser\'s Python has no module "{error["module"]}"; {advice}')
    return Fault(place, error["message"])
