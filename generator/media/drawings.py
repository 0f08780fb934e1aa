"""SVG and PDF without what their editors note in them: authors, paths, and whole source files."""

import gzip
import io
import logging
import re
from collections.abc import Callable
from html import escape
from typing import Any
from xml.parsers import expat

from generator.media.rasters import jpeg

_DRAWN = {"", "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"}
_DRAWN |= {"http://www.w3.org/XML/1998/namespace", "http://www.w3.org/1999/xhtml"}
_DRAWN |= {"http://www.w3.org/1998/Math/MathML"}
# draw.io keeps the whole diagram in `content`, hidden pages too.
_SVG_NOTES = re.compile(r"metadata|desc|content|host|agent|etag|modified|base")
_LOCAL = re.compile(r"(?i)file:|[a-z]:[\\/]|\\\\")
_PDF_NOTES = ("/Metadata", "/PieceInfo", "/LastModified", "/PTEX.FileName", "/PTEX.InfoDict")


def svg(data: bytes, embedded: Callable[[str], str]) -> bytes:
    """`embedded` cleans the pictures in an attribute or a stylesheet."""
    if data.startswith(b"\x1f\x8b"):
        return gzip.compress(svg(gzip.decompress(data), embedded), mtime=0)
    out: list[str] = []
    declared: list[str] = []  # the namespaces of the element that is about to start
    opened: list[str | None] = []  # None for an element that goes, and for all inside it

    def kept(name: str) -> str | None:
        """From expat's "namespace local prefix"."""
        namespace, local, *prefix = name.split(" ") if " " in name else ("", name)
        is_drawn = namespace in _DRAWN and not _SVG_NOTES.fullmatch(local)
        return ":".join([*prefix, local]) if is_drawn else None

    def declare(prefix: str | None, namespace: str | None) -> None:
        if (namespace or "") in _DRAWN:
            attribute = f"xmlns:{prefix}" if prefix else "xmlns"
            declared.append(f' {attribute}="{namespace or ""}"')

    def start(name: str, attributes: dict[str, str]) -> None:
        tag = kept(name) if not opened or opened[-1] else None
        opened.append(tag)
        if tag:
            out.extend([f"<{tag}", *declared])
            for key, value in ((kept(key), value) for key, value in attributes.items()):
                if key and not (key.endswith("href") and _is_local(tag, value)):
                    out.append(f' {key}="{escape(embedded(value))}"')
            out.append(">")
        declared.clear()

    def end(_: str) -> None:
        if tag := opened.pop():
            out[-1] = "/>" if out[-1] == ">" else f"{out[-1]}</{tag}>"

    def text(content: str) -> None:
        if opened[-1]:
            out.append(escape(embedded(content), quote=False))

    parser = expat.ParserCreate(namespace_separator=" ")
    parser.namespace_prefixes, parser.buffer_text, parser.buffer_size = True, True, len(data) + 1
    parser.StartNamespaceDeclHandler, parser.CharacterDataHandler = declare, text
    parser.StartElementHandler, parser.EndElementHandler = start, end
    try:
        parser.Parse(data.lstrip(), True)
    except expat.ExpatError as failure:
        raise ValueError(str(failure)) from None
    return "".join(out).encode()


def _is_local(tag: str, target: str) -> bool:
    """No file beside a drawing is published, so the path of one would only tell where it was."""
    if tag.rpartition(":")[2] == "a":
        return bool(_LOCAL.match(target))
    return not re.match(r"\s*(#|data:|https?:)", target)


def pdf(data: bytes) -> bytes:
    """One that is locked or signed is left alone: it would not survive."""
    from pypdf import PdfReader, PdfWriter, errors
    from pypdf.generic import StreamObject

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it reports each flaw that it mends
    try:
        if b"/ByteRange" in data or b"/Encrypt" in data:
            return data
        reader = PdfReader(io.BytesIO(data))
        pending: list[Any] = [reader.root_object]
        seen: dict[int, object] = {}
        while pending:
            node = pending.pop().get_object()
            if id(node) in seen:
                continue
            seen[id(node)] = node
            if isinstance(node, dict):
                for key in _PDF_NOTES:
                    node.pop(key, None)
                pending += node.values()
            elif isinstance(node, list):
                pending += node
            # pdfTeX copies a photo in as it is.
            encoded = StreamObject.get_data(node) if isinstance(node, StreamObject) else b""
            if encoded.startswith(b"\xff\xd8\xff"):
                StreamObject.set_data(node, jpeg(encoded))
        writer = PdfWriter(clone_from=reader, keep_initial_header=True)
        writer.metadata = None
        writer.write(out := io.BytesIO())
    except errors.PyPdfError as failure:
        raise ValueError(str(failure)) from None
    return out.getvalue()
