"""The Python that ships with a page, in parts that are compressed and wrapped in classic scripts.

A page opened from disk cannot fetch or import its siblings, but `<script src>` works there.
"""

import base64
import io
import json
import zipfile
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

from generator.browser import glue, toolchain
from generator.browser.contents import Files, divide_numpy, divide_stdlib
from generator.browser.notices import notice
from generator.browser.shelf import Recipe, each_once
from generator.cache import digest
from generator.installation import PACKAGE

STDLIB = "/stdlib/"
SITE_PACKAGES = f"/lib/python{toolchain.PYTHON}/site-packages/"
# Zstandard's levels. The higher is ten times as slow, so it is for what is made once on a machine.
QUICK, SMALL = 12, 20


def _wrapped(name: str, data: bytes) -> bytes:
    text = base64.b64encode(data)
    return notice(name) + b'(globalThis.payloads ??= {})["%s"] = "%s";\n' % (name.encode(), text)


def script(name: str, files: Files, level: int = QUICK) -> bytes:
    """A part: one JSON line of paths and sizes, then the files. `assets/worker.js` unpacks it."""
    import zstandard

    index = json.dumps([[path, len(data)] for path, data in files.items()]).encode()
    return _wrapped(name, zstandard.compress(b"".join([index, b"\n", *files.values()]), level))


def unzip(data: bytes) -> Files:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist() if not name.endswith("/")}


def _compiled(files: Files, folder: str, optimize: int) -> Files:
    """Bytecode halves the time to start. Level 2 drops docstrings and asserts too."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.comment = b"%d" % optimize
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data)
    compiled = unzip(toolchain.run("compile.js", buffer.getvalue()))
    return {folder + name: data for name, data in compiled.items()}


def _stdlib(whole: bool = False) -> tuple[Files, Files]:
    return divide_stdlib(unzip(toolchain.package("pyodide/python_stdlib.zip").read_bytes()), whole)


def _numpy() -> tuple[Files, Files]:
    return divide_numpy(unzip(toolchain.numpy_wheel().read_bytes()))


def _later(whole_stdlib: bool) -> Files:
    return _compiled(_stdlib(whole_stdlib)[1], STDLIB, 2) | _compiled(_numpy()[1], SITE_PACKAGES, 2)


def _pyodide() -> Files:
    names = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm")
    loader, main, code = (toolchain.package(f"pyodide/{name}").read_bytes() for name in names)
    main = glue.trimmed(main.decode(), loader.decode()).encode()
    return dict(zip(names, (loader, main, code), strict=True))


def _decoder(path: Path) -> None:
    """The one part that is not compressed. Chromium has no decoder of its own."""
    path.write_bytes(_wrapped("zstd", toolchain.package("zstddec/dist/zstddec.mjs").read_bytes()))


@cache
def _library() -> Files:
    """The part of the generator that runs in pages, unchanged."""
    patterns = ("__init__.py", "language.py", "record.py", "algebra/*.py", "widgets/*.py")
    paths = sorted(path for pattern in patterns for path in PACKAGE.glob(pattern))
    return {path.relative_to(PACKAGE.parent).as_posix(): path.read_bytes() for path in paths}


@cache
def key() -> str:
    makers = ("runtime.py", "contents.py", "glue.py", "notices.py", "compile.js")
    return digest(toolchain.pins(), *((toolchain.HERE / name).read_bytes() for name in makers))


def library_key() -> str:
    return digest(*_library().values())


def _part(name: str, files: Callable[[], Files], content: str = "", level: int = SMALL) -> Recipe:
    file = f"{name}.{digest(key(), content)[:12]}.js"
    return file, lambda path: path.write_bytes(script(name, files(), level))


def parts(whole_stdlib: bool, wheels: Iterable[Path]) -> list[Path]:
    """The scripts that pages share, in the order of need. Each is named after its part."""
    from generator.browser.wheels import wheel_files

    recipes = [
        (f"zstd.{key()[:12]}.js", _decoder),
        _part("pyodide", _pyodide),
        _part("stdlib", lambda: _compiled(_stdlib()[0], STDLIB, 2)),
        _part("numpy", lambda: _compiled(_numpy()[0], SITE_PACKAGES, 2)),
        _part("library", lambda: _compiled(_library(), SITE_PACKAGES, 0), library_key()),
        _part("later", lambda: _later(whole_stdlib), str(whole_stdlib)),
    ]
    if archives := [wheel.read_bytes() for wheel in wheels]:
        files = {name: data for wheel in archives for name, data in wheel_files(wheel).items()}
        content = digest(*archives)
        recipes.append(_part("wheels", lambda: _compiled(files, SITE_PACKAGES, 0), content, QUICK))
    return each_once(recipes)
