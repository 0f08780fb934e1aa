"""Films, pointing, drawing and shared controls, by mouse, touch and keyboard in a real browser."""

import base64
import io
import re

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.driving import ROOT, Figure, until

NAMES = ("descent", "sweep", "choose", "cells", "drag", "sketch", "dollars", "dense")
PROJECT = {
    "content/site.toml": 'base_url = "https://example.org/notes/"',
    "content/macros.tex": r"\newcommand{\C}{\mathbb{C}}",
    "content/a/en.md": "# T\n" + "".join(f"/// widget | {n}\nCaption.\n///\n" for n in NAMES),
    "content/a/widgets.py": (ROOT / "tests/cases/gallery.py").read_bytes(),
    "content/a/analysis.py": "import numpy\ndef data():\n    return {'weights': numpy.r_[1, 2, 3]}",
}
expect.set_options(timeout=60_000)  # on a busy machine too
HANDS = ("mouse", "touch", "keyboard")


@pytest.fixture(scope="module")
def page(built, visit):
    with visit(built / "offline/a.en.html", has_touch=True) as page:
        page.evaluate("navigator.clipboard.writeText = (link) => { window.copied = `${link}` }; 0")
        yield page


@pytest.fixture
def figure(page):
    """`figure(name)` is in view, and is reset after the test."""
    used = []

    def figure(name):
        used.append(found := Figure(page, name).settle())
        found.root.evaluate("figure => figure.scrollIntoView({ behavior: 'instant' })")
        return found

    yield figure
    for found in used:
        found.root.locator("[data-action=reset]").dispatch_event("click")
        found.settle()


@pytest.fixture
def phone(page):
    page.set_viewport_size({"width": 390, "height": 720})
    expect(page.locator(".plot.phone").first).to_be_visible()
    yield
    page.set_viewport_size({"width": 1280, "height": 800})


def swipe(page, hand, *path):
    """Press at the first place, move through the others, and let go."""
    if hand == "mouse":
        page.mouse.move(*path[0])
        page.mouse.down()
        for place in path[1:]:
            page.mouse.move(*place)
        page.mouse.up()
        return
    finger = page.context.new_cdp_session(page)
    for kind, (x, y) in zip(["touchStart", *["touchMove"] * len(path)], path, strict=False):
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    finger.detach()


def within(element, across=0.5, down=0.5):
    box = element.bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def activate(button, hand):
    {"mouse": button.click, "touch": button.tap, "keyboard": lambda: button.press("Enter")}[hand]()


def keys(element, *pressed):
    element.page.keyboard.press("Shift")  # as after Tab, focus then shows
    element.blur()
    element.focus()
    for key in pressed:
        element.page.keyboard.press(key)


def action(figure, name):
    return figure.root.locator(f"[data-action={name}]")


def copy_link(figure):
    action(figure, "link").click()
    return figure.page.evaluate("copied")


def follow(figure, link):
    figure.page.evaluate(
        """async (hash) => {
            for (location.hash of ["", hash]) await new Promise((done) => onhashchange = done);
        }""",
        link.partition("#")[2],
    )
    return figure.settle().readout


def step_of(film):
    return int(re.match(r"step (\d+)", film.readout)[1])


def readouts_of(figure):
    """A call that gives all that the readout has said since now."""
    figure.root.locator("output").evaluate(
        """(output) => {
            const said = window.said = [];
            const note = () => said.at(-1) !== output.textContent && said.push(output.textContent);
            new MutationObserver(note).observe(output, { childList: true });
        }"""
    )
    return lambda: figure.page.evaluate("said")


def test_all_is_drawn_without_javascript_and_the_page_stays_small(built, visit):
    file = built / "site/en/a/index.html"
    assert file.stat().st_size < 200_000
    with visit(file, java_script_enabled=False) as page:
        assert Figure(page, "descent").readout == "step 3, rate 1, sum 12"
        drag = Figure(page, "drag").root
        assert drag.locator(".handle:visible").count() == 2
        for place in (".caption", ".title", ".desk .word.axis", ".legend", "output"):
            assert drag.locator(f"{place} .katex").first.is_visible()
        assert drag.locator(".title").text_content().endswith(", for $5 or $10")
        assert Figure(page, "choose").root.locator(".legend").all_inner_texts() == ["points"]

        pictures = [
            Image.open(io.BytesIO(base64.b64decode(image.get_attribute("href").split(",")[1])))
            for image in Figure(page, "cells").root.locator(".desk image").all()
        ]
        cells, colours, greys = (np.array(picture.convert("RGBA")) for picture in pictures)
        assert np.argwhere(cells[..., 3] == 0).tolist() == [[3, 3]]
        assert colours[0, :, :3].tolist() == [[255, 0, 0], [0, 255, 0]]
        assert abs(greys[..., 0] / 255 - [[0, 0.5], [1, 0.25]]).max() < 0.005


def test_only_formulas_are_typeset(figure):
    cells = figure("dollars").root.locator("td")
    found = cells.evaluate_all(
        "cells => cells.map(c => [...c.querySelectorAll('annotation')].map(a => a.textContent))"
    )
    formulas = [["x"], ["a", "b"], [r"\times"], ["[0, 1)"], ["n"], ["p = 5\\%"]]
    assert found == formulas + [[]] * 8
    assert cells.last.text_content() == "$x$"


@pytest.mark.parametrize("hand", HANDS)
def test_a_film_plays_pauses_and_starts_again(hand, figure):
    film = figure("descent")
    assert film.readout == "step 3, rate 1, sum 12"
    said = readouts_of(film)
    activate(action(film, "play"), hand)
    expect(film.root.locator("output")).to_contain_text(re.compile(r"step \d\d"))
    assert film.root.locator("output").get_attribute("aria-live") == "off"
    assert film.root.locator("image").count() == 0  # the browser would keep each frame's
    activate(action(film, "play"), hand)
    last = step_of(film.settle())
    assert said() == [f"step {step}, rate 1, sum 12" for step in range(last + 1)]
    assert film.root.locator("output").get_attribute("aria-live") == "polite"
    activate(action(film, "restart"), hand)
    assert step_of(film.settle()) == 0


def test_a_film_lets_others_answer_and_pauses_out_of_sight(page, figure):
    sweep, film = figure("sweep"), figure("descent")
    action(film, "play").click()
    assert sweep.set(epoch=1) == "level 2, epoch 10, sum 6"  # the film doubled only its own copy
    film.move("rate", 3)
    expect(film.root.locator("output")).to_contain_text(re.compile(r"step [1-9]\d*, rate 3"))
    figure("dense")
    expect(action(film, "play")).to_have_attribute("aria-pressed", "false")


def test_a_film_shows_its_end_and_its_exception_and_goes_into_a_link(figure):
    film = figure("descent")
    film.set(last=5)
    action(film, "play").click()
    expect(film.root.locator(".notice")).to_contain_text("The end")
    assert (step_of(film), action(film, "play").get_attribute("aria-pressed")) == (5, "false")
    link = copy_link(film)
    assert link == "https://example.org/notes/en/a/#fig:descent?rate=1&last=5&film.frame=5"
    film.set(rate=5)
    action(film, "play").click()
    expect(film.root.locator("output")).to_have_text("ValueError: diverged")
    assert follow(film, "#fig:descent?rate=3&film.frame=400") == "step 400, rate 3, sum 12"
    assert action(film, "play").get_attribute("aria-pressed") == "false"


def test_films_keep_their_pace(built, visit):
    with visit(built / "offline/a.en.html", before=lambda page: page.clock.install()) as page:
        film, sweep = Figure(page, "descent"), Figure(page, "sweep")
        film.set(rate=2)
        Figure(page, "dense").settle()
        page.clock.pause_at(page.evaluate("Date.now() / 1000 + 60"))

        def after(figure, milliseconds):
            page.clock.run_for(milliseconds)
            return figure.settle().readout

        action(film, "play").click()
        film.settle()
        assert [after(film, ms)[:6] for ms in (240, 20)] == ["step 1", "step 2"]
        action(film, "play").click()

        # A slider plays from its beginning, and another control does not stop it.
        sweep.root.locator(".play").click()
        assert sweep.settle().readout == after(sweep, 880) == "level 2, epoch 0, sum 6"
        sweep.set(level=4)
        assert after(sweep, 40) == "level 4, epoch 10, sum 6"
        for _ in ("pause", "go on"):
            sweep.root.locator(".play").click()
        assert sweep.settle().readout == "level 4, epoch 100, sum 6"


@pytest.mark.parametrize("hand", HANDS)
def test_a_point_a_bar_and_a_cell_can_be_chosen(hand, page, figure):
    choose = figure("choose")
    points, bars = choose.root.locator(".plot:visible").all()
    if hand == "keyboard":
        keys(points, "End", "ArrowLeft", "Enter")
        keys(bars, "ArrowRight", " ")
        assert choose.root.locator(".tip").text_content() == "second"
    else:
        swipe(page, hand, within(points.locator("circle").nth(4)))
        x, y = within(bars.locator("rect").nth(1))
        swipe(page, hand, (x, y - 60))
    assert choose.settle().readout == "4 b"
    assert [choose.control(name).input_value() for name in ("level", "kind")] == ["4", "b"]

    cells = figure("cells")
    if hand == "keyboard":
        keys(cells.root.locator(".plot:visible").first, "ArrowRight", "ArrowDown", "Enter")
        assert cells.settle().root.locator(".tip").text_content() == "column = 2, row = 1"
    else:
        swipe(page, hand, within(cells.root.locator("image:visible").first, 0.74, 0.74))
    assert cells.settle().readout == "cell [2, 1]"
    assert copy_link(cells).endswith("#fig:cells?cell=2_1")
    assert follow(cells, "#fig:cells?cell=9_0") == "cell [1, 2]"


@pytest.mark.parametrize("hand", HANDS)
def test_a_handle_is_dragged_in_the_coordinates_of_the_data(hand, page, figure):
    drag = figure("drag")
    tip, free = (drag.root.get_by_role("slider", name=name) for name in ("tip", "free"))
    if hand == "keyboard":
        keys(tip, "ArrowUp", "ArrowUp", "ArrowUp")  # each the least that moves it: 1.5°
        assert drag.settle().control("angle").input_value() in ("3", "4", "5", "6")
        expect(tip).to_be_focused()
        keys(free, "Shift+ArrowLeft", "Shift+ArrowLeft", "Shift+ArrowDown")
        assert drag.settle().readout.endswith("free = -0.5 0.2")
        assert free.get_attribute("aria-valuetext") == "Re⁡z = −0.52, The part Im⁡z = 0.24"
        return
    (right, middle), (centre, _) = within(tip), within(free)

    def at(z):
        return centre + z.real * (right - centre), middle - z.imag * (right - centre)

    top = page.evaluate("scrollY")
    swipe(page, hand, *map(at, 0.99 * np.exp(1j * np.radians(np.arange(0, 136, 15)))))
    assert abs(int(drag.settle().control("angle").input_value()) - 135) <= 1
    swipe(page, hand, at(0.5j), at(0.2j), at(-0.3 - 0.2j), at(-0.4 - 0.8j))
    assert drag.settle().readout.endswith("free = -0.4 -0.8")
    assert page.evaluate("scrollY") == top
    moved = drag.readout
    assert follow(drag, copy_link(drag)) == moved


@pytest.mark.parametrize("hand", HANDS)
def test_a_canvas_gives_an_array(hand, page, figure):
    sketch = figure("sketch")
    pad = sketch.root.get_by_role("application", name="Drawing")
    if hand == "keyboard":
        keys(pad, " ", "ArrowRight", "ArrowRight", "ArrowUp", " ", "ArrowLeft")
        assert pad.get_by_role("status").text_content() == "Pen up, column 10, row 8"
    else:
        places = [(8.5, 8.5), (10.5, 8.5), (10.5, 7.5)]
        swipe(page, hand, *(within(pad.locator("svg"), x / 16, y / 16) for x, y in places))
    assert sketch.settle().readout == "rows 7-8, columns 8-10; hello"
    link = copy_link(sketch)
    activate(action(sketch, "clear"), hand)
    assert sketch.settle().readout == "blank; hello"
    assert follow(sketch, link) == "rows 7-8, columns 8-10; hello"
    assert pad.locator("path").count() > 0


def test_what_the_reader_types_stays_text(figure):
    sketch, typed = figure("sketch"), r"<b>$x^2$</b> &amp; {a}?#"
    sketch.control("word").fill("")
    sketch.control("word").press_sequentially(typed)
    assert sketch.settle().readout == f"blank; {typed}"
    assert sketch.root.locator(".title").text_content() == typed
    assert follow(sketch, copy_link(sketch)) == f"blank; {typed}"


def test_figures_follow_a_shared_control_within_their_own_limits(figure):
    choose, sweep = figure("choose"), figure("sweep")
    assert sweep.set(level=8) == "level 8, epoch 100, sum 6"
    assert choose.settle().readout == "5 a"
    assert sweep.settle().control("level").input_value() == "8"
    choose.set(level=1)
    assert sweep.settle().readout == "level 1, epoch 100, sum 6"


def test_dense_dots_are_painted_where_they_belong_and_can_be_chosen(page, figure):
    dense = figure("dense")
    x, y = np.random.default_rng(0).normal(size=(2, 50_000))
    plot = dense.root.locator(".plot:visible")
    assert plot.locator("*").count() < 40
    keys(plot, "Home")
    # Both ends of the cloud, by the axes' margins of a twentieth.
    frame = plot.evaluate("plot => JSON.parse(plot.dataset.frame)")
    shares = [(v - v.min()) / np.ptp(v) / 1.1 + 0.05 / 1.1 for v in (x, -y)]
    across = (frame["left"] + shares[0] * (frame["right"] - frame["left"])) / frame["width"]
    down = (frame["top"] + shares[1] * (frame["bottom"] - frame["top"])) / frame["height"]
    page.keyboard.press("Escape")
    picture = Image.open(io.BytesIO(plot.screenshot())).convert("RGB")
    for i in (x.argmax(), x.argmin(), y.argmax()):
        pixel = picture.getpixel((across[i] * picture.width, down[i] * picture.height))
        assert pixel == (0, 0x72, 0xB2)
    page.mouse.click(*within(plot, across[x.argmax()], down[x.argmax()]))
    assert dense.settle().readout == f"dots 0 {x.argmax()}"
    for kind in ("colours", "map", "line", "walk"):
        dense.set(kind=kind)
        assert len(plot.inner_html()) < 50_000


def test_it_is_accessible(page, figure, violations):
    figure("dense")
    assert violations(page) == []


@pytest.mark.slow
def test_every_engine_plays_paints_and_typesets(built, engine):
    engine.open((built / "site/en/a/index.html").as_uri() + "#fig:drag?angle=90")
    engine.wait("!document.querySelector('[data-widget]:is([aria-busy], :not([data-state=live]))')")
    assert engine.evaluate("document.querySelector('[data-widget=drag] output .katex') !== null")
    engine.evaluate("document.querySelector('[data-widget=cells]').scrollIntoView()")

    def colours():
        picture = np.array(Image.open(io.BytesIO(engine.screenshot())).convert("RGB"))
        return [np.argwhere((picture == c).all(axis=2)) for c in ([255, 0, 0], [0, 0, 255])]

    until(lambda: min(map(len, colours())) > 3000)  # WebKit may still show the frame before
    red, blue = colours()
    assert red[:, 0].max() < blue[:, 0].min()
    film = "document.querySelector('[data-widget=descent]')"
    engine.evaluate(f"{film}.scrollIntoView()")
    engine.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    engine.evaluate(f"{film}.querySelector('.play').click()")
    engine.wait(rf"/step \d\d/.test({film}.querySelector('output').textContent)")


@pytest.mark.usefixtures("phone")
class TestOnAPhone:
    def test_a_key_brings_the_whole_figure_into_view(self, page, figure):
        for name in ("descent", "choose", "drag", "sketch"):
            root = figure(name).root
            page.evaluate("scrollBy({ top: -600, behavior: 'instant' })")
            keys(root.locator(".controls :is(input, button):visible").first)
            for part in (".controls", ".panels", "output"):
                expect(root.locator(part)).to_be_in_viewport(ratio=0.99)

    def test_a_finger_reaches_every_value(self, page, figure):
        drag = figure("drag")
        slider = drag.control("angle")
        swipe(page, "touch", *(within(slider, share) for share in (0.05, 0.2, 0.3, 0.5)))
        assert abs((value := int(slider.input_value())) - 180) <= 3
        drag.root.locator(".more").tap()
        assert int(slider.input_value()) == value + 1
        swipe(page, "touch", within(slider, 0.99))
        drag.root.locator(".less").tap()
        assert " = 359," in drag.settle().readout

    def test_a_scroll_that_starts_on_a_slider_does_not_move_it(self, page, figure):
        drag = figure("drag")
        page.evaluate("scrollBy({ top: -400, behavior: 'instant' })")
        top, (x, y), said = (
            page.evaluate("scrollY"),
            within(drag.control("angle")),
            readouts_of(drag),
        )
        swipe(page, "touch", *((x + step / 20, y - step) for step in range(0, 120, 10)))
        page.wait_for_function(f"scrollY > {top}")
        assert (drag.settle().control("angle").input_value(), said()) == ("0", [])

    def test_paper_gets_the_charts_of_a_desk(self, page, figure):
        sweep = figure("sweep")
        sweep.set(level=3)
        page.evaluate("dispatchEvent(new Event('beforeprint'))")
        assert sweep.root.locator(".plot.desk > svg").get_attribute("viewBox") == "0 0 680 240"
