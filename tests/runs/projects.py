"""Small projects of one article, `a`, whose runs are the author's own functions."""

import base64
import json
import re
import signal
import subprocess
import textwrap

import psutil
import zstandard

import generator as package
from generator.inspection.keep import keep as keep_run
from generator.inspection.status import status as status_of
from generator.jobs.options import Options
from tests.driving import COMMAND, ROOT, until

HEAD = "import glob, os, subprocess, sys, time\nfrom pathlib import Path\nimport numpy as np\n"


def article(files, slug="a"):
    """A name that starts with "/" is from the project's folder."""
    return {name[1:] if name[0] == "/" else f"content/{slug}/{name}": files[name] for name in files}


def one_run(body, settings="", parameters="", files=None):
    """The run `r`, with this body."""
    code = f"{HEAD}def fit(seed{parameters and ', '}{parameters}):\n"
    code += textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    runs = f"[r]\nfunction = 'train.py:fit'\n{settings}"
    return article({"en.md": "# A", "train.py": code, "runs.toml": runs} | (files or {}))


def runs_of(root, slug="a"):
    return package.load(root, slug).runs


def trained(log):
    """Why each run was trained, by its name."""
    return dict(re.findall(r"(?m)^run \w+/(\w+).*?: training(?:, as )?(.*)$", log))


def page(root, slug="a"):
    return (root / f"build/site/en/{slug}/index.html").read_text("utf-8")


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def start(root, *options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([*COMMAND, "build", root, *options], cwd=ROOT, **pipes)


def wait_for(process, text):
    """The log up to the line that has this text."""
    log = ""
    while text not in log:
        line = process.stderr.readline()
        assert line and ": failed: " not in line, log + line
        log += line
    return log


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def interrupt(root, text, how=signal.SIGKILL, *options):
    process = start(root, *options)
    log = wait_for(process, text)
    children = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(how)
    log += process.communicate(timeout=30)[1]
    until(lambda: all(map(has_ended, children)))
    return log


def opened(data):
    """A file, and all that is packed in it."""
    yield data
    for text in re.findall(rb"[A-Za-z0-9+/]{40,}={0,2}", data):
        if len(text) % 4 == 0 and len(text) < 100_000:  # Python itself is far larger
            inner = base64.b64decode(text)
            is_packed = inner.startswith(zstandard.FRAME_HEADER)
            yield from opened(zstandard.decompress(inner) if is_packed else inner)


def keep(root, name="a/r", force=False):
    return keep_run(Options(root, root / "build"), name, force)


def status(root):
    """Of each run, by its name."""
    runs = json.loads(status_of(Options(root, root / "build"), as_json=True))["runs"]
    return {run["run"]: run for run in runs}
