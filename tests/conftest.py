import gc
import shutil

import pytest


def pytest_collection_finish():
    """Collecting garbage over every module that the tests import only slows them."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """No test reaches the store of whoever runs it."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("MILLINER_HOME", str(folder))
    for name in ("MILLINER_KEY", "MILLINER_KEY_FILE", "MILLINER_TENANT"):
        monkeypatch.delenv(name, raising=False)
    return folder


@pytest.fixture(scope="module")
def chromium():
    path = shutil.which("chromium")
    if path is None:
        pytest.skip("chromium is not on the PATH")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])
        yield browser
        browser.close()
