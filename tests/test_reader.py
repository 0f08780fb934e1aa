"""A long article in a real browser: the reader's place, the menu, links and paper."""

import io
import subprocess

import numpy as np
import pytest
from PIL import Image

from benchmarks.chromium import ALL_LIVE, UNFOLDED
from benchmarks.hosting import hosted

TALL = r"$\smash{\displaystyle\int_a^b \dfrac{f^2}{g_j}}$"


def article(word, length, aside=""):
    def section(n):
        paragraphs = [f"P{n}.{k} " + f"{word} " * length for k in range(4)]
        blocks = [
            f"/// details | Proof\n{word * 3} {n} " + f"{word} " * length + "\n///",
            f"/// figure | curve\nCurve {n}.\n///" if n == 2 else "",
            f"/// widget | wave\nWave {n}.\n///" if n == 3 else "",
        ]
        return "\n\n".join([f"## {word} {n}", *paragraphs[:2], *blocks, *paragraphs[2:]])

    start = f"# {word}\n\n{TALL} [a step]{{.blue}}, [a link](https://example.org/), [@book]."
    long = "$(" + "x" * 45 + ")$"
    return "\n\n".join([start, long, aside, *map(section, range(8))])


PROJECT = {
    "content/a/en.md": article("word", 90),
    "content/a/pl.md": article("słoweczko", 130),
    "content/a/de.md": article("Wort", 60, aside="Ein Absatz mehr."),
    "content/references.bib": "@book{book, title={Groups}, author={A. Author}, year=2000, "
    "url={https://example.org/groups}}",
    "content/a/figures.py": """
        from matplotlib.figure import Figure

        def curve():
            figure = Figure(figsize=(8, 2))
            for axes in figure.subplots(1, 2):
                axes.plot([0, 1, 4])
            return figure
    """,
    "content/a/widgets.py": """
        from generator.widgets import *

        @widget(n=Slider("n", 1, 5))
        def wave(n):
            return View(Panel(line([0, 1, 2], [0, n, 0])), readout=f"{n}")
    """,
}
# The first paragraph that reaches into the window, and the share of it that is scrolled away.
PLACE = """() => {
    const p = [...document.querySelectorAll("article > p")]
        .find((p) => p.getBoundingClientRect().bottom > 0);
    const { top, height } = p.getBoundingClientRect();
    return [p.textContent.split(" ")[0], -top / height];
}"""


@pytest.fixture(scope="module")
def site(built):
    with hosted(built / "site") as url:
        yield url


def without_python(page):
    page.route("**/live.*", lambda route: route.fulfill(body=""))


def stop_time(page):
    page.add_init_script("setTimeout = () => 0")


def read_to(page, start):
    """To the middle of that paragraph, with a proof open above it."""
    page.wait_for_function(UNFOLDED)
    page.locator("details:not(.source)").first.evaluate("proof => proof.open = true")
    page.get_by_text(start).evaluate(
        """async (p) => {
            await document.fonts.ready;
            scrollBy(0, p.getBoundingClientRect().top + p.offsetHeight / 2);
        }"""
    )


def assert_at(page, start, open_proofs=1):
    page.wait_for_load_state()
    page.evaluate("document.fonts.ready")
    assert page.evaluate(PLACE) == [start, pytest.approx(0.5, abs=0.15)]
    assert page.locator("details[open]").count() == open_proofs


@pytest.mark.parametrize("width", [360, 1280])
def test_the_place_survives_another_language_back_and_a_reload(site, visit, width):
    with visit(site + "en/a/index.html", width, before=without_python) as page:
        read_to(page, "P5.2")
        if width == 360:
            page.get_by_role("button", name="Contents").click()
        page.locator(".languages [lang=pl]:visible").click()
        page.wait_for_url(site + "pl/a/index.html")
        assert_at(page, "P5.2")
        read_to(page, "P6.1")
        page.reload()
        assert_at(page, "P6.1")
        page.go_back()
        assert_at(page, "P5.2")


def test_a_translation_with_other_paragraphs_opens_in_the_same_section(site, visit):
    with visit(site + "en/a/index.html", before=without_python) as page:
        read_to(page, "P5.2")
        page.locator(".languages [lang=de]:visible").click()
        page.wait_for_url(site + "de/a/index.html")
        assert page.evaluate(PLACE)[0] == "P5.2"
        page.goto(site + "en/a/index.html")  # a new visit starts at the top
        assert page.evaluate("scrollY") == 0


def test_far_blocks_wait_for_python_but_not_when_a_link_leads_there(site, visit):
    is_skipped = "block => !block.firstElementChild.checkVisibility({contentVisibilityAuto: true})"

    with visit(site + "en/a/index.html", before=stop_time) as page:
        last = page.locator("article > details").last
        assert last.evaluate(is_skipped)
        page.locator(".contents").get_by_text("word 6").click()
        assert not last.evaluate(is_skipped)
        assert 0 <= page.get_by_role("heading", name="word 6").bounding_box()["y"] < 50


def test_a_far_figure_can_be_read_as_soon_as_it_is_live(site, visit):
    with visit(site + "en/a/index.html", before=stop_time) as page:
        page.locator("[data-state=live]:not([data-unfolded])").wait_for(timeout=60_000)
        assert page.locator("output").inner_text() == "1"


def test_the_contents_are_in_reach_on_a_phone(site, visit):
    with visit(site + "en/a/index.html", 360, before=without_python, has_touch=True) as page:
        button = page.locator(".menu-button")
        assert not button.is_visible()
        read_to(page, "P1.2")
        button.tap()
        assert page.locator(".entries [aria-current]").inner_text() == "word 1"
        page.locator(".menu").get_by_text("word 6").tap()
        assert not page.locator(".menu").is_visible()
        assert 0 <= page.get_by_role("heading", name="word 6").bounding_box()["y"] < 50
        page.locator(".card").evaluate("card => card.scrollIntoView({ block: 'end' })")
        button.wait_for(state="hidden")


def test_coloured_words_do_not_look_like_links(site, visit):
    look = "e => (s => [s.color, s.textDecorationLine, s.fontWeight])(getComputedStyle(e))"
    with visit(site + "en/a/index.html", before=without_python) as page:
        word, link = (page.get_by_text(text).evaluate(look) for text in ("a step", "a link"))
        assert all(a != b for a, b in zip(word, link, strict=True))


@pytest.mark.slow
def test_a_phone_prints_the_same_paper_as_a_desk(site, visit, tmp_path):
    def printed(width):
        with visit(site + "en/a/index.html", width) as page:
            page.wait_for_function(ALL_LIVE, timeout=60_000)
            page.pdf(path=(pdf := tmp_path / f"{width}.pdf"), format="A4")
            assert page.locator("details[open]").count() == 0
        subprocess.run(["pdftoppm", "-r", "50", "-gray", pdf, pdf.with_suffix("")], check=True)
        pages = [path.read_bytes() for path in sorted(tmp_path.glob(f"{width}-*.pgm"))]
        return subprocess.check_output(["pdftotext", pdf, "-"]).decode(), pages

    (text, pages), (desk_text, desk_pages) = printed(360), printed(1280)
    assert "wordwordword 7" in text
    assert text.count("https://example.org/groups") == 1
    assert text == desk_text
    assert [a == b for a, b in zip(pages, desk_pages, strict=True)] == [True] * len(pages)


@pytest.mark.slow
def test_no_engine_clips_a_tall_formula(site, engine):
    def ink():
        picture = Image.open(io.BytesIO(engine.screenshot())).convert("L")
        return (1 - np.asarray(picture) / 255).sum()

    engine.open(site + "en/a/index.html")
    engine.wait(f"{ALL_LIVE} && {UNFOLDED}")
    engine.evaluate("document.fonts.ready.then(() => 0)")
    before = ink()
    engine.evaluate("document.querySelector('article > p').style.contain = 'none'")
    assert ink() == pytest.approx(before, abs=10)


@pytest.mark.slow
def test_every_engine_keeps_the_place(site, engine):
    engine.open(site + "en/a/index.html")
    engine.evaluate("document.fonts.ready.then(() => scrollTo(0, 3000))")
    engine.evaluate("new Promise((done) => setTimeout(done, 200))")
    before = engine.evaluate(f"({PLACE})()")
    engine.wait(UNFOLDED)
    assert engine.evaluate(f"({PLACE})()") == [before[0], pytest.approx(before[1], abs=0.05)]
    link = "document.querySelector('.languages [lang=pl]')"
    engine.evaluate(f"{link}.dispatchEvent(new Event('contextmenu', {{ bubbles: true }}))")
    engine.open(engine.evaluate(f"{link}.href"))
    engine.evaluate("document.fonts.ready.then(() => 0)")
    assert engine.evaluate(f"({PLACE})()")[0] == before[0]
