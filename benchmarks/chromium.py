"""A browser, for measuring pages."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from playwright.sync_api import Page, Playwright, sync_playwright

POLISH, RUSSIAN = "site/pl/cyclic-groups/index.html", "site/ru/permutations/index.html"
ALL_LIVE = "!document.querySelector('[data-widget]:not([data-state=live])')"
UNFOLDED = "!document.querySelector('.folding article > :not([data-unfolded])')"


def find_chromium(playwright: Playwright) -> str | None:
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    found = [*map(shutil.which, names), playwright.chromium.executable_path]
    return next((path for path in found if path and Path(path).is_file()), None)


@contextmanager
def fresh_page() -> Iterator[Page]:
    """In a browser of its own, so that nothing is cached."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium(playwright))
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.wait_for_timeout(1000)  # let the browser finish starting
        yield page
        browser.close()


def tab() -> psutil.Process:
    browser = psutil.Process().children(recursive=True)
    tabs = [process for process in browser if "--type=renderer" in " ".join(process.cmdline())]
    return max(tabs, key=lambda tab: tab.memory_info().rss)


def tab_megabytes(page: Page) -> float:
    page.request_gc()
    return tab().memory_full_info().uss / 1e6
