"""A loopback server that speaks the three providers' protocols, for the real SDKs to talk to."""

import itertools
import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from tests import standin_formats as formats
from tests.standin_tokens import Meter
from xval.core.review import Review


@dataclass
class Call:
    provider: str
    body: dict
    key: str
    batch: bool = False
    at: float = field(default_factory=time.monotonic)

    def __post_init__(self):
        self.model, self.system, self.texts, self.max_tokens = formats.read_request(self.provider, self.body)
        self.data = json.loads(self.texts[-1])
        self.passages = re.findall(
            r"<(source-\w+)[^\n]*>\n(.*?)\n</\1>", "\n".join(self.texts[:-1]), re.DOTALL
        )
        self.source = "\n".join(text for _, text in self.passages)

    @property
    def claims(self):
        return [item["claim"] for item in self.data if "claim" in item]


@dataclass
class Raw:
    """A reply other than a finished text. `stop` is "cut_off" or "refusal"."""

    text: str = ""
    stop: str = "done"
    status: int = 200
    headers: dict = field(default_factory=dict)
    html: bool = False
    drop: bool = False
    trickles: bool = False  # until the client hangs up


def review(verdict, quote="", **more):
    return {
        "evidence": quote if isinstance(quote, list) else [quote] if quote else [],
        "workings": [],
        "disputed_words": [],
        "explanation": "See the quote.",
        "verdict": verdict,
        "uncertainty": "",
        **more,
    }


def literal_judge(call, claim):
    """Supports what the source says word for word, and contradicts it where only the figures differ."""
    pattern = re.sub(r"\d+", r"\\d+", re.escape(claim.rstrip(".")))
    if claim.rstrip(".") in call.source:
        return review("supported", claim)
    if match := re.search(pattern, call.source):
        figures = [
            figure for figure in re.findall(r"\d+", claim) if figure not in re.findall(r"\d+", match[0])
        ]
        return review("contradicted", match[0], disputed_words=figures)
    return review("not_enough_information")


def on_device_judge(model, claims, texts, progress):
    """In place of `ondevice.judge`, for tests of where text goes. test_ondevice.py runs the real models."""
    call = SimpleNamespace(source="\n".join(texts))
    return ((index, Review(**literal_judge(call, claim.text))) for index, claim in enumerate(claims))


class StandIn:
    """`script[provider]` holds replies to play first. After those, `respond` answers by `judge`."""

    def __init__(self):
        self.calls = []
        self.script = {"gemini": [], "claude": [], "openai": []}
        self.judge = literal_judge
        self.delay = lambda output_tokens: 0
        self.batches = {}
        self.batch_numbers = itertools.count()
        self.batches_end = True
        self.batch_entries = {"gemini": [], "claude": []}  # as each provider lists them
        self.batch_status = 200
        self.lost_in_batch = lambda call: False
        self.active = self.most_active = 0
        self.trickling = set()
        self.meter = Meter()
        self._lock = threading.Lock()
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.standin = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    @property
    def environment(self):
        return {
            "GEMINI_API_KEY": "gemini-test-key",
            "XVAL_GEMINI_PLAN": "paid",
            "ANTHROPIC_API_KEY": "claude-test-key",
            "GOOGLE_GEMINI_BASE_URL": self.url,
            "ANTHROPIC_BASE_URL": self.url,
            "OPENAI_BASE_URL": f"{self.url}/v1",
        }

    def to(self, provider):
        return [call for call in self.calls if call.provider == provider]

    def respond(self, call):
        """A text, a JSON value or a `Raw`. Tests may replace this."""
        reviews = [(item["id"], self.judge(call, item["claim"])) for item in call.data]
        return {"reviews": [{"claim_id": id, **found} for id, found in reversed(reviews) if found]}

    def answer(self, call):
        with self._lock:
            self.calls.append(call)
            scripted = self.script[call.provider].pop(0) if self.script[call.provider] else None
            self.active += 1
            self.most_active = max(self.most_active, self.active)
        try:
            reply = self.respond(call) if scripted is None else scripted
            if not isinstance(reply, Raw):
                reply = Raw(reply if isinstance(reply, str) else json.dumps(reply, ensure_ascii=False))
            tokens = self.meter.count(call, reply.text)
            time.sleep(self.delay(tokens.output))
            self.meter.remember(call)
            return reply, formats.write_reply(call, reply, tokens)
        finally:
            with self._lock:
                self.active -= 1

    def close(self):
        self._server.shutdown()
        self._server.server_close()


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request, client_address):
        """A client that was killed on purpose is no error."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        standin, path = self.server.standin, self.path.partition("?")[0]
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        key = (
            self.headers["x-api-key"]
            or self.headers["x-goog-api-key"]
            or self.headers["authorization"].split()[-1]
        )
        if "batch" in path:
            if standin.batch_status != 200:
                return self._send(standin.batch_status, {"error": {"message": "No batches."}})
            provider, items = formats.read_batch(path, body)
            calls = {id: Call(provider, request, key, batch=True) for id, request in items.items()}
            batch_id = f"batch{next(standin.batch_numbers)}"  # two providers may submit at once
            replies = {id: standin.answer(call)[1] for id, call in calls.items()}
            standin.batches[batch_id] = {
                id: None if standin.lost_in_batch(calls[id]) else replies[id] for id in calls
            }
            standin.batch_entries[provider].insert(0, formats.batch_entry(provider, batch_id, body))
            return self._send(200, formats.batch_state(provider, batch_id, None, standin.url))
        provider = {"/v1/messages": "claude", "/v1/interactions": "gemini", "/v1/chat/completions": "openai"}[
            path
        ]
        raw, (status, reply) = standin.answer(Call(provider, body, key))
        if raw.drop:
            return self.connection.close()
        if raw.trickles:
            return self._trickle()
        self._send(status, "<html>Please log in</html>" if raw.html else reply, raw.headers)

    def do_GET(self):
        standin = self.server.standin
        if self.path.partition("?")[0].endswith("/batches"):
            listed = standin.batch_entries
            return self._send(200, {"data": listed["claude"], "operations": listed["gemini"]})
        batch_id = re.search(r"batch\d+", self.path)[0]
        replies = standin.batches[batch_id] if standin.batches_end else None
        if self.path.endswith("/results"):
            return self._send(
                200, formats.claude_batch_results(replies), {"content-type": "application/binary"}
            )
        provider = "claude" if "/messages/" in self.path else "gemini"
        self._send(200, formats.batch_state(provider, batch_id, replies, standin.url))

    def _send(self, status, body, headers=None):
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        kind = "text/html" if isinstance(body, str) else "application/json"
        self.send_response(status)
        defaults = {
            "content-type": kind,
            "content-length": len(data),
            "request-id": "req_1",
            "x-request-id": "req_1",
        }
        for name, value in (defaults | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(data)

    def _trickle(self):
        self.server.standin.trickling.add(self)
        try:
            self.send_response(200)
            self.send_header("content-type", "application/json")
            self.end_headers()
            while True:
                self.wfile.write(b" ")
                time.sleep(0.05)
        finally:
            self.server.standin.trickling.remove(self)

    def log_message(self, *_):
        pass
