import random
from decimal import Decimal

import pytest

from xval.core.ledger.accounting import account_for
from xval.core.ledger.lines import line_of
from xval.core.ledger.models import Way, Working
from xval.core.ledger.reading import read
from xval.core.ledger.repair import working_problem
from xval.core.source import Excerpt, Source

FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")


def in_units(value, unit):
    return f"{Decimal(value) / unit:,f}"


def in_korean(value, space):
    groups = zip(
        (value // 10**12, value // 10**8 % 10**4, value // 10**4 % 10**4, value % 10**4),
        ("조", "억", "만", ""),
        strict=True,
    )
    return space.join(f"{number}{unit}" for number, unit in groups if number)


def spellings(value):
    return [
        f"${value:,}",
        f"US${value}",
        f"{value:,} dollars",
        f"USD {value:,}".translate(FULL_WIDTH),
        f"${in_units(value, 10**6)} million",
        f"${in_units(value, 10**6)}m",
        f"{in_units(value, 10**9)}\nbillion dollars",
        f"${in_units(value, 10**9)}bn",
        f"{in_korean(value, '')}달러",
        f"{in_korean(value, ' ')} 달러",
        f"{in_units(value, 10**8)}억 달러",
    ]


def tables(value):
    return [
        f"($ in thousands) | Total\nSales | {in_units(value, 10**3)}",
        f"$ in millions\n\nSales\t{in_units(value, 10**6)}",
        f"(단위: 백만 달러)\n매출 | {in_units(value, 10**6)}",
    ]


def ways(claim, text):
    return [figure.way for figure in account_for(claim, [Excerpt(0, 0, len(text))], [], [Source(text)])]


def test_a_value_is_read_back_however_it_is_written():
    generator = random.Random(12)
    for _ in range(60):
        value = generator.randint(1001, 99_999) * 10 ** generator.randint(1, 9)
        for written in spellings(value):
            (amount,) = read(f"Total: {written}.").amounts
            assert (amount.value, "USD" in amount.currencies) == (value, True), written
        source = generator.choice(spellings(value) + tables(value))
        assert ways(generator.choice(spellings(value)), source) == [Way.PRINTED], source
        for wrong in (value * 1000, value // 10, value * 2):
            assert ways(generator.choice(spellings(wrong)), source) == [None], source


PIECES = [
    *"01279.,-()%$|/ \n\t*△억만년월일배",
    "2024",
    "000",
    "&amp;",
    "half",
    "May",
    " in ",
    " to ",
    "million",
    "9" * 90,
]


def test_any_text_gives_figures_that_point_at_their_words():
    generator = random.Random(3)
    for _ in range(300):
        claim, text = ("".join(generator.choices(PIECES, k=count)) for count in (8, 30))
        start = generator.randrange(len(text))
        evidence, sources = [Excerpt(0, start, generator.randint(start, len(text)))], [Source(text)]
        working = Working(figure=claim, formula=" - ".join(generator.choices(["1", "2", "7", "2024"], k=2)))
        assert "malformed" not in working_problem(working, evidence, sources)
        for figure in account_for(claim, evidence, [working], sources):
            assert claim[figure.start : figure.end] == figure.written != ""
            assert line_of(figure)[0].text == figure.written


@pytest.mark.parametrize("padding", range(595, 601))
def test_half_a_number_at_the_edge_of_a_long_sentence_is_not_read(padding):
    text = "Total " + "x" * (padding - 2) + " 77777777 more"
    for digits in range(1, 8):
        (figure,) = account_for(f"It is {'7' * digits}.", [Excerpt(0, 0, 5)], [], [Source(text)])
        assert figure.way is None
