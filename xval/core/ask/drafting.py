"""An answer as a draft to check: joined to what was asked, without the asker's instructions to the models."""

import re

from xval.core.text.sentences import split_sentences

_INSTRUCTION = re.compile(
    r"^\W*(?:please\W+|also |and |just |only |(?:can|could|would) you (?:please |also )?)*"
    r"(?:answer|reply|respond|cite|include|use|keep|be|do not|don't|avoid|format|think|make sure|thanks?"
    r"|you are|act as|(?:give|provide|add) (?:only|just|(?:me )?(?:\w+ )?(?:sources?|links?|citations?))"
    r"|(?:explain|show|justify) your|briefly\W*$|(?:in )?(?:one|a single|a few|\d+) (?:word|sentence)s?\W*$)"
    r"(?!\w)"
    r"|(?:답(?:변[을만]? ?)?[하해]|대답[하해]|출처[를도와]|근거[를도와]|간단히|짧게|한 (?:단어|문장)[으로])"
    r"[^?？]{0,30}(?:[줘라오요것]|[하해])\W*$|^\W*(?:감사합니다|한 (?:단어|문장)으?로만?)\W*$",
    re.I,
)
_ASIDE = re.compile(r" ?\([^()]{1,200}\)")
_BETWEEN_CLAUSES = re.compile(r"(?<=[,:;]) ")


def as_draft(question: str, answer: str) -> str:
    """It begins with the question, since any source that mentions "Canberra" would support that alone."""
    sentences = [" ".join(question[start:end].split()) for start, end in split_sentences(question)]
    asked = [rest for sentence in sentences if (rest := _without_instructions(sentence))] or sentences
    # Where there is a question mark, the other sentences only set the scene, and the answer claims none of them.
    asked = [sentence for sentence in asked if sentence.endswith(("?", "？"))] or asked
    return f"{'; '.join(sentence.rstrip('?？.!,:; ') for sentence in asked)} — {answer}"


def _without_instructions(sentence: str) -> str:
    sentence = _ASIDE.sub(lambda aside: "" if _INSTRUCTION.search(aside[0]) else aside[0], sentence)
    kept = " ".join(one for one in _BETWEEN_CLAUSES.split(sentence) if not _INSTRUCTION.search(one))
    return f"{kept.rstrip('?？,:; ')}?" if kept and sentence.endswith(("?", "？")) else kept
