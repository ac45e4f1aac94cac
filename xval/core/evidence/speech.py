"""The words that a claim puts in quotation marks, and which of them are somebody's speech."""

import re

# Any double mark may close any other, and one that is never closed runs to the end.
_QUOTED = re.compile(
    r'(?<![A-Za-z\d])["“”„«「『＂]([^"“”„«»「」『』＂]+)(?:["“”»」』＂]|$)'
    r"|(?<!\w)['‘](?!\d\d(?:s|\.|년|\s))((?:[^'‘’]|(?<=[A-Za-z])['’](?=[a-z]))+)['’](?![A-Za-z])"
)
_SPEAKING = re.compile(
    r"\b(?:sa(?:id|ys?|ying)|told|tell(?:s|ing)?|wr(?:ote|ites|iting)|according to|words?|statement"
    r"|(?:call|describ|stat|add|repl|shout|declar|ask|answer|tweet|post|admitt?|insist|warn|quot|claim|dismiss"
    r"|confess|label|brand|term|deem|dub|denounc|condemn|accus|prais|hail|promis|vow|pledg|argu|respond|comment"
    r"|not|remark|announc|testif|explain|recall|yell|chant|whisper|criticis|criticiz|slamm)(?:ed|ied|led|bed|ing)"
    r"|calls|describes|claims|insists|warns|admits|argues|adds)\b|:\s*[\"“‘']",
    re.IGNORECASE,
)
_KOREAN_SPEAKING = re.compile(r"\s?(?:이?라고|이?라며|이?라면서)|고|며|면서")
_WHOLE_UTTERANCE = re.compile(r"[!?]$|(?:다|요|까|냐|죠)\.?$|^(?:I|We|You)\b")
_NAMING = re.compile(r"(?:so-called|known as|named|titled|이른바|소위|일명)\s*$", re.IGNORECASE)
_EMPHASIS_WORDS = 3


def quotations(text: str) -> list[re.Match[str]]:
    return list(_QUOTED.finditer(text))


def quoted_speech(claim: str) -> list[str]:
    """Quoted words are speech, unless they are few, no utterance of their own, and nobody in the claim speaks."""
    found = []
    for match in quotations(claim):
        words, before = match[1] or match[2], claim[: match.start()]
        spoken = (
            _SPEAKING.search(claim)
            or _KOREAN_SPEAKING.match(claim, match.end())
            or _WHOLE_UTTERANCE.search(words)
        )
        if len(words.split()) > _EMPHASIS_WORDS or (spoken and not _NAMING.search(before)):
            found.append(words)
    return found
