"""The `analyse` command: which irreducible representations a network uses."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from generator.algebra.isotypic import irreps, score_logits, shares
from generator.algebra.network import Network
from generator.algebra.weights import load

MEASURES = ("noise", "left", "right", "out", "logit_similarity")


def report(path: Path, as_json: bool) -> str:
    network = load(path)
    try:
        with np.errstate(over="ignore", invalid="ignore"):
            findings = _measure(network)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    return json.dumps(findings, indent=2, allow_nan=False) if as_json else _table(findings)


def _measure(network: Network) -> dict[str, Any]:
    parts = irreps(network.group)
    accuracy, similarity = score_logits(network)
    layers = [shares(network.group, w) for w in (network.left, network.right, network.out)]
    rows = np.column_stack([parts.noise, *layers, similarity]).tolist()
    return {
        "group": network.group,
        "word": network.word,
        "activation": network.activation,
        "hidden": network.out.shape[1],
        "accuracy": accuracy,
        "irreps": [
            {"name": name, "dimension": dimension, **dict(zip(MEASURES, row, strict=True))}
            for name, dimension, row in zip(parts.names, parts.dimensions, rows, strict=True)
        ],
    }


def _table(findings: dict[str, Any]) -> str:
    rows = [["irreducible", "dimension", *(key.replace("_", " ") for key in MEASURES)]]
    rows += [
        [irrep["name"], str(irrep["dimension"]), *(f"{irrep[key]:z.4f}" for key in MEASURES)]
        for irrep in findings["irreps"]
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = [
        "  ".join([name.ljust(widths[0]), *map(str.rjust, numbers, widths[1:])])
        for name, *numbers in rows
    ]
    title = "{word} in {group}, {activation}, width {hidden}: accuracy {accuracy:.6g}"
    return "\n".join([title.format(**findings), "", *lines])
