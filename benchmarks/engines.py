"""Chromium, Firefox and WebKit behind one small interface. Playwright drives only its own builds
of the last two, so the system's are driven through WebDriver."""

import os
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser
from selenium import webdriver
from selenium.webdriver.remote.webdriver import WebDriver


@dataclass
class Engine:
    open: Callable[[str], object]  # a URL
    evaluate: Callable[[str], Any]  # an expression, which may be a promise
    screenshot: Callable[[], bytes]  # the window, as a PNG

    def wait(self, condition: str) -> Any:
        """Gives its value."""
        return self.evaluate(
            f"""new Promise((resolve, reject) => {{
                const check = (value = {condition}) =>
                    value ? resolve(value) : setTimeout(check, 50);
                setTimeout(() => reject(new Error("it never came true")), 110000);
                check();
            }})"""
        )

    def move(self, widget: str, **values: object) -> str:
        """Sets controls one after another, and gives the readout."""
        figure = f"document.querySelector('[data-widget={widget}]')"
        settled = f"{figure}.matches('[data-state=live]:not([aria-busy])')"
        for name, value in values.items():
            self.wait(settled)
            self.evaluate(
                f"""Object.assign({figure}.querySelector("[name={name}]"), {{ value: "{value}" }})
                    .dispatchEvent(new Event("input", {{ bubbles: true }}))"""
            )
        self.wait(settled)
        return self.evaluate(f"{figure}.querySelector('output').textContent")


def _program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise FileNotFoundError(f"{name} was not found; .ci/run shows how to install it")
    return path


@contextmanager
def _driven(driver: WebDriver) -> Iterator[Engine]:
    with driver:
        driver.set_window_size(1280, 900)
        driver.set_script_timeout(150)
        yield Engine(
            driver.get,
            lambda expression: driver.execute_script(f"return ({expression})"),
            driver.get_screenshot_as_png,
        )


@contextmanager
def chromium(browser: Browser) -> Iterator[Engine]:
    with browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        page = context.new_page()
        yield Engine(page.goto, page.evaluate, page.screenshot)


def firefox() -> AbstractContextManager[Engine]:
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or _program("firefox")
    options.add_argument("--headless")
    return _driven(webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver"))))


@contextmanager
def webkit() -> Iterator[Engine]:
    """WebKitGTK has no headless mode, so it gets a screen of its own."""
    driver = _program("WebKitWebDriver")
    options = webdriver.WebKitGTKOptions()
    options.binary_location = str(max(Path("/usr/lib").glob("*/webkit*gtk*/MiniBrowser")))
    options.add_argument("--automation")
    command = [_program("Xvfb"), "-displayfd", "1", "-screen", "0", "1400x1000x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as screen:
        try:
            assert screen.stdout
            env = os.environ | {"DISPLAY": f":{int(screen.stdout.readline())}"}
            service = webdriver.WebKitGTKService(driver, env=env)
            with _driven(webdriver.WebKitGTK(options, service)) as engine:
                yield engine
        finally:
            screen.terminate()
