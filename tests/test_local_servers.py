"""A server of one's own: it reads all that is sent or gives no verdict, and it answers within the deadline."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import xval
from tests.standin import Raw, review
from tests.standin_limits import error
from tests.support import TRUE, numbered, wait_until
from xval.store import spending
from xval.workflows.workspace import open_workspace


class Ollama(BaseHTTPRequestHandler):
    """It keeps the instructions and as many of the last texts as fit, and says nothing of the rest."""

    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["content-length"])))
        server.bodies.append(body)
        system, user = body["messages"]
        texts = [part["text"] for part in user["content"]]

        def tokens():
            return int(len("".join([system["content"], *texts]).encode()) / server.bytes_a_token) + 30

        while tokens() > server.context and len(texts) > 1:
            texts.pop(0)
            server.dropped = True
        reviews = [
            {"claim_id": item["id"], **review("not_enough_information")} for item in json.loads(texts[-1])
        ]
        message = {"role": "assistant", "content": json.dumps({"reviews": reviews})}
        usage = {"prompt_tokens": tokens(), "completion_tokens": server.reply_tokens}
        choices = [{"index": 0, "message": message, "finish_reason": "stop"}]
        self.send(
            {
                "model": body["model"],
                "system_fingerprint": server.fingerprint,
                "choices": choices,
                "usage": usage,
            }
        )

    def do_GET(self):
        assert self.path == "/api/ps"
        running = {"name": "small:latest", "context_length": self.server.context}
        self.send({"models": [running] if self.server.tells_context else []})

    def send(self, body):
        data = json.dumps(body).encode()
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        pass


@pytest.fixture
def ollama(monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Ollama)
    server.context, server.bytes_a_token, server.reply_tokens, server.fingerprint = (
        4_096,
        4.3,
        50,
        "fp_ollama",
    )
    server.tells_context, server.dropped, server.bodies = True, False, []
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
    yield server
    server.shutdown()
    server.server_close()


def checked(source):
    return xval.check(source, [TRUE], checkers="openai:small")


@pytest.mark.parametrize("bytes_a_token", [3.4, 4.8])
@pytest.mark.parametrize("sentence", ["The depot holds {} crates.", "창고에는 상자 {}개가 있다."])
def test_there_is_never_a_verdict_on_an_unread_source(ollama, bytes_a_token, sentence):
    ollama.bytes_a_token, seen = bytes_a_token, set()
    for context, sentences in [(1_024, 40), (1_300, 90), (2_048, 2), (4_096, 10), (4_096, 300), (4_096, 900)]:
        ollama.context, ollama.dropped = context, False
        result = checked(" ".join(sentence.format(number) for number in range(sentences)))
        assert bool(result.claims[0].reviews) != ollama.dropped, (context, sentences)
        seen.add(ollama.dropped)
    assert seen == {True, False}


@pytest.mark.parametrize(
    ("fingerprint", "tells_context"), [("fp_ollama", True), ("fp_ollama", False), (None, False)]
)
def test_a_small_context_pauses_the_check_until_it_is_raised(ollama, fingerprint, tells_context):
    ollama.fingerprint, ollama.tells_context = fingerprint, tells_context
    source = " ".join(numbered(400))
    result = checked(source)
    assert result.claims[0].status == "pending"
    assert "context of small is too small" in result.notes[-1] and "16,384 tokens" in result.notes[-1]
    ollama.context = 16_384
    assert checked(source).claims[0].reviews[0].verdict == "not_enough_information"
    assert ollama.bodies[-1]["max_tokens"] == ollama.bodies[-1]["max_completion_tokens"]


def test_a_reply_that_outgrows_the_context_is_no_verdict(ollama):
    ollama.reply_tokens = 4_000
    assert "too small" in checked("A short source.").notes[-1]


def test_a_reply_that_is_cut_off_short_of_its_limit_has_filled_the_context(standin):
    standin.script["openai"] = [Raw('{"reviews": [', stop="cut_off")]
    assert "too small" in checked("A short source.").notes[-1]


def test_a_server_that_refuses_a_long_prompt_says_the_same(standin):
    standin.script["openai"] = [
        error(400, {"error": {"type": "exceed_context_size_error", "message": "Too long."}})
    ]
    assert "--ctx-size" in checked("A short source.").notes[-1]


@pytest.mark.parametrize("provider", ["gemini", "claude", "openai"])
def test_a_reply_that_trickles_is_hung_up_on_at_the_deadline_and_booked(standin, monkeypatch, provider):
    monkeypatch.setenv("XVAL_REQUEST_SECONDS", "1")
    standin.respond = lambda _: Raw(trickles=True)
    result = xval.check("A short source.", [TRUE], checkers=provider)
    assert result.claims[0].status == "pending" and "did not answer within" in result.notes[-1]
    with open_workspace().database.read() as db:
        assert spending.this_month(db).cost == pytest.approx(result.usage.cost)
    assert result.usage.cost > 0.01
    wait_until(lambda: not standin.trickling)
