"""What kind of question was asked, in English or Korean, as far as the verifiers need to know."""

import re
import unicodedata
from decimal import Decimal

from xval.core.ledger.figures import figures_in
from xval.core.text.folding import DASHES, plain_text

_TWO_NUMBERS = re.compile(
    r"\b(?:pairs?|two (?:[\w-]+ ){0,3}(?:integers|numbers|primes)|integers? [a-z] and [a-z])\b"
    r"|\([a-z], ?[a-z]\)"
    r"|쌍|짝|두 ?(?:개의 )?(?:\S+ )?(?:정수|자연수|수|숫자|소수)"
)
_SUM_IS = re.compile(
    r"\b(?:sum(?:s|ming)?|add(?:s|ing|ed)?|total(?:s|l?ing)?|makes?)"
    r"(?: (?:up|together|to|of|is|equals?|equal|exactly|give|gives|make|=))*:? (?=\S)"
    r"|(?<![\w^*])(?<![-+*/] )[a-z] ?\+ ?[a-z] ?= ?"
    r"|(?:합계?[이은가]|합이 정확히|더[하해했]\S*(?: 때| 값이)?|합[하해쳐치]\S*|더한 값이) ?"
)
_NO_PLAIN_SUM = re.compile(
    r"\b(?:squares|cubes|digits of|whose digits|reciprocals)\b"
    r"|(?:\bnot|n't) (?:sum|add|total|equal)|제곱|자릿수|역수|아닌|되지 않"
)
_NO_EXACT_TARGET = re.compile(
    r" ?(?:or\b|[-+*/^]|times\b|more\b|less\b|이[하상내]|미만|초과|보다|의 ?배수|또는|이?나)"
)
_ROLES = re.compile(
    r"\b(?:ordered|first|second|difference|order matters)\b|순서쌍|첫|차[가는이]|[<>≤≥]"
    r"|\b[a-z] ?- ?[a-z]\b|\b\d[a-z]\b"
    r"|(?<!\+ )(?<!\+)\b[a-z] ?= ?\d"
)
_HISTORY = re.compile(r"^(?:who|when|where|in (?:what|which) year)\b|누[가구]|언제|어디|몇 년")
_MATHS = re.compile(
    r"[\d)] ?[+*×÷^] ?[-\d(]|\d [-/x] \d|\d ?[a-z]? ?[-+] ?\w+ ?=|√|\d ?% of \d|\b[a-z] ?= ?-?\d"
    r"|(?:what is|what's) -?\d+[-/x]\d+\W*$(?<!9/11\?)|\d!|\w (?:plus|divided by|multiplied by) \w+\W*$"
    r"|\d (?:plus|minus|times|squared|cubed|factorial)\b(?= \d|\W*$)"
    r"|\b(?:two|three|four|five|six|seven|eight|nine|ten) (?:times|minus) \w+\W*$|\bhalf of \d+\W*$"
    r"|^(?:please )?(?:solve|calculate|compute|simplify|factori[sz]e|differentiate|integrate|prove"
    r"|convert \d)"
    r"|\b(?:(?:square|cube) root|(?:derivative|integral|factorial|logarithm) of|prime (?:number|factor)s?"
    r"|is \d+ (?:a )?prime|(?:sum|product|average|mean) of -?\d|integers?|divisible"
    r"|common (?:divisor|multiple))\b"
    r"|^(?:if|suppose)\b(?:\D*+\d++){2}.*\bhow (?:many|much|long|far)\b"
    r"|\d ?(?:더하기|빼기|곱하기|나누기)|\d의 \d+ ?(?:%|퍼센트)|계산[하해]|방정식|제곱근|미분|적분"
    r"|인수분해|공[약배]수|자연수"
)
_CREATIVE = re.compile(
    r"\b(?:write|compose|draft|invent|create|make up|come up with|suggest|tell me|give me|brainstorm)"
    r" (?:me |us )?(?:an?|some|\d+|two|three|five)\b.{0,40}?\b(?:poem|haiku|limerick|sonnet|story"
    r"|stories|song|joke"
    r"|riddle|slogan|tagline|headline|title|name|e-?mail|letter|toast|idea|function|script|program"
    r"|greeting)s?\b"
    r"|^(?:please )?(?:translate|rewrite|rephrase|proofread|imagine|pretend|brainstorm|say)\b"
    r"|\b(?:your favou?rite|your opinion)\b"
    r"|(?:\b시|시조|소설|이야기|동화|가사|농담|슬로건|표어|문구|제목|이름|편지|메일|코드"
    r"|함수)[을를]?\b.{0,12}"
    r"(?:써|쓰세요|지어|만들어|작성해|추천해)|(?:번역|상상)[해하]|다듬어|고쳐 ?(?:줘|주)"
)


def normalised(text: str) -> str:
    """One width, one dash and one space. Line breaks and exponents stay."""
    text = re.sub("[！-～]+", lambda wide: unicodedata.normalize("NFKC", wide[0]), plain_text(text))
    return re.sub(r"[^\S\n]+", " ", re.sub(f"[{DASHES}]", "-", text)).replace("’", "'").strip()


def asked_sum(question: str) -> Decimal | None:
    """The total, where the question asks for pairs of numbers that add up to exactly that."""
    text = _plain(question)
    if not _TWO_NUMBERS.search(text) or _NO_PLAIN_SUM.search(text):
        return None
    if re.search(r"\bpairs? of (?!.{0,30}(?:integers|numbers|primes|digits))", text):
        return None  # pairs of shoes
    for cue in _SUM_IS.finditer(text):
        rest = re.sub(r"^(?:minus|negative) ", "-", text[cue.end() : cue.end() + 60])
        rest = re.sub(r"^(-?)one\b", r"\g<1>1", rest)
        sign, rest = (-1, rest[1:]) if rest.startswith("-") else (1, rest)
        for figure in figures_in(rest)[:1]:
            if rest.startswith(figure.written) and not _NO_EXACT_TARGET.match(rest, len(figure.written)):
                return sign * min(figure.readings)
    return None


def order_in_pair_matters(question: str) -> bool:
    """(1, 4) is (4, 1) only in a question about a sum that gives the two numbers no roles."""
    return asked_sum(question) is None or bool(_ROLES.search(_plain(question)))


def is_factual(question: str) -> bool:
    """All that is not plainly mathematics or a creative task."""
    text = _plain(question)
    if asked_sum(question) is not None:
        return False
    return not _CREATIVE.search(text) and bool(_HISTORY.search(text) or not _MATHS.search(text))


def _plain(question: str) -> str:
    return " ".join(normalised(question).lower().split())
