import os
import re
import signal
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from generator.watching import Watcher
from tests.driving import COMMAND, ROOT, until, write
from tests.runs.projects import edit, one_run
from tests.runs.projects import page as page_of

expect.set_options(timeout=30_000)

TEXT = "# Title\n\n" + "A paragraph with $x$.\n\n" * 200


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    root = write(tmp_path_factory.mktemp("served"), {"content/a/en.md": TEXT, "secret.txt": "s"})
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    process = subprocess.Popen([*COMMAND, "serve", root, "--port", "0"], cwd=ROOT, **pipes)
    try:
        port = int(re.search(r":(\d+)/", process.stdout.readline())[1])
        assert process.stdout.readline().startswith("Built")
        yield root, port, process
    finally:
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=10)[1]


def test_an_edit_shows_in_place_and_a_fault_shows_in_the_page(served, visit):
    root, port, process = served
    with visit(f"http://127.0.0.1:{port}/en/a/") as page:
        page.evaluate("document.fonts.ready.then(() => scrollTo(0, 2000))")
        page.evaluate("window.notReloaded = true")
        page.wait_for_function("performance.getEntriesByName(location.href).length === 2")
        write(root, {"content/a/en.md": TEXT + "[@nobody]"})
        expect(page.get_by_role("alert")).to_contain_text('en.md:403: unknown citation "nobody"')
        assert "unknown citation" in process.stderr.readline()
        write(root, {"content/a/en.md": TEXT + "The end."})
        expect(page.locator("article")).to_contain_text("The end.")
        expect(page.get_by_role("alert")).to_have_count(0)
        assert page.evaluate("[scrollY, window.notReloaded]") == [2000, True]
        assert page.locator("article > p").count() == 201

        write(root, {"content/a/en.md": TEXT.replace("Title", "Other")})
        expect(page.locator("h1")).to_have_text("Other")
        page.wait_for_function("scrollY === 2000")


def test_only_the_site_and_only_on_loopback(served):
    root, port, process = served
    (root / "build/site/link.txt").symlink_to(root / "secret.txt")

    def status(path, host="localhost"):
        connection = HTTPConnection("127.0.0.1", port)
        connection.request("GET", path, headers={"Host": f"{host}:{port}"})
        return connection.getresponse().status

    assert status("/") == status("/offline/a.en.html") == 200
    for path in ["/../../secret.txt", "/%2e%2e/cache/lock", "/link.txt", "/assets/", "/a%00"]:
        assert status(path) == 404
    assert status("/", host="example.org") == 403
    listening = [c for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"]
    assert [c.laddr.ip for c in listening] == ["127.0.0.1"]


def test_the_single_file_is_served_as_it_was_built(served):
    root, port, _ = served
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", "/offline/a.en.html")
    assert connection.getresponse().read() == (root / "build/offline/a.en.html").read_bytes()


def test_while_a_run_trains(served, visit):
    root, port, _ = served
    body = """
        while size == 1:
            progress(1, 4, process=os.getpid())
            time.sleep(0.05)
        return {"x": size}
    """
    files = one_run(body, "size = 1", "size, progress", {"en.md": "Size {{ runs.r.x }}"})
    files = {name.replace("/a/", "/long/"): text for name, text in files.items()}
    with visit(f"http://127.0.0.1:{port}/en/a/") as page:
        write(root, files)
        progress = page.locator("#build-progress")
        expect(progress).to_contain_text("run long/r: step 1 of 4")
        run = psutil.Process(int(re.search(r"process (\d+)", progress.inner_text())[1]))

        write(root, {"content/a/en.md": "[@nobody]"})
        expect(page.get_by_role("alert")).to_contain_text("unknown citation")
        write(root, {"content/a/en.md": "# Meanwhile", "content/a/en.qmd": ""})
        commented = "# A note\n" + files["content/long/train.py"]
        write(root, {"content/long/notes.txt": "", "content/long/train.py": commented})
        expect(page.locator("h1")).to_have_text("Meanwhile")
        expect(page.locator("#build-warnings")).to_contain_text("en.qmd:1: warning")
        assert run.is_running()

        edit(root / "content/long/runs.toml", "size = 1", "size = 2")
        until(lambda: not run.is_running())
        expect(progress).to_have_count(0)
        until((root / "build/site/en/long/index.html").exists)
        assert "Size 2" in (root / "build/site/en/long/index.html").read_text()

    (root / "content/long").rename(root / "content/renamed")
    until((root / "build/site/en/renamed/index.html").exists)
    until(lambda: not (root / "build/site/en/long/index.html").exists())  # deleting comes last
    connection = HTTPConnection("127.0.0.1", port)
    connection.request("GET", "/en/long/")
    response = connection.getresponse()
    assert (response.status, b'<a href="/">' in response.read()) == (404, True)


def test_a_file_that_is_edited_before_a_run_reads_it(served):
    root, _, _ = served
    body = f"""
        Path("{root}.began").touch()
        while not os.path.exists("{root}.go"):
            time.sleep(0.05)
        return {{"x": open("late.txt").read()}}
    """
    files = one_run(body, files={"en.md": "Read {{ runs.r.x }}", "late.txt": "old"})
    write(root, {name.replace("/a/", "/late/"): text for name, text in files.items()})
    until(Path(f"{root}.began").exists)
    write(root, {"content/late/late.txt": "new"})
    write(root, {"content/a/en.md": "# Planned again"})
    until(lambda: "Planned again" in page_of(root, "a"))
    Path(f"{root}.go").touch()
    until((root / "build/site/en/late/index.html").exists)
    assert "Read new" in page_of(root, "late")


def test_saves_are_noticed_without_the_systems_events(tmp_path, monkeypatch):
    """As on a Windows drive in WSL. Two saves within one second are two."""
    monkeypatch.setattr(Watcher, "_listen", lambda _: None)
    saves = []
    write(tmp_path, {"content/a/en.md": "0"})
    with closing(Watcher(tmp_path, lambda: saves.append(1))) as watcher:
        for number in (1, 2):
            write(tmp_path, {"content/a/en.md": f"{number}", ".venv/x": "", "build/x": ""})
            os.utime(tmp_path / "content/a/en.md", (0, 0))
            until(lambda number=number: len(saves) >= number)
        assert list(watcher.stamps) == [str(tmp_path / "content/a/en.md")]


def test_a_save_within_an_input_folder_is_noticed(tmp_path):
    saves = []
    write(tmp_path, {"data/in/a.txt": "0"})
    with closing(Watcher(tmp_path, lambda: saves.append(1))) as watcher:
        watcher.also_watch([str(tmp_path / "data")], since=0)  # so it is newer than the build
        until(lambda: len(saves) == 1)
        write(tmp_path, {"data/in/a.txt": "10"})
        until(lambda: len(saves) > 1)
