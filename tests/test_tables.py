"""Tables that figures.py computes."""

import re

import pandas
import pytest

from generator.faults import BuildError
from generator.figures.tables import describe
from generator.widgets import Table

PAGE = "@tbl:sizes\n\n/// table | sizes\nCaption\n///"
FILES = {
    "content/a/en.md": PAGE,
    "content/a/pl.md": PAGE,
    "content/a/labels.toml": '[pl]\n"Group" = "Grupa"',
    "content/a/analysis.py": "def counts(): return {'order': 14400, 'secret': 'sekret'}",
    "content/a/figures.py": """
from generator.widgets import Table

def sizes(counts):
    return Table(["Group", "Order"], [["$S_5$", counts.order], ["<b> $5 to $6", -0.25]], marked=1)
""",
}


def test_a_computed_table_in_each_language(build, tmp_path):
    def cells(path):
        html = (tmp_path / path).read_text()
        page = re.sub(r'(?s)<span class="katex">.*?</th>', "TeX</th>", html)
        assert 'id="widgets:"' not in page
        assert "sekret" not in page
        return re.findall(r"<t[hd]\b[^>]*>(.*?)</t[hd]>", page.partition("<main")[2])

    [warning] = build(FILES).warnings
    assert warning.message == '[pl] lacks the label "Order"'
    text = "&lt;b&gt; $5 to $6"
    assert cells("build/site/en/a/index.html") == ["Group", "Order", "TeX", "14,400", text, "−0.25"]
    assert cells("build/offline/a.pl.html") == ["Grupa", "Order", "TeX", "14\xa0400", text, "−0,25"]

    build({"content/a/figures.py": FILES["content/a/figures.py"].replace("-0.25", "7")})
    assert cells("build/site/en/a/index.html")[-1] == "7"
    with pytest.raises(BuildError) as caught:
        build({"content/a/figures.py": FILES["content/a/figures.py"].replace("S_5", "S_")})
    assert caught.value.faults[-1].place == ("content/a/figures.py", 3)


def test_a_data_frame():
    frame = pandas.DataFrame({"w": [8, 8, 16], "a": [0.5, 1.0, None], "n": [1, 2, 3000]})
    plain = describe(frame.sort_values("n", ascending=False))
    assert plain["rows"][0] == ["16", "–", "3,000"]
    assert (plain["heads"], plain["numeric"]) == (0, [True] * 3)
    grouped = describe(frame.groupby("w").agg({"a": ["mean", "max"], "n": "sum"}))
    assert grouped["header"] == [
        [["", 1], ["a", 2], ["n", 1]],
        [["w", 1], ["mean", 1], ["max", 1], ["sum", 1]],
    ]
    assert grouped["rows"] == [["8", "0.75", "1", "3"], ["16", "–", "–", "3,000"]]
    assert grouped["pads"][1] == [0, 2.5]
    assert describe(frame.set_index(["w", "n"]).a)["rows"][0] == ["8", "1", "0.5"]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"a": 1}, "returns a Table or a DataFrame"),
        (Table(["a", "b"], [[1, 2], [3]]), "row 2 has 1 cells"),
        (Table(["a"] * 101, [[""] * 101] * 1000), "over the limit"),
    ],
)
def test_what_is_no_table(table, message):
    with pytest.raises((TypeError, ValueError), match=message):
        describe(table)
