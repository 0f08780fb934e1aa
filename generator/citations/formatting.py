"""A page's citations and its list of works, as HTML."""

from generator.citations.model import Cites, Shown
from generator.citations.processor import Processor, phrase
from generator.citations.rendering import HtmlWriter, link_to_work
from generator.citations.style import Style


def format_page(
    citations: list[Cites], style: Style, processor: Processor, writer: HtmlWriter
) -> tuple[dict[Cites, Shown], dict[str, str]]:
    """Each citation, and the works by key in the order of their list."""
    if style.name == "numeric":  # no work bears on another there, so we need only count
        keys = dict.fromkeys(part.key for parts in citations for part in parts)
        numbers = {key: number for number, key in enumerate(keys, 1)}
        alone = processor.each_alone(keys)
        brackets = [_numbered(parts, numbers, writer) for parts in citations]
        listed = {key: alone[key].description for key in keys}
    else:
        alone = processor.each_alone(p[0].key for p in citations if _has_names(p, style))
        made, listed = processor.together([_without_names(p, style) for p in citations], style)
        brackets = [writer.html(inlines) for inlines in made]

    shown = {}
    classes = "citation" if style.is_numbered else "citation in-words"
    for parts, html in zip(citations, brackets, strict=True):
        first = parts[0]
        names = writer.html(alone[first.key].names) if _has_names(parts, style) else ""
        html = "" if first.mode == "author" else f'<span class="{classes}">{html}</span>'
        shown[parts] = Shown(names, html)
    return shown, {key: writer.work(key, inlines) for key, inlines in listed.items()}


def _numbered(parts: Cites, numbers: dict[str, int], writer: HtmlWriter) -> str:
    """[1, 2] in order. With words, such as [see 2, p. 5; 1], the author's order stands."""
    if not any(part.before or part.after for part in parts):
        keys = sorted({part.key for part in parts}, key=lambda key: numbers[key])
        return f"[{', '.join(link_to_work(key, str(numbers[key])) for key in keys)}]"
    items = []
    for part in parts:
        before, after = writer.html(phrase(part.before)), writer.html(phrase(part.after))
        items.append(before + link_to_work(part.key, str(numbers[part.key])) + after)
    return f"[{'; '.join(items)}]"


def _has_names(parts: Cites, style: Style) -> bool:
    """Whether we put them before the brackets, as pandoc would not before a number."""
    is_left_to_style = style.name == "own" and not style.is_numbered
    return parts[0].mode == "author" or (parts[0].mode == "narrative" and not is_left_to_style)


def _without_names(parts: Cites, style: Style) -> Cites:
    if not _has_names(parts, style):
        return parts
    return (parts[0]._replace(mode="plain" if style.is_numbered else "year"), *parts[1:])
