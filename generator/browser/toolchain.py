"""The pinned third-party parts, downloaded once into the user's cache folder, and Deno."""

import json
import os
import shutil
import subprocess
import sys
from functools import cache, partial
from pathlib import Path
from urllib.parse import quote

from generator.browser.shelf import once
from generator.cache import digest
from generator.faults import error

HERE = Path(__file__).resolve().parent
PYTHON = "3.14"
PLATFORM = "pyemscripten_2026_0_wasm32"
# The modules of D3 that charts use. Each adds itself to a global `d3`, after those that it needs.
D3 = ["d3-array", "d3-color", "d3-path", "d3-polygon", "d3-shape"]

# Real folders: Deno's links are absolute on Windows, and would break when the folder is renamed.
_LAYOUT = "--node-modules-linker=hoisted"
_MANUAL = "--node-modules-dir=manual"


def _contents(home: Path, *patterns: str) -> list[bytes]:
    return [file.read_bytes() for pattern in patterns for file in sorted(home.glob(pattern))]


@cache
def pins(home: Path = HERE) -> str:
    """Changes with what must be downloaded. `home` is a folder with scripts and a `deno.lock`."""
    return digest(_LAYOUT, *_contents(home, "deno.*", "*.txt"))


@cache
def key(home: Path = HERE) -> str:
    """Changes with that, or with our scripts."""
    return digest(pins(home), *_contents(home, "*.js"))


def folder(home: Path = HERE) -> Path:
    return once(f"tools-{pins(home)}", partial(_install, home))


def package(path: str, home: Path = HERE) -> Path:
    """A file of an npm package, such as "katex/dist/katex.min.css"."""
    return folder(home) / "node_modules" / path


def numpy_wheel() -> Path:
    return next(folder().glob("numpy-*.whl"))


def _install(home: Path, target: Path) -> None:
    target.mkdir(parents=True)
    for file in home.glob("deno.*"):
        shutil.copy(file, target)
    names = ", ".join(json.loads((home / "deno.json").read_bytes())["imports"])
    downloads = {f"{names} from npm": [_deno(), "install", "--frozen", "-q", _LAYOUT, _MANUAL]}
    if (wheels := home / "numpy.txt").exists():
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--require-hashes"]
        pip += ["--only-binary=:all:", "--python-version", PYTHON, "--platform", PLATFORM]
        pip += ["--retries", "1", "--timeout", "30", "-r", str(wheels)]
        downloads["NumPy for the browser from PyPI"] = pip
    for what, command in downloads.items():
        print(f"Downloading, this once: {what}", file=sys.stderr)
        done = subprocess.run(command, cwd=target, env=_environment(target), capture_output=True)
        if done.returncode:
            reason = " ".join(done.stderr.decode(errors="replace").split())[:300]
            advice = "the first build needs the network, and later ones do not"
            raise error(None, f"could not download {what}; {advice} ({reason})")


def _deno() -> str:
    import deno

    return deno.find_deno_bin()


def _environment(tools: Path) -> dict[str, str]:
    ours = {"DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1", "DENO_DIR": str(tools / "deno")}
    return {"DENO_TLS_CA_STORE": "system,mozilla"} | dict(os.environ) | ours


def start(script: str, home: Path = HERE) -> "subprocess.Popen[bytes]":
    """Run one of our scripts. It can read the toolchain and its input, and reach no network."""
    tools = folder(home).resolve()
    # The scripts stay where they are, and import "./node_modules/…" as if it were beside them.
    moved = {f"{home.resolve().as_uri()}/node_modules/": f"{tools.as_uri()}/node_modules/"}
    imports = "--import-map=data:application/json," + quote(json.dumps({"imports": moved}))
    flags = ["--quiet", "--cached-only", "--no-config", "--no-prompt", _MANUAL, imports]
    return subprocess.Popen(
        [_deno(), "run", *flags, "--allow-read=.", home.resolve() / script],
        cwd=tools,
        env=_environment(tools),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    )


def run(script: str, request: bytes, home: Path = HERE) -> bytes:
    with start(script, home) as process:
        answer, _ = process.communicate(request)
    if process.returncode:
        raise error(None, f"Deno failed in {script}, with status {process.returncode}")
    return answer
