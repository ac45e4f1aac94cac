"""Whether the words call an amount a rise or a fall, and whether it is the change or the new level."""

import re

from xval.core.ledger.amount import Movement, Role

_RISE_VERB = (
    r"r[io]se[ns]?|rising|increas(?:e[ds]?|ing)|gr[eo]w(?:s|n|ing)?|up|jump(?:s|ed|ing)?|surg(?:e[ds]?|ing)"
    r"|climb(?:s|ed|ing)?|soar(?:s|ed|ing)?|rais(?:e[ds]?|ing)|boost(?:s|ed|ing)?|lift(?:s|ed|ing)?|hiked?"
    r"|expand(?:s|ed|ing)?|swell(?:s|ed|ing)?|widen(?:s|ed|ing)?|gained|leap[ts]?|rall(?:y|ied)|spiked?"
)
_FALL_VERB = (
    r"f[ae]ll(?:s|en|ing)?|decreas(?:e[ds]?|ing)|declin(?:e[ds]?|ing)|drop(?:s|ped|ping)?|down|cut(?:s|ting)?"
    r"|reduc(?:e[ds]?|ing)|lower(?:s|ed|ing)|shr[aiu]nk(?:s|ing)?|slid(?:es?|ing)?|slip(?:s|ped)|s[au]nk"
    r"|plung(?:e[ds]?|ing)|plummet(?:s|ed)?|tumbl(?:e[ds]?|ing)|slump(?:s|ed)?|trim(?:s|med|ming)?|dip(?:s|ped)?"
    r"|slash(?:es|ed|ing)?|narrow(?:s|ed|ing)|eased|contracted|shed"
)
_VERB = re.compile(rf"\b(?:(?P<rise>{_RISE_VERB})|{_FALL_VERB})\b")
# "made up 40%" and "set up 3 offices" are no rises.
_PHRASAL = re.compile(
    r"\b(?:ma[dk]\w+|set\w*|t[ao]\w*k\w*|pick\w*|end\w*|sign\w*|add\w*|rack\w*|put\w*|g[ai]v\w+|open\w*|draw\w*|drew"
    r"|round\w*|us\w+|b[ou]\w*(?:ght|y)|sh[ou]t\w*|turn\w*|la(?:id|y\w*)|wr[io]t\w+|pa(?:id|y\w*)|clos\w+|hand\w*)"
    r" (?:up|down)\b"
)
_WORD_BEFORE = re.compile(
    rf"\b(?:(?P<rise>{_RISE_VERB}|growth of)|{_FALL_VERB}|reductions?)(?: \w+ly)?(?: of| by| an?| another)? \Z"
)
_WORD_AFTER = re.compile(
    r"(?: (?:year-o\w+-year|annual|net|\w+ly|price|pay))? "
    r"(?:(?P<rise>increase|rise|jump|surge|hike|growth|higher|larger|bigger|more(?= than)|up(?= on))"
    r"|down(?= on)|decrease|decline|drop|fall|cut|reduction|lower|smaller|fewer|less(?= than))\b"
)
_KOREAN_WORD = (
    "(?:(?P<rise>증가|늘[어었린려렸고며]|는 |상승|[올오][랐라르른린려렸]|성장|급증|급등"
    "|뛰|뛴|인상|확대|상향|증액|불어|많[은았다아]|높[은았다아였여인])"
    "|감소|줄[어었인여였고며]|준 |하락|떨어|내[린려렸리]"
    "|급감|급락|인하|축소|하향|감축|삭감|감액|적[은었다어]|낮[은았다아췄춰춘])"
)
_KOREAN_HEDGE = r"(?: ?(?:가량|정도|쯤|이상|넘게|가까이|남짓|안팎|이나|나|만큼|[이가을를]))*"
_KOREAN_CHANGE = re.compile(
    rf"[가-힣]?{_KOREAN_HEDGE} ?(?:더 )?(?<![로서] ){_KOREAN_WORD}(?<![가-힣]는 )(?<!기준 )(?<!수준 )"
)
_KOREAN_LEVEL = re.compile(
    rf"[가-힣]{{0,2}}?(?:으?로|까지) (?:[가-힣]+(?:보다|대비) )?(?:크게 |소폭 )?{_KOREAN_WORD}"
)
_START_BEFORE = re.compile(
    r"\b(?:from|compared (?:with|to)|after|versus|vs\.?|against|than(?: the)?|year's) (?:an? )?\Z"
)
_START_AFTER = re.compile(
    r"[^,.;\d]{0,20}?\b(?:(?:a|one|the) year (?:earlier|ago|before)|(?:previous|prior|last) year)"
    r"|[가-힣]{0,2}?\)?(?:에서|보다| ?대비|에 비해|[와과] 비교)"
)
_COMPARED = re.compile(r"\b(?:from|than|over|on|to|with|versus)\b")
# "Growth slowed to 2%" says what "it grew by 2%" says.
_RATE_OF_CHANGE = re.compile(r"growth|inflation|증가율|상승률|성장률|감소율|하락률|[증감상하][가소승락] ?폭")


def movement_around(before: str, after: str) -> Movement:
    """Reads the lower-case text on each side of an amount."""
    before = _PHRASAL.sub("", re.split(r"[;!?]", before)[-1])
    if word := _WORD_BEFORE.search(before[-40:]) or _WORD_AFTER.match(after) or _KOREAN_CHANGE.match(after):
        return Movement(Role.CHANGE, _direction(word))
    if before.endswith(" by ") and not after.startswith(" of "):
        verbs = list(_VERB.finditer(before))
        return Movement(Role.CHANGE, _direction(verbs[-1]) if verbs else 0)
    start = _START_AFTER.match(after)
    if _START_BEFORE.search(before[-30:]) or (start and not _COMPARED.search(start[0])):
        return Movement(Role.START)
    verbs = list(_VERB.finditer(before[-70:])) if before.endswith(" to ") else []
    word = verbs[-1] if verbs else _KOREAN_LEVEL.match(after)
    if word and not _RATE_OF_CHANGE.search(before):
        return Movement(Role.LEVEL, _direction(word))
    return Movement()


def _direction(word: re.Match[str]) -> int:
    return 1 if word["rise"] else -1
