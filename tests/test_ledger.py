import re

import pytest

from xval.core.evidence.anchoring import anchor
from xval.core.ledger.accounting import account_for
from xval.core.ledger.lines import LINES, line_of
from xval.core.ledger.models import Figure, Gap, Way, Working
from xval.core.ledger.repair import working_problem
from xval.core.source import Excerpt, Source
from xval.core.translation import in_language

REPORT = """Results (in thousands, except per share amounts and staff)

 | 2024 | 2023 | Change
Revenue | $56,000 | $50,000 | 12%
Licence fees | 4,213 | 3,816 | 10%
Net income (loss) | (1,250) | 2,400 | n/m
Interest expense | (310) | (420) | (26)%
Gross margin | 41.5% | 39.0% |
Earnings per share | 0.42 | 0.81 |
Number of employees | 1,240 | 590 |
Shares repurchased | (700) | (650) |

The company was founded on 3 June 1998. It has 17 offices."""
KOREAN_REPORT = """(단위: 백만 원, %)
구분 | 2023년 | 2024년 | 증감률
매출액 | 120,000 | 150,000 | 25.0
영업이익 | 8,400 | △2,100 | 적자전환
영업이익률 | 7.0 | △1.4 |"""
UNRULED = "Segment results\n$ in millions\n2024 2023\nCloud 12,285 9,870\nDevices 4,102 4,455\n"
BY_QUARTER = "£m | Q1 2024 | Q2 2024\nEuro | 42.0 | 47.5"
BY_KIND = "$000 | Gains | Losses\nBonds | 120 | 5,414"
BY_YEAR = "Year | Visitors (thousands) | Staff\n2022 | 310 | 1950\n2023 | 355 | 2010"


def evidence(text, quotes):
    sources = [Source(text)]
    spans = [span for quote in quotes for span in anchor(quote, text).spans]
    assert len(spans) == len(quotes)
    return [Excerpt.of(sources, 0, span) for span in spans], sources


def ledger(claim, text, quote=None, *formulas, context=""):
    """Each formula is written as "figure = formula"."""
    excerpts, sources = evidence(text, [quote or text])
    workings = [
        Working(figure=figure, formula=formula) for figure, formula in (f.split(" = ") for f in formulas)
    ]
    return account_for(claim, excerpts, workings, sources, context)


def gaps(figures):
    return [figure.gap for figure in figures if not figure.way]


def line(figure):
    return "".join(piece.text for piece in line_of(figure))


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("It cost $1.2bn.", "The price was 1.2 billion dollars."),
        ("It cost €5m.", "It cost EUR 5 million."),
        ("It cost US$40.", "It cost $40."),
        ("The loss was $4.2 million.", "The result was $(4.2) million."),
        ("Growth was -5%.", "Output fell 5%."),
        ("Output fell 5%.", "Growth was −5%."),
        ("The bank raised rates by a 0.25 percentage point step.", "Rates rose by 25 basis points."),
        ("The dividend is $0.45.", "The dividend is 45 cents."),
        ("Twelve people were hurt.", "The blast injured 12 people."),
        ("Two men were arrested.", "Both men were arrested."),
        ("One man was arrested.", "A man was arrested."),
        ("He served 10 years.", "He served a decade."),
        ("She got two and a half years.", "She was jailed for 2.5 years."),
        ("About 1,200 jobs will go.", "The firm will cut 1,187 jobs."),
        ("1,200 jobs will go.", "The firm will cut 1,187 jobs."),
        ("Nearly half voted.", "Turnout was 47.8%."),
        ("A fifth of pupils were absent.", "21% of pupils were absent."),
        ("One in five pupils was absent.", "20.4 per cent of pupils were absent."),
        ("Three out of ten patients died.", "Of 10 patients, 3 died."),
        ("Two-thirds of them agreed.", "66 percent agreed."),
        ("More than 3,000 homes flooded.", "3,412 homes flooded."),
        ("More than 3,000 homes flooded.", "Over 3,000 homes flooded."),
        ("It will be paid over three years.", "Payment takes 3 years."),
        ("Sales doubled.", "Sales rose 102%."),
        ("Sales more than doubled.", "Sales were 2.3 times as high."),
        ("She visited three times.", "She made three visits."),
        ("Prices will rise 10 to 15%.", "Prices will rise between 10% and 15%."),
        ("It costs $3-5 million.", "It costs from $3 million to $5 million."),
        ("The man, in his 30s, fled.", "The man, 34, fled."),
        ("Inflation fell to 3%.", "Prices rose 3% over the year."),
        ("Exports made up 40% of sales.", "Exports fell to 40% of sales."),
        ("2000 soldiers left.", "In all, 2,000 soldiers left."),
        ("It opened on 11 March 2020.", "It opened on March 11, 2020."),
        ("It opened on March 11.", "Opened: 2020-03-11"),
        ("It ran in 2019–20.", "It ran from 2019 to 2020."),
        ("It starts at 3 p.m.", "It starts at 15:00."),
        ("Q4 sales were $5m.", "Sales in the fourth quarter were $5 million."),
        ("The team won 3-1.", "They won 3–1 at home."),
        ("It was $8.92 in 2019.", "It was $8.92 in 2019 and $8.45 in 2018."),
        ("It rose from $8.45 to $8.92 in 2019.", "It was $8.92 in 2019 and $8.45 in 2018."),
        ("It was $2.1m in 2018.", "It paid $36.5m and $2.1m in 2019 and 2018, respectively."),
        ("매출은 1억 2천만 원이다.", "Sales were 120 million won."),
        ("매출은 약 420만 달러였다.", "Sales were $4,213,000."),
        ("300여 명이 모였다.", "집회에는 342명이 참석했다."),
        ("1만 명 남짓이 모였다.", "1만 400명이 모였다."),
        ("관객이 1000만 명을 넘었다.", "누적 관객은 1,032만 명이다."),
        ("예산은 3조 원에 육박한다.", "예산은 2조 9,400억 원이다."),
        ("금리를 0.25%포인트 올렸다.", "기준금리를 0.25%p 인상했다."),
        ("수출이 3.2% 줄었다.", "수출 증가율은 △3.2%였다."),
        ("응답자의 3분의 1이 반대했다.", "반대는 33.8%였다."),
        ("10명 중 7명이 찬성했다.", "찬성은 71.2%였다."),
        ("절반 가까이가 반대했다.", "반대는 48%였다."),
        ("가격이 두 배로 뛰었다.", "가격이 2배가 됐다."),
        ("30대 초반(30∼34세)이 가장 많았다.", "30대 초반이 가장 많았다."),
        ("여성(30∼34세)이 가장 많았다.", "30~34세 여성이 가장 많았다."),
        ("지난 11일 문을 열었다.", "2024. 3. 11. 개관했다."),
        ("3월 11일 문을 열었다.", "It opened on 11 March."),
        ("1년 전보다 12% 늘었다.", "전년 대비 12% 증가했다."),
        ("영하 5도까지 떨어졌다.", "최저기온은 -5도였다."),
        ("세 명이 다쳤다.", "부상자는 3명이다."),
        ("2023년 매출은 50억 원이었다.", "매출은 2023년 50억 원에서 2024년 56억 원으로 늘었다."),
    ],
)
def test_a_figure_in_other_words_is_accounted_for(claim, source):
    figures = ledger(claim, source)
    assert figures
    assert gaps(figures) == []


@pytest.mark.parametrize(
    ("claim", "source", "gap"),
    [
        ("Growth was -5%.", "Growth was 5%.", Gap.OTHER_SIGN),
        ("Growth was 5%.", "Growth was -5%.", Gap.OTHER_SIGN),
        ("It costs €3.50.", "It costs $3.50.", Gap.OTHER_CURRENCY),
        ("It costs A$40.", "It costs US$40.", Gap.OTHER_CURRENCY),
        ("It rose 5%.", "It rose 5 percentage points.", Gap.OTHER_UNIT),
        ("It rose 5 percentage points.", "It rose 5%.", Gap.OTHER_UNIT),
        ("5 people came.", "People may come.", Gap.NOT_IN_EVIDENCE),
        ("5 people came.", "People came in May.", Gap.NOT_IN_EVIDENCE),
        ("19 people died.", "People died of COVID-19.", Gap.NOT_IN_EVIDENCE),
        ("It holds 3 assets.", "It holds Level 3 assets.", Gap.NOT_IN_EVIDENCE),
        ("About 2,000 people came.", "People came in 2019.", Gap.NOT_IN_EVIDENCE),
        ("It is 5 km long.", "It is 5 miles long.", Gap.OTHER_UNIT),
        ("He got six years.", "He got six months.", Gap.OTHER_UNIT),
        ("It paid $5 million.", "It sold 5 million shares.", Gap.OTHER_UNIT),
        ("It cost $1.2 billion.", "It cost $1.2 million.", Gap.OTHER_SCALE),
        ("It cost more than $30 million.", "It cost $31 billion.", Gap.OTHER_SCALE),
        ("It cost $4.3 million.", "It cost $4,213,000.", Gap.NOT_IN_EVIDENCE),
        ("20% agreed.", "24% agreed.", Gap.NOT_IN_EVIDENCE),
        ("A million came.", "600,000 came.", Gap.NOT_IN_EVIDENCE),
        ("Nearly 400 came.", "412 came.", Gap.OUTSIDE_BOUND),
        ("More than 400 came.", "Exactly 400 came.", Gap.OUTSIDE_BOUND),
        ("More than 400 came.", "Nearly 400 came.", Gap.OUTSIDE_BOUND),
        ("At least 40 came.", "Up to 40 came.", Gap.OUTSIDE_BOUND),
        ("More than half agreed.", "48% agreed.", Gap.OUTSIDE_BOUND),
        ("A third of them agreed.", "25% agreed.", Gap.NOT_IN_EVIDENCE),
        ("Sales doubled.", "Sales rose 50%.", Gap.NOT_IN_EVIDENCE),
        ("Sales rose 200%.", "Sales doubled.", Gap.NOT_IN_EVIDENCE),
        ("Sales rose 5%.", "Sales fell by 5%.", Gap.OTHER_DIRECTION),
        ("It saw a 5% increase.", "It was down 5%.", Gap.OTHER_DIRECTION),
        ("The rate rose to 4%.", "The rate fell to 4%.", Gap.OTHER_DIRECTION),
        ("Turnout rose from 60% to 67%.", "Turnout fell from 67% to 60%.", Gap.OTHER_DIRECTION),
        ("Profit fell 12%.", "Profit was 12% up on last year.", Gap.OTHER_DIRECTION),
        ("Fewer than 100 came.", "More than 90 came.", Gap.OUTSIDE_BOUND),
        ("It cost $50.", "Half of it was spent.", Gap.OTHER_UNIT),
        ("The rate rose by 4%.", "The rate rose to 4%.", Gap.LEVEL_NOT_CHANGE),
        ("It made a profit of $2m.", "It made a $2m net loss.", Gap.OTHER_SIGN),
        ("One soldier died.", "Three soldiers died in a crash.", Gap.NOT_IN_EVIDENCE),
        ("It was $8.45 in 2019.", "It was $8.92 in 2019 and $8.45 in 2018.", Gap.OTHER_YEAR),
        ("It was $2.1m in 2019.", "It paid $36.5m and $2.1m in 2019 and 2018, respectively.", Gap.OTHER_YEAR),
        ("It opened on 12 March.", "It opened on 11 March, with 12 shops.", Gap.NOT_IN_SOURCE),
        ("It opened in April 2020.", "It opened in March 2020.", Gap.NOT_IN_SOURCE),
        ("It opened in 2021.", "It opened in 2020.", Gap.NOT_IN_SOURCE),
        ("Article 5 applies.", "Article 6 applies.", Gap.NOT_IN_SOURCE),
        ("A Boeing 747 crashed.", "A Boeing 737 crashed.", Gap.NOT_IN_EVIDENCE),
        ("매출은 42억 달러였다.", "Sales were $42 billion.", Gap.OTHER_SCALE),
        ("매출은 50억 원이다.", "매출은 50억 달러다.", Gap.OTHER_CURRENCY),
        ("금리를 0.25% 올렸다.", "기준금리를 0.25%p 인상했다.", Gap.OTHER_UNIT),
        ("수출이 3.2% 늘었다.", "수출은 3.2% 감소했다.", Gap.OTHER_DIRECTION),
        ("수출이 3.2% 증가했다.", "수출 증가율은 △3.2%였다.", Gap.OTHER_DIRECTION),
        ("300여 명이 모였다.", "280명이 모였다.", Gap.OUTSIDE_BOUND),
        ("관객이 1000만 명을 넘었다.", "관객은 987만 명이다.", Gap.OUTSIDE_BOUND),
        ("5억 원의 미실현 이익을 냈다.", "미실현 손실은 5억 원이다.", Gap.OTHER_SIGN),
        ("50억 원의 흑자를 냈다.", "영업손실은 50억 원이다.", Gap.OTHER_SIGN),
        (
            "2024년 매출은 50억 원이었다.",
            "매출은 2023년 50억 원에서 2024년 56억 원으로 늘었다.",
            Gap.OTHER_YEAR,
        ),
    ],
)
def test_a_near_miss_is_not_accounted_for(claim, source, gap):
    assert gaps(ledger(claim, source)) == [gap]


@pytest.mark.parametrize(
    ("claim", "source"),
    [
        ("COVID-19 closed the Level 3 lab.", "The virus closed the lab."),
        ("코로나19로 문을 닫았다.", "감염병으로 문을 닫았다."),
        ("One witness saw the two leaders.", "Ms Roe saw Kim and Lee."),
        ("Apollo 11 landed.", "Apollo 11 flew. It landed."),
        ("He doubled down in the second half.", "He insisted."),
    ],
)
def test_a_number_that_is_no_amount_is_left_out(claim, source):
    assert ledger(claim, source, source.split(". ")[-1]) == []


@pytest.mark.parametrize(
    ("claim", "source", "quote", "gap"),
    [
        ("Fees were $4.2 million in 2024.", REPORT, "Licence fees", None),
        ("Fees were $4,213 in 2024.", REPORT, "Licence fees", Gap.OTHER_SCALE),
        ("Fees were $4.2 billion.", REPORT, "Licence fees", Gap.OTHER_SCALE),
        ("Fees were £4.2 million.", REPORT, "Licence fees", Gap.OTHER_CURRENCY),
        ("Fees were $4.2 million in 2023.", REPORT, "Licence fees", Gap.OTHER_YEAR),
        ("Fees were $4.2 million in 1998.", REPORT, "Licence fees", Gap.OTHER_YEAR),
        ("Fees were $56 million.", REPORT, "Licence fees", Gap.NOT_IN_EVIDENCE),
        ("Fees were $3.8 million in 2024 and $4.2 million in 2024.", REPORT, "Licence fees", Gap.OTHER_YEAR),
        ("In 2024 fees were $4.2 million, up from $3.8 million.", REPORT, "Licence fees", None),
        ("Fees were $4.2 million, up 10% on 2023.", REPORT, "Licence fees", None),
        ("Fees were $4.2 million, compared with $3.8 million in 2023.", REPORT, "Licence fees", None),
        ("매출은 2023년보다 25% 늘어난 1,500억 원이다.", KOREAN_REPORT, "매출액", None),
        ("Fees fell to $4.2 million in 2024.", REPORT, "Licence fees", Gap.OTHER_DIRECTION),
        ("Revenue rose 12% in 2024.", REPORT, "Revenue |", None),
        ("Revenue fell 12% in 2024.", REPORT, "Revenue |", Gap.OTHER_DIRECTION),
        ("Interest costs fell 26%.", REPORT, "Interest expense", None),
        ("Interest costs rose 26%.", REPORT, "Interest expense", Gap.OTHER_DIRECTION),
        ("It lost $1.25 million in 2024.", REPORT, "Net income", None),
        ("Net income was $1.25 million in 2024.", REPORT, "Net income", Gap.OTHER_SIGN),
        ("It made a loss of $2.4 million in 2023.", REPORT, "Net income", Gap.OTHER_SIGN),
        ("It bought back 700,000 shares.", REPORT, "Shares repurchased", None),
        ("It earned 42 cents a share.", REPORT, "Earnings per share", None),
        ("It earned $420 a share.", REPORT, "Earnings per share", Gap.NOT_IN_EVIDENCE),
        ("It had 1,240 employees.", REPORT, "Number of employees", None),
        ("Founded in June 1998, it had 1,240 employees.", REPORT, "Number of employees", None),
        ("It has 17 offices.", REPORT, "Number of employees", Gap.NOT_IN_EVIDENCE),
        ("2024년 매출은 1,500억 원이다.", KOREAN_REPORT, "매출액", None),
        ("2024년 매출은 150억 원이다.", KOREAN_REPORT, "매출액", Gap.OTHER_SCALE),
        ("2024년 매출은 1,200억 원이다.", KOREAN_REPORT, "매출액", Gap.OTHER_YEAR),
        ("2024년 매출은 1,200억 원에서 25% 늘었다.", KOREAN_REPORT, "매출액", None),
        ("2024년 21억 원의 영업손실을 냈다.", KOREAN_REPORT, "영업이익 |", None),
        ("2024년 영업이익은 21억 원이다.", KOREAN_REPORT, "영업이익 |", Gap.OTHER_SIGN),
        ("2023년 영업이익률은 7%였다.", KOREAN_REPORT, "영업이익률", None),
        ("Cloud made $12.285 billion in 2024.", UNRULED, "Cloud 12,285", None),
        ("Cloud made $12.285 billion in 2023.", UNRULED, "Cloud 12,285", Gap.OTHER_YEAR),
        ("Cloud made $12.285 million.", UNRULED, "Cloud 12,285", Gap.OTHER_SCALE),
        ("It made $12.285 billion.", "($ in millions) Sales were 12,285 in all.", None, None),
        ("It held £42 million in euros in the first quarter.", BY_QUARTER, "Euro", None),
        ("It held £42 million in euros in the second quarter.", BY_QUARTER, "Euro", Gap.OTHER_PERIOD),
        ("Its bonds showed a gain of $5.4 million.", BY_KIND, "Bonds", Gap.OTHER_SIGN),
        (
            "It began on 1 May 2017.",
            "It began on 1 May 2018. Talks ended in 2017.",
            "began",
            Gap.NOT_IN_SOURCE,
        ),
        ("Stock was $8,000.", "Stock | 8,000\n\nAmounts are in thousands.", "Stock", Gap.OTHER_SCALE),
        ("Stock was $8,000.", "$m | 2024\nCash | 5\n\nIn detail:\nStock | 8,000", "Stock", None),
        (
            "It paid $9 million.",
            "$000 | 2024\nPurchase price | 900\nDividends ($0.50 per share) | 9,000",
            "Dividends",
            None,
        ),
        ("It paid $900,000.", "$000 | 2024\nPurchase price | 900", "Purchase", None),
        ("Fees were high for two years.", REPORT, "Licence fees", None),
        ("Fees were high for three years.", REPORT, "Licence fees", Gap.NOT_IN_EVIDENCE),
        (
            "Sales rose $10m despite lower prices.",
            "$m | Now | Change\nSales | 90 | (10)",
            "Sales",
            Gap.OTHER_DIRECTION,
        ),
        ("Investing took $7m in 2019.", "AUD$m | 31-Dec-19\nCash used in investing | (7)", "Cash", None),
        ("Sales were $90,000.", "US$ thousands | Now\nSales | 90", "Sales", None),
        ("12,000 died.", "Thousands fled, and 12 died.", None, Gap.NOT_IN_EVIDENCE),
        ("355,000 came in 2023.", BY_YEAR, "2023 | 355", None),
        ("It had 2,010 staff in 2023.", BY_YEAR, "2023 | 355", None),
        ("355,000 came in 2022.", BY_YEAR, "2023 | 355", Gap.OTHER_YEAR),
    ],
)
def test_a_row_is_read_with_its_headings(claim, source, quote, gap):
    assert gaps(ledger(claim, source, quote)) == ([gap] if gap else [])


def test_a_row_far_down_a_long_table_keeps_its_headings():
    rows = "".join(f"Shop {n} | {n}.5 | 1.0\n" for n in range(300))
    table = f"Sales\n\n£m | 2024 | 2023\n{rows}"
    assert gaps(ledger("It sold £250.5 million in 2024.", table, "Shop 250")) == []
    assert gaps(ledger("It sold £250.5 million in 2023.", table, "Shop 250")) == [Gap.OTHER_YEAR]


def test_the_context_tells_which_year_is_meant():
    claim = "That year, fees were $4.2 million."
    assert gaps(ledger(claim, REPORT, "Licence fees", context="It grew in 2024.")) == []
    assert gaps(ledger(claim, REPORT, "Licence fees", context="It grew in 2023.")) == [Gap.OTHER_YEAR]


FEES, MARGIN, STAFF = "Licence fees", "Gross margin", "Number of employees"
POLL = "Of 800 people asked, 62% agreed and 200 were pensioners. The fee is $1,200 a year."


@pytest.mark.parametrize(
    ("claim", "source", "quote", "working", "gap"),
    [
        ("Fees rose 10.4%.", REPORT, FEES, "10.4% = (4213 - 3816) / 3816 * 100", None),
        ("Fees rose 10.4%.", REPORT, FEES, "10.4% = (4,213 / 3,816 - 1)", None),
        ("Fees rose 14%.", REPORT, FEES, "14% = (4213 - 3816) / 3816 * 100", Gap.OTHER_RESULT),
        ("Fees fell 10.4%.", REPORT, FEES, "10.4% = (4213 - 3816) / 3816 * 100", Gap.OTHER_DIRECTION),
        ("Fees fell $397,000.", REPORT, FEES, "$397,000 = (3816 - 4213) * 1000", Gap.OTHER_DIRECTION),
        ("Fees rose $397,000.", REPORT, FEES, "$397,000 = 4213 - 3816", None),
        ("Fees rose $397,000 in 2023.", REPORT, FEES, "$397,000 = 4213 - 3816", Gap.OTHER_YEAR),
        ("Fees rose $397.", REPORT, FEES, "$397 = 4213 - 3816", Gap.OTHER_RESULT),
        ("Fees rose $397 million.", REPORT, FEES, "$397 million = (4213 - 3816) * 1000000", Gap.OTHER_RESULT),
        ("Fees rose €397,000.", REPORT, FEES, "€397,000 = (4213 - 3816) * 1000", Gap.OTHER_CURRENCY),
        ("Fees rose $400,000.", REPORT, FEES, "$400,000 = (4213 - 3813) * 1000", Gap.BAD_WORKING),
        ("Fees averaged $4.01 million.", REPORT, FEES, "$4.01 million = (4213 + 3816) / 2 * 1000", None),
        ("Fees averaged $4.2 million.", REPORT, FEES, "$4.2 million = (4213 + 3816) / 2", Gap.OTHER_RESULT),
        ("Fees rose by an average of $198,500.", REPORT, FEES, "$198,500 = (4213 - 3816) / 2 * 1000", None),
        ("Fees were $16.9 million.", REPORT, FEES, "$16.9 million = 4213 * 4 * 1000", Gap.BAD_WORKING),
        ("Net income fell $3.65 million.", REPORT, "Net income", "$3.65 million = -1250 - 2400", None),
        ("Interest costs fell $110,000.", REPORT, "Interest expense", "$110,000 = -310 - -420", None),
        ("Margin rose 2.5 points.", REPORT, MARGIN, "2.5 points = 41.5 - 39.0", None),
        ("Margin rose 250 basis points.", REPORT, MARGIN, "250 basis points = (41.5 - 39) * 100", None),
        ("Margin rose 2.5%.", REPORT, MARGIN, "2.5% = 41.5 - 39.0", Gap.OTHER_UNIT),
        ("Margin rose 6.4 points.", REPORT, MARGIN, "6.4 points = (41.5 - 39) / 39 * 100", Gap.OTHER_RESULT),
        ("Staff doubled.", REPORT, STAFF, "doubled = 1240 / 590", None),
        ("Staff more than doubled.", REPORT, STAFF, "more than doubled = (1240 - 590) / 590 * 100", None),
        ("Staff tripled.", REPORT, STAFF, "tripled = 1240 / 590", Gap.OTHER_RESULT),
        ("Staff halved.", REPORT, STAFF, "halved = 590 / 1240", Gap.OTHER_RESULT),
        ("Staff rose 210%.", REPORT, STAFF, "210% = 1240 / 590 * 100", Gap.OTHER_RESULT),
        ("Staff rose 52%.", REPORT, STAFF, "52% = (1240 - 590) / 1240 * 100", Gap.OTHER_RESULT),
        ("It is 26 years old.", REPORT, STAFF, "26 years = 2024 - 1998", None),
        ("496 agreed.", POLL, None, "496 = 800 * 62 / 100", None),
        ("38% did not agree.", POLL, None, "38% = 100 - 62", None),
        ("A quarter were pensioners.", POLL, None, "A quarter = 200 / 800", None),
        ("It costs $100 a month.", POLL, None, "$100 = 1200 / 12", None),
        ("75% were not pensioners.", POLL, None, "75% = 75", Gap.BAD_WORKING),
        ("매출이 300억 원 늘었다.", KOREAN_REPORT, "매출액", "300억 원 = (150000 - 120000) * 1000000", None),
        (
            "매출이 300억 원 줄었다.",
            KOREAN_REPORT,
            "매출액",
            "300억 원 = 150000 - 120000",
            Gap.OTHER_DIRECTION,
        ),
        ("이익률이 8.4%포인트 떨어졌다.", KOREAN_REPORT, "영업이익률", "8.4%포인트 = -1.4 - 7.0", None),
        ("이익률이 8.4% 떨어졌다.", KOREAN_REPORT, "영업이익률", "8.4% = -1.4 - 7.0", Gap.OTHER_UNIT),
        ("It rose $300m.", "It went from $900 million to $1.2 billion.", None, "$300m = 1200 - 900", None),
        ("The rate was cut by 14 points.", "It went from 35% to 21%.", None, "14 points = 35 - 21", None),
    ],
)
def test_a_working_is_recomputed(claim, source, quote, working, gap):
    figures = ledger(claim, source, quote, working)
    assert gaps(figures) == ([gap] if gap else [])
    assert gap or figures[0].way == Way.COMPUTED


def test_one_right_working_is_enough():
    right, wrong = "10.4% = (4213 - 3816) / 3816", "10.4% = 4213 / 3816"
    assert [figure.way for figure in ledger("Fees rose 10.4%.", REPORT, FEES, wrong, right)] == [Way.COMPUTED]


def test_a_printed_figure_stands_where_the_rounded_ones_give_a_little_less():
    source = "Sales rose 12%, from $3.5m to $3.9m."
    (figure,) = ledger("Sales rose 12%.", source, None, "12% = (3.9 - 3.5) / 3.5 * 100")
    assert figure.way == Way.PRINTED


@pytest.mark.parametrize(
    ("claim", "source", "workings", "expected"),
    [
        ("Fees were $4.2 million.", REPORT, [], "$4.2 million: 4,213 in thousands, rounded"),
        (
            "Fees came to $8 million.",
            REPORT,
            ["$8 million = (4213 + 3816) * 1000"],
            "$8 million: (4,213 + 3,816) in thousands",
        ),
        ("It rose 12%.", "It went from 50 to 56.", ["12% = (56 - 50) / 50 * 100"], "12%: (56 − 50) ÷ 50"),
        (
            "Fees rose 14%.",
            REPORT,
            ["14% = (4213 - 3816) / 3816 * 100"],
            "14%: not accounted for: the source's figures give 10.4%, from (4,213 − 3,816) ÷ 3,816",
        ),
        (
            "Fees were $3.8 million in 2024.",
            REPORT,
            [],
            "$3.8 million: not accounted for: the source gives 3,816 in thousands for 2023",
        ),
    ],
)
def test_a_line_shows_the_working_and_links_each_number(claim, source, workings, expected):
    figure = ledger(claim, source, FEES if source == REPORT else None, *workings)[0]
    assert line(Figure.model_validate_json(figure.model_dump_json())) == expected
    linked = [piece for piece in line_of(figure) if piece.excerpt]
    assert linked
    assert all(source[piece.excerpt.start : piece.excerpt.end] == piece.text for piece in linked)


def test_each_code_has_a_line_that_can_be_translated():
    assert set(LINES) == {*Way, *Gap}
    (figure,) = ledger("Fees were $4.2 million.", REPORT, FEES)
    with in_language("ko"):
        assert "".join(piece.text for piece in line_of(figure)) == "$4.2 million: 4,213(단위: 천), 반올림"


def test_offsets_refer_to_the_claim_as_it_was_written():
    claim = "R&amp;D  cost **about ＄５** million,\r\n or 12&nbsp;%."
    assert [figure.written for figure in ledger(claim, "It cost $5m, or 12%.")] == [
        "about ＄５** million",
        "12&nbsp;%",
    ]


def test_a_year_comes_only_from_a_source_that_the_evidence_is_from():
    sources = [Source("It has 17 offices."), Source("It was founded in 1998.")]
    first, second = (Excerpt(position, 0, 6) for position in range(2))
    claim = "Founded in 1998, it has 17 offices."
    assert gaps(account_for(claim, [first], [], sources)) == [Gap.NOT_IN_SOURCE]
    assert gaps(account_for(claim, [first, second], [], sources)) == []


@pytest.mark.parametrize(
    ("formula", "problem"),
    [
        ("(4213 - 3816) / 3816 * 100", "^$"),
        ("(4,213 − 3,816) × 1000 = 397000", "^$"),
        ("4213 + 3816", "^$"),
        ("4213 - 3800.5", "uses 3800.5, which your evidence does not hold"),
        ("4213 / 0", "divides by zero"),
        ("4213 -", "malformed"),
        ("", "malformed"),
        ("fees / 2", "malformed"),
        ("__import__('os').getcwd()", "malformed"),
        ("9 ** 9 ** 9", "malformed"),
        ("(" * 190 + "1" + ")" * 189, "malformed"),
    ],
)
def test_only_a_formula_that_cannot_be_checked_goes_back(formula, problem):
    assert re.search(
        problem, working_problem(Working(figure="x", formula=formula), *evidence(REPORT, [FEES]))
    )


def test_a_scale_that_the_evidence_does_not_state_goes_back():
    working = Working(figure="$4 million", formula="4000 * 1000")
    assert "scale" in working_problem(working, *evidence("Fees came to 4,000.", ["4,000"]))


@pytest.mark.parametrize(
    ("source", "borne_out", "not_borne_out"),
    [
        ("The mill has 1 200 workers.", ["1,200 workers", "1 200 workers"], ["200 workers", "1 worker"]),
        ("It cost €12\u202f500\u202f000.", ["€12.5 million"], ["€500,000", "€12"]),
        ("In 2019 12 300 people left.", ["12,300 people"], ["300 people"]),
        ("On May 12 300 people marched.", ["300 people"], ["30 people"]),
        ("Year | Staff\n2023 | 1 200\n2024 | 950", ["1,200 staff"], ["200 staff"]),
        ("Vans sold 120 340", ["340 vans", "120 vans"], ["20 vans"]),
        ("Vans sold 1,204 12 340", ["340 vans"], ["34 vans"]),
        ("Vans sold\t12\t340", ["340 vans"], ["34 vans"]),
        ("They marched on the 12th.", ["the 12th"], ["12 people", "12 police officers", "12명"]),
        ("She finished twelfth.", ["12th", "number 12", "12위"], ["12 races", "$12"]),
        ("It was the 12th death this year.", ["12 deaths"], ["12 injuries"]),
        ("The fire began at 12:30.", ["12:30", "12시 30분"], ["12 people", "30 homes"]),
        ("The fire began at 15:00.", ["3 pm", "at 3"], ["3 people"]),
        ("화재는 오후 3시에 났다.", ["3 pm"], ["3명"]),
    ],
)
def test_a_piece_of_a_number_or_a_place_in_an_order_bears_out_no_count(source, borne_out, not_borne_out):
    for words in borne_out:
        assert not gaps(ledger(f"It was {words}.", source)), words
    for words in not_borne_out:
        assert gaps(ledger(f"It was {words}.", source)), words
