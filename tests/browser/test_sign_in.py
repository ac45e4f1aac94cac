"""Signing in against a server that xval's authors did not write, and with what Entra sends."""

import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.glewlwyd import SCHEMA, Glewlwyd
from tests.browser.harness import button
from tests.browser.identity_provider import IdentityProvider, sign_in_variables
from tests.support import command
from tests.test_accounts import ENTRA, GUEST


@pytest.fixture
def use(server, monkeypatch):
    def use(metadata_url):
        for name, value in (variables := sign_in_variables(metadata_url, server.url)).items():
            monkeypatch.setenv(name, value)
        return [variables[f"XVAL_OIDC_{name}"] for name in ("CLIENT_ID", "CLIENT_SECRET", "REDIRECT_URI")]

    return use


@pytest.fixture
def glewlwyd(tmp_path):
    if not (shutil.which("glewlwyd") and SCHEMA.exists()):
        pytest.skip("Debian's glewlwyd is not installed")
    (folder := tmp_path / "glewlwyd").mkdir()
    yield (started := Glewlwyd(folder))
    started.stop()


def test_glewlwyds_users_sign_in_if_they_are_listed(glewlwyd, use, visit):
    glewlwyd.register(*use(glewlwyd.metadata_url))
    glewlwyd.sign_in(page := visit(), "The Desk", "it@paper.example")
    expect(page.get_by_text("The Desk (admin)")).to_be_visible()
    glewlwyd.sign_in(page := visit(), "A Stranger", "someone@elsewhere.example")
    expect(page.get_by_role("alert")).to_contain_text("someone@elsewhere.example is not on the list")


def test_an_entra_member_signs_in_and_a_guest_with_the_same_address_does_not(use, visit):
    provider = IdentityProvider()
    use(f"{provider.url}/.well-known/openid-configuration")
    for claims, seen in [(ENTRA, "The Desk (editor)"), (GUEST, "has not verified desk@paper.example")]:
        provider.user = claims | {"iss": provider.url, "name": "The Desk"}
        button(page := visit(), "Sign in").click()
        expect(page.get_by_text(seen)).to_be_visible()
    provider.shutdown()


def test_a_half_set_up_sign_in_names_what_is_missing(use, server, monkeypatch, tmp_path):
    use("http://127.0.0.1/.well-known/openid-configuration")
    monkeypatch.delenv("XVAL_OIDC_COOKIE_SECRET")
    arguments = command("serve", "--port", server.port, "--no-browser")
    done = subprocess.run(arguments, capture_output=True, text=True, timeout=120, cwd=tmp_path)
    assert done.returncode != 0 and "Also set: XVAL_OIDC_COOKIE_SECRET" in done.stderr
