"""The other commands, on small and large inputs."""

import time
from pathlib import Path

from benchmarks.chromium import fresh_page
from benchmarks.measuring import GENERATOR, compare, cost, median, scratch, show, write
from benchmarks.serving import add_paragraph, serving

WIDTHS = {"S5": 256, "S6": 64}


def save_to_page(root: Path, slug: str, language: str) -> float:
    """From saving an article to seeing its new text in the browser."""
    with serving(root, "--draft", "--only", slug) as server, fresh_page() as page:
        page.goto(f"{server.address}{language}/{slug}/")
        page.wait_for_selector("[data-state=live]")

        def once() -> float:
            page.wait_for_timeout(1000)
            started, text = time.time(), add_paragraph(root / f"content/{slug}/{language}.md")
            is_shown = f"document.querySelector('article')?.textContent.includes('{text}')"
            moment = page.wait_for_function(f"{is_shown} && Date.now()", polling=10)
            return moment.json_value() / 1000 - started

        return median(once)


def run() -> None:
    compare("--help", median(lambda: cost(*GENERATOR, "--help").seconds))
    with scratch() as root:
        compare("new", cost(*GENERATOR, "new", root).seconds)
        show("  and its first build", cost(*GENERATOR, "build", root))
        compare("serve, save to page: starter", save_to_page(root, "hello", "en"))
    with scratch() as root:
        cost(*GENERATOR, "new", root, "--articles")
        compare("  Polish article, as a draft", save_to_page(root, "cyclic-groups", "pl"))
    for group, hidden in WIDTHS.items():
        with scratch() as root:
            runs = f"[r]\ngroup = '{group}'\nhidden = {hidden}\nepochs = 0"
            write(root, {"content/a/en.md": "a", "content/a/runs.toml": runs})
            cost(*GENERATOR, "build", root)
            analysed = cost(*GENERATOR, "analyse", root / "build/site/data/a/r.json")
            show(f"analyse {group} at width {hidden}", analysed)
