"""`/// figure` and `/// widget`: a function's drawing, a file, or a group of these."""

import re
from dataclasses import replace
from html import escape
from pathlib import PurePosixPath
from string import ascii_lowercase
from typing import TYPE_CHECKING

from markdown_it.token import Token

from generator.markup.pieces import Figure, Label, Link
from generator.markup.state import State
from generator.media.suffixes import FRAMES, VIDEOS

if TYPE_CHECKING:
    from generator.markup.blocks import Block
    from generator.markup.writer import Writer

_FLAG = "(?i:true|false)", "true or false"
# Each option of a figure: its values, those in words, and the kinds of figure that take it.
OPTIONS = {
    "alt": ("(?s:.*)", "text", {"function", "picture", "video", "frame"}),
    "data": (*_FLAG, {"function", "group"}),
    "width": (r"wide|[1-9]\d*(%|px)?", "60%, 300 or wide", {"picture", "video", "frame", "group"}),
    "height": (r"[1-9]\d*(px)?", "a number of pixels", {"frame"}),
    "loop": (*_FLAG, {"video"}),
    "columns": ("[1-9]", "a number from 1 to 9", {"group"}),
}


def figure(writer: "Writer", block: "Block") -> str:
    """One may be shown twice; a reference leads to the first."""
    state, group = writer.state, writer.state.group
    parts = [token for token in block.tokens if _is_part(token)]
    sort = "group" if parts else _sort(block)
    options = _options(state, block, sort)
    _check_nesting(state, block, parts)

    is_file = sort not in ("function", "group")
    name = PurePosixPath(block.name).stem if is_file else block.name
    letter = _next_letter(state)
    number = group.number + letter if group else state.number("figure")
    anchor = state.anchor(f"fig:{'-'.join(name.split())}")
    state.document.labels.setdefault(f"fig:{name}", Label("figure", anchor, number))
    width = options.get("width", "")
    shown = Figure(
        block.line,
        kind="image" if is_file else "group" if parts else block.kind,
        name=name,
        number=number,
        anchor=anchor,
        caption=writer.blocks([token for token in block.tokens if not _is_part(token)]),
        alt=escape(block.options.get("alt", "")),
        letter=letter,
        width=f"{width}px" if width.isdigit() else width,
        columns=int(options.get("columns", group.columns if group else _columns(len(parts)))),
        data=options.get("data") != "false" and (group is None or group.data),
    )
    if parts:
        state.group = shown
        shown = replace(shown, content=writer.blocks(parts))
        state.group = group
    elif is_file:
        shown = replace(shown, content=state.gap(_file(block, shown, options)))
    return state.gap(shown)


def _is_part(token: Token) -> bool:
    return token.type == "block_start" and token.info in ("figure", "widget")


def _check_nesting(state: State, block: "Block", parts: list[Token]) -> None:
    is_widget = block.kind == "widget"
    if (state.group and parts) or (is_widget and (state.group or parts)):
        state.fault(block.line, "a group holds only figures, one level deep; close the last block")
    elif len(parts) > len(ascii_lowercase):
        state.fault(block.line, "a group has at most 26 parts; split it")


def _next_letter(state: State) -> str:
    """Empty outside a group."""
    if not state.group:
        state.counts["part"] = 0
        return ""
    state.counts["part"] += 1
    return ascii_lowercase[(state.counts["part"] - 1) % len(ascii_lowercase)]


def _file(block: "Block", shown: Figure, options: dict[str, str]) -> Link:
    attributes = " loop autoplay muted" if options.get("loop") == "true" else ""
    if height := options.get("height"):
        attributes += f' height="{height.removesuffix("px")}"'
    path = block.name.replace("\\", "/")
    alt = shown.alt or shown.caption or escape(shown.name)
    return Link(block.line, path, "", alt, attributes, is_image=True, is_wide=shown.width == "wide")


def _sort(block: "Block") -> str:
    if block.kind == "widget" or "." not in block.name:
        return "function"
    suffix = PurePosixPath(block.name).suffix.lower()
    return "video" if suffix in VIDEOS else "frame" if suffix in FRAMES else "picture"


def _options(state: State, block: "Block", sort: str) -> dict[str, str]:
    options = {}
    for name in sorted(block.options.keys() & OPTIONS.keys()):
        pattern, values, sorts = OPTIONS[name]
        value = block.options[name]
        if sort not in sorts:
            message = f'"{name}" is for a {" or ".join(sorted(sorts))}, and this is a {sort}'
            state.fault(block.line, message)
        elif not re.fullmatch(pattern, value):
            typed = state.as_typed(value)
            state.fault(block.line, f'cannot use "{typed}" as {name}; write {values}')
        else:
            options[name] = value.lower()
    return options


def _columns(count: int) -> int:
    """Four parts make a square."""
    return 2 if count == 4 else min(count, 3)
