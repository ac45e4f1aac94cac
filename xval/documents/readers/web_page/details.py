"""The title, publisher, date and address that a page declares."""

import re
from typing import Any


def details_of(tree: Any) -> dict[str, str]:
    """Only a date that the page declares is taken: checkers rely on it."""
    declared = tree.xpath(
        "//meta[@property='article:published_time' or @itemprop='datePublished' or @name='date']/@content"
    )
    for script in tree.xpath("//script[@type='application/ld+json']/text()"):
        declared += re.findall(r'"datePublished"\s*:\s*"([^"]*)', script)
    declared += tree.xpath(
        "//time[@itemprop='datePublished' or @pubdate]/@datetime | //article/header//time/@datetime"
    )
    dates = [date[:10] for date in declared if re.match(r"\d{4}-\d\d-\d\d", date)]
    urls = tree.xpath("//link[@rel='canonical']/@href | //meta[@property='og:url']/@content")
    details = {
        "title": tree.xpath("string(//meta[@property='og:title']/@content)")
        or tree.xpath("string(//title[not(ancestor::svg)])"),
        "publisher": tree.xpath("string(//meta[@property='og:site_name']/@content)"),
        "date": next(iter(dates), ""),
        "url": next((url for url in urls if url.startswith(("http://", "https://"))), ""),
    }
    return {key: " ".join(value.split()) for key, value in details.items()}
