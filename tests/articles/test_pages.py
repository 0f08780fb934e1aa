"""What holds for every page that we publish."""

import ast
import gzip
import re
import shutil
import tomllib

import pytest

from benchmarks.chromium import ALL_LIVE, UNFOLDED
from benchmarks.hosting import hosted
from generator.language import has_words
from generator.markup.document import parse
from tests.driving import ROOT, Figure

SLUGS, LANGUAGES = ("cyclic-groups", "permutations"), ("pl", "ru", "en")
PAGES = [f"{language}/{slug}/index.html" for slug in SLUGS for language in LANGUAGES]
FRONTS = ["index.html", "ru/index.html", "en/index.html"]


@pytest.mark.parametrize("slug", SLUGS)
def test_translations_agree(slug):
    folder = ROOT / "content" / slug
    documents = [
        parse("", (folder / f"{code}.md").read_text("utf-8"), "", []) for code in LANGUAGES
    ]
    outlines = [([f.name for f in d.figures], [c.text for c in d.claims]) for d in documents]
    assert outlines[0] == outlines[1] == outlines[2]
    assert all(figure.alt for document in documents for figure in document.figures)

    labels = tomllib.loads((folder / "labels.toml").read_text("utf-8"))
    assert labels["pl"].keys() == labels["ru"].keys()
    for file in ("figures.py", "widgets.py"):
        calls = [
            n
            for n in ast.walk(ast.parse((folder / file).read_text("utf-8")))
            if isinstance(n, ast.Call)
        ]
        texts = [c.args[0] for c in calls if ast.unparse(c.func) == "t"]
        literals = {text.value for text in texts if isinstance(text, ast.Constant)}
        assert set(filter(has_words, literals)) <= labels["pl"].keys()


@pytest.mark.parametrize(
    "path", [FRONTS[0], *(pytest.param(p, marks=pytest.mark.slow) for p in FRONTS[1:] + PAGES)]
)
def test_accessible_in_both_themes_and_at_both_widths(path, articles, visit, violations):
    """The light theme on a desk, and the dark one on a phone."""
    with visit(articles / "site" / path) as page:
        page.wait_for_function(ALL_LIVE, timeout=60_000)
        page.evaluate("document.querySelectorAll('details').forEach(block => block.open = true)")
        assert violations(page) == []
        page.emulate_media(color_scheme="dark")
        page.set_viewport_size({"width": 360, "height": 740})
        page.wait_for_function(f"{UNFOLDED} && !document.querySelector('[aria-busy]')")
        assert violations(page) == []
        overhang = page.evaluate(
            """[...document.querySelectorAll('p, li, h1, h2, h3, img, .katex-base, .control')]
                .filter(e => !e.closest('.scroll') && e.getBoundingClientRect().right > 360)
                .map(e => e.textContent.slice(0, 60))"""
        )
        assert overhang == []
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        heights = "[...document.querySelectorAll('.control')].map(e => e.offsetHeight)"
        assert min(page.evaluate(heights), default=44) >= 44


@pytest.mark.parametrize(
    "edition", ["single file", pytest.param("HTTP under a sub-path", marks=pytest.mark.slow)]
)
def test_widgets_go_live(edition, articles, visit, tmp_path):
    alone = shutil.copy(articles / "offline/cyclic-groups.pl.html", tmp_path / "alone.html")
    with hosted(articles) as url:
        address = alone if edition == "single file" else f"{url}site/{PAGES[0]}"
        with visit(address) as page:
            page.wait_for_function(ALL_LIVE, timeout=60_000)
            assert "0,623 + 0,782i" in Figure(page, "characters").set(p=7, m=2, k=4)
            softmax = Figure(page, "softmax")
            assert softmax.set(a=1, b=2) != softmax.set(a=40, b=50)


def test_previews_contents_and_printing(articles, visit):
    with visit(articles / "site" / PAGES[0], has_touch=True) as page:
        preview = page.get_by_role("tooltip")
        page.locator(".citation a").first.tap()
        assert "A Toy Model of Universality" in preview.inner_text()
        assert "#" not in page.url
        page.keyboard.press("Escape")
        assert preview.count() == 0
        formula = page.locator('a.reference[href^="#eq:"]').first
        for reach in (formula.hover, formula.focus):
            reach()
            assert preview.locator(".number").inner_text() == formula.inner_text()
            page.keyboard.press("Escape")

        entry = page.locator(".contents a").nth(4)
        entry.click()
        page.wait_for_function(
            "link => link.ariaCurrent === 'location'", arg=entry.element_handle()
        )

        proof = page.locator("details:not(.source) > p").first
        assert not proof.evaluate("p => p.checkVisibility()")
        page.emulate_media(media="print")
        assert proof.evaluate("p => p.checkVisibility()")


def test_sizes_and_links(articles):
    def gzipped(paths):
        return sum(len(gzip.compress(path.read_bytes(), 6)) for path in set(paths))

    site = articles / "site"
    for path in [*FRONTS, *PAGES]:
        html = (site / path).read_text("utf-8")
        targets = re.findall(r'(?:href|src|srcset)="(?!#|\w+:)([^"#]+)', html)
        assert [t for t in targets if not (site / path).parent.joinpath(t).is_file()] == []
        assert str(ROOT) not in html
    scripts = [
        [
            site / name
            for name in re.findall(r"assets/[\w.-]+\.js", (site / path).read_text("utf-8"))
        ]
        for path in (PAGES[0], PAGES[4])
    ]
    assert gzipped(scripts[0]) < 9_200_000
    own = [path for path in scripts[1] if re.match("article|later-results", path.name)]
    assert gzipped(own) < 2_000_000


@pytest.mark.slow
def test_the_polish_article_fits_in_one_file_of_12_megabytes(articles, trained):
    assert (articles / "offline/cyclic-groups.pl.html").stat().st_size <= 12_000_000


@pytest.mark.parametrize(
    ("path", "fact"), [(PAGES[0], "09.2026"), (PAGES[3], "https://habr.com/ru/articles/851214")]
)
def test_the_essays_are_credited_in_full(path, fact, articles):
    assert fact in (articles / "site" / path).read_text("utf-8")
