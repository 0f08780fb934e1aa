"""One figure's side of the conversation: the views that the reader can point at, and its film."""

import inspect
import math
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from generator.widgets.decorator import Widget
from generator.widgets.late import Results
from generator.widgets.messages import Answer, ControlState, Gesture, Question, Values
from generator.widgets.panels import Panel, View
from generator.widgets.pointing import Changes, named, outcomes

# A far frame is reached over many answers, so that the other figures get their turns.
SECONDS_TO_SEEK = 0.05

Arguments = dict[str, Any]  # of the widget's function


@dataclass
class Showing:
    values: Values
    view: View
    later: Iterator[View] | None  # the frames of a film that are still to come
    frame: int = 0
    ended: bool = False

    def is_short_of(self, frame: int) -> bool:
        return self.later is not None and self.frame < frame and not self.ended

    def advance(self, towards: int) -> None:
        if not (self.later and self.is_short_of(towards)):
            return
        try:
            self.view = _checked(next(self.later))
            self.frame += 1
        except StopIteration:
            self.ended = True


class Stage:
    def __init__(self, widget: Widget[Any], results: Results, edited: bool) -> None:
        self.widget, self.results = widget, results
        # A training loop changes its weights in place, and a reader may change anything.
        self.gets_copies = edited or inspect.isgeneratorfunction(widget.function)
        self.showing: Showing | None = None
        self.grasped: Showing | None = None  # what the last gesture began on

    def show(self, question: Question, answer: Answer) -> None:
        """Fills `answer` in as it goes, so that a view that fails still has its controls."""
        wanted, linked = question["values"], question["linked"]
        changes: dict[str, Any] = {}
        if gesture := question.get("gesture"):
            changes |= self._point(gesture)
        if before := question.get("defaults"):
            states, _ = self.widget.settle(wanted, self.results)
            now = {state["name"]: state["default"] for state in states}
            changes |= {name: None for name in now if before.get(name) != now[name]}
        answer["moved"] = list(changes)
        states, arguments = self.widget.settle({**wanted, **changes}, self.results, linked)
        answer["controls"] = states

        frame = question.get("frame", self.widget.poster)
        turn = SECONDS_TO_SEEK if self.showing else 0  # at first, the others are waiting to start
        seconds = math.inf if question.get("patient") else turn
        showing = self._reach(_values(states), arguments, frame, seconds)
        view = showing.view
        for panel in view.panels:
            for mark in panel.marks if isinstance(panel, Panel) else ():
                self._check(named(mark.sets))
        answer["panels"], answer["readout"] = [panel.spec for panel in view.panels], view.readout
        if showing.later:
            answer["film"] = {
                "frame": showing.frame,
                "seeking": showing.is_short_of(frame),
                "seconds": view.seconds,
                "ended": showing.ended,
            }

    def _reach(self, values: Values, arguments: Arguments, frame: int, seconds: float) -> Showing:
        deadline = time.monotonic() + seconds
        showing, self.showing = self.showing, None  # a film that fails starts again
        if not showing or showing.values != values or not frame or showing.frame > frame:
            showing = self._start(values, arguments)
        else:
            showing.advance(frame)  # however slow its frames are
        while time.monotonic() < deadline and showing.is_short_of(frame):
            showing.advance(frame)
        self.showing = showing
        return showing

    def _start(self, values: Values, arguments: Arguments) -> Showing:
        if self.gets_copies and (names := arguments.keys() - self.widget.controls.keys()):
            copies = self.results.read()
            arguments |= {name: copies[name] for name in names}
        shown = self.widget(**arguments)
        if isinstance(shown, Iterator):
            return Showing(values, _checked(next(shown, None)), shown)
        return Showing(values, _checked(shown), None)

    def _point(self, gesture: Gesture) -> Changes:
        """The first outcome that changes anything. A drag is judged by the view it began on."""
        states, arguments = self.widget.settle(gesture["values"], self.results)
        values = _values(states)
        known = (s for s in (self.showing, self.grasped) if s and s.values == values)
        self.grasped = next(known, None) or self._start(values, arguments)
        panel = self.grasped.view.panels[gesture["panel"]]
        assert isinstance(panel, Panel)
        changes: Changes = {}
        for changes in outcomes(panel, gesture):
            self._check(list(changes))
            states, _ = self.widget.settle({**values, **changes}, self.results)
            if _values(states) != values:
                break
        return changes

    def _check(self, names: list[str]) -> None:
        for name in names:
            if name not in self.widget.controls:
                raise NameError(f'a mark sets "{name}", but @widget(…) has no such control')


def _values(states: list[ControlState]) -> Values:
    return {state["name"]: state["value"] for state in states}


def _checked(view: object) -> View:
    if not isinstance(view, View):
        raise TypeError(f"a widget returns or yields a View, not {type(view).__name__}")
    return view
