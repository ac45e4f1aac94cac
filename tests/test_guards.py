import random
from decimal import Decimal

import pytest

from xval.core.evidence.guards import SourceFacts, tripped_guards
from xval.core.evidence.speech import quoted_speech
from xval.core.ledger.accounting import account_for
from xval.core.ledger.figures import figures_in
from xval.core.source import Excerpt, Source, Span
from xval.core.verdicts import Reason


def accounted(claim, source):
    """For each figure of the claim, whether the ledger accounts for it with the whole source as evidence."""
    sources = [Source(source)]
    figures = account_for(claim, [Excerpt.of(sources, 0, Span(0, len(source)))], [], sources)
    return {figure.way is not None for figure in figures}


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("1,200 jobs", "1200 jobs"),
        ("two ships", "2 ships"),
        ("twenty-five ships", "25 ships"),
        ("two hundred and six bones", "206 bones"),
        ("three hundred twenty thousand", "320,000"),
        ("a million people", "1,000,000 people"),
        ("1.2 million", "1,200,000"),
        ("$1.2bn", "1.2 billion dollars"),
        ("$5m", "five million dollars"),
        ("two dozen", "24"),
        ("7.50%", "7.5 percent"),
        ("p < .05", "p < 0.05"),
        ("３５０원", "350원"),
        ("3만 5천 명", "35,000명"),
        ("3만5000원", "35000원"),
        ("3만 5,000명", "35000명"),
        ("1억 2천만 원", "120 million won"),
        ("1억 2,500만 원", "125,000,000원"),
        ("2조 3천5백억 원", "2.35 trillion won"),
        ("삼만 오천 원", "35,000원"),
        ("열두 명이", "12명이"),
        ("세 차례", "3차례"),
        ("3 to 5 million", "3 million to 5 million"),
        ("3~5만 명", "3만 명에서 5만 명"),
        ("2019–20", "2019 to 2020"),
        ("2020.3.11", "2020년 3월 11일"),
        ("2020-03-11", "March 11, 2020"),
        ("1만 2345표", "12,345표"),
        ("$5\r\nmillion", "$5MM"),
        ("**$5** mil-\nlion", "$5 M"),
        ("half a million", "500,000"),
        ("3:00 p.m.", "3 p.m."),
        ("두명이", "2명이"),
        ("사흘", "3일"),
    ],
)
def test_a_figure_is_found_in_another_spelling(one, other):
    assert accounted(one, other) == accounted(other, one) == {True}


@pytest.mark.parametrize(("one", "other"), [("제3조", "Article 3"), ("CO₂", "CO2")])
def test_a_number_in_a_name_is_no_amount(one, other):
    assert accounted(one, other) == accounted(other, one) == set()


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("2 years", "12 years"),
        ("1.2 billion", "1.2 million"),
        ("$5", "$5 million"),
        ("$5m", "$5"),
        ("12%", "1.2%"),
        ("200", "1,200"),
        ("five", "twenty-five"),
        ("three ships", "two ships"),
        ("3만 명", "3만 5천 명"),
        ("5천 명", "3만 5천 명"),
        ("5,000명", "관객 3만 5,000명\n직원 1만 2,000명"),
        ("2,130억 원", "매출 4조 2,130억\n이익 1조 500억"),
        ("3 million", "3.5 million"),
        ("네 명", "세 명"),
        ("102", "10²"),
        ("한 명이 숨졌다", "세 명이 숨졌다"),
        ("다섯명", "세 명"),
        ("One person died", "Three people died"),
        ("천만명", "백만명"),
        ("오백여 명", "삼백여 명"),
        ("사흘", "나흘"),
        ("the third crash", "the second crash"),
        ("a million", "half a million"),
        ("3조 원", "제3조"),
        ("Half left", "Some left"),
        ("5 people came", "People may come"),
    ],
)
def test_another_figure_is_missed(claim, source):
    assert False in accounted(claim, source)


def test_an_explanations_figures_are_looked_for_in_the_sources_and_the_claim():
    facts = SourceFacts(["The mill has 1 200 workers and two sheds."])
    assert facts.missing_figures(
        "It has 1,200 workers, not 900, in 2 sheds since 1998.", "900 work there."
    ) == ["1998"]
    table = SourceFacts(["Spending (in thousands of pounds)\nClinics | 12,480"])
    assert table.missing_figures("It is 12,480 thousand or £12.48 million, not 14 million.") == ["14 million"]
    assert table.missing_figures("The two differ by forty.") == ["forty"]


@pytest.mark.parametrize(
    "text", ["One of them left.", "As shown.[12]", "이 사건은 만일의 사태다.", "세계 대회가 열렸다."]
)
def test_words_that_only_look_like_figures(text):
    assert figures_in(text) == [] and accounted(text, "Nothing.") == set()


def test_a_long_list_of_numbers_is_read_number_by_number():
    assert [figure.written for figure in figures_in("31,45,28," * 500)] == ["31", "45", "28"] * 500


def test_any_korean_amount_reads_as_its_value():
    generator = random.Random(7)
    for _ in range(300):
        large, middle, small = (generator.randint(1, 9999) for _ in range(3))
        (figure,) = figures_in(f"{large}억 {middle:,}만 {small}원")
        assert figure.readings == {Decimal(large * 10**8 + middle * 10**4 + small)}


@pytest.mark.parametrize(
    ("claim", "speech"),
    [
        ('She said "we will never sell".', ["we will never sell"]),
        ("He called it “a disgrace”.", ["a disgrace"]),
        ("‘We don’t plan to leave,’ he wrote.", ["We don’t plan to leave,"]),
        ('시장은 "사퇴하겠다"고 말했다.', ["사퇴하겠다"]),
        ('He dismissed the report as "fake news".', ["fake news"]),
        ('The mayor: "I will resign.”', ["I will resign."]),
        ('시장 "즉각 사퇴하겠다"', ["즉각 사퇴하겠다"]),
        ("It reads “we never sold the mill.", ["we never sold the mill."]),
        ('The 12" pipe and the 6" pipe burst.', []),
        ('The "green" plan passed.', []),
        ('The so-called "smart" meters failed.', []),
        ("The workers' union and the owners' lawyer met.", []),
        ("'안심 주택' 사업이 시작됐다.", []),
    ],
)
def test_speech_is_told_from_emphasis(claim, speech):
    assert quoted_speech(claim) == speech


@pytest.mark.parametrize(
    ("claim", "quote", "reasons"),
    [
        ('She said "we will not sell the mill".', "we will not sell the mill", []),
        ('She said "we will not sell [it]".', "we will not sell the mill", []),
        ('She said "we will sell the mill".', "we will not sell the mill", [Reason.SPEECH_MISSING]),
        ("The mill has workers.", "the", [Reason.SLIGHT_EVIDENCE]),
        ("The mill was founded by a local family.", "The mill", [Reason.SLIGHT_EVIDENCE]),
    ],
)
def test_guards(claim, quote, reasons):
    facts = SourceFacts(["The mill has 40 workers. “We will not sell the mill,” its owner said."])
    assert [trip.reason for trip in tripped_guards(claim, [quote], facts)] == reasons


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("1,200", "1 200"),
        ("2024년 3월", "’24.3월"),
        ("3월 11일", "3.11.(월)"),
        ("오후 3시", "15시"),
        ("50 m2", "50 m²"),
        ("30대 초반(30∼34세)", "30대 초반"),
    ],
)
def test_a_sources_shorthand_is_read(claim, source):
    assert accounted(claim, source) == {True}
