"""A web server on loopback that serves what a test puts on it, and remembers what it was asked."""

import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

import pytest

HTML = {"Content-Type": "text/html; charset=utf-8"}


class Asked(NamedTuple):
    path: str
    headers: dict


def page(body, title="The Marlow Courier", head=""):
    """A page with a news site's menus, sign-in box, cookie banner and footer around `body`."""
    return f"""<!doctype html><html><head><title>{title}</title>{head}<script src="/app.js"></script></head><body>
        <noscript>Please enable JavaScript for the best experience.</noscript>
        <header><nav><a href="/">Home</a> <a href="/news">News</a> <a href="/subscribe">Subscribe now</a></nav>
        <form><input name="user"><input type="password"><button>Sign in</button></form></header>
        <main>{body}</main>
        <div class="cookie-banner">We use cookies to improve your visit. <button>Accept all</button></div>
        <footer>© 2024 The Marlow Courier. All rights reserved.</footer></body></html>"""


def article(*paragraphs, title="The bridge"):
    return page(
        f"<article><h1>{title}</h1>{''.join(f'<p>{text}</p>' for text in paragraphs)}</article>", title
    )


class Site:
    def __init__(self, tls=None):
        self.pages, self.asked = {}, []
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.asked.append(Asked(self.path, {k.lower(): v for k, v in self.headers.items()}))
                answer = site.pages.get(self.path) or site.pages.get(self.path.partition("?")[0])
                answer = answer(self) if callable(answer) else answer or (404, HTML, b"No such page")
                if answer:
                    status, headers, body = answer
                    self.send_response(status)
                    for name, value in ({"Content-Length": len(body)} | headers).items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(body)

            do_CONNECT = do_GET

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 64

            def handle_error(self, *_):
                pass  # the fetcher hangs up on what is too large or too slow

        self._server = Server(("127.0.0.1", 0), Handler)
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_address[1]
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def serve(self, path, body, status=200, headers=HTML):
        """Returns the address. `body` is text, bytes, or a function that is given the request's handler."""
        data = body.encode() if isinstance(body, str) else body
        self.pages[path] = body if callable(body) else (status, headers, data)
        return self.url + path

    def redirect(self, path, to, **headers):
        return self.serve(path, b"", 302, {"Location": to, **headers})

    @property
    def paths(self):
        return [asked.path for asked in self.asked]

    def close(self):
        self._server.shutdown()
        self._server.server_close()


@pytest.fixture(name="site")
def site_fixture(monkeypatch):
    """A site that may be fetched from, with no proxy in between."""
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XVAL_FETCH_ALLOWED_HOSTS", "127.0.0.1")
    site = Site()
    yield site
    site.close()
