"""What a page tells search engines about itself. That holds in any language, and whatever its wording."""

import re
from typing import Any, NamedTuple

_FREE = re.compile(r'"isAccessibleForFree"\s*:\s*"?(true|false)', re.IGNORECASE)
_TIER = "string(//meta[@property='article:content_tier']/@content)"
_ARTICLE = "//meta[@property='article:published_time' or @itemprop='datePublished'] | //article//h1"
_UNLISTED = (
    "//meta[@name='robots' or @name='ROBOTS'][contains(@content, 'noindex') or contains(@content, 'NOINDEX')]"
)
_ABOUT_ITS_STATUS = (
    "//meta[contains(@name, 'status')]/@content | //link[@rel='canonical']/@href | //body/@class | //main/@class"
    " | //main/*/@class"
)
_GONE = re.compile(r"^4(?:04|10)$|/404(?:\.html?)?/?$|(?<!\S)(?:error-?404|not-?found)(?!\S)")


class Declared(NamedTuple):
    is_paid: bool
    is_free: bool
    paid_parts: list[str]  # the classes of the elements that hold the paid text
    is_an_article: bool
    is_unlisted: bool  # as notices are, and few articles
    is_gone: bool


def declared_in(tree: Any) -> Declared:
    data = " ".join(tree.xpath("//script[@type='application/ld+json']/text()"))
    free = {answer.lower() for answer in _FREE.findall(data)}
    is_paid, is_unlisted = "false" in free or tree.xpath(_TIER) == "locked", bool(tree.xpath(_UNLISTED))
    return Declared(
        is_paid=is_paid,
        is_free=not is_paid and ("true" in free or tree.xpath(_TIER) == "free"),
        paid_parts=re.findall(r'"cssSelector"\s*:\s*"\.([\w-]+)"', data)[:3],
        is_an_article=not is_unlisted and ('"datePublished"' in data or bool(tree.xpath(_ARTICLE))),
        is_unlisted=is_unlisted,
        is_gone=any(_GONE.search(value) for value in tree.xpath(_ABOUT_ITS_STATUS)),
    )
