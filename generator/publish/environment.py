"""Jinja, set up for the theme."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket

from generator.browser.shelf import once
from generator.cache import digest

_OPTIONS: dict[str, Any] = {"autoescape": True, "trim_blocks": True, "lstrip_blocks": True}


class _BytecodeCache(jinja2.FileSystemBytecodeCache):
    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):  # the user's cache folder may be read-only
            super().dump_bytecode(bucket)


def new_environment(source: Callable[[str], tuple[str, str, None] | None]) -> jinja2.Environment:
    """`source` gives a template's text and its file."""
    # All projects share it. Jinja checks that the text is the same, but not itself or its options.
    compiled = once(f"templates-{digest(jinja2.__version__, _OPTIONS)}", Path.mkdir)
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(source),
        bytecode_cache=_BytecodeCache(str(compiled)),
        undefined=jinja2.StrictUndefined,
        **_OPTIONS,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    return environment
