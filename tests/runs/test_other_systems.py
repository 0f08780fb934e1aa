"""Conditions of Windows and macOS, recreated."""

import ntpath
import os
from pathlib import PureWindowsPath

from generator import files
from generator.jobs import messages, pool
from generator.reads import access
from tests.runs.projects import article, one_run, runs_of


def test_a_file_on_another_drive(monkeypatch):
    monkeypatch.setattr(files.os.path, "relpath", ntpath.relpath)
    there, here = PureWindowsPath("D:/lib/model.py"), PureWindowsPath("C:/notes")
    assert files.relative(there, here) == "D:/lib/model.py"


def test_without_fork_links_or_the_right_to_move_an_open_file(build, tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Access is denied")

    def without_fork(module, call):
        return messages.python_command(module, f"FORKS = False; {module}.{call}")

    monkeypatch.setattr(pool, "python_command", without_fork)
    monkeypatch.setattr(os, "symlink", refuse)
    monkeypatch.setattr(os, "rename", refuse)
    monkeypatch.setattr(os, "rmdir", refuse)
    monkeypatch.setattr(access, "records_access", lambda _, linked: not linked)
    body = """
        globals()["log"] = open("log.txt", "w")
        progress(1, 1)
        return {"x": int(open("near.txt").read()) + len(open("../large", "rb").read())}
    """
    data = {"near.txt": "1", "../large": bytes(2**21)}
    assert build(one_run(body, "inputs = ['../large']", "progress", data)).trained == 1
    assert runs_of(tmp_path).r.x == 2**21 + 1
    assert (tmp_path / "content/large").stat().st_atime > 0
    assert build(article({"notes.txt": ""})).trained == 0
    assert build(article({"../large": bytes(2**22)})).trained == 1
