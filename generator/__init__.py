"""A static site generator for interactive, reproducible articles on neural networks."""

TYPE_CHECKING = False  # this file ships to the browser, and must import nothing
if TYPE_CHECKING:
    from os import PathLike
    from types import SimpleNamespace


def load(
    project: "str | PathLike[str]",
    slug: str,
    *,
    out: "str | PathLike[str] | None" = None,
    draft: bool = False,
) -> "SimpleNamespace":
    """An article's `.runs` and `.analysis`, as its prose sees them. It trains nothing."""
    from pathlib import Path

    from generator.inspection.load import load as load_results
    from generator.jobs.options import Options

    root = Path(project).expanduser().resolve()
    output = Path(out or root / "build").resolve()
    return load_results(Options(root, output, draft, only=(slug,)))
