"""Typesetting with KaTeX, in one Deno process that starts when it is first needed."""

import json
import re
import subprocess

from generator.browser import toolchain
from generator.cache import Cache, digest
from generator.faults import Fault, Place, error
from generator.markup.pieces import Formula
from generator.markup.tex_advice import advice

MACROS = "content/macros.tex"
_REFUSED = b"!"  # starts the answer for a formula that KaTeX refused: "!POSITION REASON"
_INDEPENDENT = b"independent"  # ends an answer in which no formula bears on another


class Typesetter:
    """A page's formulas go together and in order, since one may define a macro."""

    def __init__(self) -> None:
        self.macros = ""  # the site's
        self._process: subprocess.Popen[bytes] | None = None
        self._pending: tuple[Cache, str] | None = None  # where the answer under way will be kept

    def wake(self) -> "subprocess.Popen[bytes]":
        """Deno takes as long to start as the Markdown parser takes to load."""
        if not self._process or self._process.poll() is not None:
            self.close()
            self._process = toolchain.start("typeset.js")
        return self._process

    def begin(self, file: str, formulas: list[Formula], cache: Cache) -> None:
        """Sets Deno to work on a page, so that the next one is parsed meanwhile."""
        request, key = self._request(formulas)
        if not formulas or self._pending == (cache, key) or cache.get(key) is not None:
            return
        slot = f"text/{digest('last formulas', file)}"
        earlier = cache.get(slot)
        cache.put(slot, json.dumps(formulas).encode())
        if earlier and (answer := self._amended(json.loads(earlier), formulas, cache)):
            cache.put(key, answer)
        else:
            self._send(request, cache, key)

    def typeset(self, formulas: list[Formula], cache: Cache) -> list[bytes]:
        *typeset, _ = self._answer(formulas, cache).split(b"\0")
        return typeset

    def inline(self, tex: str, cache: Cache) -> str:
        """A lone formula's HTML. Raises `ValueError` if KaTeX refuses it."""
        [html] = self.typeset([(tex, False, 1)], cache)
        if html.startswith(_REFUSED):
            raise ValueError(html.decode().partition(" ")[2])
        return html.decode()

    def check(self, file: str, formulas: list[Formula], cache: Cache) -> list[Fault]:
        answers = zip(formulas, self.typeset(formulas, cache), strict=True)
        return [_fault(file, tex, html) for tex, html in answers if html.startswith(_REFUSED)]

    def define(self, macros: str, cache: Cache) -> list[Fault]:
        """Begins a build: sets the site's macros, and gives their faults."""
        if self._pending:  # left by a build that was broken off, and no longer has its cache
            self.close()
        self.macros = ""
        faults = self.check(MACROS, [(macros, False, 1)] if macros.strip() else [], cache)
        self.macros = macros
        return faults

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
        self._process, self._pending = None, None

    def _answer(self, formulas: list[Formula], cache: Cache) -> bytes:
        if not formulas:
            return _INDEPENDENT
        request, key = self._request(formulas)
        if (answer := cache.get(key)) is None:
            if self._pending != (cache, key):
                self._send(request, cache, key)
            answer = self._receive()
            cache.put(key, answer)
        return answer

    def _amended(self, earlier: list[Formula], now: list[Formula], cache: Cache) -> bytes | None:
        """An edited page's answer, from its last one and from that for its new formulas alone."""
        _, key = self._request(earlier)
        *old, verdict = (cache.get(key) or b"").split(b"\0")
        if verdict != _INDEPENDENT:
            return None
        known = dict(zip(map(_asked, earlier), old, strict=True))
        added = [formula for formula in now if _asked(formula) not in known]
        *new, verdict = self._answer(added, cache).split(b"\0")
        if verdict != _INDEPENDENT:
            return None
        known.update(zip(map(_asked, added), new, strict=True))
        return b"\0".join([*(known[_asked(formula)] for formula in now), verdict])

    def _request(self, formulas: list[Formula]) -> tuple[bytes, str]:
        """A line for typeset.js, and the key of its answer."""
        request = json.dumps([self.macros, [*map(_asked, formulas)]]).encode() + b"\n"
        return request, f"text/{digest(toolchain.key(), request)}"

    def _send(self, request: bytes, cache: Cache, key: str) -> None:
        """The last answer is read first, or both sides could wait at a full pipe."""
        process, earlier = self.wake(), self._pending
        answer = self._receive() if earlier else b""
        assert process.stdin
        process.stdin.write(request)
        process.stdin.flush()
        self._pending = cache, key
        if earlier:
            earlier_cache, earlier_key = earlier
            earlier_cache.put(earlier_key, answer)

    def _receive(self) -> bytes:
        assert self._process and self._process.stdout
        size = int(self._process.stdout.readline() or -1)
        answer = self._process.stdout.read(max(size, 0))
        self._pending = None
        if len(answer) != size:
            raise error(None, "KaTeX stopped before it was done; build again")
        return answer


def _asked(formula: Formula) -> tuple[str, bool]:
    """Without its line."""
    return formula[0], formula[1]


def _fault(file: str, formula: Formula, refusal: bytes) -> Fault:
    tex, _is_display, line = formula
    position, _, reason = refusal.removeprefix(_REFUSED).decode().partition(" ")
    row = tex.count("\n", 0, int(position))
    shown = tex.split("\n")[row] if len(tex) > 80 else tex
    message = f"bad TeX: {reason}, in {' '.join(shown.split())[:80]}{advice(reason)}"
    return Fault(Place(file, line + row), message)


def uncommented(tex: str) -> str:
    """Line for line. The TeX of a formula is published with it, and its comments must not be."""
    return re.sub(r"(\\.)|%.*", r"\1", tex)
