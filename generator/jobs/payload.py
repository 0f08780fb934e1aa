"""The job that packs what an article's widgets may have, says what that is, and draws them."""

from pathlib import Path
from typing import Any

from generator.browser.prerender import prerender
from generator.faults import BuildError, Fault, Place
from generator.files import read_data
from generator.hashes import content
from generator.media.formats import clean
from generator.media.suffixes import media_type
from generator.runs.packing import pack
from generator.runs.results import Result


def pack_widgets(
    request: dict[str, Any],  # for `prerender`
    code: dict[str, str],  # by path from the article's folder
    data: dict[str, tuple[str, str]],  # the same, each with where it lies and its hash
    places: dict[str, Place],  # where each result is defined
    unasked: dict[str, list[str]],  # the keys of each result that the code never mentions
    asks: list[tuple[str, str, Place]],  # a result, a key that a widget reads of it, and where
    needs: dict[str, Result],
) -> object:
    faults = [
        fault for name, result in needs.items() for fault in result.faults(name, places[name])
    ]
    for name, key, place in asks:
        if needs[name].withholds(key):
            advice = f'add it to the run\'s list, as in publish = ["{key}"], if readers may have it'
            faults.append(Fault(place, f'"{key}" of {name} is not published; {advice}'))
    files = {name: text.encode() for name, text in code.items()}
    for name, (path, digest) in data.items():
        found = read_data(Path(path))
        if content([found]).digest != digest:
            faults.append(Fault(None, f"{name} changed during the build; build again"))
        try:
            files[name] = (
                clean(found)
                if media_type(Path(name).suffix).startswith(("image", "video"))
                else found
            )
        except ValueError as failure:
            faults.append(Fault(None, f"the metadata of {name} cannot be removed: {failure}"))
    if faults:
        raise BuildError(*faults)

    results = {name: result.published(unasked.get(name, ())) for name, result in needs.items()}
    print(f"ships {', '.join(files)}")
    for name, result in needs.items():
        if not result.run or result.run.function:
            print(f"ships of {name}: {', '.join(map(str, results[name]))}")
    return prerender(**request, files=files, results=pack(results))
