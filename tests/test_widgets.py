"""Live figures in a real browser, on a small project."""

import shutil
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from benchmarks.hosting import hosted
from generator.browser.contents import OFFERED
from generator.faults import BuildError
from tests.driving import ROOT, Figure, until

WIDGETS = """
import numpy as np

from beside import shout
from generator.widgets import *


@widget(p=Choice("p", [2, 7, 31], default=7), m=Slider("m", 0, lambda p: p - 1, default=3))
def power(p, m):
    chart = Panel(dots(np.arange(p), np.arange(p) ** m % p, names=[f"k={k}" for k in range(p)]))
    return View(chart, readout=f"2^{m} mod {p} = {2**m % p}")


@widget(n=Slider("<b>n</b> & \\"q\\"", 0, 3))
def fragile(n):
    # </script><!-- <script>
    return View(readout=shout(f"</script><b>{1 // (1 - n)}") + open("word.txt").read())


@widget(
    epoch=Steps("epoch", [1, 10, 100], play=True),
    on=Toggle("on"),
    again=Button("again"),
    x=Slider("x", -1, 1, default=0.5, step=0.1),
)
def kinds(epoch, on, again, x, table):
    cells = Panel(heatmap(table.seeds), square=True)
    readout = t("{e} {on} {n} {x}", e=epoch, on=on, n=again, x=x)
    return View(cells, Table(["", "a"], [["b", x]]), readout=readout)
"""
PROJECT = {
    "content/references.bib": "@book{a, title={A}, year=1}\n@book{b, title={B}, year=2}",
    "content/a/pl.md": "# T\nZob. [@a; @b].\n\n"
    + "".join(f"/// widget | {name}\nPodpis.\n///\n" for name in ("power", "fragile", "kinds")),
    "content/a/widgets.py": WIDGETS,
    "content/a/beside.py": "def shout(text):\n    return text.upper()",
    "content/a/word.txt": "!",
    "content/a/private.txt": "unused",
    # An analysis keeps the keys that a run ships without.
    "content/a/analysis.py": "def table():\n    return {'seed': 0, 'seeds': [[1, 2], [3, -4]]}",
    "content/b/pl.md": "# Bez widżetów",
}


@pytest.fixture(scope="module")
def page(built, visit):
    with visit(built / "site/pl/a/index.html") as page:
        yield page


def press(figure, action):
    figure.root.locator("details.source").evaluate("block => block.open = true")
    figure.root.locator(f"[data-action={action}]").click()


def run_edited(figure, body):
    if not figure.root.locator("textarea").count():
        press(figure, "edit")
    figure.root.locator("textarea").fill(f"@widget()\ndef power():\n    {body}")
    press(figure, "run")


@pytest.fixture
def power(page):
    yield (figure := Figure(page, "power").settle())
    press(figure, "reset")
    assert figure.settle().readout == "2^3 mod 7 = 1"


def test_the_page_is_complete_without_javascript(built, visit):
    with visit(built / "site/pl/a/index.html", java_script_enabled=False) as page:
        figure = Figure(page, "power")
        assert (figure.state, figure.readout) == ("static", "2^3 mod 7 = 1")
        assert figure.root.locator("circle:visible").count() == 7


def test_a_page_without_widgets_loads_no_python(built):
    assert "pyodide" not in (built / "site/pl/b/index.html").read_text().lower()
    assert (built / "offline/b.pl.html").stat().st_size < 600_000


def test_early_input_is_honoured_and_nothing_jumps(built, visit):
    held = []
    boxes = """[...document.querySelectorAll('figure, .panel')]
        .map(element => element.getBoundingClientRect().toJSON())"""

    def hold_python(page):
        page.route("**/pyodide.*", lambda route: held.append(route))

    with hosted(built) as url, visit(url + "site/pl/a/index.html", before=hold_python) as page:
        figure = Figure(page, "power")
        figure.move("m", 5)
        assert figure.state == "loading"
        page.evaluate("document.fonts.ready")
        before = page.evaluate(boxes)
        until(lambda: page.title() and held)  # each call lets Playwright hand over requests
        held[0].continue_()
        assert figure.settle().readout == "2^5 mod 7 = 4"
        Figure(page, "kinds").settle()
        assert page.evaluate(boxes) == before


def test_the_newest_input_wins(power):
    power.set(p=31)
    was_busy = power.control("m").evaluate(
        """(slider) => {
            for (let m = 0; m <= 29; m++) {
                slider.value = m;
                slider.dispatchEvent(new Event("input", { bubbles: true }));
            }
            return slider.closest("figure").ariaBusy;
        }"""
    )
    assert was_busy == "true"
    assert power.settle().readout == "2^29 mod 31 = 16"
    assert power.set(p=2) == "2^1 mod 2 = 0"
    assert power.control("m").input_value() == "1"


def test_an_exception_stays_in_its_widget_and_text_stays_text(page, power):
    fragile = Figure(page, "fragile").settle()
    assert fragile.readout == "</SCRIPT><B>1!"
    assert '<b>n</b> & "q"' in fragile.root.locator("label").text_content()
    fragile.move("n", 1)
    assert fragile.settle().state == "error"
    assert fragile.readout.startswith("ZeroDivisionError")
    assert power.set(m=2) == "2^2 mod 7 = 4"
    assert fragile.set(n=0) == "</SCRIPT><B>1!"


def test_every_kind_of_control_works_by_keyboard(page):
    kinds = Figure(page, "kinds").settle()
    for name, key in [
        ("epoch", "ArrowRight"),
        ("on", "Space"),
        ("again", "Enter"),
        ("x", "ArrowLeft"),
    ]:
        kinds.control(name).press(key)
    assert kinds.settle().readout == "10 True 1 0,4"
    press(kinds, "link")
    assert page.url.endswith("?epoch=10&on=true&again=1&x=0.4")
    kinds.root.locator(".play").press("Enter")
    expect(kinds.root.locator("output")).to_have_text("100 True 1 0,4")


def test_a_point_tells_its_name(page, power):
    power.root.locator("circle").nth(2).hover()
    assert power.root.locator(".tip").text_content() == "k=2"
    page.mouse.move(0, 0)
    power.control("m").press("Tab")
    page.keyboard.press("ArrowRight")
    assert power.root.locator(".tip").text_content() == "k=1"


def test_a_link_holds_values_and_bad_ones_fall_back(page, power):
    power.set(p=31, m=20)
    press(power, "link")
    assert page.url.endswith("#fig:power?p=31&m=20")
    for query, readout in [
        ("p=31&m=21", "2^21 mod 31 = 2"),
        ("p=8&m=99&source=x", "2^3 mod 7 = 1"),
        ("p=31&m=NaN", "2^3 mod 31 = 8"),
    ]:
        page.evaluate(
            "hash => new Promise(done => { onhashchange = done; location.hash = hash })",
            f"fig:power?{query}",
        )
        assert power.settle().readout == readout


def test_a_link_works_from_a_cold_start(built, visit):
    with visit(
        (built / "site/pl/a/index.html").as_uri() + "#fig:kinds?epoch=100&on=true&x=-0.2"
    ) as page:
        assert Figure(page, "kinds").settle().readout == "100 True 0 −0,2"


def test_the_reader_can_edit_and_run_the_source(page, power):
    assert "def power(p, m):" in power.root.locator("pre").text_content()
    run_edited(power, "import os; return View(readout=sorted(os.listdir()))")
    assert power.settle().readout == "['beside.py', 'widgets.py', 'word.txt']"
    run_edited(power, "import sqlite3")
    assert "nie zawiera modułu „sqlite3”" in power.settle().readout
    run_edited(power, "return (")
    assert power.settle().readout.endswith("(wiersz 3)")


def test_all_that_the_manual_offers_is_on_board(power):
    manual = " ".join((ROOT / "docs/widgets.md").read_text("utf-8").split())
    assert ", ".join(f"`{name}`" for name in OFFERED.split()) in manual
    uses = [
        "datetime.datetime.strptime('2027', '%Y')",
        "statistics.NormalDist().cdf(1), statistics.mean([fractions.Fraction(1, 3)])",
        "pprint.pformat(dataclasses.make_dataclass('A', ['a'])(1)), 'ą'.encode('cp1250')",
        "random.Random('seed').random(), copy.deepcopy(np.eye(2)), list(pathlib.Path().glob('*'))",
        "np.median(np.unique([1, 2])), np.polyfit([0, 1], [0, 1], 1)",
        "np.polynomial.Polynomial([1]), np.percentile([1, 2], 50), np.histogram([1])",
        "np.fft.fft([1, 2]), np.linalg.eig(np.eye(2)), np.random.default_rng().normal()",
        "np.save('/tmp/a', [1]), np.load('/tmp/a.npy')",
        "np.savez('/tmp/b', a=1), np.load('/tmp/b.npz')",
        "np.savetxt('/tmp/c', [1]), np.loadtxt('/tmp/c'), np.genfromtxt('/tmp/c')",
        "np.ma.array([1.0]), np.einsum('i,i', [1], [1], optimize=True), np.char.upper('a')",
    ]
    run_edited(
        power, "; ".join([f"import {', '.join(OFFERED.split())}", *uses, "return View(readout=1)"])
    )
    assert power.settle().readout == "1"


def test_what_is_put_off_for_a_quick_start_still_works(power):
    uses = [
        "import gc, importlib, pathlib, traceback",
        "numpy = pathlib.Path(np.__file__).parent",
        "np.random, np.polynomial",
        "files = [path.relative_to(numpy.parent) for path in numpy.rglob('*.so')]",
        "names = [str(file).split('.')[0].replace('/', '.') for file in files]",
        "compiled = [importlib.import_module(name) for name in names]",
        "told = traceback.format_exception(ValueError('told'))[0].strip()",
        "return View(readout=f'{told} {gc.isenabled()} {len(compiled) > 10}')",
    ]
    run_edited(power, "; ".join(uses))
    assert power.settle().readout == "ValueError: told True True"


def test_an_endless_loop_can_be_stopped(page, power):
    press(power, "edit")
    code = "import time\n@widget(n=Slider('n', 0, 9))\ndef power(n):\n    while n: time.sleep(0.1)"
    power.root.locator("textarea").fill(code + "\n    return View()")
    press(power, "run")
    power.settle().move("n", 1)
    expect(notice(power)).to_have_text("Trwają obliczenia…")
    assert Figure(page, "fragile").set(n=2) == "</SCRIPT><B>-1!"
    press(power, "stop")
    assert (power.settle().state, power.readout) == ("error", "Zatrzymano.")
    power.move("n", 2)
    assert (power.root.get_attribute("aria-busy"), is_dimmed(power)) == (None, True)
    assert Figure(page, "fragile").set(n=3) == "</SCRIPT><B>-1!"


def test_an_endless_loop_stops_by_itself(built, visit, tmp_path):
    alone = shutil.copy(built / "offline/a.pl.html", tmp_path / "alone.html")
    with visit(alone, before=lambda page: page.clock.install()) as page:
        power = Figure(page, "power").settle()
        assert Figure(page, "kinds").settle().state == "live"
        run_edited(power, "return View()")
        run_edited(power.settle(), "while True: pass")
        page.clock.fast_forward(10_000)
        assert "nieskończona pętla" in power.settle().readout


def one_widget(body):
    code = f"from generator.widgets import *\n@widget(n=Toggle('n'))\ndef w(n):\n    {body}\n"
    return {"content/a/en.md": "/// widget | w\n///", "content/a/widgets.py": code}


@pytest.mark.parametrize(
    ("body", "line", "message"),
    [
        ("if n: import torch\n    return View()", 4, 'the browser\'s Python has no module "torch"'),
        ("return View(Panel(dots([1], [1], color=[RED, RED])))", 4, "ValueError: dots: 2 of color"),
        ("return View(Panel(line([1], [1], color='tab:red')))", 3, 'unknown colour "tab:red"'),
        ("return View(Panel(dots([1], [1], symbol='o')))", 3, 'unknown symbol "o"'),
        ("return View(Panel(dots([1], [1], sets='k')))", 3, 'NameError: a mark sets "k"'),
        ("return View(readout=r'$\\nope$')", 3, "bad TeX: Undefined control sequence"),
        pytest.param("while True: pass", 3, "the widget did not finish", marks=pytest.mark.slow),
    ],
)
def test_a_widget_that_would_fail_in_the_browser_fails_the_build(body, line, message, build):
    with pytest.raises(BuildError) as caught:
        build(one_widget(body))
    [fault] = caught.value.faults
    assert fault.place == ("content/a/widgets.py", line)
    assert fault.message.startswith(message)


@pytest.mark.slow
def test_a_third_party_wheel_and_more_of_the_stdlib_work_offline(
    build, tmp_path, visit, pytestconfig
):
    wheels = pytestconfig.cache.mkdir("wheels")
    if not (wheel := wheels / "mpmath-1.3.0-py3-none-any.whl").exists():
        pip = [sys.executable, "-m", "pip", "download", "-q", "mpmath==1.3.0", "-d", wheels]
        subprocess.run(pip, check=True)
    body = """if not n: return View()
    import difflib, mpmath
    return View(readout=mpmath.nstr(mpmath.zeta(2), 9) + difflib.__name__)"""
    site = {"content/site.toml": f"widget_packages = ['{wheel.name}']"}
    build(one_widget(body) | site | {f"content/{wheel.name}": wheel.read_bytes()})
    with visit(tmp_path / "build/offline/a.en.html") as page:
        assert Figure(page, "w").set(n=True) == "1.64493407difflib"


def notice(figure):
    return figure.root.locator(".notice [role=status]")


def is_dimmed(figure):
    return figure.root.locator(".panels").evaluate("box => getComputedStyle(box).opacity < 0.5")


def test_an_edit_spoils_no_other_figure_and_reset_restores_all(page, power):
    kinds = Figure(page, "kinds").settle()
    kinds.set(x=0.1)
    picture = kinds.root.locator("image").get_attribute("href")
    press(power, "edit")
    vandal = (
        "@widget(n=Slider('n', 0, 9))\ndef power(n, table):\n    {}\n    return View(readout={})"
    )
    for body, readout, expected in [
        ("table.seeds[0][0] += 9; np.arange = None", "table.seeds[0]", "[10, 2]"),
        ("import beside; beside.shout = str.lower", "table.seeds[0]", "[1, 2]"),
        ("import beside", "beside.shout('a')", "A"),
    ]:
        power.root.locator("textarea").fill(vandal.format(body, readout))
        press(power, "run")
        assert power.settle().readout == power.set(n=1) == expected
    kinds.set(x=0.2)
    assert kinds.root.locator("image").get_attribute("href") == picture
    assert notice(power).text_content() == "Zmieniony kod"
    press(power, "link")
    expect(power.root.locator("[data-action=link]")).to_contain_text("bez twoich zmian")


def test_the_editor_indents_marks_the_failing_line_and_follows_a_new_default(page, power):
    power.set(p=31)
    press(power, "edit")
    editor, keyboard = power.root.locator("textarea"), page.keyboard
    editor.fill(editor.input_value().replace("default=3", "default=4"))
    keyboard.press("Control+Enter")
    assert power.settle().readout == "2^4 mod 31 = 16"

    editor.fill("")
    keyboard.type("@widget()\ndef power():\nprint('<b>')\n")
    for key in ("Shift+Tab", "Tab", "x", "Control+Enter"):
        keyboard.press(key)
    assert editor.input_value() == "@widget()\ndef power():\n    print('<b>')\n    x"
    log = power.settle().root.locator(".log").text_content()
    assert log == "<b>\nNameError: name 'x' is not defined (wiersz 4)"
    assert power.root.locator(".numbers").inner_text().split() == ["1", "2", "3", "4"]
    assert power.root.locator(".failing").text_content() == "4"
    for key in ("Escape", "Tab"):
        keyboard.press(key)
    expect(editor).not_to_be_focused()

    editor.fill("@widget()\ndef power():\n    for n in 'abc':\n        yield View(readout=n)")
    press(power, "run")
    assert (power.settle().readout, power.root.locator(".failing").count()) == ("a", 0)
    power.root.locator("[data-action=play]").click()
    expect(notice(power)).to_have_text("Koniec")
    assert power.readout == "c"


def test_back_does_not_undo_what_the_reader_did_after_a_link(page, power):
    go = "how => new Promise((done) => { onhashchange = done; eval(how) })"
    page.evaluate(go, "location.hash = 'fig:power?p=31&m=2'")
    power.settle().set(m=4)
    page.evaluate(go, "location.hash = 'fig:kinds'")
    page.evaluate(go, "history.back()")
    assert power.settle().readout == "2^4 mod 31 = 16"


def test_a_view_that_waits_for_python_says_so_and_its_link_is_true(built, visit):
    held = []

    def hold_python(page):
        page.route("**/pyodide.*", lambda route: held.append(route))

    address = "site/pl/a/index.html#fig:power?p=31&m=5"
    with hosted(built) as url, visit(url + address, before=hold_python) as page:
        power, fragile, kinds = (Figure(page, name) for name in ("power", "fragile", "kinds"))
        expect(notice(power)).to_have_text("Oczekiwanie na Pythona…")
        assert (power.control("p").input_value(), is_dimmed(power)) == ("31", True)
        press(power, "link")
        assert page.url.endswith(address)
        fragile.move("n", 2)
        assert (is_dimmed(fragile), is_dimmed(kinds)) == (True, False)
        assert "%" in fragile.root.locator(".notice").inner_text()
        until(lambda: page.title() and held)
        held[0].continue_()
        assert (power.settle().readout, is_dimmed(power)) == ("2^5 mod 31 = 1", False)
        assert not power.root.locator(".notice p").is_visible()
        assert page.evaluate("typeof katex") == "undefined"
    assert b"KaTeX parse error" not in (built / "offline/a.pl.html").read_bytes()


def test_a_finger_can_hit_each_citation(page):
    page.set_viewport_size({"width": 390, "height": 720})
    first, second = (link.bounding_box() for link in page.locator(".citation a").all())
    page.set_viewport_size({"width": 1280, "height": 800})
    assert min(first["width"], second["width"]) >= 24
    assert first["height"] >= 44
    assert first["x"] + first["width"] <= second["x"] + 1
