"""Tells words that only name a source from words that assert something. In doubt they assert, and are checked."""

import re

from xval.core.addresses import FILE_ENDING
from xval.core.sentences import split_sentences
from xval.core.source import Span

LINK = "\ue000"  # stands for each character of an address, or of a link's title
SOURCE_LABEL = r"(?:(?i:sources?|via|refs?|see(?: also)?)|출처|자료|참고|참조) ?[:：]"

_QUOTED = re.compile(r'"[^"]*+"|“[^“”]*+”|‘[^‘’]*+’|[「『《〈<][^「『《〈<」』》〉>]*+[」』》〉>]')
_VERB = re.compile(
    r"\b(?:is|are|was|were|be|been|has|have|had|does|do|did|will|would|can|cannot|could|may(?! \d)|might|must"
    r"|should|says?|said|told|rose|fell|grew|won|lost|paid|made|took|gave|sold|bought|built|found|began|became"
    r"|left|led|held|spent|went|came|ran|met|cut|saw|wrote|got|kept|sent|shut|quit|costs|means|shows?|owns?"
    r"|(?:in|ex)cludes?|remains?|covers?|refers?|puts?|counts|denies|disputes|employs|carries"
    r"|(?!(?:access|retriev|(?:un)?publish|edit|archiv|updat|reprint|cit|quot|translat|view|revis|dat|visit"
    r"|(?:un)?audit|consolidat|compil|modifi|interview)ed)(?<!^As )[a-z]{2,}[^\We]ed)\b"
    r"|[가-힣](?:다|[했였었았있없]음|[함됨임]|[어아에예해]요)(?=[.!)]|\s*$)"
)
# A clause can do without a verb that is listed above, but seldom without one of these.
_OF_A_CLAUSE = re.compile(
    r"\b(?:after|before|however|but|because|although|than|not|never|who|which|s?he|they|nearly|almost|only)\b"
    r"|^(?:Born|Died|Formerly|Now|Not|Nearly|Almost|Only)\b"
    r"|^The [a-z]+ (?!accounts|minutes|figures|results|records|\w+ics)[a-z]+[^\Ws]s (?!of|for)"
    r"|[가-힣]{2}(?:[은는을를]|으로) (?![위통대]한|[활이]용한|\S*+ ?참[조고]\W*$)"
    r"|따르면|이후|최[대다고초소저](?![가-힣])"
)
_AMOUNT = re.compile(
    r"\b(?i:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|dozens?|hundreds?|thousands?) [a-z]|"
    r"\d ?(?:%|per ?cent|[mb]illion|[만억조] ?원|[명원위](?![가-힣]))|[$€£¥₩] ?\d|\d,\d{3}\b"
    r"|\b\d{1,3} (?!pages)[a-z]+s\b|\w: \d[\d,.]*+(?![-–/:]| [A-Z][a-z]+ \d)"
    r"|\b(?:in|since|until|by) (?:[A-Z][a-z]+ )?\d{4}\b"
)
_MONTH = r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?"
_DETAIL = re.compile(
    rf"(?:[,(.;] ?|{_MONTH} |[A-Z]\w{{1,20}} |^)(?:1[89]|20)\d\d(?!\d)|\b(?:pp?|[Vv]ol|[Nn]o|ch|para|eds?)\. ?\d"
    rf"|\b(?:[Pp]ages?|[Tt]able|[Ss]ection|[Cc]hapter) \d|\d ?(?:쪽|면|페이지|호)(?![가-힣])|§|ISBN|{FILE_ENDING}"
)
_POINTS_TO = re.compile(
    rf"\W*(?:{SOURCE_LABEL}|(?:see|cf|ibid|id|op\. cit|available (?:at|from|online)|retrieved|accessed"
    r"|as \w+ed (?:by|in)|(?:data|figures) from)\b)",
    re.IGNORECASE,
)
_KIND_OF_SOURCE = re.compile(
    r"\b(?:annual|press|report|filing|interview|statement|release|survey|census|minutes|transcript|e-?mail|letter|memo|data"
    r"|accounts|website|communication)s?\b"
    r"|보고서|자료|인터뷰|통계|백서|공시|회의록|일보|신문|뉴스|홈페이지|누리집|참조|[위앞]의 [책글]",
    re.IGNORECASE,
)
# "Smith, J.", "Smith JA,", "J. Smith,", or any author before "(2020)."
_AUTHORS = re.compile(
    r"[A-Z][\w’'-]+(?:, [A-Z]\.| [A-Z]{1,2}[,.] )|(?:[A-Z]\. ?)+[A-Z][\w’'-]+(?:,| and | et al)"
    r"|[^.()]{2,80}\.? ?\((?:1[89]|20)\d\d[^()]{0,20}\)(?:\.|,(?! [a-z]))"
)
_DATED = re.compile(r"\((?:1[89]|20)\d\d[^()]{0,20}\)\.$")
_NO_TITLE = re.compile(r"\s*(?:S?[Hh]e|It|They|This|That|These|Those) ")
_PLAIN_WORD = re.compile(r"\b(?!(?:the|an?|of|and|for|in|on|at|to|by|from|with|de|et|al)\b)[a-z가-힣]+\b")


def assertions(note: str, *, marked: bool) -> list[Span]:
    """The sentences of a note that say something of their own. It is `marked` if the text points to it."""
    sentences = split_sentences(_QUOTED.sub(_as_title, note).replace("\n", " "))
    if _AUTHORS.match(note) and _DETAIL.search(note):
        return [s for s in _after_the_details(note, sentences) if asserts(note[s.start : s.end])]
    detailed = bool(_DETAIL.search(note) or LINK in note)
    return [s for s in sentences if not is_reference(note[s.start : s.end], or_a_name=marked or detailed)]


def asserts(words: str) -> bool:
    outside = _QUOTED.sub(_as_title, words)
    return any(sign.search(outside) for sign in (_VERB, _OF_A_CLAUSE, _AMOUNT))


def is_reference(words: str, *, or_a_name: bool = False) -> bool:
    """With `or_a_name`, so is "Marlow Gazette", which elsewhere could be a heading or an item of a list."""
    if asserts(words):
        return False
    outside = _QUOTED.sub(_as_title, words)
    # No list of verbs is complete, so few other words may stand beside "report" or a date.
    others = [word for word in _PLAIN_WORD.findall(_KIND_OF_SOURCE.sub("", outside)) if word.isascii()]
    if _POINTS_TO.match(outside) and (or_a_name or len(others) <= 1 or ":" in outside):
        return True
    if _DETAIL.search(outside):
        return len(others) <= 3
    if _KIND_OF_SOURCE.search(outside):
        return len(others) <= 1
    if LINK in words:
        return len(_PLAIN_WORD.findall(outside)) <= (1 if outside.rstrip(f"{LINK} ").endswith(".") else 3)
    return or_a_name and is_name(outside) and (outside == words or not words.rstrip('"”’').endswith("."))


def is_name(words: str) -> bool:
    plain = _PLAIN_WORD.findall(words)
    return not asserts(words) and (not plain or (len(plain) == 1 and not plain[0].isascii()))


def _as_title(quoted: re.Match[str]) -> str:
    return "T" * len(quoted[0])


def _after_the_details(note: str, sentences: list[Span]) -> list[Span]:
    """In a scholarly entry a title may read like a sentence. The writer's own words follow its date and pages."""
    for at, (start, end) in enumerate(sentences):
        if _DETAIL.search(words := note[start:end]):
            has_a_title = _DATED.search(words) and not _NO_TITLE.match(note, end)  # after "(2020)."
            return sentences[at + (2 if has_a_title else 1) :]
    return []
