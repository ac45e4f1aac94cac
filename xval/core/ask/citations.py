"""The form of an answer's citations. Links are never fetched, so this shows nothing about their truth."""

import re
from collections.abc import Iterable, Mapping
from datetime import date
from typing import NamedTuple

from xval.core.ask.models import Finding, ModelAnswer
from xval.core.errors import SetupError
from xval.core.evidence.boundaries import PARTICLE
from xval.core.notices import Code, Notice, notice

NEUTRAL_WEIGHT = 0.5
DOMAIN_WEIGHTS = {
    **dict.fromkeys(["gov", "go.kr", "gov.uk", "gov.au", "gc.ca", "go.jp", "europa.eu", "int"], 1.0),
    **dict.fromkeys(["kosis.kr", "bok.or.kr", "un.org", "oecd.org", "worldbank.org", "imf.org"], 1.0),
    **dict.fromkeys(["edu", "ac.kr", "ac.uk", "re.kr", "doi.org"], 0.8),
    **dict.fromkeys(["blogspot.com", "wordpress.com", "medium.com", "substack.com", "tumblr.com"], 0.1),
    **dict.fromkeys(["blog.naver.com", "cafe.naver.com", "tistory.com", "brunch.co.kr", "blog"], 0.1),
    **dict.fromkeys(["reddit.com", "quora.com", "namu.wiki"], 0.1),
}

_LINK = re.compile(
    r"https?://(?:[^\s/@]{1,100}@)?(?P<host>[a-z0-9-]+(?:\.[a-z0-9-]+)+)(?::\d+)?"
    r"(?P<path>[/?#](?:(?!,https?:)[^\s<>\"“”\[\]()]|\([^\s()]{0,100}\))*)?",
    re.I,
)
_SENTENCE_GOES_ON = re.compile(rf"(?:(?<![가-힣]){PARTICLE}{{1,3}})?[.,;:!?'’*`]{{0,9}}\Z")
_NO_PAGE = re.compile(r"#.*|[?&]utm_\w+=[^&#]*|/(?:index|default)\.\w+(?![^#])")
_WEIGHT_ENTRY = re.compile(r"(?:https?://)?(?:www\.|\*?\.)?([a-z0-9.-]+)/? *= *(0|0?\.\d+|1(?:\.0+)?)")
_DATE = re.compile(r"(?<![\d-])\d{4}-\d\d-\d\d(?!\d)", re.ASCII)


class Link(NamedTuple):
    host: str
    page: str  # empty for a site's root


def domain_weights(entries: Iterable[str]) -> dict[str, float]:
    """The built-in weights, with entries such as "kostat.go.kr=1" laid over them."""
    weights = dict(DOMAIN_WEIGHTS)
    for entry in entries:
        if not (match := _WEIGHT_ENTRY.fullmatch(entry.lower())):
            raise SetupError(
                "“{entry}” in the domain weights is not valid. "
                "Write a domain and a weight from 0 to 1, such as kostat.go.kr=1.",
                entry=entry,
            )
        weights[match[1]] = float(match[2])
    return weights


def shortfall(answer: ModelAnswer) -> list[Notice]:
    """Exactly what is missing, in words fit for both the model and the editor."""
    links = _links(answer)
    missing = []
    if len(links) < 2:
        missing.append(notice(Code.FEW_LINKS, links=len(links)))
    if not any(link.page for link in links):
        missing.append(notice(Code.NO_PAGE_LINK))
    if not _dates(answer):
        missing.append(notice(Code.NO_DATE))
    return missing


def verify_citations(answer: ModelAnswer, weights: Mapping[str, float]) -> Finding:
    links, missing = _links(answer), shortfall(answer)
    count, deep = len(links) or 1, sum(bool(link.page) for link in links)
    weight = sum(_weight(link.host, weights) for link in links) / count
    return Finding(
        ok=not missing,
        score=round(0.6 * (not missing) + 0.2 * deep / count + 0.2 * weight, 4),
        notes=missing or [notice(Code.CITED, links=len(links), to_pages=deep)],
        evidence=[*links.values(), *_dates(answer)],
    )


def _links(answer: ModelAnswer) -> dict[Link, str]:
    """Each link as written. One page counts once, however it is spelled."""
    links: dict[Link, str] = {}
    for match in _LINK.finditer(f"{answer.answer}\n{answer.reasoning}"):
        path = _SENTENCE_GOES_ON.sub("", match["path"] or "")
        link = Link(match["host"].lower().removeprefix("www."), _NO_PAGE.sub("", path).strip("/"))
        links.setdefault(link, match[0].removesuffix(match["path"] or "") + path)
    return links


def _dates(answer: ModelAnswer) -> list[str]:
    return [written for written in _DATE.findall(_LINK.sub(" ", answer.reasoning)) if _is_date(written)]


def _is_date(written: str) -> bool:
    try:
        date.fromisoformat(written)
    except ValueError:
        return False
    return True


def _weight(host: str, weights: Mapping[str, float]) -> float:
    """The longest listed ending of the host decides."""
    labels = host.split(".")
    endings = (".".join(labels[at:]) for at in range(len(labels)))
    return next((weights[ending] for ending in endings if ending in weights), NEUTRAL_WEIGHT)
