"""Which files of the standard library and of NumPy ship with a page, and which of them go first."""

import re

# What any widget, and any reader's edit, may import. docs/widgets.md lists these too.
OFFERED = """
    abc bisect cmath collections colorsys contextlib copy csv dataclasses datetime decimal enum
    fractions functools graphlib heapq itertools json math numbers operator pathlib pprint random
    re statistics string struct textwrap time typing unicodedata
"""
# A widget that imports any other standard module brings the whole standard library.
ON_BOARD = {*OFFERED.split(), "__future__", "io", "os", "sys", "types", "warnings", "zlib"}

# What Pyodide, NumPy and the generator's library import as they start. And `random`, which is
# small, for a first figure that should not wait for `numpy.random`.
_AT_START = """
    __future__ _compat_pickle _opcode_metadata _py_warnings _pyodide _weakrefset
    annotationlib ast bisect codeop collections contextlib contextvars copy copyreg ctypes
    ctypes/_endian dataclasses datetime dis encodings encodings/aliases encodings/utf_8 enum fnmatch
    functools glob heapq importlib importlib/_abc importlib/abc inspect json keyword linecache
    numbers opcode operator pathlib pickle platform pyodide pyodide/_state pyodide/code pyodide/ffi
    random re reprlib string struct sysconfig textwrap token tokenize traceback types typing
    warnings weakref
"""
# What they and the offered modules may import later.
_ON_DEMAND = """
    _ast_unparse _py_abc _pylong _strptime _sysconfigdata__emscripten_wasm32-emscripten
    _threading_local base64 bz2 calendar compression gettext gzip hashlib hmac ipaddress locale
    logging lzma queue secrets selectors shutil signal subprocess tempfile threading urllib zipfile
"""
# Of these packages, only the modules that are named above go first.
_DIVIDED = ("ctypes", "encodings", "importlib", "pyodide")

_NOT_STDLIB = re.compile(
    r"ctypes/(macholib|util|_aix)|importlib/(metadata|resources|_bootstrap)"
    r"|logging/(config|handlers)|urllib/(request|robot)|pyodide/(console|http)"
)
_NOT_NUMPY = re.compile(
    r"/(tests|f2py|testing|_pyinstaller|_examples|include|_core/lib|random/lib)/"
    r"|_tests\.|/_simd\.|lapack_lite|conftest|\.(pyi|pxd|typed)$|\.dist-info/"
)
# Not `fft`, which `generator.algebra` uses, nor `ma`, which `unique` and `median` import.
_LATER_NUMPY = re.compile(r"numpy/(random|polynomial|ctypeslib|core)/")

# Pyodide starts an event loop and a package installer, which a widget cannot use. Their imports
# are a third of what Python reads as it starts. `worker.js` removes this asyncio once it has.
STAND_INS = {
    "asyncio.py": b"class InvalidStateError(Exception): pass\nclass Future: pass",
    "pyodide/webloop.py": b"def _initialize_event_loop(): pass",
    "pyodide/_package_loader.py": b"import pathlib, site\n"
    b"SITE_PACKAGES = DSO_DIR = pathlib.Path(site.getsitepackages()[0])\n"
    b"def init_loaded_packages(): pass",
    # Imports leave next to no garbage. `worker.js` collects again once they are done.
    "sitecustomize.py": b"import gc; gc.disable()",
    # `traceback` imports these colours, which are slow to define, and seldom uses them.
    "_colorize.py": b"def __getattr__(name): return getattr(__import__('_colors'), name)",
}

Files = dict[str, bytes]


def divide_stdlib(files: Files, whole: bool) -> tuple[Files, Files]:
    """What goes first, and what may follow."""
    at_start, kept = set(_AT_START.split()), {*(OFFERED + _AT_START + _ON_DEMAND).split()}
    first, later = STAND_INS | {"_colors.py": files["_colorize.py"]}, {}
    for name, data in files.items():
        top = re.split("[./]", name)[0]
        module = name.removesuffix(".py").removesuffix("/__init__")
        if name in STAND_INS:
            continue
        if (module if top in _DIVIDED else top) in at_start:
            first[name] = data
        elif whole or (top in kept and not _NOT_STDLIB.match(name)):
            later[name] = data
    return first, later


def divide_numpy(files: Files) -> tuple[Files, Files]:
    kept = {name: data for name, data in files.items() if not _NOT_NUMPY.search(name)}
    # These only attach docstrings, at a twentieth of the time that NumPy takes to load.
    kept |= {name: b"" for name in kept if name.startswith("numpy/_core/_add_newdocs")}
    later = {name: data for name, data in kept.items() if _LATER_NUMPY.match(name)}
    return {name: data for name, data in kept.items() if name not in later}, later
