import re

import pytest
from playwright.sync_api import expect

from tests.browser.harness import button, open_tab
from tests.model_hub import ModelHub
from xval.checkers import ondevice


@pytest.mark.skipif(not ondevice.installed(), reason="the on-device extra is not installed")
def test_the_example_starts_the_download_and_both_pages_say_how_far_it_is(
    browser, server, monkeypatch, tmp_path
):
    hub = ModelHub(lambda path: 60 if "mDeBERTa" in path else 80)
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "models"))
    monkeypatch.setenv("HF_HUB_DOWNLOAD_TIMEOUT", "300")
    page = open_tab(browser, server.start().url, "Editor One")
    expect(page.get_by_text("558 MB, which takes about")).to_be_visible()
    assert not hub.requests
    under_way = re.compile(r"DeBERTa.*: \d+ MB of \d+ MB\. About \d+ (s|min) left")
    button(page, "English example").click()
    expect(page.get_by_text(under_way)).to_be_visible()
    button(page, "Run check").click()
    expect(page.locator(".xval-desk")).to_contain_text("Downloading the on-device model")
    hub.release.set()
    hub.shutdown()
