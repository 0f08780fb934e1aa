"""All that the page and Python say to each other, as JSON: a `Question` in, an `Answer` out.

A question is safe to ask twice, and of a Python that has only just started.
"""

from typing import Any, Literal, NotRequired, TypedDict

# By the control's name, and written as in a link. A control that is left out takes its default.
Values = dict[str, str]
# Bytes in base64. Those of a mark's coordinates are 64-bit floats, with NaN for a gap.
Packed = str


class Gesture(TypedDict):
    """The reader chose a point, a bar or a cell, or moved a handle."""

    values: Values  # of the view that they began on, which a drag outlives
    panel: int
    mark: int
    index: int  # cells are counted row by row
    to: NotRequired[list[float]]  # a drag: x and y, in the data's coordinates
    by: NotRequired[list[float]]  # an arrow key: x and y, as shares of the axes' lengths


class Question(TypedDict):
    name: str  # of the function
    language: dict[str, Any]  # `Language.settings()`
    values: Values
    linked: list[str]  # which of the values came from a link
    figure: NotRequired[str]  # its id, since a page may show one function twice
    source: NotRequired[str]  # the reader's own version of the code
    defaults: NotRequired[Values]  # before this version: a control follows its default's change
    gesture: NotRequired[Gesture]
    frame: NotRequired[int]  # of a film, from 0; by default its poster
    patient: NotRequired[bool]  # reach it in one answer, however far off it is


class ControlState(TypedDict, total=False):
    kind: Literal["range", "select", "checkbox", "button", "text", "canvas", "position"]
    name: str
    label: str
    value: str
    default: str
    shared: bool
    # range
    min: float
    max: float
    step: float
    unit: str
    play: bool
    values: list[str]  # of `Steps`, whose slider goes through their positions
    texts: list[str]
    # select: headings, each with its values and their labels
    groups: list[tuple[str, list[tuple[str, str]]]]
    # text
    limit: int
    # canvas
    size: int
    brush: float


class AxisSpec(TypedDict):
    label: str
    limits: list[float]
    ticks: list[tuple[float, str]] | None
    whole: bool  # no ticks between whole numbers
    log: bool
    hidden: bool


class MarkSpec(TypedDict, total=False):
    kind: str  # the function that made it
    x: Packed
    y: Packed
    x1: Packed
    x2: Packed
    y1: Packed
    y2: Packed
    sets: bool  # it takes gestures
    style: dict[str, Any]  # that function's other arguments, under their names


class ChartSpec(TypedDict):
    title: str
    marks: list[MarkSpec]
    x: AxisSpec
    y: AxisSpec
    aspect: float | None  # the frame's height over its width, where both axes have one scale
    wide: bool
    height: int | None


class TableSpec(TypedDict):
    title: str
    header: list[str]
    rows: list[list[str]]
    marked: int | None


class FilmState(TypedDict):
    frame: int
    seeking: bool  # the one asked for is farther off: ask again
    seconds: float  # for which this frame stays
    ended: bool


class Failure(TypedDict, total=False):
    message: str
    file: str
    line: int
    module: str | None  # that could not be imported
    reason: Literal["stopped", "too_slow", "no_python"]  # of one that the page itself saw


class Answer(TypedDict, total=False):
    controls: list[ControlState]  # even if the view then failed
    moved: list[str]  # the controls that a gesture or a new default has set
    panels: list[ChartSpec | TableSpec]
    readout: str
    film: FilmState
    printed: str
    untranslated: list[str]
    error: Failure
    fatal: bool  # from the worker: this Python is dead
    later: bool  # from the worker, alone: ask again when another part has come
