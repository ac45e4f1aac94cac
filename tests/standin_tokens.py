"""How the stand-in's providers count tokens and cache prompts. It shares no code with xval's estimate."""

import re
from functools import lru_cache
from typing import NamedTuple

# Bytes a token in a line of English, of Korean and of a table of figures. Claude's are from an unofficial
# reconstruction of its tokenizer. The others are assumed.
BYTES_A_TOKEN = {"claude": (2.7, 2.3, 1.4), "gemini": (4, 4, 2), "openai": (4, 3.5, 2.2)}
CACHE_FROM_TOKENS = {"claude": 1024, "gemini": 4096, "openai": 1024}
REVIEW_BYTES = 450  # the mean of a real model's reviews of news summaries, citations and annual reports
THINKING_TOKENS = 200  # assumed for a request at low effort
_HANGUL, _DIGIT = re.compile("[가-힣]"), re.compile(r"\d")


class Tokens(NamedTuple):
    input: int
    output: int
    read: int
    written: int


@lru_cache(maxsize=64)
def tokens_in(provider, text):
    english, korean, table = BYTES_A_TOKEN[provider]

    def size(line):
        if len(_DIGIT.findall(line)) > 0.2 * len(line):
            return table
        return korean if len(_HANGUL.findall(line)) > 0.2 * len(line) else english

    return round(sum(len(line.encode()) / size(line) for line in text.splitlines(keepends=True)))


class Meter:
    def __init__(self):
        self.review_tokens = None  # in place of a review of real length, with thinking
        self.cache_misses = set()  # the providers whose cache never hits
        self.cached = set()

    def count(self, call, reply):
        system, first, *rest = (tokens_in(call.provider, text) for text in (call.system, *call.texts))
        prefix = system + first
        cacheable = prefix if _is_marked(call) and prefix >= CACHE_FROM_TOKENS[call.provider] else 0
        hit = _prefix(call) in self.cached and call.provider not in self.cache_misses
        written = cacheable if call.provider != "gemini" and not hit else 0
        return Tokens(prefix + sum(rest), self._output(call, reply), cacheable if hit else 0, written)

    def remember(self, call):
        """Once the reply is written. Requests that are under way together each pay for the prefix."""
        if _is_marked(call):
            self.cached.add(_prefix(call))

    def _output(self, call, reply):
        reviews, written = reply.count('"claim_id"'), tokens_in(call.provider, reply)
        if not reviews:
            return written
        if self.review_tokens:
            return reviews * self.review_tokens
        return max(written, reviews * tokens_in(call.provider, "a" * REVIEW_BYTES)) + THINKING_TOKENS


def _is_marked(call):
    first = call.body["messages"][-1]["content"][0] if "messages" in call.body else {}
    marked = call.provider == "gemini" or "cache_control" in first or "prompt_cache_breakpoint" in first
    return marked and call.texts[0].startswith("<source-")


def _prefix(call):
    """Claude's cache restarts with another effort."""
    return (
        call.provider,
        call.model,
        call.body.get("output_config", {}).get("effort"),
        call.system,
        call.texts[0],
    )
