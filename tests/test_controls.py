"""Python's side of a live figure, with no browser."""

import json

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from generator.browser.prerender import _disagreements
from generator.faults import Place
from generator.record import Record
from generator.widgets import (
    CYCLIC,
    Axis,
    Button,
    Canvas,
    Choice,
    Panel,
    Position,
    Slider,
    Steps,
    Text,
    Toggle,
    View,
    dots,
    handle,
    heatmap,
    widget,
)
from generator.widgets.late import Results
from generator.widgets.messages import Answer, ChartSpec, TableSpec
from generator.widgets.stage import Stage
from tests.cases import gallery

CONTROLS = [
    Slider("a", -1, 1, step=0.1),
    Steps("a", [0.5, 2, 1e6, np.inf]),
    Choice("a", ["None", 1, 2.5], default=1),
    Toggle("a"),
    Button("a"),
    Text("a", limit=5),
    Canvas("a", size=2),
    Position((1, 2), low=0, high=3),
    Position([0.5j, 1]),
]


def stage_of(function):
    def results():
        return {"data": Record(weights=np.array([1, 2, 3]))}

    stage = Stage(function, Results(results), edited=False)

    def ask(values=None, **more):
        stage.show({"values": values or {}, "linked": [], **more}, answer := {})
        return answer

    return ask


@pytest.mark.parametrize("control", CONTROLS, ids=lambda control: type(control).__name__)
@settings(derandomize=True, max_examples=40)
@given(text=st.text() | st.text("0123456789-_.efin"), linked=st.booleans())
def test_any_text_settles_on_a_value_that_its_link_gives_back(control, text, linked):
    value, state = control.settle(text, {}, linked)
    again, same = control.settle(state["value"], {}, True)
    assert np.array_equal(value, again)
    assert state == same
    assert control.settle(None, {}, False)[1]["value"] == state["default"]


@settings(derandomize=True, max_examples=30)
@given(arrays(np.uint8, (5, 5)))
def test_a_drawing_survives_as_text(levels):
    _, state = Canvas("a", size=5, default=levels / 255).settle(None, {}, False)
    assert np.array_equal(Canvas("a", size=5).settle(state["value"], {}, True)[0], levels / 255)


@pytest.mark.parametrize(
    "name", ["descent", "sweep", "choose", "cells", "drag", "sketch", "dollars"]
)
def test_answers_are_as_their_type_says(name):
    answer = json.loads(json.dumps(stage_of(getattr(gallery, name))()))
    panels = answer.pop("panels")  # msgspec cannot tell two kinds of dict apart
    types = [Answer.__annotations__[key] for key in answer]
    checked = [msgspec.convert(*pair) for pair in zip(answer.values(), types, strict=True)]
    for panel in panels:
        checked.append(msgspec.convert(panel, ChartSpec if "marks" in panel else TableSpec))
    assert json.loads(json.dumps(checked)) == [*answer.values(), *panels]


def test_a_drag_builds_on_the_view_that_it_began_on():
    @widget(n=Slider("n", 0, 99, default=10))
    def counter(n):
        grip = handle(0, 0, sets=lambda x, y: {"n": n + x})
        return View(Panel(grip, x=Axis(limits=(0, 10))), readout=n)

    ask, values = stage_of(counter), {"n": "10"}
    grip = {"values": {"n": "10"}, "panel": 0, "mark": 0, "index": 0}
    for x in (3, 5, 4):
        values = {"n": ask(values, gesture=grip | {"to": [x, 0]})["readout"]}
        assert values == {"n": str(10 + x)}
    assert ask({"n": "10"}, gesture=grip | {"by": [0.01, 0]})["readout"] == "11"


@pytest.mark.parametrize(
    ("mark", "gesture", "expected"),
    [
        (heatmap(np.eye(2, 3), sets={"a": [4, 5, 6], "b": [[7], [8]]}), {"index": 5}, "6 8"),
        (heatmap(np.eye(2, 3), sets=lambda x, y: {"b": 3 * y + x}), {"index": 4}, "0 4"),
        (dots([0, 1, 2], 0, sets={"a": np.array([9, 8, 7])}), {"index": 2}, "7 0"),
        (handle(1 + 1j, sets=("a", "b")), {"index": 0, "to": [2.2, 3.9]}, "2 4"),
        (handle(1, 1, sets=(None, "b")), {"index": 0, "to": [2, 30]}, "0 9"),
        (handle([1, 2], 0, sets=lambda x, y: {"a": sum(x)}), {"index": 1, "to": [5, 0]}, "6 0"),
    ],
)
def test_each_form_of_sets(mark, gesture, expected):
    @widget(a=Slider("a", 0, 9), b=Slider("b", 0, 9))
    def pair(a, b):
        return View(Panel(mark), readout=f"{a} {b}")

    answer = stage_of(pair)(gesture={"values": {}, "panel": 0, "mark": 0} | gesture)
    assert answer["readout"] == expected


def test_the_key_of_residues_ends_at_the_last_one():
    for limits in (None, (0, 71)):
        assert heatmap([range(71)], scale=CYCLIC, limits=limits).style["ends"] == ["0", "70"]


def test_shared_controls_must_start_alike():
    places = [Place("widgets.py", line) for line in (1, 2, 3)]
    views = [{"shared": [["k", default]]} for default in "112"]
    assert [fault.place for fault in _disagreements(places, views)] == places[2:]


def test_a_far_poster_takes_many_answers_unless_the_asker_is_patient(monkeypatch):
    monkeypatch.setattr("generator.widgets.stage.SECONDS_TO_SEEK", -1)

    @widget(poster=3)
    def film():
        yield from (View(readout=n) for n in range(9))

    ask = stage_of(film)
    steps = [(answer["readout"], answer["film"]["seeking"]) for answer in map(ask, [{}] * 4)]
    assert steps == [("0", True), ("1", True), ("2", True), ("3", False)]
    assert stage_of(film)(patient=True)["readout"] == "3"
