"""The theme's styles, fonts and scripts: as hashed files for the site, and inlined for one file."""

import base64
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import PurePosixPath

from generator.browser import toolchain
from generator.browser.notices import notice
from generator.cache import digest
from generator.faults import Place, error, unknown
from generator.media.suffixes import media_type
from generator.project.scripts import bundle
from generator.project.theme import Theme
from generator.publish.manifest import Output

_URL = re.compile(r"""url\(\s*["']?(?!data:|#)([^"')]+)["']?\s*\)""")
# Each family's package, what a page that uses it must hold, and its styles.
_TEXT_FONTS = {
    "Source Serif 4": ("source-serif-4", "", ["normal", "italic"]),
    "Source Sans 3": ("source-sans-3", "", ["normal"]),
    "Source Code Pro": ("source-code-pro", "<code", ["normal"]),
}
# The classes that call for a KaTeX font. Any formula may need the others: all atoms have an "m".
_MATHS_FONTS = {
    "Main-Bold": ("mathbf", "textbf", "boldsymbol"),
    "Main-BoldItalic": ("textbf textit", "textit textbf"),
    "Main-Italic": ("mathit", "textit"),
    "Math-BoldItalic": ("boldsymbol",),
    "AMS": ("amsrm", "mathbb", "textbb"),
    "Caligraphic": ("mathcal",),
    "Fraktur": ("frak",),
    "SansSerif": ("mathsf", "textsf", "boldsf", "itsf"),
    "Script": ("mathscr", "textscr"),
    "Typewriter": ("mathtt", "texttt"),
}


def hashed(name: str, key: str, make: Callable[[], bytes], folder: str = "assets") -> Output:
    """Its name changes with its content, so that no reader keeps an old copy."""
    file = PurePosixPath(name)
    return Output(f"site/{folder}/{file.stem}.{digest(name, key)[:12]}{file.suffix}", key, make)


def data_url(output: Output) -> str:
    kind = media_type(PurePosixPath(output.path).suffix)
    return f"data:{kind};base64,{base64.b64encode(output.make()).decode()}"


@dataclass(frozen=True)
class Face:
    rule: str  # CSS, with {url} for its file
    file: str  # in the toolchain
    in_text: tuple[str, ...] = ()  # patterns that a page's text must match to need it
    in_maths: tuple[str, ...] = ()  # or classes, one of which its formulas must have

    def css(self, url: str) -> bytes:
        return f"@font-face{{{self.rule.format(url=url)}}}\n".encode()


def _faces() -> list[Face]:
    faces = []
    for family, (package, marker, styles) in _TEXT_FONTS.items():
        home = f"@fontsource-variable/{package}"
        subsets = json.loads(toolchain.package(f"{home}/unicode.json").read_bytes())
        for subset, ranges in subsets.items():
            letters = re.sub(r"(?:,?U\+|(?<=-))(\w{4})", r"\\u\1", ranges)
            for style in styles:
                rule = f'font-family:"{family}";font-style:{style};font-weight:200 900;'
                rule += f"font-display:swap;unicode-range:{ranges};src:url({{url}})"
                file = f"{home}/files/{package}-{subset}-wght-{style}.woff2"
                faces.append(Face(rule, file, in_text=(f"[{letters}]", marker)))
    # The Source fonts draw φ as ϕ. In figures, which name what formulas do, it comes from KaTeX's.
    rule = 'font-family:"Open phi";font-weight:200 900;unicode-range:U+3C6;src:url({url})'
    faces.append(Face(rule, "katex/dist/fonts/KaTeX_Math-Italic.woff2", in_text=("φ",)))
    katex = toolchain.package("katex/dist/katex.min.css").read_text("utf-8")
    for rule, file, name in re.findall(
        r"@font-face\{([^}]*?)src:url\((fonts/KaTeX_([\w-]+).*?)\)", katex
    ):
        classes = _MATHS_FONTS.get(name) or _MATHS_FONTS.get(name.partition("-")[0], ("m",))
        faces.append(Face(f"{rule}src:url({{url}})", f"katex/dist/{file}", in_maths=classes))
    return faces


class Assets:
    def __init__(self, theme: Theme) -> None:
        self.theme = theme
        self.faces = theme.cache.memo(("faces", theme.key), _faces)
        self.fonts = {
            face: hashed(face.file, toolchain.key(), toolchain.package(face.file).read_bytes)
            for face in self.faces
        }
        self.style = hashed("style.css", theme.key, self._linked_style)
        self.page = hashed("page.js", theme.key, lambda: self._script("page.js"))
        self.live = hashed("live.js", theme.key, self._live)
        self.charts = hashed("charts.js", toolchain.key(), _charts)
        self.tex = hashed("tex.js", toolchain.key(), _tex)
        self._inlined = cache(lambda face: face.css(data_url(self.fonts[face])))
        self.inline_script = cache(_inline_script)

    @cached_property
    def inline_tex(self) -> bytes:
        return self.theme.cache.memo(("inline tex", self.theme.key), _inline_tex)

    def shared(self) -> list[Output]:
        return [self.style, self.page, *self.fonts.values(), *self._pictures.values()]

    @cached_property
    def _sheets(self) -> dict[str, str]:
        files = sorted(file for file in self.theme.homes if file.endswith(".css"))
        return {
            file: _uncommented(self.theme.text(file))
            for file in sorted(files, key=lambda f: "/style/" not in f)
        }

    @cached_property
    def _pictures(self) -> dict[str, Output]:
        """The files of `assets/` that its stylesheets name."""
        found = {}
        for sheet, text in self._sheets.items():
            for url in _URL.finditer(text):
                if (file := f"assets/{url[1].removeprefix('./')}") not in self.theme.homes:
                    place = Place(sheet, text.count("\n", 0, url.start()) + 1)
                    known = (name.removeprefix("assets/") for name in self.theme.homes)
                    raise error(place, unknown("file", url[1], known, "give its path from assets/"))
                found[url[1]] = hashed(file, self.theme.key, partial(self._cleaned, file))
        return found

    def _cleaned(self, file: str) -> bytes:
        from generator.media.formats import clean

        try:
            return clean(self.theme.data(file))
        except ValueError as reason:
            raise error(Place(file), f"cannot use this picture: {reason}") from None

    def _rules(self, url: Callable[[Output], str]) -> bytes:
        katex = re.sub(
            r"@font-face\{[^}]*\}",
            "",
            toolchain.package("katex/dist/katex.min.css").read_text("utf-8"),
        )
        own = _URL.sub(
            lambda found: f"url({url(self._pictures[found[1]])})", "\n".join(self._sheets.values())
        )
        return notice("style") + f"{katex}\n{own}".encode()

    def _linked_style(self) -> bytes:
        def url(output: Output) -> str:
            return output.path.removeprefix("site/assets/")

        return self._rules(url) + b"".join(face.css(url(font)) for face, font in self.fonts.items())

    @cached_property
    def _inline_rules(self) -> bytes:
        return self._rules(data_url)

    def inline_style(self, text: str, maths: bytes) -> bytes:
        """With only the fonts that this text and these typeset formulas can need."""
        letters = "".join(set(text)) + "<code" * ("<code" in text)
        classes = {name for face in self.faces for name in face.in_maths}
        atoms = b" ".join(set(re.findall(rb'class="(m[^"]*)', maths))).decode()
        present = {name for name in classes if name in atoms}
        needed = [
            face
            for face in self.faces
            if present.intersection(face.in_maths)
            or (face.in_text and all(re.search(pattern, letters) for pattern in face.in_text))
        ]
        return b"".join([self._inline_rules, *map(self._inlined, needed)])

    def _script(self, entry: str, preamble: str = "") -> bytes:
        return f'(() => {{\n"use strict";\n{preamble}{bundle(self.theme, entry)}}})();\n'.encode()

    def _live(self) -> bytes:
        worker = json.dumps(self.theme.text("assets/worker.js"))
        return self._script("live.js", f"const WORKER_SOURCE = {worker};\n")


def _uncommented(css: str) -> str:
    """Line for line."""
    return re.sub(
        r"/\*[^!].*?\*/", lambda comment: "\n" * comment[0].count("\n"), css, flags=re.DOTALL
    )


def _inline_script(script: Output) -> bytes:
    return b"<script>%s</script>" % re.sub(rb"(?i)<(?=/script|!--)", rb"\\x3c", script.make())


def _inline_tex() -> bytes:
    """In under half of its size, for `live.js` to inflate. Its licence stays readable."""
    import gzip

    licence, end, code = _tex().partition(b"*/\n")
    packed = base64.b64encode(gzip.compress(code, mtime=0))
    return b'<script>%sglobalThis.packedTex = "%s";</script>' % (licence + end, packed)


def _tex() -> bytes:
    """KaTeX for live figures, with the macros that the prose has."""
    module = (toolchain.HERE / "latex.js").read_text("utf-8")
    latex = re.sub(r"(?m)^import .*|^export ", "", module)
    katex = toolchain.package("katex/dist/katex.min.js").read_bytes()
    return notice("tex") + katex + f"\n{{\n{latex}katex.LATEX = LATEX;\n}}\n".encode()


def _charts() -> bytes:
    files = (toolchain.package(f"{name}/dist/{name}.min.js") for name in toolchain.D3)
    return notice("d3") + b"".join(file.read_bytes() + b";\n" for file in files)
