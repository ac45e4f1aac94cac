import random

import pytest

from xval.core.errors import InputError
from xval.documents.text import decoded
from xval.workflows import files
from xval.workflows.files import ENCODINGS, EncodingError, read_bytes

RUSSIAN = "Мост закрыли на ремонт."


def page(text, charset):
    return f'<html><head><meta charset="{charset}"></head><body><p>{text}</p></body></html>'


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("£5", "utf-8"),
        ("It’s 5 miles to Müller’s café – or 6°.", "cp1252"),
        ("It’s 5", "cp1252"),
        ("Sales in Daegu (대구) rose by 5% in the year to March.", "cp949"),
        ("똠방각하는 어제저녁에 돌아왔다.", "cp949"),
        (RUSSIAN, "cp1251"),
        ("橋は修理のため閉鎖された。", "cp932"),
    ],
)
def test_the_encoding_is_told_and_named(text, encoding):
    source = read_bytes("a.txt", text.encode(encoding))
    assert (source.text, source.encoding) == (text, encoding)


def test_utf_8_is_never_taken_for_another_encoding():
    chance = random.Random(1)
    words = ["£5", "½", "§4", "€3", "원", "대구", "it’s", "5µg", "①", "▲3.2%", "😀", "Мост", "the", "120"]
    for _ in range(200):
        text = " ".join(chance.sample(words, chance.randint(1, 4)))
        assert decoded(text.encode(chance.choice(["utf-8", "utf-8-sig"]))) == (text, "utf-8")


@pytest.mark.parametrize("word", ["café", "it’s", "“yes”", "£66", "São", "—no", "Núñez", "5°C", "±2", "5µg"])
def test_english_with_one_western_sign_is_not_taken_for_korean(word):
    text = f"The plant will not close {word} before March."
    assert decoded(text.encode("cp1252")) == (text, "cp1252")


def test_mixed_encodings_are_refused_by_line_until_one_is_chosen():
    data = "It’s open.\nThe caf".encode() + b"\xe9 is not."
    with pytest.raises(EncodingError, match=r"mixed encodings.*line 2"):
        read_bytes("a.txt", data)
    assert read_bytes("a.txt", data, "utf-8").text == "It’s open.\nThe caf\ufffd is not."


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.html", page(RUSSIAN, "windows-1251").encode("cp1251")),
        ("wide.html", page(RUSSIAN, "utf-8").encode("utf-16")),
        ("a.xml", f'<?xml version="1.0" encoding="koi8-r"?><a>{RUSSIAN}</a>'.encode("koi8-r")),
        ("a.mhtml", f"Content-Type: text/html; charset=koi8-r\n\n{page(RUSSIAN, 'utf-8')}".encode("koi8-r")),
    ],
)
def test_a_declared_charset_holds(name, data):
    assert RUSSIAN in read_bytes(name, data).text


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("a.html", page("다리가 열렸다.", "utf-8"), "cp949"),
        ("a.html", page("다리가 열렸다.", "euc-kr"), "utf-8"),
        ("a.html", page(RUSSIAN, "windows-1251"), "utf-8"),
        ("unmarked.txt", "다리가 5월에 열렸다.", "utf-16-le"),
    ],
)
def test_a_garbled_reading_is_refused_until_the_encoding_is_chosen(name, text, encoding):
    with pytest.raises(EncodingError, match="Pick"):
        read_bytes(name, text.encode(encoding))
    assert read_bytes(name, text.encode(encoding), encoding).text in text


def test_a_given_encoding_outranks_the_pages_own_but_not_a_byte_order_mark():
    assert read_bytes("a.html", page(RUSSIAN, "latin1").encode("cp1251"), "Windows-1251").text == RUSSIAN
    assert read_bytes("a.txt", RUSSIAN.encode("utf-8-sig"), "cp1251").text == RUSSIAN
    assert files.claims_from_file("a.csv", RUSSIAN.encode("cp1251"), encoding="cp1251").claims == [RUSSIAN]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_encoding_on_offer_can_be_chosen(encoding):
    source = read_bytes("a.txt", "It rose.".encode(encoding), encoding)
    assert (source.text, source.encoding) == ("It rose.", encoding)


def test_a_mistyped_encoding_is_refused():
    with pytest.raises(InputError, match='no encoding "korea"'):
        files.read_sources([], "korea")
