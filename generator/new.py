"""`new`: a project to start from."""

import json
import re
import shlex
import sys
from importlib import metadata
from pathlib import Path

from generator import extras
from generator.files import walk
from generator.installation import SHIPPED

CONTENT = {"starter": "starter/content", "examples": "examples/content", "articles": "content"}


def write_project(folder: Path, source: str) -> str:
    """Never overwrites: it checks every file before it writes one."""
    starter, content = SHIPPED / "starter", SHIPPED / CONTENT[source]
    extra = extras.ARTICLES if source == "articles" else {}
    files = {
        folder / "content" / path.relative_to(content): path.read_bytes() for path in walk(content)
    }
    files[folder / ".gitignore"] = (starter / "gitignore").read_bytes()
    files[folder / ".github/workflows/pages.yml"] = _workflow(starter / "pages.yml")
    files[folder / "requirements.txt"] = _requirements(*extra.values())
    for target in files:
        if target.exists() or target.is_symlink():
            raise ValueError(f"{target} exists already, so nothing was written; name a new folder")
    for target, data in files.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("xb") as file:
            file.write(data)
    missing = [name for name in extras.absent() if name in extra]
    steps = [extras.line_to_type(missing)] if missing else []
    steps.append(f"python -m generator serve {shlex.quote(str(folder))}")
    return "\n    ".join([f"Wrote {folder}. To see it:", *steps])


def _workflow(template: Path) -> bytes:
    """With this Python, since the NumPy and torch that are pinned beside it may need it."""
    version = b'python-version: "%d.%d"' % sys.version_info[:2]
    return re.sub(rb"python-version: .*", version, template.read_bytes())


def _requirements(*others: str) -> bytes:
    """What the deploying workflow installs. A path on this machine would be of no use there."""
    ours = metadata.distributions(name="generator")
    origins = [text for each in ours if (text := each.read_text("direct_url.json"))]
    origin = json.loads(origins[0]) if origins else {}
    if origin.get("url", "").startswith("https://") and (git := origin.get("vcs_info")):
        lines = [f"generator @ git+{origin['url']}@{git['commit_id']}"]
    else:
        lines = [
            "# The generator is not on PyPI. Before you deploy, add a line that says where it is:",
            "#   generator @ git+https://HOST/PATH.git@COMMIT",
            "# or the path of its wheel, committed to this repository.",
        ]
    lines += [f"{name}=={metadata.version(name).partition('+')[0]}" for name in ("numpy", "torch")]
    return "\n".join([*lines, *others, ""]).encode()
