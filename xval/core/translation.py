"""Messages in the reader's language. Each language but English is one gettext catalogue in xval/locales."""

import gettext
import io
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from datetime import date, datetime, tzinfo
from functools import cache
from pathlib import Path
from typing import NamedTuple

ENGLISH = "en"
CATALOGUES = {path.stem: path for path in sorted((Path(__file__).parents[1] / "locales").glob("*.po"))}


class Reader(NamedTuple):
    language: str
    region: str = ""  # such as GB, for the order of a date
    zone: tzinfo | None = None  # None for this computer's


_chosen: ContextVar[Reader | None] = ContextVar("reader", default=None)
_visitors: list[Callable[[], Reader | None]] = []


def reader() -> Reader:
    """Whom this thread speaks to: as a block has chosen, else a page's visitor, else `XVAL_LANGUAGE`."""
    visitor = _chosen.get() or next((find() for find in _visitors), None)
    return visitor or Reader(language_set() or ENGLISH)


def find_visitors_with(find: Callable[[], Reader | None]) -> None:
    """For the pages, whose callbacks, dialogs and fragments run outside any one block."""
    _visitors[:] = [find]


@contextmanager
def reading_as(someone: Reader) -> Iterator[None]:
    token = _chosen.set(someone)
    try:
        yield
    finally:
        _chosen.reset(token)


def in_language(code: str) -> AbstractContextManager[None]:
    """English, if there is no catalogue for it."""
    return reading_as(reader()._replace(language=spoken(code) or ENGLISH))


def language() -> str:
    return reader().language


def language_set() -> str | None:
    return spoken(os.environ.get("XVAL_LANGUAGE", ""))


def spoken(tag: str) -> str | None:
    """The language of a tag such as ko, ko-KR or ko_KR.UTF-8, if xval speaks it."""
    code = tag.strip().lower().replace("_", "-").partition("-")[0]
    return code if code == ENGLISH or code in CATALOGUES else None


def languages() -> dict[str, str]:
    """Each language's name for itself, by its code."""
    from babel import Locale

    return {code: Locale(code).get_language_name() or code for code in (ENGLISH, *CATALOGUES)}


def say(message: str, /, **values: object) -> str:
    translated = _catalogue(language()).gettext(message) if message else ""
    return translated.format(**values) if values else translated


def say_count(one: str, many: str, count: int, /, **values: object) -> str:
    return _catalogue(language()).ngettext(one, many, count).format(count=count, **values)


def say_as(meaning: str, message: str, /, **values: object) -> str:
    """For an English word that other languages tell apart by its meaning."""
    return _catalogue(language()).pgettext(meaning, message).format(**values)


def to_say(message: str) -> str:
    """Marks a constant for the catalogues. `say` translates it when it is shown."""
    return message


def say_list(items: Iterable[object]) -> str:
    from babel.lists import format_list

    return format_list([str(item) for item in items], locale=_locale(*reader()[:2]))


def say_date(day: date) -> str:
    from babel.dates import format_date

    return format_date(day, locale=_locale(*reader()[:2]))


def say_time(moment: str) -> str:
    """A record's time, on the reader's own clock."""
    from babel.dates import format_time

    local = datetime.fromisoformat(moment).astimezone(reader().zone)
    clock = format_time(local.time(), "short", locale=_locale(*reader()[:2]))
    return f"{say_date(local.date())} {clock} {local.tzname()}"


def say_money(dollars: float) -> str:
    """US dollars, to a hundredth of a cent where cents would hide the amount."""
    from babel.numbers import get_currency_symbol

    symbol = get_currency_symbol("USD", _locale(*reader()[:2]))
    return f"{symbol}{dollars:.4f}" if 0 < dollars < 0.1 else f"{symbol}{dollars:,.2f}"


@cache
def _locale(code: str, region: str) -> str:
    from babel.localedata import exists

    return f"{code}_{region}" if region.isalnum() and exists(f"{code}_{region}") else code


@cache
def _catalogue(code: str) -> gettext.NullTranslations:
    """Compiled on first use, so that there is no second file to keep in step."""
    if code not in CATALOGUES:
        return gettext.NullTranslations()
    from babel.messages import mofile, pofile

    compiled = io.BytesIO()
    with CATALOGUES[code].open("rb") as file:
        mofile.write_mo(compiled, pofile.read_po(file, locale=code))
    compiled.seek(0)
    return gettext.GNUTranslations(compiled)
