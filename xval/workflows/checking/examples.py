"""The built-in examples. They are fiction, and never count as evidence of accuracy."""

from functools import cache
from typing import NamedTuple

from xval.core.source import Source
from xval.settings import site_folder

LANGUAGES = ("english", "korean")


class Example(NamedTuple):
    source: str
    claims: str
    draft: str


@cache
def example(language: str) -> Example:
    folder = site_folder() / "data" / language
    return Example(*((folder / f"{part}.txt").read_text(encoding="utf-8") for part in Example._fields))


def is_example(source: Source) -> bool:
    return any(source.text.strip() == example(language).source.strip() for language in LANGUAGES)
