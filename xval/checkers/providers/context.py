"""Tells from a server's count of tokens whether its model read all that was sent.

llama.cpp and vLLM refuse what does not fit. Ollama takes each text as a message, and silently drops the
earliest ones, which means the sources. On any other server that drops text, only a large cut shows.
"""

import re

from xval.checkers.messages import Prompt, Tokens

OLLAMA_DEFAULT = 4_096
_PIECES = re.compile(r"[A-Za-z]+|\d{1,3}|[^\sA-Za-z\d]{1,4}")
_LETTERS = re.compile(r"[A-Za-z ]")
_TEMPLATE_TOKENS = 200


def fell_short(prompt: Prompt, read: Tokens) -> bool:
    """Fewer tokens were read than any tokenizer would make of the prompt."""
    text = "\n".join([prompt.system, *prompt.texts])
    return read.input < 0.9 * min(len(_PIECES.findall(text)), len(text.encode()) / 4)


def may_lack_sources(prompt: Prompt, read: Tokens, context: int) -> bool:
    """The count could be that of the rest alone, with the sources dropped for lack of room."""
    rest = most_tokens_in(prompt.system, *prompt.blocks) + _TEMPLATE_TOKENS
    return bool(prompt.prefix) and read.input <= rest and read.input + most_tokens_in(prompt.prefix) > context


def context_needed(prompt: Prompt) -> int:
    """A power of two that holds the prompt and its longest reply."""
    return 1 << (most_tokens_in(prompt.system, *prompt.texts) + prompt.max_tokens).bit_length()


def most_tokens_in(*texts: str) -> int:
    """At worst, each byte that is no Latin letter is a token."""
    text = "".join(texts)
    letters = _LETTERS.subn("", text)[1]
    return letters // 3 + len(text.encode()) - letters
