import gc
import json
import re
from xml.etree import ElementTree

import pytest
from PIL import Image

from generator.faults import BuildError
from generator.publish.fill import Filler
from tests.driving import snapshot, write

TWO = {"content/a/en.md": "# A\n[to B](../b/en.md)", "content/b/en.md": "# B"}


@pytest.mark.parametrize("out", ["notes", ".", "..", "content", "content/a/out", "notes/todo.txt"])
def test_a_folder_that_is_not_ours_is_refused(out, build, tmp_path):
    root = write(tmp_path / "project", TWO | {"notes/todo.txt": "mine"})
    before = sorted(tmp_path.rglob("*"))
    with pytest.raises(BuildError, match="--out"):
        build(root=root, out=root / out)
    assert sorted(tmp_path.rglob("*")) == before


def test_only_our_own_files_are_deleted(build, tmp_path):
    build(TWO)
    site = write(tmp_path / "build/site", {"CNAME": "example.org", "en/b/mine.txt": "mine"})
    (tmp_path / "content/b/en.md").unlink()
    build({"content/a/en.md": "# A"})
    left = [name for name in snapshot(tmp_path / "build") if re.search(r"/b[./]", name)]
    assert left == ["site/en/b/mine.txt"]
    assert (site / "CNAME").read_text() == "example.org"


def test_a_users_file_is_not_overwritten(build, tmp_path):
    build(TWO)
    write(tmp_path, {"build/site/sitemap.xml": "mine"})
    with pytest.raises(BuildError, match="in the way"):
        build({"content/site.toml": "base_url = 'https://example.org'"})
    assert (tmp_path / "build/site/sitemap.xml").read_text() == "mine"


def test_an_edit_writes_only_its_page_and_damage_is_mended(build, tmp_path):
    build(TWO)
    assert build({"content/b/en.md": "# B\nmore"}).written == 3
    before = snapshot(tmp_path / "build")
    write(tmp_path, {"build/site/en/a/index.html": "scribble"})
    (tmp_path / "build/offline/b.en.html").unlink()
    build()
    assert snapshot(tmp_path / "build") == before


def test_a_projects_theme_overrides_ours_under_new_names(build, tmp_path):
    build(TWO)
    [old] = (tmp_path / "build/site/assets").glob("style.*")
    build(
        {"assets/mine.css": "h1 { color: teal }", "templates/strings/en.toml": "offline = 'Take'"}
    )
    [new] = (tmp_path / "build/site/assets").glob("style.*")
    page = (tmp_path / "build/site/en/a/index.html").read_text()
    assert new.name != old.name
    assert new.name in page
    assert ">Take</a>" in page
    assert "color: teal" in new.read_text()
    assert "color: teal" in (tmp_path / "build/offline/a.en.html").read_text()


def test_a_changed_template_is_compiled_again_and_its_fault_has_a_line(build, tmp_path):
    for word in ("first", "second"):
        build(TWO | {"templates/appendix.html": f"<p>{word}</p>"})
        assert f"<p>{word}</p>" in (tmp_path / "build/site/en/a/index.html").read_text()
    for faulty in ("a\n{{ nothing }}", "a\n{{ nothing }}", "a\n{% if %}"):
        with pytest.raises(BuildError) as caught:
            build({"templates/appendix.html": faulty})
        assert caught.value.faults[-1].place == ("templates/appendix.html", 2)


def test_links_from_a_single_file_need_a_base_url(build, tmp_path):
    single = tmp_path / "build/offline/a.en.html"
    build(TWO)
    assert "<p>to B</p>" in single.read_text()
    assert "canonical" not in single.read_text()

    build({"content/site.toml": "base_url = 'https://example.org/notes'", "content/a/pl.md": "a"})
    assert '<a href="https://example.org/notes/en/b/index.html">to B</a>' in single.read_text()
    page = (tmp_path / "build/site/en/a/index.html").read_text()
    assert '<a href="../../en/b/index.html">to B</a>' in page
    assert '<link rel="canonical" href="https://example.org/notes/en/a/">' in page
    assert 'hreflang="pl" href="https://example.org/notes/pl/a/"' in page
    assert '<meta property="og:title" content="A">' in page
    sitemap = ElementTree.parse(tmp_path / "build/site/sitemap.xml")
    listed = {loc.text.partition("notes/")[2] for loc in sitemap.findall(".//{*}loc")}
    assert listed == {"", "pl/", "en/a/", "pl/a/", "en/b/"}


def test_only_files_in_use_are_published(build, tmp_path):
    files = {
        "en.md": "![cat](my%20cat.svg) [data](d.csv) @fig:dog\n/// figure | dog.svg\nA dog.\n///",
        "my cat.svg": "<svg/>",
        "d.csv": "1,2",
    }
    files |= {"dog.svg": "<svg/>", "private.csv": "secret", "notes.md": "secret"}
    build({f"content/a/{name}": data for name, data in files.items()})
    published = snapshot(tmp_path / "build")
    assert {data for name, data in published.items() if "/files/" in name} == {b"<svg/>", b"1,2"}
    assert b"data:image/svg+xml;base64,PHN2Zy8+" in published["offline/a.en.html"]
    assert b'alt="A dog."' in published["site/en/a/index.html"]
    for data in published.values():
        assert b"secret" not in data
        assert str(tmp_path).encode() not in data


def test_a_figure_is_published_for_both_widths_with_its_numbers(build, tmp_path):
    figures = """
        import matplotlib.pyplot as plt
        from generator.widgets import t

        def pair():
            figure, (left, right) = plt.subplots(1, 2, figsize=(7, 3))
            left.plot([0, 1], [0.5, float("nan")], label=t("Curve"))
            left.legend()
            right.bar([3], [4])
            right.set_xlabel(t("Forgotten"))
            return figure

        def image():
            plt.figure(figsize=(7, 3))
            plt.colorbar(plt.imshow([[1, 2]]))
            plt.tight_layout()
            return plt.gcf()
    """
    files = {
        "pl.md": "/// figure | pair\nPodpis $x$.\n///\n/// figure | image\n///",
        "figures.py": figures,
    }
    files["labels.toml"] = "[pl]\nCurve = 'Krzywa'"
    [warning] = build({f"content/a/{name}": data for name, data in files.items()}).warnings
    assert warning.message == '[pl] lacks the label "Forgotten"'
    folder = tmp_path / "build/site/figures/a"
    assert {Image.open(file).size for file in folder.iterdir() if file.suffix != ".json"} == {
        (1400, 600),
        (660, 1200),
        (660, 520),
    }
    left, right = json.loads(next(folder.glob("pair*.json")).read_text())["axes"]
    assert left["series"] == [{"kind": "line", "label": "Krzywa", "x": [0], "y": [0.5]}]
    assert (right["series"][0]["x"], right["series"][0]["height"]) == ([3], [4])
    assert 'alt="Podpis x."' in (tmp_path / "build/site/pl/a/index.html").read_text()


def test_a_written_page_is_freed_without_the_garbage_collector(build):
    gc.collect()
    gc.disable()
    try:
        build({"content/a/en.md": "$x$"})
        assert [thing for thing in gc.get_objects() if type(thing) is Filler] == []
    finally:
        gc.enable()
