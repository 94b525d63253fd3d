import os
import signal

import pytest

from browser import chromium, page_errors


def pytest_configure():
    """What the tests start must not inherit a background job's ignored SIGINT, or the flags of `make test`."""
    os.environ.pop("MAKEFLAGS", None)
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    """Every test runs in an empty folder of its own."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def shared_browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def browser(shared_browser):
    yield shared_browser
    assert page_errors(shared_browser) == []
