"""Python's way to the reader: in order, over a bad connection, under a policy, in every engine."""

import re
import threading
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import pytest

from benchmarks.chromium import ALL_LIVE
from benchmarks.hosting import Host, Link, hosted
from tests.driving import ROOT, Figure, until

WIDGETS = """
import numpy as np

from generator.algebra.groups import *
from generator.widgets import *


@widget(n=Slider("n", 0, 3))
def plain(n):
    if n == 1:
        return View(readout=f"{np.polynomial.Polynomial([1, 2])(1):.0f}")
    if n == 2:
        try:
            import fractions
        except ImportError:
            return View(readout="a fallback")
        return View(readout=str(fractions.Fraction(2, 4)))
    return View(Panel(dots([n], [n])), readout=f"{n + np.linalg.det(np.eye(2)):.0f}")


@widget()
def chance():
    return View(readout=f"{np.random.default_rng(0).integers(1)}")


@widget()
def measured(data):
    return View(readout=data.word)
"""
PROJECT = {
    "content/a/en.md": "# A $x$\n/// widget | plain\n///\n/// widget | chance\n///"
    "\n/// widget | measured\n///",
    "content/a/analysis.py": "def data():\n    return {'word': 'result'}",
    "content/a/widgets.py": WIDGETS,
    "content/b/en.md": "# B\n/// widget | plain\n///",
    "content/b/widgets.py": WIDGETS + "# another article",
}
PAGE = "site/en/a/index.html"
POLICY = re.search(
    r"Content-Security-Policy: ([^`]*)", (ROOT / "docs/deploying.md").read_text("utf-8")
)[1]


class Network:
    """`troubles` gives, for the start of a file's name, what happens to its next requests."""

    def __init__(self, policy="", **troubles):
        self.troubles, self.asked, self.mended = troubles, Counter(), threading.Event()
        network = self

        class Troubled(Host):
            def do_GET(self):
                name = re.split("[._]", Path(self.path).name)[0]
                network.asked[name] += 1
                trouble = troubles[name].pop(0) if troubles.get(name) else "none"
                if trouble == "hang":
                    network.mended.wait()
                if trouble == "portal":
                    self.path = "/site/index.html"
                return self.send_error(503) if trouble == "fail" else super().do_GET()

            def end_headers(self):
                if policy:
                    self.send_header("Content-Security-Policy", " ".join(policy.split()))
                super().end_headers()

        self.host = Troubled


@pytest.fixture
def reach(built, browser):
    """The page, through a network. Its clock can be wound on."""

    @contextmanager
    def reach(network, path=PAGE):
        with hosted(built, host=network.host) as url, browser.new_context() as context:
            page = context.new_page()
            page.clock.install()
            try:
                page.goto(url + path, wait_until="domcontentloaded")
                yield page
            finally:
                network.mended.set()

    return reach


def wind_until(page, condition):
    for _ in range(600):
        if condition():
            return
        page.clock.fast_forward(2000)
        page.wait_for_timeout(30)
    pytest.fail("it never came true")


def test_a_figure_starts_without_the_rest_and_waits_for_it_only_in_need(reach):
    network = Network(later=["hang"] * 99, KaTeX=["hang"] * 99)
    with reach(network) as page:
        plain, chance = Figure(page, "plain"), Figure(page, "chance")
        assert plain.set(n=3) == "4"
        assert Figure(page, "measured").set() == "result"
        plain.move("n", 2)
        plain.root.locator(".notice p").wait_for()
        assert (plain.state, plain.readout, chance.state) == ("live", "4", "loading")
        network.mended.set()
        assert plain.settle().readout == "1/2"
        assert (plain.set(n=1), chance.settle().readout) == ("3", "0")


def test_only_a_figure_that_takes_results_waits_for_them(reach):
    network = Network(**{"later-results": ["hang"] * 99})
    with reach(network) as page:
        measured = Figure(page, "measured")
        assert (Figure(page, "plain").set(n=3), measured.state) == ("4", "loading")
        network.mended.set()
        assert measured.set() == "result"


def test_a_busy_page_does_not_take_its_download_for_dead(reach):
    network = Network(zstd=["hang"])
    with reach(network) as page:
        until(lambda: page.title() and network.asked["zstd"])
        page.clock.fast_forward(60_000)  # as after one long task, each timer fires once
        page.clock.fast_forward(1000)
        network.mended.set()
        until(lambda: page.title() and network.asked["later"])
        assert network.asked["zstd"] == 1


@pytest.mark.slow
def test_it_tries_again_by_itself_and_then_at_a_button(reach):
    network = Network(zstd=["hang", "portal"], stdlib=["fail"] * 99, charts=["fail"])
    with reach(network) as page:
        figure = Figure(page, "plain")
        figure.move("n", 3)
        wind_until(page, (button := figure.root.locator("[data-action=retry]")).is_visible)
        assert ".js" not in figure.root.inner_text()
        network.troubles["stdlib"].clear()
        button.click()
        assert figure.settle().readout == "4"


def test_figures_say_so_when_their_script_fails(reach):
    network = Network(live=["fail"] * 99)
    with reach(network) as page:
        figure = Figure(page, "plain")
        wind_until(page, lambda: network.asked["live"] > 2)
        assert "could not be downloaded" in figure.root.inner_text()
        network.troubles["live"].clear()
        figure.root.get_by_role("link", name="Try again").click()
        assert figure.set(n=3) == "4"
        assert "could not be downloaded" not in figure.root.inner_text()


def test_a_single_file_that_is_cut_short_says_so(built, visit, tmp_path):
    whole = (built / "offline/a.en.html").read_bytes()
    (cut := tmp_path / "cut.html").write_bytes(whole[: len(whole) // 2])
    with visit(cut) as page:
        (figure := Figure(page, "plain")).move("n", 3)
        figure.root.locator("[data-action=retry]").wait_for()
        assert "could not be downloaded" in figure.root.inner_text()


@pytest.mark.slow
@pytest.mark.parametrize("edition", [PAGE, "offline/a.en.html"])
def test_an_authors_own_template_starts_python(build, visit, tmp_path, edition):
    template = """
        {% extends "base.html" %}
        {% block meta %}
        <script type="application/json" id="widgets:">{{ {
          "language": spoken,
          "strings": strings.widget,
          "charts": none if edition.single else edition.link(assets.charts),
          "parts": [] if edition.single else python_links,
        } | tojson }}</script>
        {% if not edition.single %}
        <script async src="{{ edition.link(assets.live) }}"></script>
        {% endif %}
        {% endblock %}
        {% block main %}{{ body | safe }}{% endblock %}
        {% block end %}{% if edition.single %}{{ inline_scripts }}{% endif %}{% endblock %}
    """
    build(PROJECT | {"templates/article.html": template})
    with visit(tmp_path / "build" / edition) as page:
        assert Figure(page, "plain").set(n=3) == "4"


def test_a_policy_that_forbids_python_is_named(reach):
    with reach(Network(POLICY.replace("worker-src data:", "worker-src 'none'"))) as page:
        assert "Content-Security-Policy" in Figure(page, "plain").settle().readout


@pytest.mark.slow
def test_another_article_and_another_visit_download_nothing_again(built, browser):
    link = Link(megabits=1000, seconds_per_request=0)
    with hosted(built, link) as url, browser.new_context() as context:
        page, sent = context.new_page(), []
        for path in (PAGE, "site/en/b/index.html", PAGE):
            page.goto(url + path)
            assert Figure(page, "plain").set(n=1) == "3"
            sent.append({Path(address).name.split(".")[0] for address in link.sent})
            link.sent.clear()
    assert {"pyodide", "numpy", "later"} < sent[0]
    assert sent[1:] == [{"index", "article", "later-results"}, set()]


@pytest.mark.slow
@pytest.mark.parametrize("edition", [PAGE, "offline/a.en.html"])
def test_every_engine_runs_under_the_documented_policy(built, engine, edition):
    with hosted(built, host=Network(POLICY).host) as url:
        engine.open(url + edition)
        engine.wait(ALL_LIVE)
        assert engine.move("plain", n=1) == "3"


@pytest.mark.slow
def test_every_engine_waits_for_a_late_module(built, engine):
    network = Network(later=["hang"] * 99)
    with hosted(built, host=network.host) as url:
        engine.open(url + PAGE)
        assert engine.move("plain", n=3) == "4"
        assert not engine.evaluate(ALL_LIVE)
        network.mended.set()
        engine.wait(ALL_LIVE)


@pytest.mark.slow
@pytest.mark.parametrize(
    "change", [("worker-src data:", "worker-src 'self'"), ("'wasm-unsafe-eval'", "")], ids=str
)
def test_every_engine_names_a_policy_that_forbids_python(built, engine, change):
    with hosted(built, host=Network(POLICY.replace(*change)).host) as url:
        engine.open(url + PAGE)
        engine.wait("document.querySelector('[data-state=error]')")
        assert "Content-Security-Policy" in engine.evaluate(
            "document.querySelector('output').innerText"
        )
