"""Open a local page in Chromium with the network off."""

import functools
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import pytest
from playwright.sync_api import Browser, Page, Route, sync_playwright

REQUIRE = "LADDERKIT_REQUIRE_BROWSER"
_NAMES = ("chromium", "chromium-browser", "google-chrome")
FLAGS = (
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)
_RUNNING = ExitStack()


def find_chromium() -> str:
    """The browser on PATH. Without one the test is skipped, or fails if REQUIRE is set."""
    for name in _NAMES:
        if found := shutil.which(name):
            return found
    reason = f"no browser: none of {', '.join(_NAMES)} is on PATH"
    if os.environ.get(REQUIRE):
        pytest.fail(f"{reason}, and {REQUIRE} is set")
    pytest.skip(reason)


@functools.cache
def _browser() -> Browser:
    chromium = find_chromium()
    playwright = _RUNNING.enter_context(sync_playwright())
    browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
    return _RUNNING.enter_context(browser)


@pytest.fixture(scope="module", autouse=True)
def one_browser_a_module() -> Iterator[None]:
    """Close the browser after each module, since Playwright holds the thread's event loop."""
    with _RUNNING:
        yield
    _browser.cache_clear()


@contextmanager
def open_page(path: str | Path, **options: Any) -> Iterator[Page]:
    """The file, loaded. Options, such as `color_scheme="dark"`, go to Playwright's context.

    On leaving, fails if the page asked the network for anything or a script of its raised.
    """
    problems: list[str] = []

    def refuse(route: Route) -> None:
        problems.append(f"asked the network for {route.request.url}")
        route.abort()

    with _browser().new_context(offline=True, **options) as context:
        page = context.new_page()
        page.route(lambda url: not url.startswith(("file:", "data:", "blob:")), refuse)
        page.on("pageerror", lambda error: problems.append(f"a script raised {error}"))
        page.goto(Path(path).resolve().as_uri())
        yield page
    assert not problems, f"{Path(path).name}: {'; '.join(problems)}"
