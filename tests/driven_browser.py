"""Drive Chromium or Firefox with Selenium, for pages that must work alike in both."""

import os
import shutil
from contextlib import contextmanager

import pytest
from selenium import webdriver

from browser import FLAGS, REQUIRE, find_chromium


def _program(*names):
    """Without it the test is skipped, or fails if REQUIRE is set."""
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    give_up = pytest.fail if os.environ.get(REQUIRE) else pytest.skip
    return give_up(f"{names[0]} is not on PATH")


def _chromium(downloads):
    options = webdriver.ChromeOptions()
    options.binary_location = find_chromium()
    for flag in (*FLAGS, "--headless", "--no-sandbox"):
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    return webdriver.Chrome(options, webdriver.ChromeService(_program("chromedriver")))


def _firefox(downloads):
    options = webdriver.FirefoxOptions()
    options.binary_location = _program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    options.set_preference("browser.download.alwaysOpenPanel", False)
    options.set_preference("network.dns.disabled", True)
    return webdriver.Firefox(options, webdriver.FirefoxService(_program("geckodriver")))


@contextmanager
def drive(name, downloads):
    driver = {"chromium": _chromium, "firefox": _firefox}[name](downloads)
    try:
        yield driver
    finally:
        driver.quit()
