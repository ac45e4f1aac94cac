"""Tells words that only name a source from words that assert something.

Words are a reference only if each of their parts is a name, a title, a date, a page or the like, and together
these identify a source. All else asserts, and is checked.
"""

import re
from enum import Enum, auto

from xval.core.citing.addresses import FILE_ENDING
from xval.core.source import Span
from xval.core.text.sentences import split_sentences

LINK = "\ue000"  # stands for each character of an address, or of a link's title
_TITLE = "\ue001"  # and this for each character of a title in quotation marks, or of a headline
SOURCE_LABEL = r"(?:(?i:sources?|via|refs?|see(?: also)?)|출처|자료|참고|참조) ?[:：]"

_QUOTED = re.compile(r'"[^"]*+"|“[^“”]*+”|‘[^‘’]*+’|[「『《〈<][^「『《〈<」』》〉>]*+[」』》〉>]')
_OF_CITING = (
    r"(?i:access|retriev|(?:un)?publish|edit|archiv|updat|reprint|cit|quot|translat|view|revis|(?:un)?dat|visit"
    r"|(?:un)?audit|consolidat|compil|modifi|interview|adapt)ed"
)
_VERB = re.compile(
    r"\b(?:is|are|was|were|be|been|has|have|had|does|do|did|will|would|can|cannot|could|may(?! \d)|might|must"
    r"|should|says?|said|told|rose|fell|grew|won|lost|paid|made|took|gave|sold|bought|built|found|began|became"
    r"|left|led|held|spent|went|came|ran|met|cut|saw|wrote|got|kept|sent|shut|quit|costs|means|shows?|owns?"
    r"|(?:in|ex)cludes?|remains?|covers?|refers?|puts?|counts|denies|disputes|employs|carries"
    rf"|(?!{_OF_CITING})(?<!^As )[a-z]{{2,}}[^\We]ed)\b"
    rf"|^(?!{_OF_CITING})(?:[A-Z][a-z]+[^\We]ed|Built|Sold|Won)\b(?!,? [A-Z](?![a-z]+ \d)| et al| ?\()"
    r"|[가-힣](?:다|[했였었았있없]음|[함됨임]|[어아에예해]요)(?=[.!)]|\s*$)"
)
# A clause can do without a verb that is listed above, but seldom without one of these.
_OF_A_CLAUSE = re.compile(
    r"\b(?:after|before|however|but|because|although|than|not|never|who|which|s?he|they|nearly|almost|only)\b"
    r"|^(?:Born|Died|Formerly|Now|Not|Nearly|Almost|Only|Since|Until|Former|Est)\b"
    r"|[가-힣]{2}(?:[은는을를]|으로) (?![위통대]한|[활이]용한|\S*+ ?참[조고]\W*$)"
    r"|따르면|이후|최[대다고초소저](?![가-힣])"
)
_AMOUNT = re.compile(
    r"\b(?i:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|twenty|dozens?|hundreds?|thousands?) [a-z]|"
    r"\d ?(?:%|per ?cent|[mb]illion|[만억조] ?원|[명원위](?![가-힣]))|[$€£¥₩] ?\d|\d,\d{3}\b"
    r"|\b(?!(?:19|20)\d\d)\d{1,6} (?!pages)[a-z]+s\b|(?<![\d)]): \d[\d,.]*+(?![-–/:년]| [A-Z][a-z]+ \d)|\d{4}: \d++\.?$"
    r"|\b(?:in|since|until|by) (?:[A-Z][a-z]+ )?\d{4}\b"
)

_YEAR = r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)"
_MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?"
    r"|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b\.?"
)
_DAY = r"\b\d{1,2}(?:st|nd|rd|th)?\b"
_DATE = re.compile(
    rf"(?:(?:{_DAY} )?\b{_MONTH}(?: {_DAY})?,? |{_DAY}[./]{_DAY}[./])?{_YEAR}[a-z]?"
    rf"(?:년도?(?: ?\d{{1,2}}월(?: ?\d{{1,2}}일자?)?)?|(?:[-–./] ?\d{{1,4}}\b){{1,2}}|,? {_MONTH}(?: {_DAY})?)?"
    rf"|{_DAY} {_MONTH}|\b{_MONTH} {_DAY}|\d{{1,2}}월 ?\d{{1,2}}일자?|\bn\.d\."
)
_PLACE_IN_IT = re.compile(
    r"(?:\b(?i:pp?|vol|no|ch|paras?|art|sec|fig|s)\. ?|\b(?i:pages?|table|figure|section|chapter|paragraph|article"
    r"|clause|slide|vol|col|volume|issue|appendix|annex) |§+ ?|\bIS[BS]N:? ?|\barXiv: ?)[A-Z]?\d++(?:[.–-]\d++)*+\w?"
    r"|\b(?:Form )?(?:10-[KQ]|8-K|20-F)\b|(?<=\), )\d[\d–-]*+(?=\.?$)|\b\d++ [A-Z][\w.]{1,8} \d++(?= \()"
    r"|\b\d++, \d++[–-]\d++(?= \()|\b\d++ ?\(\d++\)(?:[:,] ?\w?\d[\d–-]*+)?"
    r"|(?<=;)\d++: ?\d[\d–-]*+|\b\d(?:st|nd|rd|th) ed(?:n|ition)?\b(?:\.(?= \())?"
    rf"|제? ?(?<![\d~–-])\d[\d~–-]*+ ?(?:쪽|면|페이지|호|권|조|항|장)(?![가-힣])|(?<![\w-])[\w-]++{FILE_ENDING}"
)
_POINTS_TO = re.compile(
    rf"\W*+(?:{SOURCE_LABEL}|(?:see|cf|ibid|id|op\. cit|available (?:at|from|online)|retrieved|accessed"
    r"|as \w+ed (?:by|in)|(?:data|figures) from|for (?:more|details|background)[a-z ]{0,20},? see)\b)"
    r"|.*(?:참[조고]|[위앞]의 [책글]|같은 [책글])\W*$",
    re.IGNORECASE,
)
_KIND_OF_SOURCE = re.compile(
    r"\b(?:(?:press|report|filing|interview|statement|release|survey|census|minute|transcript|e-?mail|letter|memo"
    r"|data(?:set|base)?|statistic|account|website|communication|correspondence|briefing|speech|paper|study|record"
    r"|calculation|analysis|judgment|document|newsletter|blog|podcast|conversation|call|yearbook|bulletin|response)s?"
    r"|(?-i:Gazette|Times|Post|News|Journal|Herald|Courier|Tribune|Review|Magazine|Guardian|Reuters|Bloomberg"
    r"|Wikipedia|Publishing|Books|Indicators|Index|Outlook))\b"
    r"|[가-힣]*(?:보고서|자료집?|인터뷰|통계|백서|공시|회의록|일보|신문|뉴스|홈페이지|누리집|현황|조사|연보|동향|논문"
    r"|판결문?|출판[사부]|학회지|연구|이메일|통화|시스템|포털)(?![가-힣])",
    re.IGNORECASE,
)
_PART = re.compile(r"(?:(?![,;:：|()\[\]]|[.!?](?!\S)| [-–—/] ).)++")
_WORD = re.compile(r"[^\W_][\w’'&.-]*+")
_JOINING = re.compile(
    r"the|an?|of|and|for|in|on|at|to|by|from|with|de[lr]?|v[ao]n|et|al|vs?|eds?|own|annual|fiscal|personal|(?:tele)?phone"
    rf"|author[’']?s?|online|available|last|{_OF_CITING}|외|및|등|검색일?|접속일?"
)
_LABEL_OF_A_VALUE = re.compile(
    rf"(?<![\w’'])(?!{_OF_CITING}|(?i:at|from|in|url|doi|link)\b|검색일|접속일)[^\W\d]++ ?[:：]"
)
# "Smith, J.", "Smith JA,", "J. Smith,", or any author before "(2020)."
_AUTHORS = re.compile(
    r"[A-Z][\w’'-]+(?:, [A-Z]\.| [A-Z]{1,2}[,.] )|(?:[A-Z]\. ?)+[A-Z][\w’'-]+(?:,| and | et al)"
    r"|[^.():]{2,80}\.? ?\((?:1[89]|20)\d\d[^()]{0,20}\)(?:\.(?= )|,(?! [a-z]))"
)
_DATED = re.compile(r"\((?:1[89]|20)\d\d[^()]{0,20}\)\.$")
_NO_TITLE = re.compile(r"\s*(?:S?[Hh]e|It|They|This|That|These|Those) ")
_NO_HEADLINE = re.compile(rf"{_NO_TITLE.pattern}|\s*The (?:figure|total|number|sum|data)|[^:]*: ?[$€£₩]?\d")
_PLAIN_WORD = re.compile(r"\b(?!(?:the|an?|of|and|for|in|on|at|to|by|from|with|de|et|al)\b)[a-z가-힣]+\b")
# "Approximate." and "Capital of Peru." look like names.
_DESCRIBES = re.compile(
    r"(?:[A-Z][a-z]++|[가-힣]++|(?!Ministry|Department|University|Bank|Office)\w++ (?:of|by|in) .*)\."
)
_LONGEST_REFERENCE = 1_000


class _Part(Enum):
    SOURCE = auto()  # a title, an address, a page, or a kind of source
    NAME = auto()
    DATE = auto()
    DATED_NAME = auto()  # "Roe 2020", but also "Opening 1998"
    OTHER = auto()


def assertions(note: str, *, marked: bool, listed: bool = False) -> list[Span]:
    """The sentences of a note that say something of their own.

    It is `marked` if the text points to it, and `listed` if it stands in a list of references.
    """
    note = _PLACE_IN_IT.sub(_as_title, _with_titles(note.replace("\n", " ")))
    if _AUTHORS.match(note) and re.search(_YEAR, note) and not asserts(note.partition(" (")[0][:20]):
        rest = _after_the_details(note, split_sentences(note))
        return [s for s in rest if not _is_imprint(note[s.start : s.end])]
    sentences = split_sentences(note)
    note = _with_headline_as_title(note, sentences) if listed else note
    detailed = _Part.SOURCE in _parts(note) or bool(_DATE.search(note))
    return [s for s in sentences if not is_reference(note[s.start : s.end], or_a_name=marked or detailed)]


def asserts(words: str) -> bool:
    outside = _with_titles(words)
    return any(sign.search(outside) for sign in (_VERB, _OF_A_CLAUSE, _AMOUNT))


def is_reference(words: str, *, or_a_name: bool = False) -> bool:
    """With `or_a_name`, so is a name or a date alone, which elsewhere could be a heading or an item of a list."""
    words = _with_titles(words).strip()
    if len(words) > _LONGEST_REFERENCE or asserts(words):
        return False
    if pointer := _POINTS_TO.match(words):
        return or_a_name or ":" in words or _Part.OTHER not in _parts(words[pointer.end() :])
    parts = _parts(words)
    if _Part.OTHER in parts or _labels_a_value(words):
        return False
    if _Part.SOURCE in parts or parts == [_Part.NAME, _Part.DATE]:
        return True
    is_a_name = parts == [_Part.NAME] and not _DESCRIBES.fullmatch(words)
    return or_a_name and (is_a_name or set(parts) <= {_Part.DATE})


def is_name(words: str) -> bool:
    plain = _PLAIN_WORD.findall(words)
    return not asserts(words) and (not plain or (len(plain) == 1 and not plain[0].isascii()))


def _with_titles(words: str) -> str:
    """Words in quotation marks are a title, unless they stand alone, as a quotation does."""
    hidden = _QUOTED.sub(_as_title, words)
    return hidden if any(map(str.isalnum, hidden.replace(" See ", ""))) else words


def _as_title(found: re.Match[str]) -> str:
    return _TITLE * len(found[0])


def _parts(words: str) -> list[_Part]:
    return [part for _, part in _placed_parts(words)]


def _placed_parts(words: str) -> list[tuple[Span, _Part]]:
    """What stands between the commas, stops and brackets. Those inside a date or a page's number part nothing."""
    words = _PLACE_IN_IT.sub(_as_title, words)
    words = _DATE.sub(lambda date: "\0" * len(date[0]), words)
    found = (part for part in _PART.finditer(words) if re.search(rf"[^\W_]|[\0{LINK}{_TITLE}]", part[0]))
    return [(Span(*part.span()), _kind_of(part[0])) for part in found]


def _kind_of(part: str) -> _Part:
    kinds = list(_KIND_OF_SOURCE.finditer(part))
    words = [word for word in _WORD.findall(_KIND_OF_SOURCE.sub(" ", part)) if not _JOINING.fullmatch(word)]
    plain = [word for word in words if not word[0].isupper() and "." not in word]
    if kinds:
        # What the source is about stands before it, or after "of" or "with". A verb would follow it at once.
        after = _WORD.findall(part, kinds[-1].end())[:1]
        fits = len(plain) <= (2 if part.isascii() else 4) and not set(after) & set(plain)
        return _Part.SOURCE if fits else _Part.OTHER
    if len(plain) == 1 and not plain[0].isascii() and "\0" not in part and not plain[0][0].isdigit():
        plain = []  # Korean has no capitals, and writes a name as one word
    if plain:
        return _Part.OTHER
    if LINK in part or _TITLE in part:
        return _Part.SOURCE
    if "\0" in part:
        return _Part.DATED_NAME if words else _Part.DATE
    return _Part.NAME if words else _Part.DATE


def _labels_a_value(words: str) -> bool:
    """As in "Architect: Jane Roe". A colon before a title or an address, or in an imprint, does not."""
    return any(
        _parts(words[label.end() :])[:1] != [_Part.SOURCE]
        and _Part.SOURCE not in _parts(words[: label.start()])
        for label in _LABEL_OF_A_VALUE.finditer(words)
    )


def _with_headline_as_title(entry: str, sentences: list[Span]) -> str:
    """In a list of references, the one stretch that is nothing else is the headline, if the rest says where it ran."""
    parts = _placed_parts(entry)
    others = [span for span, part in parts if part == _Part.OTHER]
    if not others:
        return entry
    sentence = next(each for each in sentences if each.end > others[0].start)
    start, end = others[0].start, max(span.end for span in others if span.start < sentence.end)
    words, link, _ = entry[start:end].partition(LINK)
    if link and entry.startswith(".", end):
        return entry  # a sentence that ends in a link
    end = start + len(words)
    beside = {part for span, part in parts if span.end <= start or span.start >= end}
    # Words that end in a full stop, with no more than an address after them, may as well be a statement.
    is_placed = re.search(r"[^\W\d_]", entry[:start] + entry[end:]) or not entry.startswith(".", end)
    is_found = LINK in entry or _Part.SOURCE in beside or {_Part.NAME, _Part.DATE} <= beside
    is_remark = _NO_HEADLINE.match(entry, *sentence) or _POINTS_TO.match(entry, end)
    if is_placed and is_found and not (is_remark and not re.search(_OF_CITING, entry[end : end + 12])):
        return entry[:start] + _TITLE * (end - start) + entry[end:]
    return entry


def _after_the_details(note: str, sentences: list[Span]) -> list[Span]:
    """In a scholarly entry a title may read like a sentence. The writer's own words follow its date and pages."""
    for at, (start, end) in enumerate(sentences):
        if re.search(_YEAR, words := note[start:end]):
            has_a_title = _DATED.search(words) and not _NO_TITLE.match(note, end)  # after "(2020)."
            return sentences[at + (2 if has_a_title else 1) :]
    return []


def _is_imprint(words: str) -> bool:
    """What follows a scholarly entry's title: "London: Penguin", "Transport Policy, 12, 45–67"."""
    without_pages = re.sub(r"(?<=[,:;]) ?\d++(?:[-–]\d++)?(?=[,.]|$)", "", words)
    return is_reference(words) or not (asserts(words) or _Part.OTHER in _parts(without_pages))
