"""Tells claims from what stands around them in a list: titles, headers, numbers, addresses and remarks."""

import re
from collections.abc import Sequence

from xval.documents.tables import HEADER_WITHIN, header_key

# Headers that surely mean the claims, those that do when no surer one is there, and those that never do.
_SURE = re.compile(
    r"(?:claim|statement|assertion)s?(?:text|tocheck|toverify)?\d?"
    r"|(?:검증|확인)?(?:할|대상)?(?:주장|클레임|진술)(?:문|내용|문장|목록)?(?:claims?)?\d?|claims?주장"
)
_LIKELY = re.compile(
    r"(?:text|sentence|fact|hypothesis|quote|quotation)s?|(?:검증|확인)?(?:할|대상)?(?:문장|내용)"
    r"|검증(?:대상|항목)|발언(?:내용)?|텍스트|가설"
)
_ASIDE = re.compile(
    r"\w*(?:note|remark|comment|source|evidence|reference|citation|url|link|address|verdict|status|explanation"
    r"|비고|메모|출처|근거|참고|의견|주소|링크|판정|상태|담당자?|특이사항)s?"
)
_ABOUT_A_LIST = re.compile(
    r"(?i)\b(?:claims?|statements?|assertions?|facts|fact.?check\w*|check.?list|list|to (?:check|verify))\b"
    r"|팩트\s?체크|목록|리스트|검증|주장|항목|확인"
)
_FULL_STOP = re.compile(r"(?:[.!?。]|[가-힣]다|[어아해예에]요)[\"”’')\]]*$")
_PREDICATE = re.compile(
    r" (?:is|are|was|were|has|have|had|will|can|did|does|rose|fell|grew|won|lost|said|hit|cost|\w{3,}ed)\b"
    r"|(?:[음함됨임짐]|증가|감소|상승|하락|돌파|기록)$|\d\s?(?:%|[명원억만배개])"
)
_NO_WORDS = re.compile(
    r"(?i)(?:https?://|www\.)\S+|\S+@\S+|\S*[\d_/\\]\S*"  # an address, or an id
    r"|(?:[\d\s.,:/~()–+-]|[년월일시분초]|오[전후]|[월화수목금토]요일|[ap]m\b|(?<=\d)(?:st|nd|rd|th)"
    r"|(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|(?:mon|tues|wednes|thurs|fri|satur|sun)day)[a-z]*+)++"
    r"|(?:[\d\s.,$€£₩%]|[조억만천원명개건쪽]|[mb]illion|won|dollars|page|p\.|no\.)++"
)
_STREET = re.compile(
    r"\d+\w? (?:[A-Z0-9][\w.'’-]* ){1,4}"
    r"(?:Street|St|Road|Rd|Avenue|Ave|Lane|Drive|Way|Square|Boulevard|Blvd)\b\.?(?:,|$)"
    r"|(?:[가-힣]+ ){1,4}[가-힣\d]+(?:로|길|동) ?\d[\d-]*(?:$|[, (])"
)
_DATE_PART = re.compile(r"\d{4}\S*|\d+[월일]|[Qv]\d")
_LONGEST_CELL = 300  # that need be looked at


def names_claims(header: str, column: str | None = None) -> bool:
    key = header_key(header)
    return bool(key) and (bool(_SURE.fullmatch(key)) or key == header_key(column or ""))


def may_name_claims(header: str) -> bool:
    return bool(_LIKELY.fullmatch(header_key(header)))


def is_only_a_header(text: str) -> bool:
    """As "Claim" is, whereas "Claims" may be the title above a header."""
    return (names_claims(text) or may_name_claims(text)) and not header_key(text).endswith(("s", "목록"))


def names_an_aside(header: str) -> bool:
    return bool(_ASIDE.fullmatch(header_key(header)))


def has_words(text: str) -> bool:
    """False for a number, a date, an id or an address."""
    text = text.strip()[:_LONGEST_CELL]
    is_address = _STREET.match(text) and not _PREDICATE.search(text) and not text.endswith(("다", "다."))
    return bool(re.search(r"[^\W\d_]{2}", text)) and not _NO_WORDS.fullmatch(text) and not is_address


def is_sentence(text: str) -> bool:
    return len(text.split()) > 1 and bool(_FULL_STOP.search(text.strip()[-10:])) and has_words(text)


def is_statement(text: str) -> bool:
    """A sentence, or a headline that says something."""
    text = text.strip()
    says_something = len(text.split()) > 1 and _PREDICATE.search(text[-_LONGEST_CELL:]) and has_words(text)
    return is_sentence(text) or bool(says_something)


def leading_labels(texts: Sequence[str]) -> int:
    """How many of the first lines of a list are its title and its header."""
    start = texts[: min(HEADER_WITHIN, len(texts) - 1)]
    headers = [at for at, text in enumerate(start) if names_claims(text) or may_name_claims(text)]
    labels = headers[0] + 1 if headers and sum(map(is_sentence, texts[: headers[0]])) < 2 else 0
    is_settled = labels > 0 and is_only_a_header(texts[labels - 1])
    stands_out = not is_settled and _are_sentences(texts[labels : labels + 200])
    while labels < len(start) and _is_label(texts[labels], stands_out):
        labels += 1
    return labels


def _are_sentences(texts: Sequence[str]) -> bool:
    """Whether most are, after a few lines at the top."""
    first = next((at for at, text in enumerate(texts[:5]) if is_sentence(text)), None)
    return first is not None and sum(map(is_sentence, texts[first:])) > 0.7 * len(texts[first:])


def _is_label(text: str, stands_out: bool) -> bool:
    """Among sentences, a few words stand out. Among headlines, only its wording gives a title away."""
    is_short, is_about_a_list = len(text.split()) <= 4, bool(_ABOUT_A_LIST.search(text))
    has_figure = bool(re.search(r"\d", _DATE_PART.sub("", text)))
    if is_statement(text):
        return False
    if stands_out:
        return is_about_a_list or (is_short and not has_figure) or not has_words(text)
    return is_about_a_list and is_short
