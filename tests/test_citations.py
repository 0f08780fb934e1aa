"""Citations and the list of works, through the real processor."""

import re
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from generator.citations import pandoc, processor
from generator.citations.bibtex import Bibtex
from generator.faults import BuildError

BIB = r"""
@string{ann = "Annals of " # "Things"}
@preamble{"\newcommand{\method}[1]{Deep#1}" # "\def\cprime{$'$}"}
@book{serre, author = {Serre, J.-P.}, title = {Linear Representations}, year = 1977}
@book{serre, author = {Serre, J.-P.}, title = {Linear Representations}, year = 1977}
@article{three, author = {Ann Abel and Bo Berg and Cy Cole}, title = {On Fourier}, year = 2020,
  journal = ann, volume = 3, number = 4, pages = {1--9}}
@article{twin, author = {Ann Abel and Bo Berg and Cy Cole}, title = {Part Two}, year = 2020}
@misc{uncited, title = {\href {https://x.org}{text} and an open { brace, year = 2000
@misc{uncited2, title = "a "quote" within"}
@comment{ @book{serre, title = {An old version}} }
% @book{serre, title = {Another}}
"""
# A key, the fields of its entry, and its text in the list.
WORKS = {
    "accents": (
        r"author = {{\L}{\k{a}}cki, Micha{\l} and Erd\H{o}s, P. AND Garc\'{\i}a, J. et al.}",
        "Michał Łącki, P. Erdős, J. García et al.",
    ),
    "particles": (
        r"author = {family=Oord, given=Aaron, prefix=van den and {Barnes and Noble} and "
        r"de la Vall{\'e}e Poussin, Jr., Charles and Иванов, Пётр and Gol\cprime dman, A.}",
        "Aaron van den Oord, Barnes and Noble, Charles de la Vallée Poussin Jr., Пётр Иванов, "
        "A. Golʹdman",
    ),
    "signs": (
        r"title = {R\& D: 50\% or 60% of \emph{it} -- {\textless}b{\textgreater} a_b, \$5 & #1}",
        "R& D: 50% or 60% of it – <b> a_b, $5 & #1",
    ),
    "commands": (
        r"title = {\textsf{Net} and \method{Mind} in \mbox{\LaTeX}: Nguy{\~{\^e}}n}",
        "Net and DeepMind in LaTeX: Nguyễn",
    ),
    "maths": (r"title = {On $\overline{M}_{0,n}$}", r"On ⟦\overline{M}_{0,n}⟧"),
    "unknown": (r"title = {A \zork{B} \blip}", r"A B \blip"),
    "arxiv": (
        "title = {T}, journal = {arXiv preprint arXiv:2101.00001}",
        "T arXiv preprint arXiv:2101.00001",
    ),
    "eprint": ("title = {T}, eprint = {https://x.org/a.pdf}", "T"),
    "note": (
        "title = {T}, note = {Online (https://x.org/~me/a--b_c).}",
        "T Online (https://x.org/~me/a--b_c).",
    ),
    "both": (
        "title = {T}, doi = {https://doi.org/10.1/a\\_b}, eprint = {2101.00001v2}",
        "T arXiv:2101.00001",
    ),
    "bodies": (
        "title = {One}, publisher = {Wiley and Sons}, keywords = undefined",
        "One Wiley and Sons",
    ),
    "script": ("title = {T}, url = {javascript:alert(1)}, file = {/home/me/a.pdf}", "T"),
}
KINDS = r"""
@inproceedings{child, author = {A. Bee}, title = {Part}, crossref = {PARENT}}
@proceedings{parent, editor = {C. Dee}, title = {Whole}, subtitle = {Sub}, year = 2001}
@book{editors, editor = {E. Fox and G. Hay}, title = {T}, edition = {Second}, volume = 2}
@phdthesis{phd, author = {A. Bee}, title = {T}, school = {MIT}, year = 2001}
@techreport{report, author = {A. Bee}, title = {T}, institution = {MIT}, number = {TR-1}}
"""
SHOWN_KINDS = {
    "child": "Part A. Bee Whole: Sub, ed. C. Dee, 2001",
    "editors": "T E. Fox, G. Hay (eds.) vol. 2, 2nd ed.",
    "phd": "T A. Bee PhD thesis, MIT, 2001",
    "report": "T A. Bee Technical report TR-1, MIT",
}


def text(html):
    annotated = r'(?s)<span class="katex">.*?<annotation[^>]*>(.*?)</annotation>.*?(?=</b>)'
    html = re.sub(annotated, r"⟦\1⟧", html).replace('<span class="csl-block">', " ")
    return " ".join(unescape(re.sub("<[^>]*>", "", html)).split())


@pytest.fixture
def page(build, tmp_path):
    """Builds one page. Gives its paragraphs as text, its works as HTML, and its warnings."""

    def page(prose, bib=BIB, language="en", style="numeric", **files):
        files |= {f"a/{language}.md": prose, "references.bib": bib}
        files["site.toml"] = f"citation_style = '{style}'"
        report = build({f"content/{name}": data for name, data in files.items()})
        html = (tmp_path / f"build/site/{language}/a/index.html").read_text("utf-8")
        body = html[html.index("<article") : html.index('<footer class="appendix"')]
        works = dict(re.findall(r'(?s)<li id="ref:(.*?)">(.*?)</li>', html))
        paragraphs = [text(p) for p in re.findall(r"(?s)<p>(.*?)</p>", body)]
        return paragraphs, works, [(w.place.line, w.message) for w in report.warnings]

    return page


AS_TYPED = "@nobody, a@serre, @serre, to @serre"
FORMS = {
    "[@three; @serre]": ("[1, 2]", "(Abel et al., 2020a; Serre, 1977)"),
    "[see @serre, pp. 5--7; @twin]": (
        "[see 2, pp. 5–7; 3]",
        "(see Serre, 1977, pp. 5–7; Abel et al., 2020b)",
    ),
    "[@twin; @three]": ("[1, 3]", "(Abel et al., 2020b, 2020a)"),
    "As @serre shows.": ("As Serre [2] shows.", "As Serre (1977) shows."),
    "@three [p. 5]": ("Abel et al. [1, p. 5]", "Abel et al. (2020a, p. 5)"),
    "[-@serre]": ("[2]", "(1977)"),
    r"in~\citep[see][ch.~2]{serre}": ("in [see 2, ch. 2]", "in (see Serre, 1977, ch. 2)"),
    r"\citet{serre, twin}": ("Serre [2], Abel et al. [3]", "Serre (1977), Abel et al. (2020b)"),
    r"\citeauthor{serre}": ("Serre", "Serre"),
    "@nobody, a@serre, `@serre`, [to @serre](https://x.org)": (AS_TYPED, AS_TYPED),
}


@pytest.mark.parametrize(("column", "style"), [(0, "numeric"), (1, "author-year")])
def test_the_forms_of_a_citation(page, column, style):
    paragraphs, works, warnings = page("\n\n".join(FORMS), style=style)
    assert paragraphs == [shown[column] for shown in FORMS.values()]
    assert list(works) == [["three", "serre", "twin"], ["three", "twin", "serre"]][column]
    assert "Annals of Things 3(4), pp. 1–9" in text(works["three"])
    assert warnings == []


def test_entries_as_people_write_them(page):
    bib = "".join(f"@misc{{{key}, {fields}}}\n" for key, (fields, _) in WORKS.items())
    expected = {key: shown for key, (_, shown) in WORKS.items()} | SHOWN_KINDS
    _, works, warnings = page(rf"\cite{{{','.join(expected)}}}", bib + BIB + KINDS)
    assert {key: text(html) for key, html in works.items()} == expected
    links = {key: set(re.findall('href="(.*?)"', html)) for key, html in works.items()}
    assert {key: found for key, found in links.items() if found} == {
        "arxiv": {"https://arxiv.org/abs/2101.00001"},
        "eprint": {"https://x.org/a.pdf"},
        "note": {"https://x.org/~me/a--b_c"},
        "both": {"https://doi.org/10.1/a_b", "https://arxiv.org/abs/2101.00001"},
    }
    assert warnings == [
        (6, f"unknown: unknown command \\{name}; define it in a @preamble")
        for name in ("blip", "zork")
    ]


@pytest.mark.parametrize(
    ("language", "cited", "book", "thesis"),
    [
        ("pl", "Abel i in. [1]", "(red.) t. 2, 2. wyd.", "Rozprawa doktorska"),
        ("ru", "Abel и др. [1]", "(ред.) т. 2, 2-е изд.", "Диссертация"),
    ],
)
def test_terms_are_in_the_language_of_the_page(page, language, cited, book, thesis):
    [paragraph], works, _ = page("@three [@editors; @phd]", BIB + KINDS, language)
    assert paragraph.startswith(cited)
    assert book in text(works["editors"])
    assert thesis in works["phd"]


STYLE = """<style xmlns="http://purl.org/net/xbiblio/csl" class="in-text" version="1.0">
<macro name="n"><text variable="citation-number"/></macro>
<citation><layout vertical-align="sup"><text macro="n"/></layout></citation>
<bibliography><layout><text macro="n" suffix=". "/><text variable="title"/></layout></bibliography>
</style>"""


def test_a_style_of_the_author(page):
    files = {"my.csl": STYLE}
    paragraphs, works, _ = page("@serre [p. 5]", style="my.csl", **files)
    assert (paragraphs, text(works["serre"])) == (["Serre 1, p. 5"], "1. Linear representations")
    files["my.csl"] = STYLE.replace(". ", ") ")
    assert text(page("@serre", style="my.csl", **files)[1]["serre"]).startswith("1) ")


@pytest.mark.parametrize(
    ("prose", "options", "says"),
    [
        ("[@uncited]", {}, "references.bib:8: bad BibTeX in this value"),
        ("[@uncited2]", {}, "references.bib:9: bad BibTeX after this field"),
        ("[@sere]", {}, 'en.md:1: unknown citation "sere"; did you mean "serre"?'),
        ("[@a]", {"bib": "@book{a, title={é}}".encode("latin-1")}, "bib:1: a: this entry is not"),
        ("[@a]", {"bib": r'@preamble{"\def\go{\go\go}"} @book{a, title={\go}}'}, "without end"),
        ("[@serre]", {"style": "apa.csl"}, 'site.toml:1: unknown citation style "apa.csl"'),
        ("[@serre]", {"style": "a.csl", "a.csl": "<html>"}, "a.csl:1: this is not CSL"),
        ("[@serre]", {"style": "a.csl", "a.csl": STYLE.replace("in-text", "note")}, "footnotes"),
    ],
)
def test_faults_have_a_line(page, tmp_path, prose, options, says):
    with pytest.raises(BuildError) as failure:
        page(prose, **options)
    [fault] = failure.value.faults
    assert says in fault.describe(tmp_path)


def test_a_bare_name_that_is_nearly_a_key_warns(page):
    [paragraph], _, [(_, message)] = page("@serrre")
    assert (paragraph, message) == ("@serrre", 'unknown citation "serrre"; did you mean "serre"?')


def test_the_processor_runs_only_for_a_work_that_is_new(page, monkeypatch):
    page("One [@serre; @three].")
    monkeypatch.setattr(pandoc, "_ask", None)
    assert page("@three [p. 2], [@serre]")[0] == ["Abel et al. [1, p. 2], [2]"]
    assert page("Two\n\n[@serre].")[0] == ["Two", "[1]."]
    assert page("[@serre].", BIB + "@book{new, title = {T}}")[0] == ["[1]."]
    assert page("No citation, @someone.")[1] == {}


def test_a_work_follows_its_parent_whichever_batch_it_is_in(page, monkeypatch):
    monkeypatch.setattr(processor, "WORKS_AT_ONCE", 1)
    for title in ("Whole", "Entire"):
        _, works, _ = page("[@parent; @child]", KINDS.replace("Whole", title))
        assert text(works["child"]) == f"Part A. Bee {title}: Sub, ed. C. Dee, 2001"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*'{}"=,#%@\\\n ', "@book{x,", "@string{a=", "a", "title"])))
def test_no_other_entry_disturbs_a_cited_one(pieces):
    noise = "".join(pieces)
    bibtex = Bibtex("x.bib", f"{noise}\n@book{{kept,\n title = {{T}}}}\n{noise}")
    assert bibtex.entry("kept", {"title"}).fields == {"title": "T"}


def test_the_list_and_citations_in_words_leave_no_stray_space(page, visit, tmp_path):
    prose, file = "---\nauthor: A\n---\n[@three; @serre]", tmp_path / "build/site/en/a/index.html"
    page(prose)
    with visit(file) as shown:
        padding = shown.eval_on_selector(".works + h2", "(h) => getComputedStyle(h).paddingLeft")
        assert padding == "0px"
    page(prose, style="author-year")
    with visit(file, width=360) as shown:
        margins = shown.eval_on_selector_all(
            ".citation a", "(all) => all.map((a) => getComputedStyle(a).marginLeft)"
        )
        assert margins[0] == margins[1]
