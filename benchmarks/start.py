"""How long a reader waits for a live figure, beside stock Pyodide with NumPy on a blank page."""

import shutil
import time
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import engines
from benchmarks.chromium import ALL_LIVE, POLISH, RUSSIAN, fresh_page
from benchmarks.hosting import Link, hosted
from benchmarks.measuring import GENERATOR, ROOT, compare, cost, scratch, show, write
from generator.browser import toolchain

FIRST_LIVE = "document.querySelector('[data-state=live]')"
CHARACTERS = "document.querySelector('[data-widget=characters][data-state=live]')"
WATCH = """moment = new Promise((done) => new MutationObserver(() => %s && done(performance.now()))
    .observe(document, { subtree: true, attributeFilter: ["data-state"] }))"""
PAINTED = "performance.getEntriesByName('first-contentful-paint')[0]?.startTime ?? 0"
STOCK = """<body><script type="module">
import { loadPyodide } from "./pyodide/pyodide.mjs";
const pyodide = await loadPyodide();
await pyodide.loadPackage("./%s");
document.body.textContent = pyodide.runPython("import numpy; str(numpy.exp(2j * numpy.pi / 7))");
document.body.dataset.state = "live";
</script>"""

Case = tuple[str, str]  # an address, and when its page counts as live
# Seconds until then, megabytes that the link has carried by then, and seconds to the text.
Wait = tuple[float, float, float]


def in_chromium(link: Link, case: Case) -> Wait:
    url, condition = case
    with fresh_page() as page:
        link.sent.clear()
        page.add_init_script(WATCH % condition)
        page.goto(url, wait_until="commit")
        seconds = page.evaluate("moment") / 1000
        return seconds, sum(link.sent.values()) / 1e6, page.evaluate(PAINTED) / 1000


def in_other(name: str, case: Case) -> Wait:
    """Gives the seconds alone."""
    url, condition = case
    with getattr(engines, name)() as engine:
        time.sleep(5)  # let the browser finish starting
        engine.open(url)
        moment = engine.evaluate(f"{condition} ? performance.now() : {WATCH % condition}")
        return moment / 1000, 0, 0


def race(stock: str, cases: dict[str, Case], until: Callable[[Case], Wait], rounds: int) -> None:
    """In turns, so that a drift in the machine's speed touches all alike. The first warms up."""
    everyone = [(stock, FIRST_LIVE), *cases.values()]
    results = [[until(case) for case in everyone] for _ in range(rounds + 1)]
    (peer, peer_megabytes, _), *ours = np.median(results[1:], axis=0)
    for what, (seconds, megabytes, text) in zip(cases, ours, strict=True):
        compare(what, seconds, stock=peer)
        if megabytes:
            sizes = f"{megabytes:.2f} MB by then; stock {peer_megabytes:.2f} MB"
            show("", f"{sizes}; the text shows at {text:.2f} s")


def write_peers(root: Path) -> None:
    shutil.copytree(toolchain.package("pyodide"), root / "pyodide")
    wheel = Path(shutil.copy(toolchain.numpy_wheel(), root))
    write(root, {"index.html": STOCK % wheel.name})
    cost(*GENERATOR, "new", root / "starter")
    widgets = "/// widget | answer\n///\n" * 30
    cost(*GENERATOR, "build", write(root / "starter", {"content/hello/pl.md": widgets}))


def measure(out: Path) -> None:
    link = Link(megabits=9, seconds_per_request=0.06)
    others = ("firefox", "webkit")
    with scratch() as root, ExitStack() as hosts:
        write_peers(root)
        url, other = (hosts.enter_context(hosted(folder, link)) for folder in (out, root))
        slow = {
            "9 Mbit/s, 60 ms: Polish article, `characters`": (url + POLISH, CHARACTERS),
            "  all its figures": (url + POLISH, ALL_LIVE),
            "  Russian article, first figure": (url + RUSSIAN, FIRST_LIVE),
            "  starter page": (f"{other}starter/build/site/en/hello/", FIRST_LIVE),
        }
        race(other, slow, partial(in_chromium, link), 3)
        for name in others:
            polish = {f"  `characters` in {name}": (url + POLISH, CHARACTERS)}
            race(other, polish, partial(in_other, name), 3)
        url, other = (hosts.enter_context(hosted(folder)) for folder in (out, root))
        single_file = out / "offline/cyclic-groups.pl.html"
        fast = {
            "Loopback: Polish article, `characters`": (url + POLISH, CHARACTERS),
            "  as one file from disk": (single_file.as_uri(), CHARACTERS),
            "  starter page": (f"{other}starter/build/site/en/hello/", FIRST_LIVE),
            "  all of 30 widgets": (f"{other}starter/build/site/pl/hello/", ALL_LIVE),
        }
        race(other, fast, partial(in_chromium, link), 9)
        for name in others:
            polish = {
                f"  `characters` in {name}": (url + POLISH, CHARACTERS),
                "    as one file from disk": (single_file.as_uri(), CHARACTERS),
            }
            race(other, polish, partial(in_other, name), 5)
    show("The Polish single file", f"{single_file.stat().st_size / 1e6:.2f} MB")


def run() -> None:
    cost(*GENERATOR, "build")
    measure(ROOT / "build")
