import random

import pytest

from xval.core.errors import InputError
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
        ("대구", "cp949"),
        ("똠방각하는 어제저녁에 돌아왔다.", "cp949"),
        (RUSSIAN, "cp1251"),
        ("Sales rose.", "utf-16-le"),
    ],
)
def test_the_encoding_is_told_and_named(text, encoding):
    source = read_bytes("a.txt", text.encode(encoding))
    assert (source.text, source.encoding) == (text, encoding)


def test_english_with_one_foreign_word_is_read_right():
    chance = random.Random(1)
    english = [
        "the",
        "plant",
        "will",
        "not",
        "close",
        "before",
        "March",
        "and",
        "its",
        "staff",
        "of",
        "120",
        "can",
        "stay",
    ]
    foreign = {
        "cp949": ["대구", "삼성전자", "김치", "국회", "(한국은행)", "서울시", "원", "통계청"],
        "cp1252": [
            "café",
            "it’s",
            "“yes”",
            "£5",
            "Zürich",
            "São Paulo",
            "don’t",
            "—no",
            "Núñez",
            "5°C",
            "we’re",
            "5µg",
        ],
    }
    for _ in range(200):
        encoding = chance.choice(sorted(foreign))
        words = [*chance.sample(english, chance.randint(2, 12)), chance.choice(foreign[encoding])]
        text = " ".join(chance.sample(words, len(words)))
        assert read_bytes("a.txt", text.encode(encoding)).text == text


def test_mixed_encodings_are_refused_by_line_until_one_is_chosen():
    data = "It’s open.\nThe caf".encode() + b"\xe9 is not."
    with pytest.raises(EncodingError, match=r"mixed encodings.*line 2"):
        read_bytes("a.txt", data)
    assert read_bytes("a.txt", data, "utf-8").text == "It’s open.\nThe caf\ufffd is not."


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.html", page(RUSSIAN, "windows-1251").encode("cp1251")),
        ("resaved.html", page(RUSSIAN, "windows-1251").encode()),
        ("wide.html", page(RUSSIAN, "utf-8").encode("utf-16")),
        ("a.xml", f'<?xml version="1.0" encoding="koi8-r"?><a>{RUSSIAN}</a>'.encode("koi8-r")),
        ("a.mhtml", f"Content-Type: text/html; charset=koi8-r\n\n{page(RUSSIAN, 'utf-8')}".encode("koi8-r")),
    ],
)
def test_a_declared_charset_holds_where_it_fits(name, data):
    assert RUSSIAN in read_bytes(name, data).text


def test_a_declaration_that_does_not_fit_is_passed_over():
    assert read_bytes("a.html", page("다리가 열렸다.", "utf-8").encode("cp949")).text == "다리가 열렸다."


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
