import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xval.core.source import Span
from xval.core.text.sentences import sentences_around, split_sentences


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    ("joint", "expected"),
    [
        (" ", ["It rose 3.5% in May.", "Did it fall?", "No!"]),
        (" ", ["Dr. Kim met Mr. Lee in the U.S. on Jan. 5, e.g. at noon.", "They agreed."]),
        (" ", ["J. K. Smith of Acme Inc. cited Fig. 3 and No. 5.", "It sold."]),
        (" ", ['She said, "It is over."', "He left."]),
        (" ", ["The trial ended in May.[1]", "It failed.²", "Nobody asked."]),
        (" ", ["확진자는 9,661명이다.", "사망자는 158명이다."]),
        ("", ["확진자가 늘었다.", "사망자는 줄었다."]),
        (" ", ["WHO는 2020. 3. 11. 대유행을 선언했다.", "정부는 대응했다."]),
        (" ", ["기간은 2023. 6. 19.(월) ~ 6. 25.(일)이다.", "신청은 무료다."]),
        ("\n", ["# Results", "Sales rose."]),
        (
            "\n",
            [
                "City council approves a new budget for schools after long night of debate",
                "Officials agreed.",
            ],
        ),
        ("\n", ["The Bridge That Nobody Wanted Finally Opens To Traffic In Northern Leeds", "It cost $5m."]),
        ("\n", ["정부, 내년 청년 주거 지원 예산 30% 늘려…역대 최대 규모", "정부는 예산안을 발표했다."]),
        ("\n", ["서울 아파트값 12주 연속 상승세 이어가며 거래량도 크게 증가", "서울 아파트값이 또 올랐다."]),
        (
            " ",
            ["The committee that met on Tuesday in the old town hall questioned Mayor\nJohnson.", "He left."],
        ),
        (
            " ",
            [
                "정부는 내년 청년 주거 지원 예산을 올해보다 크게 늘린 역대\n최대 규모로 편성했다.",
                "야당은 반대했다.",
            ],
        ),
        ("\n", ["Results", "Sales rose."]),
        ("\n", ["1. Sales rose in every region last year", "2. Costs fell", "- Staff left"]),
        ("\n", ["제3조(목적) 이 법은 국민을 보호한다.", "① 국가는 책임을 진다."]),
        ("\n", ["Figure 2. Sales by region", "Table 1. Costs"]),
        (
            "\n",
            [
                "Country | Population in millions | 2020",
                "austria | 8.9 | about the same",
                "서울 | 9.4 | 감소",
            ],
        ),
        ("\n", ["Acme | Sales rose. Costs fell. | 12", "Beta | None | 3"]),
        (" ", ["The committee found that the bridge\nhad been closed for two years.", "It reopened."]),
        (" ", ["On 7 November the agency issued the\nEmergency Directive to all owners.", "It held."]),
        (
            " ",
            [
                "세계보건기구는 지난 봄에 코로나19가 세계적 유행 단계\n에 돌입했다고 선언했다.",
                "정부는 대응했다.",
            ],
        ),
    ],
)
def test_sentences_end_where_a_reader_would_end_them(joint, expected):
    assert sentences(joint.join(expected)) == expected


PIECES = [
    "Dr.",
    "It",
    "rose",
    "다.",
    "2020.",
    "3.",
    " ",
    " ",
    "\n",
    "\r\n",
    "\u2028",
    "|",
    '"',
    "?",
    "😀",
    "[1]",
    "²",
]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=40).map("".join))
def test_every_character_but_spaces_is_in_exactly_one_sentence(text):
    covered = [
        at for start, end in split_sentences(text) for at in range(start, end) if not text[at].isspace()
    ]
    assert covered == [at for at, character in enumerate(text) if not character.isspace()]


def test_a_span_widens_to_its_sentences():
    text = "It rained. The bridge was not closed. It is old."
    start, end = sentences_around(text, Span(text.index("closed"), text.index("closed") + 6))
    assert text[start:end] == "The bridge was not closed."


def test_a_very_long_paragraph_is_split_like_short_ones():
    sentences = [f'Dr. Roe said: "Crate {n} fell. It broke." Then {n}.5 tons spilled.' for n in range(600)]
    text = " ".join(sentences)
    expected = [each[start:end] for each in sentences for start, end in split_sentences(each)]
    assert [text[start:end] for start, end in split_sentences(text)] == expected
