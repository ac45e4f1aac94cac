"""Without keys: the seconds from pressing "English example" to the first verdict, and to the last.

The editor reads the form for five seconds before pressing Run. For the first use, a loopback hub serves the real
models over one line of 400 Mbit/s. Name "first" or "later" after the folder to time only that.
"""

import hashlib
import os
import sys
import tempfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.harness import Server, button, launch_chromium, open_tab
from xval.checkers import ondevice
from xval.checkers.ondevice.hub import model_folder

BYTES_A_SECOND = 50e6
READING_SECONDS = 5
FOLDERS = {model.model_id: model_folder(model.model_id, print) for model in ondevice.MODELS.values()}


class SlowHub(BaseHTTPRequestHandler):
    line, free_at = threading.Lock(), 0.0

    def do_HEAD(self):
        model_id, _, name = self.path.lstrip("/").partition("/resolve/")
        path = FOLDERS[model_id] / name.rpartition("/")[2]
        self.send_response(200)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", f'"{hashlib.sha1(bytes(path)).hexdigest()}"')
        self.send_header("Content-Length", str(path.stat().st_size))
        self.end_headers()
        return path

    def do_GET(self):
        with self.do_HEAD().open("rb") as file:
            while chunk := file.read(1_000_000):
                with self.line:
                    start = max(SlowHub.free_at, time.monotonic() - 0.1)
                    due = SlowHub.free_at = start + len(chunk) / BYTES_A_SECOND
                time.sleep(max(0, due - time.monotonic()))
                self.wfile.write(chunk)

    def log_message(self, *_):
        pass


def time_the_example(browser, folder):
    os.environ.update(XVAL_HOME=str(folder / "home"), XVAL_CHECKERS="local-english,local-multilingual")
    server = Server(folder / "server.log").start()
    try:
        page = open_tab(browser, server.url, "Editor One")
        button(page, "English example").click()
        began = time.perf_counter()
        time.sleep(READING_SECONDS)
        button(page, "Run check").click()
        expect(page.locator(".xval-desk .card h4").first).to_be_visible(timeout=600_000)
        first = time.perf_counter() - began
        expect(button(page, "Cancel")).to_have_count(0, timeout=600_000)
        return f"first verdict {first:.1f} s, last {time.perf_counter() - began:.1f} s"
    finally:
        server.stop()


def main(uses):
    with sync_playwright() as playwright, ThreadingHTTPServer(("127.0.0.1", 0), SlowHub) as hub:
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        browser = launch_chromium(playwright)
        for use in uses:
            with tempfile.TemporaryDirectory() as folder:
                if use == "first":
                    os.environ.update(HF_ENDPOINT=f"http://127.0.0.1:{hub.server_port}", HF_HUB_CACHE=folder)
                print(f"{use} use: {time_the_example(browser, Path(folder))}", flush=True)
        hub.shutdown()


if __name__ == "__main__":
    main([use for use in ("later", "first") if use in sys.argv[2:] or not sys.argv[2:]])
