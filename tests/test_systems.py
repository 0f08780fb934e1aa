"""What other machines bring: Windows' links and encodings, and a cache that versions share."""

import os
import re
import subprocess
import sys
import time
import zipfile

from generator.browser import shelf, toolchain
from generator.browser.notices import notice
from tests.driving import ROOT, write


def test_the_toolchain_holds_no_links_that_a_rename_could_break():
    """On Windows they are junctions, with absolute paths."""
    packages = [*toolchain.package("").glob("*"), *toolchain.package("").glob("@*/*")]
    assert toolchain.package("katex") in packages
    assert [path for path in packages if path.is_symlink()] == []


def test_a_changed_script_runs_with_the_same_downloads(tmp_path):
    pins = {name: (toolchain.HERE / name).read_bytes() for name in ("deno.json", "deno.lock")}
    pins["numpy.txt"] = (toolchain.HERE / "numpy.txt").read_bytes()
    script = 'import katex from "./node_modules/katex/dist/katex.mjs"; console.log(katex.version)'
    home = write(tmp_path / "żółw #1", pins | {"version.js": script})
    assert toolchain.folder(home) == toolchain.folder()
    assert toolchain.key(home) != toolchain.key()
    assert b"katex@" + toolchain.run("version.js", b"", home).strip() in pins["deno.json"]


def test_only_what_went_unused_for_a_month_is_pruned(tmp_path, monkeypatch):
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path)
    old, used, read, recent = (f"tools-{digit * 24}" for digit in "1234")
    part = "numpy.0123456789ab.js"
    write(tmp_path, {f"{name}/deno.json": "" for name in (old, used, read, recent)})
    write(tmp_path, {part: "", "notes.txt": ""})
    for path in list(tmp_path.rglob("*")):
        then = time.time() - 86400 * (25 if recent in path.parts else 40)
        os.utime(path, (then, then))
    shelf.once(used, None)
    os.utime(tmp_path / read / "deno.json")  # as by a version that only reads
    shelf.once("new", lambda path: path.write_bytes(b""))
    left = {path.name for path in tmp_path.iterdir()}
    assert left == {used, read, recent, "notes.txt", "new", "new.lock"}


def test_the_workflow_takes_the_torch_without_cuda(tmp_path):
    """Its own command, with two folders in place of the two indexes."""
    for index, version in (("pypi", "2.13.0"), ("cpu", "2.13.0+cpu")):
        (folder := tmp_path / index / "torch").mkdir(parents=True)
        wheel = f"torch-{version}-py3-none-any.whl"
        with zipfile.ZipFile(folder / wheel, "w") as archive:
            facts = f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n"
            archive.writestr(f"torch-{version}.dist-info/METADATA", facts)
            archive.writestr(f"torch-{version}.dist-info/WHEEL", "Wheel-Version: 1.0\n")
        write(folder, {"index.html": f'<a href="{wheel}">{wheel}</a>'})
    workflow = (ROOT / "starter/pages.yml").read_text("utf-8")
    command = re.search(r"run: (pip install .*) https://download.pytorch.org/whl/cpu\n", workflow)
    indexes = [(tmp_path / "cpu").as_uri(), "--index-url", (tmp_path / "pypi").as_uri()]
    done = subprocess.run(
        [sys.executable, "-m", *command[1].split(), *indexes, "--dry-run", "--ignore-installed"],
        cwd=write(tmp_path, {"requirements.txt": "torch==2.13.0"}),
        env={"PIP_CONFIG_FILE": os.devnull, "PIP_DISABLE_PIP_VERSION_CHECK": "1"},
        capture_output=True,
    )
    assert b"Would install torch-2.13.0+cpu" in done.stdout, done.stderr


def test_every_bundled_package_has_its_licence():
    bundled = notice("d3").decode()
    for name in ("d3-array", "d3-shape", "internmap"):
        [licence] = toolchain.package(name).glob("LICENSE*")
        assert name in bundled
        assert licence.read_text("utf-8").replace("<", "‹") in bundled
    assert b"Yann Collet" in notice("zstd")
