"""The job that computes one table, as text in each language."""

import datetime
import math
import re
from itertools import groupby
from typing import Any

from generator.jobs.sandbox import LoadResults, authored
from generator.jobs.seeding import seed_all
from generator.language import Language, set_language, shown
from generator.reads.bounds import Bounds
from generator.widgets import Table

MAX_CELLS = 100_000
MISSING = "–"


def tabulate(
    call: dict[str, Any], bounds: Bounds, results: LoadResults, languages: list[Language]
) -> dict[str, Any]:
    tables = {}
    with authored(bounds, **call) as function:
        for language in languages:
            set_language(language)
            seed_all(0)
            table = describe(function(**results()), language.decimal)
            tables[language.code] = table | {"untranslated": sorted(language.untranslated)}
    return tables


def describe(table: Any, decimal: str = ".") -> dict[str, Any]:
    """`header` is rows of [text, span], and the first `heads` cells of each row head it."""
    if isinstance(table, Table):
        spec: dict[str, Any] = dict(table.spec)
        _check_size(len(spec["rows"]), len(spec["header"]))
        spec |= {"header": [[[text, 1] for text in spec["header"]]], "heads": 1}
    elif hasattr(table, "to_frame") and not hasattr(table, "columns"):  # a Series
        return describe(table.to_frame(), decimal)
    elif hasattr(table, "itertuples") or hasattr(table, "iter_rows"):
        _check_size(*table.shape)
        spec = {"title": "", "marked": None} | _frame(table)
    else:
        kind = type(table).__name__
        raise TypeError(f"this is {kind}; a table's function returns a Table or a DataFrame")
    width = sum(span for _, span in spec["header"][-1])
    for number, row in enumerate(spec["rows"], 1):
        if len(row) != width:
            raise ValueError(f"row {number} has {len(row)} cells, and the header has {width}")
    columns = [[row[n] for row in spec["rows"]] for n in range(width)]
    numeric = [n >= spec["heads"] and _is_numeric(column) for n, column in enumerate(columns)]
    pads = [_pads(column, decimal) for column in columns]
    return spec | {"numeric": numeric, "pads": pads}


def _check_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_CELLS:
        raise ValueError(f"the table is over the limit of {MAX_CELLS:,} cells; show a summary")


def _frame(frame: Any) -> dict[str, Any]:
    """pandas' or Polars'. An index is shown unless it only counts the rows."""
    if hasattr(frame, "iter_rows"):
        index, names, rows = [], [(name,) for name in frame.columns], list(frame.iter_rows())
    else:
        only_counts = frame.index.names == [None] and frame.index.dtype.kind in "iu"
        index = [] if only_counts else list(frame.index.names)
        names = [name if frame.columns.nlevels > 1 else (name,) for name in frame.columns]
        cells = frame.astype(object).where(frame.notna(), None).itertuples(name=None)
        rows = [(*_heads(key, len(index)), *row) for key, *row in cells]
    levels = len(names[0]) if names else 1
    header = []
    for level in range(1, levels):  # columns that share their upper names stand under one heading
        groups = groupby(name[:level] for name in names)
        spans = [[_cell(name[-1]), len(list(group))] for name, group in groups]
        header.append([["", 1]] * len(index) + spans)
    last = [*(name or "" for name in index), *(name[-1] for name in names)]
    header.append([[_cell(name), 1] for name in last])
    return {"header": header, "rows": [list(map(_cell, row)) for row in rows], "heads": len(index)}


def _heads(key: Any, levels: int) -> tuple[Any, ...]:
    """The cells that a row's index gives it."""
    if levels == 0:
        return ()
    return key if levels > 1 else (key,)


def _cell(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return MISSING
    if isinstance(value, datetime.date):
        return str(value).removesuffix(" 00:00:00")
    return shown(value)


def _is_numeric(column: list[str]) -> bool:
    cells = [cell for cell in column if cell not in ("", MISSING)]
    return bool(cells) and all(re.match(r"[−+±<>≈-]?\s?\d[^a-zA-Z]*$", cell) for cell in cells)


def _pads(column: list[str], decimal: str) -> list[float]:
    """The room after each number, in digits, that puts the decimal signs under one another."""
    number = rf"[−+]?[\d\W]+?(?:{re.escape(decimal)}(\d+))?\s?%?|{MISSING}"
    found = [re.fullmatch(number, cell) for cell in column]
    tails = [len(each[1]) + 0.5 if each and each[1] else 0 for each in found]  # a point is narrow
    longest = max(tails, default=0) if all(found) else 0
    return [max(longest - tail, 0) for tail in tails]
