import json

import numpy as np
import pytest

from generator.analyse import report


def write(path, group, activation, left, right, out):
    matrices = {"left": left.tolist(), "right": right.tolist(), "out": out.tolist()}
    header = {"format": 1, "group": group, "word": "x*y", "activation": activation}
    path.write_text(json.dumps(header | matrices))
    return path


@pytest.fixture
def one_frequency(tmp_path):
    """Over a grid of phases all terms cancel but cos(2π·2(x + y − z)/7)."""
    angle = 2 * np.pi * 2 * np.arange(7)[:, None] / 7
    phi, psi = 2 * np.pi * np.indices((5, 5)).reshape(2, -1) / 5
    waves = np.cos(angle + phi), np.cos(angle + psi), np.cos(angle + phi + psi)
    return write(tmp_path / "z7.json", "Z7", "square", *waves)


def test_a_network_built_from_one_frequency_is_found_there(one_frequency):
    found = json.loads(report(one_frequency, as_json=True))
    assert found["accuracy"] == 1
    assert [(row["name"], row["dimension"]) for row in found["irreps"]] == [(m, 1) for m in "0123"]
    for key in ("left", "right", "out", "logit_similarity"):
        assert [row[key] for row in found["irreps"]] == pytest.approx([0, 0, 1, 0], abs=1e-6)


def test_the_table_has_a_row_for_each_irreducible(one_frequency):
    title, _, header, *rows = report(one_frequency, as_json=False).splitlines()
    assert title == "x*y in Z7, square, width 25: accuracy 1"
    assert {len(row) for row in rows} == {len(header)}
    assert rows[1].split() == ["1", "1", "0.2857", *["0.0000"] * 4]
    assert rows[2].split() == ["2", "1", "0.2857", *["1.0000"] * 4]


def test_zero_weights_give_zeros_and_not_nan(tmp_path):
    path = write(tmp_path / "zero.json", "S3", "relu", *np.zeros((3, 6, 2)))
    found = json.loads(report(path, as_json=True), parse_constant=pytest.fail)
    assert found["accuracy"] == pytest.approx(1 / 6)
    assert {row[key] for row in found["irreps"] for key in ("out", "logit_similarity")} == {0}


def test_overflow_is_reported(tmp_path):
    weights = np.random.default_rng(0).normal(size=(3, 6, 2)) * 1e15
    with pytest.raises(ValueError, match=r"huge\.json: the logits overflow"):
        report(write(tmp_path / "huge.json", "S3", "square", *weights), as_json=True)
