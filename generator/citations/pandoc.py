"""pandoc, as WebAssembly under Deno. It takes a second to start, so it stays until we exit."""

import atexit
import functools
import json
import subprocess
from pathlib import Path
from typing import Any

from generator.browser import toolchain
from generator.cache import Cache
from generator.faults import error

HERE = Path(__file__).parent


class PandocError(Exception):
    pass


@functools.cache
def _process() -> "subprocess.Popen[bytes]":
    atexit.register(_stop)
    return toolchain.start("pandoc.js", HERE)


def _stop() -> None:
    atexit.unregister(_stop)
    with _process() as process:
        process.kill()
    _process.cache_clear()


def blocks(cache: Cache, options: dict[str, Any], text: str, files: dict[str, str]) -> list[Any]:
    """The document that pandoc makes of `text`, as its syntax tree."""
    question = json.dumps([options | {"to": "json"}, text, files]).encode() + b"\n"
    answer = cache.memo((toolchain.key(HERE), question), lambda: _ask(question))
    output, failure = json.loads(answer)
    if not output:
        raise PandocError(" ".join(failure.removeprefix("ERROR:").split())[:200])
    return json.loads(output)["blocks"]


def _ask(question: bytes) -> bytes:
    if _process().poll() is not None:
        _stop()
    process, answer = _process(), b""
    assert process.stdin and process.stdout
    try:
        process.stdin.write(question)
        process.stdin.flush()
        answer = process.stdout.readline()
    finally:
        if not answer:  # or the next question would get this one's answer
            _stop()
    if not answer:
        raise error(None, "pandoc stopped before the references were done; build again")
    return answer
