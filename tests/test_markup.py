import html
import json
import re
import shutil
import subprocess
import tomllib
import unicodedata
from pathlib import Path

import deno
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from markdown_it.parser_block import ParserBlock
from PIL import Image

from generator.browser import toolchain
from generator.cache import Cache
from generator.faults import BuildError
from generator.markup.document import parse
from generator.markup.pieces import CLOSE, GAP, OPEN
from tests.driving import snapshot

CASES = tomllib.loads((Path(__file__).parent / "cases/markup.toml").read_text("utf-8"))
seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)


def simplified(page):
    """KaTeX's output as the TeX that it was made from."""
    text = page.read_text("utf-8").partition("<main")[2].replace("\xa0", "~")
    while opening := re.search(r'<span class="katex(-display)?">', text):
        depth, rest = 0, text[opening.start() :]
        for tag in re.finditer("<span|</span>", rest):
            if not (depth := depth + (1 if tag[0] == "<span" else -1)):
                break
        tex = html.unescape(re.search(r'x-tex">(.*?)</annotation>', rest, re.DOTALL)[1]).strip()
        marked = f"⟦⟦{tex}⟧⟧" if opening[1] else f"⟦{tex}⟧"
        text = text[: opening.start()] + marked + rest[tag.end() :]
    return " ".join(text.split())


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_case(case, build, tmp_path):
    files = {"content/a/pl.md": case["text"], "content/references.bib": case.get("bib", "")}
    files |= {f"content/{name}": text for name, text in case.get("files", {}).items()}
    warnings = build({name: text.encode() for name, text in files.items()}).warnings
    said = [f"{warning.place.line}: {warning.message}" for warning in warnings]
    assert len(said) == len(case.get("warns", [])), said
    assert [w for w in case.get("warns", []) if not any(re.match(w, s) for s in said)] == [], said
    page = simplified(tmp_path / "build/site/pl/a/index.html")
    assert [part for part in case["has"] if part not in page] == [], page
    assert [part for part in case.get("lacks", []) if part in page] == [], page


def test_files_as_saved_give_the_same_site(build, tmp_path):
    page = "---\ntitle: Zażółć\nclaims:\n  - 1 < 2\n---\n## Gęślą й\n\n- a\n    - $b$ [@k]\n"
    clean = {
        "a/pl.md": page,
        "site.toml": 'title = "Żuk"\n',
        "references.bib": "@book{k,title={Ść}}\n",
    }
    build({f"content/{name}": text for name, text in clean.items()}, root=tmp_path / "clean")

    def saved(text):
        text = text.rstrip().replace("    ", "\t").replace("  - 1", "\t- 1").replace("\n", "\r\n")
        return unicodedata.normalize("NFD", text).encode("utf-8-sig")

    root = tmp_path / "мои статьи"
    build({f"content/{n.replace('pl.', 'PL.')}": saved(t) for n, t in clean.items()}, root=root)
    assert snapshot(root / "build") == snapshot(tmp_path / "clean/build")


FRAGMENTS = [*"$`\\{}[]()|>*_#@<\n ", "$$", "\n\n", "    ", "```", "a", "- ", "# ", "---\n"]
FRAGMENTS += ["///", "/// details | d\n", "/// table | t\n", "/// lemma\n", "math\n"]
FRAGMENTS += ["[^1]", "[^1]: ", "^[", "{{", "}}", "![", "](", "@fig:", "{.b}"]
FRAGMENTS += ["<!--", "-->", "<div>", "</div>", "<a href=x>", "</a>", "<table>"]
FRAGMENTS += [r"\begin{align}", r"\end{align}", r"\label{a}", r"\tag{1}", r"\ref{a}"]


def skeletons(document):
    pieces = ascii(document.pieces).replace("\\ufdd0", OPEN).replace("\\ufdd1", CLOSE)
    return document.title + document.body + pieces


@seeded
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=25).map("".join))
def test_any_text_parses_with_whole_gaps_and_faults_on_its_own_lines(text):
    document = parse("f.md", text, "„”«»", ["a"])
    assert not re.search(f"[{OPEN}{CLOSE}]|%EF%B7", GAP.sub("", skeletons(document)))
    assert not any(OPEN in fault.message for fault in document.faults)
    assert all(1 <= fault.place.line <= text.count("\n") + 1 for fault in document.faults)


@seeded
@given(
    st.from_regex(r"[a-z][a-z*_|<>\[\]#~&{}@ ]{0,12}[a-z]", fullmatch=True),
    st.sampled_from(["%s", "## %s", "- %s", "> %s", "| %s |\n| - |", "*%s*", "[%s](http://a.b)"]),
)
def test_markdown_never_touches_maths(tex, context):
    document = parse("f.md", "# T\n\n" + context % f"${tex}$", "", [])
    assert [formula[0] for formula in document.formulas] == [tex]
    assert f"{OPEN}m0{CLOSE}" in skeletons(document)


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (r"28$\times$28, $\pm$0.3, L$2$", [r"\times", r"\pm", "2"]),
        ("$ g $, $c_0 $, $ f(x) $ and $ 2 $", [" g ", "c_0 ", " f(x) ", " 2 "]),
        (r"$3\times$3 one, 10$^3$", [r"3\times", "^3"]),
        (r"$n$2, 3 $\times $ 3, 2 $ + $ 2, $2 xy$", ["n", r"\times ", " + ", "2 xy"]),
        ("$ d_k = dim / heads $ and $a\n+ b$", [" d_k = dim / heads ", "a\n+ b"]),
        ("$1 - abc$ and $ relu(x) $, but US$5 or in CA$", ["1 - abc", " relu(x) "]),
        (r"$5, or $10 for $x_1$, or $3 ($\alpha$ each)", ["x_1", r"\alpha"]),
        ("$5 for a_b, $6; $5-$10, $5/$6, $1,000.50 or $.99", []),
        ("5$, 10$; 5$/kg or 6$; 5 $ i 6 $; $ 5 or $ 6; costs $5 (or 4$)", []),
        ("| Cost ($) | Price ($) |\n| - | - |\n| $5 | $6 |\n| 5$ | 6$ |\n| $ | $ |", []),
        ("$HOME and $PATH, ${HOME}/$USER", []),
    ],
)
def test_dollars(text, formulas):
    document = parse("f.md", text, "", [])
    assert ([tex for tex, _, _ in document.formulas], document.faults) == (formulas, [])


@pytest.mark.parametrize("text", ["$ loss $", "$foo and $bar", "$ see the file_name here $"])
def test_doubtful_dollars_warn(text):
    document = parse("f.md", f"\n{text}", "", [])
    [fault] = document.faults
    assert (document.formulas, fault.warning, fault.place.line) == ([], True, 2)


@pytest.mark.parametrize(
    ("tex", "spelt"),
    [
        (r"10^{-3} \sqrt{n+1}", "10⁻³√(n+1)"),
        (r"\frac{a+b}{2} \le x_{q}^2", "(a+b)/2 ≤ x_q²"),
        (r"\mathbb{Z}_{71}, \bar x, \sin x", "ℤ₇₁,x̄,sin x"),
        (r"a \equiv b \pmod p", "a ≡ b (mod p)"),
    ],
)
def test_a_formula_keeps_its_meaning_in_the_title(tex, spelt, build, tmp_path):
    build({"content/a/en.md": f"# On ${tex}$"})
    assert f"<title>On {spelt}</title>" in (tmp_path / "build/site/en/a/index.html").read_text()


@pytest.mark.parametrize(
    ("tex", "parts"),
    [
        ("f(a + b) = |c - d| + (n! + 1)^2", 3),
        (r"(a + b)/\sqrt{2p} + c", 2),
        ("(" + "abc + " * 12 + "d)", 2),
    ],
)
def test_a_line_does_not_break_inside_short_brackets(tex, parts, typesetter, tmp_path):
    [html] = typesetter.typeset([(tex, False, 1)], Cache(tmp_path))
    assert html.count(b'"katex-base"') == parts


def test_a_recurring_formula_follows_the_macros_of_its_place(typesetter, tmp_path):
    def letters(*formulas):
        typeset = typesetter.typeset([(tex, False, 1) for tex in formulas], cache)
        return b"".join(re.findall(rb"<mi>(\w)</mi>", b"".join(typeset))).decode()

    cache, thrice = Cache(tmp_path), [r"\x"] * 3
    typesetter.define(r"\def\x{a} \def\change{\gdef\x{c}}", cache)
    assert letters(*thrice, r"\def\x{b}", *thrice) == "aaabbb"
    assert letters(*thrice, *[r"\x\change"] * 3, r"\x") == "aaaaccc"
    assert letters(r"\x") == "a"
    typesetter.define("", cache)


def test_an_edited_page_is_typeset_as_a_new_one_would_be(build, tmp_path):
    texts = [r"$a$ $\R$", r"$$a$$ $\R$ $b$ $a$", r"$b$", r"$\R$", r"$\def\R{q}$ $\R$", r"$c$ $\R$"]
    for number, text in enumerate(texts):
        roots = [tmp_path / "edited", tmp_path / str(number)]
        for root in roots:
            build({"content/a/en.md": text}, root=root)
        edited, new = ((root / "build/site/en/a/index.html").read_text() for root in roots)
        assert edited == new


def test_bad_tex_is_reported_on_its_own_page(build):
    pages = {f"content/p{n}/en.md": "a\n" * n + rf"$x_{n}$ $\nothing$" for n in range(3)}
    with pytest.raises(BuildError) as caught:
        build(pages | {"content/p1/pl.md": "$y$"})
    assert [fault.place for fault in caught.value.faults] == [
        (f"content/p{n}/en.md", n + 1) for n in range(3)
    ]


@pytest.mark.parametrize("margin", ["", "  "])
def test_the_text_is_walked_once_however_many_comments_look_like_code(margin, monkeypatch):
    walked, parse_blocks = [], ParserBlock.parse
    monkeypatch.setattr(ParserBlock, "parse", lambda *a: walked.append(a[1]) or parse_blocks(*a))
    text = "- a\n\n" + f"{margin}<!-- b\n\n        --> $x$\n\n" * 800
    assert len(parse("f.md", text, "", []).formulas) == 800
    assert len(walked) == 2


def test_our_serialiser_writes_what_katex_would(tmp_path):
    formulas = [
        r"f'(x) < \sqrt[3]{\frac{a}{b}} \mathbin{\&} \text{ \"o > ł}",
        r"\color{red} \left( \sum_{k=0}^n \overbrace{V \xrightarrow{g} W}^{\cancel x} \right)",
        r"\begin{array}{c|c} \boxed{1} & \colorbox{#00ff00}{b} \\ \hline \vec v \end{array}",
    ]
    (tmp_path / "node_modules").symlink_to(toolchain.package(""))
    shutil.copy(toolchain.HERE / "serialise.js", tmp_path)
    script = f"""import katex from "./node_modules/katex/dist/katex.mjs";
        import {{ markup }} from "./serialise.js";
        const options = {{ displayMode: true, strict: false }};
        const trees = {json.dumps(formulas)}.map((tex) => katex.__renderToDomTree(tex, options));
        const both = trees.map((tree) => [markup(tree), tree.toMarkup()]);
        Deno.writeTextFileSync("out", JSON.stringify(both));"""
    (tmp_path / "main.js").write_text(script)
    command = [deno.find_deno_bin(), "run", "--no-config", "--allow-write=out", "main.js"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    ours, theirs = zip(*json.loads((tmp_path / "out").read_bytes()), strict=True)
    assert ours == theirs
    assert len(ours) == len(formulas)


def test_a_paper_is_accessible_and_its_references_have_previews(build, visit, violations, tmp_path):
    (tmp_path / "content/a").mkdir(parents=True)
    Image.new("RGB", (900, 900)).save(tmp_path / "content/a/dot.png")
    text = "# T\n@sec:s @thm:l @tbl:t @fig:dot @eq:e @nte:n\n"
    text += "## Head {#sec:s}\nFirst $$q \\label{e}$$\n"
    text += "/// lemma | l\nClaim\n///\n/// table | t\n| cell |\n| - |\n///\n"
    text += "/// proof | l\n    open: false\nSo.\n///\n/// note | nte:n\nMind\n///\n"
    build({"content/a/en.md": text + "/// figure | dot.png\nCaption\n///"})
    shown = {
        "sec:s": "First",
        "thm:l": "Claim",
        "tbl:t": "cell",
        "fig:dot": "Caption",
        "eq:e": "(1)",
        "nte:n": "Mind",
    }
    with visit(tmp_path / "build/offline/a.en.html", width=360) as page:
        assert violations(page) == []
        for label, words in shown.items():
            page.focus(f'a.reference[href="#{label}"]')
            assert words in page.inner_text(".preview")
            box = page.locator(".preview").bounding_box()
            assert 0 <= box["x"] <= 360 - box["width"]
            assert 0 <= box["y"] <= 800 - box["height"]
            assert page.locator(f'[id="{label}"]').count() == 1


@seeded
@given(st.lists(st.sampled_from([*"**_ .,)(aż1", "**", " *a* ", " **a b**", "*a*"])).map("".join))
def test_emphasis_is_that_of_commonmark(text):
    text = f"x {text}"
    assert parse("f.md", text, "", []).body == MarkdownIt("commonmark").render(text)
