"""A draft as an article, the order of its findings, and a quoted table."""

import html
import random
import re

import xval
from tests.standin import review
from tests.support import FALSE, SOURCE, TRUE, UNKNOWN, current, decide, desk, version
from xval.core.drafts import draft_sentences
from xval.core.history.worklist import Worklist
from xval.core.result import ClaimResult
from xval.core.text.markup import marked_draft
from xval.ui.desk.evidence import evidence

PIECES = [
    *[
        "# Title",
        "## Part 2",
        "Under\n=====",
        "- An item.",
        "1. First one",
        "> Said so.",
        "Plain. Twice.",
        "한글 문장이다.",
    ],
    *[
        "| A | B |\n|---|---|\n| x \\| y | 2 |",
        "a\tb\nc\t<4>",
        "| | 2023 |",
        "See [the *page*](https://a.example/x).[^1]",
    ],
    *["[^1]: A note of 2020.", "wrapped\nline here.", "**Bold. Across** two."],
]


def article(draft):
    claims = [
        ClaimResult(id=id, case_id=id, claim=each.claim.text, draft_span=each.span)
        for id, each in enumerate(draft_sentences(draft), 1)
    ]
    return claims, marked_draft(draft, claims)


def test_blocks_become_headings_items_and_tables():
    page = re.sub(r"</?span[^>]*>", "", article("\n\n".join([*PIECES[:6], PIECES[8], "One | line."]))[1])
    for part in (
        '<h3 class="title">Title</h3><h4 class="heading">Part 2</h4>',
        '<p class="item">• An item.</p>',
        '<blockquote class="quote">Said so.</blockquote>',
        "<th>A</th><th>B</th></tr></thead><tbody><tr><td>x | y</td><td>2</td>",
        '<p class="paragraph">One | line.</p>',
    ):
        assert part in page


def test_every_sentence_of_any_draft_is_in_the_article_with_all_its_words():
    chance = random.Random(15)
    for _ in range(150):
        draft = "".join(chance.choice(PIECES) + chance.choice(["\n", "\n\n", "\r\n\r\n"]) for _ in range(6))
        claims, page = article(draft)
        for claim in claims:
            pieces = re.findall(rf'data-claim="{claim.id}"[^>]*>(.*?)</span>', page, re.DOTALL)
            shown = iter(html.unescape(re.sub("<[^>]*>", "", "".join(pieces))))
            assert all(letter in shown for letter in claim.claim if letter.isalnum()), draft


def test_the_worst_finding_comes_first_and_what_is_decided_last(standin):
    result = version(f"{TRUE} {UNKNOWN} {FALSE} Oakley has a mill.")
    true, unknown, false, mill = result.claims
    work = Worklist(result.claims)
    assert work.first == work.after_skipping(true) == work.after_skipping(mill) == false.id
    assert (work.after_deciding(false), work.after_deciding(unknown)) == (unknown.id, mill.id)

    decide("A", false, "contradicted")
    work = Worklist(current(result).claims)
    assert (work.first, work.after_skipping(mill), work.after_deciding(mill)) == (
        unknown.id,
        false.id,
        unknown.id,
    )


def test_an_error_that_both_models_find_waits_for_a_person(standin, monkeypatch):
    monkeypatch.setenv("XVAL_SPOT_CHECK_RATE", "0")
    claims = xval.check(SOURCE, [TRUE, FALSE, UNKNOWN]).claims
    assert [desk("A", claim).state.queue for claim in claims] == ["agreed", "waiting", "waiting"]


def test_a_quoted_row_stands_under_its_headings_with_the_claims_column_marked(standin):
    rows = ["| 구분 | 2022 | 2023 |", "|---|---|---|", "| 비용 | 70 | 80 |", "| <매출> | 120 | 150 |"]
    source = "\n".join(["It rained.", "", "(단위: 억 원)", *rows])
    standin.judge = lambda *_: review("contradicted", "<매출> | 120 | 150")
    result = xval.check(source, ["2023년 매출은 900억 원이다."])
    shown = re.sub("</?mark[^>]*>", "", evidence(desk("A", result.claims[0], result)))
    assert re.findall(r"<t[hd][^>]*>(.*?)<", shown) == ["구분", "2022", "2023", "&lt;매출&gt;", "120", "150"]
    assert re.findall(r'cell">(.*?)<', shown) == ["150"] and "억 원" in shown and "rained" not in shown
