"""A loopback model hub whose files are zeros."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ModelHub(ThreadingHTTPServer):
    """`size_mb` gives the weights' size for a path. Their second half is sent once `release` is set."""

    def __init__(self, size_mb):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url, self.size_mb = f"http://127.0.0.1:{self.server_port}", size_mb
        self.requests, self.release = [], threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_):
        pass  # a client that was stopped


class _Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.server.requests.append((self.command, self.path, self.headers["User-Agent"]))
        size = self.server.size_mb(self.path) * 1_000_000 if self.path.endswith("safetensors") else 2
        self.send_response(200)
        self.send_header("X-Repo-Commit", "a" * 40)
        self.send_header("ETag", f'"{self.path.rsplit("/", 1)[1].encode().hex():0<40.40}"')
        self.send_header("Content-Length", str(size))
        self.end_headers()
        return size

    def do_GET(self):
        half = bytes(self.do_HEAD() // 2)
        self.wfile.write(half)
        if self.path.endswith("safetensors"):
            self.server.release.wait(120)
        self.wfile.write(half)

    def log_message(self, *_):
        pass
