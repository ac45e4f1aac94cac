"""A real server in a process of its own, and Chromium to look at it."""

import os
import shutil
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

from playwright.sync_api import expect

from tests.support import command, wait_until

expect.set_options(timeout=60_000)

# Streamlit says that it is running only once the server has answered. A few requests get no answer at all.
_NOTE_REQUESTS = """{
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (request) {
    window.answerDueBy = performance.now() + 10000;
    this.addEventListener("message", () => (window.answerDueBy = 0), { once: true });
    send.call(this, request);
  };
}"""
_ANSWERED = (
    "!(window.answerDueBy > performance.now() || document.querySelector('.xval-desk')?.desk?.courier.busy)"
)
_TAKES_KEYS = f"""() => {{
  const desk = document.querySelector('.xval-desk')?.desk;
  return {_ANSWERED} && desk && !desk.isHasty();
}}"""


def chromium_path():
    return os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")


def launch_chromium(playwright):
    quiet = [
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--disable-quic",
    ]
    return playwright.chromium.launch(executable_path=chromium_path(), args=quiet)


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


class Server:
    """It takes the environment as it is when it starts."""

    def __init__(self, log):
        self.port, self.log, self.process = free_port(), log, None
        self.url = f"http://127.0.0.1:{self.port}"

    def simulate_on_device_models(self):
        """Starts the server, with the stand-in's judge in place of the real models."""
        program = (
            f"import sys; sys.path.append({str(Path(__file__).parents[2])!r}); "
            "from tests.standin import on_device_judge; from xval import cli; from xval.checkers import ondevice; "
            "ondevice.installed, ondevice.judge = lambda: True, on_device_judge; cli.main()"
        )
        self.start([sys.executable, "-c", program, "serve", "--port", str(self.port), "--no-browser"])

    def start(self, arguments=None):
        arguments = arguments or command("serve", "--port", self.port, "--no-browser")
        with self.log.open("a") as log:
            self.process = subprocess.Popen(arguments, stdout=log, stderr=log, cwd=self.log.parent)
        wait_until(self._answers)
        return self

    def stop(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def _answers(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return urllib.request.urlopen(f"{self.url}/_stcore/health", timeout=5).status == 200
        except OSError:
            return False


def open_tab(browser, url, name=None, **options):
    context = browser.new_context(viewport={"width": 1366, "height": 768}, **options)
    context.set_default_timeout(60_000)
    context.add_init_script(_NOTE_REQUESTS)
    if name:
        context.add_cookies(
            [{"name": "xval_name", "value": urllib.parse.quote(name), "domain": "127.0.0.1", "path": "/"}]
        )
    page = context.new_page()
    page.goto(url)
    return page


def button(page, name, exact=True):
    return page.get_by_role("button", name=name, exact=exact)


def fill(page, label, text):
    """Streamlit takes a field's text when the field is left."""
    field = page.get_by_role("textbox", name=label, exact=True)
    field.fill(text)
    field.blur()
    idle(page)


def idle(page):
    page.wait_for_timeout(250)  # Streamlit gathers changes before it sends them
    page.wait_for_function(_ANSWERED)
    expect(page.locator('[data-testid="stApp"]')).to_have_attribute("data-test-script-state", "notRunning")


def upload(page, label, name, data):
    field = page.locator('[data-testid="stFileUploader"]', has_text=label).locator("input[type=file]")
    field.set_input_files({"name": name, "mimeType": "application/octet-stream", "buffer": data})


def run_check(page, label="Run check"):
    button(page, label).click()
    expect(page.locator(".xval-desk .claim")).to_be_visible()
    expect(button(page, "Cancel")).to_have_count(0, timeout=300_000)
    idle(page)


def ready_for_keys(page):
    """The desk ignores a key that follows too quickly on the last one, or on a claim's appearing."""
    page.wait_for_function(_TAKES_KEYS)


def press(page, key):
    ready_for_keys(page)
    page.keyboard.press(key)


def shows(page, claim):
    """The desk shows the next claim ahead of the server, so this also waits for its answer."""
    expect(page.locator(".xval-desk .claim")).to_have_text(claim)
    page.wait_for_function(_ANSWERED)


def compose(page, syllable):
    """It stays open in the focused field, as an input method leaves it."""
    composition = {"text": syllable, "selectionStart": 1, "selectionEnd": 1}
    page.context.new_cdp_session(page).send("Input.imeSetComposition", composition)


def ime_key(page, code):
    """A key as it arrives while an input method is on. On a Mac, Enter and Escape keep their names."""
    name = code if code in ("Enter", "Escape") else "Process"
    key = {"type": "rawKeyDown", "key": name, "code": code, "windowsVirtualKeyCode": 229}
    page.context.new_cdp_session(page).send("Input.dispatchKeyEvent", key)


def pick(field, option):
    field.click()
    field.page.keyboard.press("ControlOrMeta+a")
    field.page.keyboard.type(option)
    field.page.get_by_role("option", name=option).click()
    idle(field.page)


def other_action(page, name):
    page.locator(".xval-desk .menu summary").click()
    button(page, name).click()


def download(page, name):
    with page.expect_download() as arrival:
        button(page, name).click()
    return arrival.value.path().read_bytes()
