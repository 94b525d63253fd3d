"""Headless Chromium, for pages and media on the local disk. `with chromium() as browser:` gives a selenium driver."""
import base64
import contextlib
import io
import os
import shutil
from pathlib import Path

import numpy as np
from PIL import Image
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
         "--disable-component-update", "--disable-sync", "--disable-dev-shm-usage",
         "--host-resolver-rules=MAP * ~NOTFOUND"]
DESKTOP = {"width": 1280, "height": 900, "deviceScaleFactor": 1, "mobile": False}
PHONE = {"width": 390, "height": 780, "deviceScaleFactor": 3, "mobile": True}


def program(name):
    path = shutil.which(name)
    assert path, f"{name} is not on PATH (Debian: chromium and chromium-driver)"
    return path


@contextlib.contextmanager
def chromium():
    """Starting takes about a second, so share one in a module-scoped fixture."""
    options = webdriver.ChromeOptions()
    options.binary_location = program("chromium")
    # Chromium will not start as root with its sandbox on.
    for flag in FLAGS + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    with webdriver.Chrome(service=Service(program("chromedriver")), options=options) as browser:
        browser.set_script_timeout(60)
        yield browser


def visit(browser, path, screen=DESKTOP):
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": screen["mobile"]})
    browser.get(Path(path).resolve().as_uri())


def find(browser, selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def wait_until(browser, condition):
    """Returns the first true value of `condition()`."""
    return WebDriverWait(browser, 60, poll_frequency=0.02).until(lambda _: condition())


def page_errors(browser):
    """What the console has shown in red since the last call."""
    return [entry["message"] for entry in browser.get_log("browser")]


def rgb_of(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def canvas_pixels(browser, selector):
    url = browser.execute_script("return document.querySelector(arguments[0]).toDataURL()", selector)
    return rgb_of(base64.b64decode(url.partition(",")[2]))


def screen_pixels(element):
    """An element as the user sees it."""
    return rgb_of(element.screenshot_as_png)
