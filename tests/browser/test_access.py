import subprocess
import sys
import urllib.error
import urllib.request

import pytest
from playwright.sync_api import expect

from tests.browser.harness import button, free_port, idle, other_action, press
from tests.browser.identity_provider import IdentityProvider, sign_in_variables
from tests.support import FALSE, TRUE, act, check_one, decide
from tests.test_dataset import rows
from xval.core.history.log import Action
from xval.settings import site_folder

PAGES = ["/dataset", "/", "/?run=1", "/review?case=1", "/drafts", "/ask", "/quality", "/settings"]


@pytest.fixture
def provider(server, monkeypatch):
    """A local OpenID Connect provider. Returns a step that signs a page in."""
    oidc = IdentityProvider()
    variables = sign_in_variables(f"{oidc.url}/.well-known/openid-configuration", server.url)
    for name, value in variables.items():
        monkeypatch.setenv(name, value)

    def sign_in(page, address, verified=True):
        oidc.user = {"email": address, "email_verified": verified, "name": "The Desk"}
        button(page, "Sign in").click()
        expect(button(page, "Sign out")).to_be_visible()

    yield sign_in
    oidc.shutdown()


def assert_sees_nothing(page, server, only_button):
    for path in PAGES:
        page.goto(server.url + path)
        expect(button(page, only_button)).to_be_visible()
        idle(page)
        assert "Harbour" not in page.content() and page.get_by_role("textbox").count() == 0


def test_the_signed_out_and_the_unlisted_see_nothing(provider, visit, server):
    decide("A", check_one(), "supported")
    page = visit(PAGES[0])
    assert_sees_nothing(page, server, "Sign in")
    provider(page, "someone@elsewhere.example")
    assert_sees_nothing(page, server, "Sign out")
    page = visit()
    provider(page, "desk@paper.example", verified=False)
    expect(page.get_by_role("alert")).to_contain_text("not verified")


def test_decisions_carry_the_signed_in_identity_and_roles_apply(provider, visit, server):
    check_one(high_risk=True)
    page = visit("/review?case=1", "A Made-up Name")
    provider(page, "desk@paper.example")
    expect(page.locator(".claim")).to_have_text(TRUE)
    press(page, "a")
    expect(page.get_by_text("Saved: supported")).to_be_visible()
    assert rows()[0]["reviewer"] == "The Desk"
    page.goto(f"{server.url}/settings")
    page.get_by_role("tab", name="Delete sources").click()
    expect(page.get_by_text("Only an admin can delete")).to_be_visible()


def test_signing_out_ends_every_tab_and_every_download_link(provider, visit, server):
    decide("A", check_one(FALSE), "contradicted")
    check_one(high_risk=True)
    page = visit()
    provider(page, "it@paper.example")
    desk, dataset, settings = (page.context.new_page() for _ in range(3))
    desk.goto(f"{server.url}/review")
    expect(desk.locator(".claim")).to_have_text(TRUE)
    dataset.goto(f"{server.url}/dataset")
    link = server.url + button(dataset, "Download CSV").get_attribute("href")
    settings.goto(f"{server.url}/settings")
    settings.get_by_role("tab", name="Delete sources").click()
    settings.get_by_role("combobox", name="Sources to delete").click()
    settings.get_by_role("option", name="The Harbour Bridge").click()
    settings.keyboard.press("Escape")
    idle(settings)
    button(settings, "Delete…").click()
    expect(button(settings, "Delete for good")).to_be_visible()

    colleague, cookies = visit(), page.context.cookies()
    provider(colleague, "desk@paper.example")
    assert [who.request.get(link).status for who in (page, colleague, visit())] == [200, 403, 403]
    button(page, "Sign out").click()
    expect(button(page, "Sign in")).to_be_visible()
    press(desk, "a")
    expect(desk.get_by_text("You have signed out")).to_be_visible()
    button(settings, "Delete for good").click()
    expect(settings.get_by_text("You have signed out")).to_be_visible()
    dataset.get_by_role("link", name="Drafts").click()
    expect(button(dataset, "Sign in")).to_be_visible()
    page.context.add_cookies(cookies)
    assert (page.request.get(link).status, [row["claim"] for row in rows()]) == (403, [FALSE])


def test_an_editor_cannot_reopen_an_experts_ruling(provider, visit, server):
    act("A", claim := check_one(), Action.REFER)
    editor, expert = visit(), visit()
    for page, address in [(editor, "desk@paper.example"), (expert, "it@paper.example")]:
        provider(page, address)
        page.goto(f"{server.url}/?run=1")
        expect(page.locator(".claim")).to_have_text(claim.claim)
    press(expert, "2")
    expert.keyboard.press("Enter")
    expect(expert.locator(".message")).to_contain_text("as a ruling")
    other_action(editor, "Reopen")
    expect(editor.locator(".message")).to_contain_text("Not saved")
    other_action(editor, "Reopen")
    expect(editor.locator(".message")).to_contain_text("Only an expert can lift a ruling")
    press(editor, "1")
    expect(editor.locator(".message")).to_contain_text("ruling stands")
    expect(editor.locator(".xval-state.revise")).to_be_visible()


def test_without_sign_in_another_address_is_refused_under_plain_streamlit(tmp_path):
    flags = ["--server.address=0.0.0.0", f"--server.port={free_port()}", "--server.headless=true"]
    arguments = [sys.executable, "-m", "streamlit", "run", site_folder() / "app.py", *flags]
    done = subprocess.run(arguments, capture_output=True, text=True, timeout=60, cwd=tmp_path)
    assert done.returncode != 0 and "serves this computer only" in done.stderr


@pytest.mark.parametrize(
    ("path", "headers", "status"),
    [
        ("/", {"X-Forwarded-For": "127.0.0.1"}, 403),
        ("/", {"Host": "paper.example"}, 403),
        ("/download/guess/x.csv", {}, 404),
    ],
)
def test_a_proxy_without_sign_in_and_a_guessed_download_are_refused(server, path, headers, status):
    with pytest.raises(urllib.error.HTTPError) as refusal:
        urllib.request.urlopen(urllib.request.Request(server.start().url + path, headers=headers))
    assert refusal.value.code == status
