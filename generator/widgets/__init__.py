"""The author's API for live figures. NumPy only: this package runs in the reader's browser."""

from generator.language import t
from generator.record import Record
from generator.widgets.cells import heatmap, image
from generator.widgets.controls import (
    Button,
    Canvas,
    Choice,
    Position,
    Shared,
    Slider,
    Steps,
    Text,
    Toggle,
)
from generator.widgets.decorator import widget
from generator.widgets.marks import Mark, arrows, bars, circle, dots, handle, line, rule, text
from generator.widgets.palette import (
    BLUE,
    CATEGORIES,
    CYCLIC,
    DIVERGING,
    GREEN,
    GREY,
    GREYS,
    INK,
    MARKERS,
    ORANGE,
    PURPLE,
    RED,
    SEQUENTIAL,
    SKY,
    SYMBOLS,
    Scale,
)
from generator.widgets.panels import Axis, Panel, Table, View

__all__ = [
    "BLUE", "CATEGORIES", "CYCLIC", "DIVERGING", "GREEN", "GREY", "GREYS", "INK", "MARKERS",
    "ORANGE", "PURPLE", "RED", "SEQUENTIAL", "SKY", "SYMBOLS", "Axis", "Button", "Canvas", "Choice",
    "Mark", "Panel", "Position", "Record", "Scale", "Shared", "Slider", "Steps", "Table", "Text",
    "Toggle", "View", "arrows", "bars", "circle", "dots", "handle", "heatmap", "image", "line",
    "rule", "t", "text", "widget",
]  # fmt: skip
