"""`@widget`, which puts controls beside a function."""

import inspect
from collections import ChainMap
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from generator.language import t
from generator.widgets.controls import Control, Scope
from generator.widgets.messages import ControlState
from generator.widgets.panels import View

Shown = TypeVar("Shown", bound=View | Iterator[View])


@dataclass(frozen=True)
class Widget(Generic[Shown]):
    function: Callable[..., Shown]
    controls: Mapping[str, Control]
    poster: int = 0  # the frame of a film that stands until the reader acts

    def __call__(self, *args: Any, **kwargs: Any) -> Shown:
        return self.function(*args, **kwargs)

    def settle(
        self, wanted: Mapping[str, object], results: Scope, linked: Collection[str] = ()
    ) -> tuple[list[ControlState], dict[str, Any]]:
        """The controls' states, and the function's arguments."""
        scope: ChainMap[str, Any] = ChainMap({}, results)  # type: ignore[arg-type]  # only read
        states = []
        for name, control in self.controls.items():
            scope[name], state = control.settle(wanted.get(name), scope, name in linked)
            states.append(state | {"name": name, "label": t(control.label)})
        names = inspect.signature(self.function).parameters
        return states, {name: scope[name] for name in names if name in scope}


def widget(**controls: Control | int) -> Callable[[Callable[..., Shown]], Widget[Shown]]:
    """Make a function a live figure. Each control is named after one of its parameters."""
    fields = {name: given for name, given in controls.items() if isinstance(given, Control)}
    for name in controls.keys() - fields.keys():
        if name != "poster" or not isinstance(controls[name], int):
            raise TypeError(f'"{name}" must be a control, such as Slider("Size", 0, 9)')
    poster = given if isinstance(given := controls.get("poster"), int) else 0
    return lambda function: Widget(function, fields, poster)
