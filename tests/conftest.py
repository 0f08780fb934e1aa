import os
import shutil
import socket
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import deno
import pytest
from playwright.sync_api import sync_playwright

from benchmarks.chromium import find_chromium
from generator import pipeline
from generator.markup.maths import Typesetter
from tests.driving import ROOT, generator, write

# Tests run side by side, and then a library's threads mostly wait for one another.
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

NO_BROWSER = (
    "No Chromium was found. Install it (Debian: `apt-get install chromium`; anywhere: "
    "`.venv/bin/playwright install chromium`), or set CHROMIUM to its path."
)


@pytest.fixture(scope="session")
def typesetter():
    with closing(Typesetter()) as typesetter:
        yield typesetter


@pytest.fixture
def build(tmp_path, typesetter):
    """Add files to the project in `tmp_path`, and build it in this process."""

    def build(files=None, root=tmp_path, **options):
        write(root, files or {})
        options = {"out": root / "build"} | options
        return pipeline.build(pipeline.Options(root, **options), typesetter)

    return build


@pytest.fixture(scope="module")
def built(request, tmp_path_factory):
    """The output folder of the test module's `PROJECT`."""
    root = write(tmp_path_factory.mktemp("project"), request.module.PROJECT)
    done = generator("build", root)
    assert done.returncode == 0, done.stderr
    return root / "build"


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        if not (path := find_chromium(playwright)):
            pytest.fail(NO_BROWSER, pytrace=False)
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="module", params=["chromium", "firefox", "webkit"])
def engine(request):
    """For tests that are marked slow."""
    from benchmarks import engines

    arguments = [request.getfixturevalue("browser")] if request.param == "chromium" else []
    with getattr(engines, request.param)(*arguments) as engine:
        yield engine


@pytest.fixture(scope="session")
def visit(browser):
    """`with visit(path or URL) as page`. Fails on a console error or a request to another host."""

    @contextmanager
    def visit(address, width=1280, before=None, **options):
        context = browser.new_context(viewport={"width": width, "height": 800}, **options)
        page, errors, requests = context.new_page(), [], []
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        context.on("request", lambda request: requests.append(request.url[:200]))
        if before:
            before(page)
        try:
            page.goto(address.as_uri() if isinstance(address, Path) else address)
            yield page
        finally:
            context.close()
        assert errors == []
        assert [url for url in requests if urlsplit(url).hostname not in (None, "127.0.0.1")] == []

    return visit


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Tests that share a build go to one worker."""
    for item in items:
        shares_draft = "articles" in item.fixturenames and "BUILT" not in os.environ
        item.add_marker(pytest.mark.xdist_group("draft" if shares_draft else item.path.stem))


@pytest.fixture(scope="session")
def articles(pytestconfig):
    """The output folder of both articles: a draft, unless BUILT names a finished build."""
    if "BUILT" in os.environ:
        return Path(os.environ["BUILT"]).resolve()
    done = generator("build", "--draft", "--out", out := pytestconfig.cache.mkdir("draft"))
    assert done.returncode == 0, done.stderr
    return out


@pytest.fixture
def unused_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@pytest.fixture(scope="session")
def violations(pytestconfig):
    """What axe-core finds in an open page."""
    folder = pytestconfig.cache.mkdir("axe")
    shutil.copytree(ROOT / "tests/tools", folder, dirs_exist_ok=True)
    env = os.environ | {"DENO_TLS_CA_STORE": "system,mozilla", "DENO_NO_UPDATE_CHECK": "1"}
    subprocess.run(
        [deno.find_deno_bin(), "install", "--frozen", "-q"], cwd=folder, env=env, check=True
    )

    def violations(page):
        page.evaluate((folder / "node_modules/axe-core/axe.min.js").read_text("utf-8") + "; 0")
        return page.evaluate(
            """axe.run({ resultTypes: ["violations"], preload: false }).then(({ violations }) =>
                violations.map(({ id, nodes }) => [id, nodes.length, nodes[0].html]))"""
        )

    return violations
