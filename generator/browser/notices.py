"""The licences of bundled parts. Each heads its own file, so a single offline file has it too."""

import json
import sys
import sysconfig
import zipfile
from collections.abc import Iterator
from pathlib import Path

from generator.browser import toolchain

_PACKAGES = {
    "d3": toolchain.D3,
    "tex": ["katex"],
    "zstd": ["zstddec"],
    "style": [
        "katex",
        "@fontsource-variable/source-serif-4",
        "@fontsource-variable/source-sans-3",
        "@fontsource-variable/source-code-pro",
    ],
}
_PYODIDE = """Pyodide, under the Mozilla Public License 2.0 (https://mozilla.org/MPL/2.0/).
The script that Emscripten writes for it is edited, to bind symbols only as they are needed.
Its source, with the notices of Emscripten and the C libraries in it:
https://github.com/pyodide/pyodide"""
_PYTHON = """Part of Python's standard library, and Pyodide's own modules, compiled to bytecode.
Pyodide's event loop and package installer are left out.
Copyright (c) 2001 Python Software Foundation; All Rights Reserved.
https://docs.python.org/3/license.html"""


def notice(part: str) -> bytes:
    """A comment that is valid in JavaScript and CSS, and safe inside a page."""
    text = "\n\n".join(_texts(part)).replace("*/", "* /").replace("<", "‹").replace("\r", "")
    return f"/*!\n{text}\n*/\n".encode() if text else b""


def _licences(packages: list[str]) -> dict[str, list[str]]:
    """Each text, with the packages that it covers: these, and all that they bundle."""
    found: dict[str, list[str]] = {}
    names = list(packages)
    for name in names:
        home = toolchain.package(name)
        files = sorted(file for file in home.iterdir() if file.name.upper().startswith("LICENSE"))
        found.setdefault(files[0].read_text("utf-8"), []).append(name)
        if name != "katex":  # what it depends on serves only its command
            needs = json.loads((home / "package.json").read_bytes()).get("dependencies", ())
            names += [need for need in needs if need not in names]
    return found


def _texts(part: str) -> Iterator[str]:
    for text, names in _licences(_PACKAGES.get(part, [])).items():
        yield f"{', '.join(names)}\n{text}"
    if part == "pyodide":
        yield _PYODIDE
    if part == "later":
        yield "More of Python's standard library and of NumPy, under the notices of those parts."
    if part == "stdlib":
        yield _PYTHON
        # Pyodide does not carry the agreement's text; the Python that runs the build does.
        for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):
            yield from (file.read_text("utf-8") for file in Path(folder).glob("LICENSE.txt"))
    if part == "numpy":
        with zipfile.ZipFile(toolchain.numpy_wheel()) as wheel:
            names = [n for n in wheel.namelist() if ".dist-info/licenses/" in n and n[-1] != "/"]
            yield from (wheel.read(name).decode(errors="replace") for name in names)
