"""Marked secrets are planted by every route, and none may be in the output."""

import io
import json
import re
import struct
import subprocess
import sys

import pytest
from PIL import Image

from generator.faults import BuildError
from generator.project.shipping import cut
from tests.driving import Figure, snapshot, write
from tests.runs.projects import article, edit, keep, opened, page

NUMBER = 987654.25  # a secret that is no text


def photo():
    exif = Image.Exif()
    exif[0x013B] = "SECRET-artist"
    Image.new("RGB", (8, 8)).save(data := io.BytesIO(), "jpeg", exif=exif)
    return data.getvalue()


FILES = {
    "en.md": """
        Accuracy {{ runs.r.accuracy }} $x % SECRET-formula
        $ <!-- SECRET-comment -->

        ![a](photo.jpg) ![b](drawing.svg)

        /// figure | clipped
        ///

        /// widget | shown
        ///
    """,
    "runs.toml": """
        [r]
        function = "train.py:fit"
        wandb_key = "SECRET-setting"
        nested = { path = "/home/SECRET-folder" }
        patients = [987654.25]
        width = 8
        name = "listed"
        inputs = ["../../private"]
        publish = ["accuracy", "name"]

        [unnamed]
        function = "train.py:other"
        grid = { site = ["SECRET-axis", "SECRET-other"], size = [1, 2] }
        publish = ["score"]
    """,
    "train.py": """
        import numpy as np

        def fit(seed, wandb_key, nested, patients, width, name):
            rows = open("../../private/rows.csv").read()
            return {"accuracy": 0.5, "rows": rows, "ages": np.array(patients), "echo": wandb_key}

        def other(seed, site, size):
            return {"score": size, "site_again": site}
    """,
    "analysis.py": """
        def private(r):
            return {"rows": r.rows}

        def summary(r):
            return {"count": len(r.ages)}
    """,
    "figures.py": """
        import matplotlib.pyplot as plt

        def clipped(r):
            plt.plot([0, 1, 2, 3], [0, 1, 2, r.ages[0]], "o")
            plt.ylim(0, 3)
            return plt.gcf()
    """,
    "widgets.py": """
        from generator.widgets import Slider, View, widget
        from tools import load, twice
        import lib.more

        # SECRET-note
        @widget(n=Slider("n", 1, 3))
        def shown(n, r, summary, unnamed):
            total = twice(n) + lib.more.PUBLIC + int(open("points.csv").read()) + summary.count
            open("photo.jpg", "rb").close()
            return View(readout=f"{total} {r.accuracy} {r.name} {unnamed.array('score').sum()}")

        @widget()
        def unshown(private):
            return View(readout=load() + "SECRET-widget")
    """,
    "tools.py": """
        TOKEN = "SECRET-constant"

        def twice(n):
            return 2 * n

        def load():
            return open("patients.csv").read()

        ROWS = load()
        if __name__ == "__main__":
            print("SECRET-main")
    """,
    "lib/more.py": "PUBLIC = 10\nPRIVATE = 'SECRET-attribute'",
    "points.csv": "100",
    "patients.csv": "SECRET-file",
    "notes.txt": "SECRET-notes",
    ".env": "SECRET-env",
    "/private/rows.csv": "SECRET-rows",
    "photo.jpg": photo(),
    "drawing.svg": '<svg xmlns="http://www.w3.org/2000/svg" xmlns:i="http://www.inkscape.org/namespaces/'
    'inkscape" i:export-filename="/home/SECRET-editor/a.png"/>',
}


def test_no_secret_is_published(build, tmp_path, visit, capfd):
    root = tmp_path / "SECRET-project"
    build(article(FILES | {"en.md": "A"}), root=root)
    keep(root, "a/unnamed")  # a widget gets the same of a kept run
    build(article(FILES), root=root)
    everything = [part for data in set(snapshot(root / "build").values()) for part in opened(data)]
    for shipped in (b"def twice", b'["accuracy", 0.5]'):  # so the search reaches code and results
        assert any(shipped in part for part in everything)
    marks = rb"SECRET-\w+|987.?654|" + re.escape(struct.pack("<d", NUMBER))
    assert {found for part in everything for found in re.findall(marks, part)} == set()

    download = json.loads((root / "build/site/data/a/r.json").read_text())
    assert download == {"width": 8, "name": "listed", "seed": 0, "seeds": [0], "accuracy": 0.5}
    assert "width=8" in page(root)
    log = capfd.readouterr().err
    assert "ships widgets.py, tools.py, lib/more.py, photo.jpg, points.csv" in log
    assert "ships of summary: count" in log
    with visit(root / "build/offline/a.en.html") as opened_page:
        assert Figure(opened_page, "shown").set(n=2) == "115 0.5 listed 6"

    edit(root / "content/a/widgets.py", "{r.name}", "{r.rows if n > 2 else 0}")
    with pytest.raises(BuildError, match=r"widgets.py.*line=10.*publish = \[\"rows\"\]"):
        build(root=root)
    edit(root / "content/a/widgets.py", "r.rows if n > 2 else 0", "r['ro' + 'ws']")
    with pytest.raises(BuildError, match="lists under publish"):
        build(root=root)


@pytest.mark.parametrize(
    "helper",
    [
        "import random\nrandom.seed(0)\nFIRST = random.random()\nVALUE = random.random()",
        "pool = [1, 2]\nFIRST = pool.pop()\nVALUE = pool.pop()",
        "all = []\ndef join(f): all.append(f)\n@join\ndef one(): ...\nVALUE = len(all)",
        "class Base: ...\nclass One(Base): ...\nVALUE = len(Base.__subclasses__())",
        "TABLE = {}\nTABLE['a'] = 1\nfor n in range(3):\n    TABLE[n] = n\nVALUE = len(TABLE)",
        "def hidden(): return 5\nVALUE = globals()['hid' + 'den']()",
        "try:\n    from nowhere import VALUE\nexcept ImportError:\n    from package import VALUE",
        "from package import *",
        "import package.inner as renamed\nVALUE = renamed.VALUE; UNUSED = 1",
    ],
)
def test_cut_code_computes_what_the_whole_does(helper, tmp_path):
    files = {"helper.py": helper, "package/__init__.py": "from .inner import SECRET, VALUE"}
    files |= {"package/inner.py": "VALUE = 3\nSECRET = 4"}
    files |= {"widgets.py": "from helper import VALUE\ndef shown(): return VALUE"}
    shipped = cut(files, ["shown"])
    assert "SECRET" not in "".join(shipped.values())
    command = [sys.executable, "-c", "import widgets; print(widgets.shown())"]
    whole, part = write(tmp_path / "whole", files), write(tmp_path / "part", shipped)
    assert subprocess.check_output(command, cwd=part) == subprocess.check_output(command, cwd=whole)
