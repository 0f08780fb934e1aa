import os
import tomllib
from pathlib import Path

import pytest

from generator.faults import BuildError
from tests.driving import generator, snapshot, write

CASES = tomllib.loads((Path(__file__).parent / "cases/faults.toml").read_text("utf-8"))


def said(build, files):
    with pytest.raises(BuildError) as caught:
        build({os.path.normpath(f"content/a/{name}"): data for name, data in files.items()})
    return [
        f"{os.path.relpath(fault.place.file, 'content/a')}:{fault.place.line}: {fault.message}"
        for fault in caught.value.faults
    ]


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_case(case, build, tmp_path):
    lines = said(build, {name: text.encode() for name, text in case.items() if name != "says"})
    unsaid = [start for start in case["says"] if not any(s.startswith(start) for s in lines)]
    assert unsaid == [], lines
    assert len(lines) == len(case["says"]), lines
    assert not (tmp_path / "build/site").exists()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("a\nzażółć".encode("cp1250"), "pl.md:2: the file is not UTF-8; save it as UTF-8"),
        ("ряды".encode("cp1251"), "pl.md:1: the file is not UTF-8; save it as UTF-8"),
        ("text".encode("utf-16-le"), "pl.md:1: the file holds zero bytes"),
        (b"a" * 10_000_001, "pl.md:1: the file is over the limit of 10 MB"),
        (b"\n" + b"> " * 51 + b"a", "pl.md:2: nested over the limit of 50"),
        (b"> " * 5000 + b"a", "pl.md:1: nested over the limit of 50"),
        (b"/// details | a\n" * 51 + b"///\n" * 51, "pl.md:51: nested over the limit of 50"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_encodings_and_limits(content, message, build):
    [line] = said(build, {"pl.md": content})
    assert line.startswith(message)


def test_nesting_at_the_limit_loses_nothing(build, tmp_path):
    build({"content/a/en.md": "".join(f"{'  ' * n}- level{n}\n" for n in range(50))})
    assert "level49" in (tmp_path / "build/site/en/a/index.html").read_text()


def test_a_fault_gives_status_1_and_keeps_the_last_site(tmp_path):
    write(tmp_path, {"content/a/en.md": "# Good"})
    assert generator("build", tmp_path).returncode == 0
    before = snapshot(tmp_path / "build")
    write(tmp_path, {"content/a/en.md": "# Bad\n[@nobody]"})
    done = generator("build", tmp_path)
    assert done.returncode == 1
    assert done.stderr.startswith(f"{tmp_path}/content/a/en.md:2: unknown citation")
    assert snapshot(tmp_path / "build") == before


@pytest.mark.parametrize("call", [[], ["make"], ["build", "--jobs", "0"], ["new"]])
def test_a_wrong_call_gives_status_2(call):
    assert generator(*call).returncode == 2


def test_only_the_first_build_needs_the_network(tmp_path, unused_port):
    write(tmp_path, {"content/a/en.md": "$x$"})
    proxy = f"http://127.0.0.1:{unused_port}"
    offline = dict.fromkeys(["HTTPS_PROXY", "HTTP_PROXY", "https_proxy", "http_proxy"], proxy)
    offline |= {"NO_PROXY": "", "no_proxy": ""}
    done = generator("build", tmp_path, env=offline | {"XDG_CACHE_HOME": str(tmp_path / "empty")})
    assert done.returncode == 1
    assert "the first build needs the network" in done.stderr
    assert "Traceback" not in done.stderr

    assert generator("build", tmp_path).returncode == 0
    write(tmp_path, {"content/a/en.md": "$y$"})
    assert generator("build", tmp_path, env=offline).returncode == 0


def test_translations_that_differ_get_warnings(build):
    claim = "---\nclaims: [1 < 2]\n---\n"
    report = build({"content/a/en.md": claim + "a", "content/a/pl.md": "a"})
    [warning] = report.warnings
    assert warning.place.file == "content/a/pl.md"
    assert warning.message == "the claim 1 < 2 is in en.md but not here"


def test_what_would_be_skipped_or_shown_as_typed_gets_a_warning(build):
    files = {
        "a/en.md": "::: {.note}\n\nAs @key shows",
        "a/pt_BR.md": "",
        "a/to-do.md": "",
        "b/en.qmd": "",
    }
    files["references.bib"] = "@book{key, journal = JMLR}"
    warnings = build({f"content/{name}": text for name, text in files.items()}).warnings
    places = {(Path(warning.place.file).name, warning.place.line) for warning in warnings}
    assert places == {
        ("en.md", 1),
        ("pt_BR.md", 1),
        ("en.qmd", 1),
        ("references.bib", 1),
    }
