import random
import subprocess
import sys
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest

from xval.checkers.masking import Masker
from xval.core.source import Span

# Each list spells one value in several ways.
SPELLINGS = [
    ("EMAIL", ["kim.a+x@example.co.kr", "Kim.A+X@Example.CO.KR", "kim.a+x＠example.co.kr"]),
    ("EMAIL", ["o'neil@news-desk.org", "o'neil@\nnews-desk.org", "o'neil@news-desk.\norg"]),
    (
        "PHONE",
        [
            *("010-1234-5678", "01012345678", "010 1234 5678", "010.1234.5678", "010–1234–5678"),
            *("+82 10 1234 5678", "+82-10-1234-5678", "+821012345678", "+82 (0)10 1234 5678"),
            *(
                "０１０－１２３４－５６７８",
                "010\u00a01234\u00a05678",
                "010-1234-\n5678",
                "010-12\u200b34-5678",
            ),
            *("(+82) 10-1234-5678", "82-10-1234-5678", "010 - 1234 - 5678", "+82 010 1234 5678"),
        ],
    ),
    ("PHONE", ["02-312-4567", "(02) 312-4567", "02)312-4567", "023124567", "+82 2 312 4567"]),
    ("PHONE", ["(212) 555-0123", "212-555-0123", "212.555.0123", "2125550123", "212 555 0123"]),
    ("PHONE", ["+1 415 555 0199", "1-415-555-0199", "+1 (415) 555-0199", "+1.415.555.0199"]),
    ("PHONE", ["020 7946 0958", "02079460958", "+44 20 7946 0958", "+44 (0)20 7946 0958"]),
    ("PHONE", ["0161 496 0123", "01614960123", "(0161) 496 0123", "0044 161 496 0123"]),
    ("PHONE", ["07700 900123", "07700900123", "+44 7700 900123"]),
    ("PHONE", ["0044 20 7946 0111", "00 44 20 7946 0111", "011 44 20 7946 0111", "001-44-20-7946-0111"]),
    ("PHONE", ["1588-1234", "1588–1234"]),
    ("PHONE", ["+33 1 42 68 53 00", "+33142685300"]),
    ("PHONE", ["06 12 34 56 78", "06.12.34.56.78", "06-12-34-56-78"]),
    ("PHONE", ["03-1234-5678", "03 1234 5678"]),
    ("PHONE", ["0412 345 678"]),
    ("CARD", ["4111 1111 1111 1111", "4111-1111-1111-1111", "4111111111111111", "4111 1111\n1111 1111"]),
    ("CARD", ["3782 822463 10005", "378282246310005"]),
    ("ACCOUNT", ["GB82 WEST 1234 5698 7654 32", "GB82WEST12345698765432", "gb82 west 1234 5698 7654 32"]),
    ("ACCOUNT", ["BE68 5390 0754 7034", "BE68539007547034"]),
    ("ACCOUNT", ["110-123-456789", "110–123–456789", "110123456789"]),
    ("ACCOUNT", ["123456-04-123456"]),
    ("ACCOUNT", ["302-1234-5678-91"]),
    ("ACCOUNT", ["3333-01-1234567"]),
    ("RESIDENT_NUMBER", ["900101-1234567", "9001011234567", "900101 - 1234567", "900101 1234567"]),
]
SETTINGS = [
    "{}",
    "Write to {}.",
    "번호는{}입니다",
    "그는 {}로 보냈다",
    "<{}>",
    "Contact:{}, in 2020",
    "a\n{}\nb",
]

ORDINARY = [
    "Sales rose from 1,234,567,890 to 2,125,550,123 in 2019-2020.",
    "예산은 2125550123원이고 인구는 51234567명이다. 은행은 12345678900원을 빌려줬다.",
    "Revenue was $4155550199, and the population reached 8045311447.",
    "On 2020-03-11, 2020. 3. 11., 03/11/2020, 01.02.2020 10:30 and 20200311.",
    "From 2020-03-11 - 2021-04-12, pages 1234-1256, years 1588-1600, 100-200-300.",
    "대법원 2019다123456, 2020헌마1234, 법률 제17799호, 특허 10-2020-0012345, 사업자등록번호 123-45-67890",
    "No. 1:20-cv-01234, 42 U.S.C. § 2000e-2, Regulation (EU) 2016/679, Pub. L. 116-136",
    "ISBN 978-0-306-40615-7, 978-89-12345-67-8, ISBN 0306406152, 9780306406157, ISSN 0378-5955",
    "doi:10.1016/0022-2836(81)90087-5 and https://doi.org/10.1177/0956797611417632",
    "2016 2017 2018 2019\n310 212 555 1234 998\n4111 1111 1111 1112\n4111 1111 1111 1111",
    "Seoul | 2125550123 | 4155550199 | 12",
    "Pi is 3.14159265358979, up +3.14159265, at 37.5665350, 126.9779692 or 192.168.100.1234",
    "The bank said 2019-2020 was hard. Call on 2020-03-11. The account 2019-2020 closed.",
    "Seoul 863 213 1058\nBusan 376 91 204",
    "Dec 02 2014 2015, rs646776 both explained a rise, example.org/2010/04/30/AR2010043001667.html",
    "In 08 09 10 11 12 the hours were 06 09 12 15 18, on 01.02.2020 10 and 03-2020-2021.",
    "Order number 2125550123, 주문번호 110-123-456789",
    "Follow @newsdesk, or buy 5@3.50 each.",
]


@pytest.mark.parametrize(("kind", "spellings"), SPELLINGS)
def test_every_spelling_of_a_value_gets_one_placeholder(kind, spellings):
    masker = Masker()
    for spelling in spellings:
        for setting in SETTINGS:
            assert masker.mask(setting.format(spelling)).text == setting.format(f"[{kind}_1]"), spelling
    assert masker.unmask(f"[{kind}_1] [{kind}_2]") == f"{spellings[0]} [{kind}_2]"


def test_different_values_never_share_a_placeholder():
    masker = Masker()
    text = "; ".join(spellings[0] for _, spellings in SPELLINGS)
    masked = masker.mask(text).text
    assert len(set(masked.split("; "))) == len(SPELLINGS)
    assert masker.unmask(masked) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("국민은행 12345604123456으로", "국민은행 [ACCOUNT_1]으로"),
        ("계좌번호1000-1234-5678", "계좌번호[ACCOUNT_1]"),
        ("신한 110 123 456789", "신한 [ACCOUNT_1]"),
        ("account number 31926819", "account number [ACCOUNT_1]"),
        ("카드번호 1234-5678-9012-3456", "카드번호 [CARD_1]"),
        ("4111 1111 1111 1111 12/27", "[CARD_1] 12/27"),
        ("Ann 212 555 0123\nBo 415 555 0199", "Ann [PHONE_1]\nBo [PHONE_2]"),
        ("Studio: 01904 43 3841", "Studio: [PHONE_1]"),
        ("ID: 900101-1234567, in any case 010-1234-5678", "ID: [RESIDENT_NUMBER_1], in any case [PHONE_1]"),
        ("1.010-1234-5678 or 212-555-0123.2", "1.[PHONE_1] or [PHONE_2].2"),
        ("4111 1111 1111 1111 5500 0000 0000 0004", "[CARD_1] [CARD_2]"),
        ("Tel.555-0123", "Tel.[PHONE_1]"),
        ("tel2125550123", "tel[PHONE_1]"),
        ("Reached on 0044 20 7946 0111, 1588-1234", "Reached on [PHONE_1], [PHONE_2]"),
        ("고객센터 1588-1600", "고객센터 [PHONE_1]"),
        ("555-123-4567", "[PHONE_1]"),
        ("010-1234-5678 010-1234-5679/02-312-4567", "[PHONE_1] [PHONE_2]/[PHONE_3]"),
        ("+82 10 1234 5678 2020년", "[PHONE_1] 2020년"),
        ("7,Kim,01012345678,9001011234567,kim@example.com", "7,Kim,[PHONE_1],[RESIDENT_NUMBER_1],[EMAIL_1]"),
        ("주민번호 900101-1******", "주민번호 [RESIDENT_NUMBER_1]"),
        ("01012345678@example.com", "[EMAIL_1]"),
        ("kim@example.com.\nNext", "[EMAIL_1].\nNext"),
        ("110123456789, that is 계좌 110123456789", "[ACCOUNT_1], that is 계좌 [ACCOUNT_1]"),
        (
            "Name | Work phone | Sales\nKim | 1012345678 | 2012345678\n\nIt is 1012345678.",
            "Name | Work phone | Sales\nKim | [PHONE_1] | 2012345678\n\nIt is [PHONE_1].",
        ),
        (
            "Phone | Phone | Phone | Age\n010 | 1234 | 5678 | 41",
            "Phone | Phone | Phone | Age\n[PHONE_1] | [PHONE_2] | [PHONE_3] | 41",
        ),
        ("Office | Phone\nSeoul | 12", "Office | Phone\nSeoul | 12"),
        ("https://wa.me/447700900123 https://a.example/?tel=%2B442079460111", "[TEXT_1] [TEXT_2]"),
        ("계좌번호\t잔액\r\n31926819\t12000000\r\n", "계좌번호\t잔액\r\n[ACCOUNT_1]\t12000000\r\n"),
        (
            "Year | Mobile | Card\n2024 | 12345678 | 23456789",
            "Year | Mobile | Card\n2024 | 12345678 | 23456789",
        ),
    ],
)
def test_labels_and_neighbours(text, expected):
    assert Masker().mask(text).text == expected


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_figures_are_untouched(text):
    assert Masker().mask(text).text is text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ANN LEE's and ann\nlee, not Joann Leeds", "[NAME_1]'s and [NAME_1], not Joann Leeds"),
        ("Ann planned the annual Ann-Marie", "[NAME_1] planned the annual [NAME_1]-Marie"),
        (
            "김철수는, 김철수씨가, 김 철수, 김철\n수, 김철순",
            "[NAME_1]는, [NAME_1]씨가, [NAME_1], [NAME_1], 김철순",
        ),
        (unicodedata.normalize("NFD", "김철수") + "가 Ann은", "[NAME_1]가 [NAME_2]은"),
        ("ann@example.com", "[EMAIL_1]"),
        ("Ann Lee Park", "[NAME_1][NAME_2]"),
    ],
)
def test_terms(text, expected):
    assert Masker(["Ann", "Ann Lee", "Lee Park", "김철수", " ", "-"]).mask(text).text == expected


@pytest.mark.parametrize(
    ("terms", "text", "expected"),
    [
        (
            ["Jane Holloway"],
            "Holloway, Jane and Ms Holloway, or HOLLOWAY's",
            "[NAME_1], [NAME_2] and Ms [NAME_1], or [NAME_1]'s",
        ),
        (["Jane Holloway"], "Jane A. Holloway in the holloway", "[NAME_1] A. [NAME_2] in the holloway"),
        (["Jane Roe", "Tom Roe"], "Jane Roe, Tom Roe, Mr Roe", "[NAME_1], [NAME_2], Mr [NAME_3]"),
        (["José Núñez"], "Jose Nunez, JOSÉ NÚÑEZ, Sr. Nunez", "[NAME_1], [NAME_1], Sr. [NAME_1]"),
        (["Soren Moller"], "Søren Møller and Sören Möller", "[NAME_1] and [NAME_1]"),
        (["The Nightjar Ltd"], "The firm, Nightjar, and Acme Ltd", "The firm, [NAME_1], and Acme Ltd"),
        (["김철수"], "철수 씨는 군대가 철수했다고 했다", "[NAME_1] 씨는 군대가 철수했다고 했다"),
    ],
)
def test_a_name_is_masked_in_the_forms_that_a_text_goes_on_to_use(terms, text, expected):
    assert Masker(terms).mask(text).text == expected


def test_terms_are_masked_when_personal_data_is_not():
    assert Masker(["Ann"], personal_data=False).mask("Ann: a@b.org").text == "[NAME_1]: a@b.org"


def test_a_placeholder_already_in_a_text_is_not_taken_for_ours():
    masker = Masker()
    masker.mask("a@example.com")
    text = "[EMAIL_1] and [TEXT_1] are not a@example.com"
    masked = masker.mask(text).text
    assert masked == "[TEXT_1] and [TEXT_2] are not [EMAIL_1]"
    assert masker.unmask(masked + " [EMAIL_9]") == text + " [EMAIL_9]"


@pytest.mark.parametrize("seed", range(30))
def test_offsets_map_both_ways(seed):
    chance = random.Random(seed)
    values = [spellings[0] for _, spellings in SPELLINGS]
    pieces = [chance.choice(chance.choice([values, ["word", "가\u200b나", "😀"]])) for _ in range(12)]
    text = "; ".join(pieces)
    masker = Masker()
    masked = masker.mask(text)
    assert [text[start:end] for start, end in masked.values] == [piece for piece in pieces if piece in values]
    for _ in range(50):
        start, end = sorted(chance.sample(range(len(text) + 1), 2))
        cut = [value for value in masked.values if value.start < end and start < value.end]
        widened = slice(min([start, *(v.start for v in cut)]), max([end, *(v.end for v in cut)]))
        assert masker.unmask(masked.excerpt(start, end)) == text[widened]
        assert masked.excerpt(start, end).count("[") == len(cut)

        start, end = sorted(chance.sample(range(len(masked.text) + 1), 2))
        original = masked.original_span(Span(start, end))
        assert masked.text[start:end] in masked.excerpt(*original)
        if not any(place.start < end and start < place.end for place in masked.placeholders):
            assert text[original.start : original.end] == masked.text[start:end]


def test_threads_share_one_numbering():
    masker = Masker()
    texts = [f"user{number % 50}@example.com" for number in range(400)]
    with ThreadPoolExecutor(8) as pool:
        masked = list(pool.map(masker.mask, texts))
    assert [masker.unmask(one.text) for one in masked] == texts
    assert len({one.text for one in masked}) == 50


def test_the_numbering_plans_are_not_loaded_without_a_candidate():
    program = (
        "import sys; from xval.checkers.masking import Masker;"
        "Masker().mask('In 2019-2020, 1,234,567 people.'); sys.exit('phonenumbers' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
