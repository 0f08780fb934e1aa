"""`new`, the tutorial, and installing."""

import re
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest

from generator.files import walk
from generator.new import write_project
from tests.driving import ROOT, Figure, generator, write


@pytest.fixture(scope="module")
def tutorial(tmp_path_factory):
    """A new project with the tutorial's files, and its build's log.

    Each listing that follows a line ending in "`FILE`:" is that file. It is built where the
    system's encoding is not UTF-8, as on Windows, and Python names each call that relies on that.
    """
    root, text = tmp_path_factory.mktemp("tutorial"), (ROOT / "docs/tutorial.md").read_text("utf-8")
    files = dict(re.findall(r"`(content/[\w/.]+)`:\n\n```\w+\n(.*?)```", text, re.DOTALL))
    assert len(files) == 5
    assert generator("new", root).returncode == 0
    files["content/hello/pl.md"] = "# Żółć $π$\n\n/// widget | answer\n///\n"
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    done = generator(
        "build", write(root, files), env=ascii_only | {"PYTHONWARNDEFAULTENCODING": "1"}
    )
    assert done.returncode == 0, done.stderr
    return root, done.stderr.splitlines()


def test_no_text_is_read_in_the_system_encoding(tutorial):
    root, log = tutorial
    assert [
        line for line in log if "EncodingWarning" in line and f"{ROOT}/generator/" in line
    ] == []
    assert "Żółć" in (root / "build/site/pl/hello/index.html").read_text("utf-8")


def test_the_tutorial_works_as_written(tutorial, visit):
    root, log = tutorial
    assert [line for line in log if ": warning: " in line and "/pl.md:" not in line] == []
    with visit(root / "build/site/index.html") as page:
        page.get_by_role("link", name="The symmetries of a square").click()
        assert "gets 100% of the table right" in page.locator("article").inner_text()
        # A quarter turn twice is a half turn, whose corners go to 2 3 0 1: element 5.
        assert Figure(page, "product").set(x=3, y=3) == "3 · 3 = 5"


def test_new_never_overwrites(tmp_path):
    write(tmp_path, {"content/hello/widgets.py": "mine"})
    done = generator("new", tmp_path)
    assert done.returncode == 1
    assert "widgets.py exists already" in done.stderr
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


def test_the_starter_deploys_as_this_repository_does_with_its_authors_python(tmp_path, monkeypatch):
    monkeypatch.setattr("generator.new.sys", SimpleNamespace(version_info=(3, 13, 2)))
    write_project(tmp_path, "starter")
    workflow = ".github/workflows/pages.yml"
    ours = (ROOT / workflow).read_text("utf-8")
    assert (tmp_path / workflow).read_text("utf-8") == ours.replace('"3.11"', '"3.13"') != ours


@pytest.mark.slow
def test_installed_in_a_clean_environment(tmp_path, visit):
    """From git. A wheel of the checkout holds the same files."""

    def run(*command):
        subprocess.run(command, cwd=tmp_path, check=True)

    run(sys.executable, "-m", "venv", "--without-pip", "clean")
    python, pip = tmp_path / "clean/bin/python", [sys.executable, "-m", "pip", "--quiet"]
    install = [*pip, "--python", python, "install", "--no-compile"]
    run(*install, "-c", ROOT / "requirements.txt", f"git+{ROOT.as_uri()}")
    run(*pip, "wheel", "--no-deps", ROOT)
    [wheel], [packages] = tmp_path.glob("*.whl"), tmp_path.glob("clean/lib/*/site-packages")
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if name.startswith("generator/")}
    installed = [path for path in packages.glob("generator/**/*") if path.is_file()]
    assert packed == {path.relative_to(packages).as_posix() for path in installed}

    run(python, "-m", "generator", "new", "notes")
    run(python, "-m", "generator", "build", "notes")
    with visit(tmp_path / "notes/build/offline/hello.en.html") as page:
        assert Figure(page, "answer").set(a=7, b=8) == "The network says 7 + 8 = 3"
        assert page.locator("[data-figure] img.drawn").evaluate("image => image.naturalWidth") > 0

    for name, home in (("examples", ROOT / "examples"), ("articles", ROOT)):
        run(python, "-m", "generator", "new", name, f"--{name}")
        for original in walk(home / "content"):
            copy = tmp_path / name / original.relative_to(home)
            assert copy.read_bytes() == original.read_bytes()
    with pytest.raises(subprocess.CalledProcessError):
        run(python, "-c", "import umap")  # the extra is not installed unasked
