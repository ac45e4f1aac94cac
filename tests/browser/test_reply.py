import json
import re

from playwright.sync_api import expect

import xval
from tests.browser.harness import button, press
from tests.standin import review
from tests.support import FALSE, SOURCE, TRUE, check_one
from tests.test_dataset import rows

TABLE = ["(in thousands of dollars)", "Item | 2023 | 2022", "Revenue | 4,213 | 3,816"]
SHIPS, PASSENGERS = "The fleet has 14 ships.", "Passengers numbered 81,000."
FILLER = " ".join(f"The board met in room {chr(65 + number % 26)} and talked." for number in range(600))

_BOX_OF_WORDS = """(element, words) => {
  const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  while (texts.nextNode() && !texts.currentNode.data.includes(words));
  const [range, start] = [new Range(), texts.currentNode.data.indexOf(words)];
  range.setStart(texts.currentNode, start);
  range.setEnd(texts.currentNode, start + words.length);
  return range.getBoundingClientRect().toJSON();
}"""


def box_of(page, selector, words):
    return page.locator(selector).evaluate(_BOX_OF_WORDS, words)


def drag_over(page, words):
    box = box_of(page, ".claim", words)
    page.mouse.move(box["left"] + 1, box["top"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["right"] - 1, box["top"] + box["height"] / 2, steps=3)
    page.mouse.up()
    expect(page.locator(".words")).to_contain_text(f"“{words.strip()}”")


def test_each_number_in_the_ledger_leads_to_its_place(visit, standin):
    sums = [{"figure": "12%", "formula": "(4213 - 3816) / 3816 * 100"}]
    standin.judge = lambda *_: review("supported", [*TABLE, SHIPS, PASSENGERS], workings=sums)
    sources = ["\n".join(TABLE) + f"\n\n{FILLER}\n\n{SHIPS} {FILLER}", PASSENGERS]
    xval.check_draft(sources, "Revenue rose 12% to $4.2 million, as 14 ships carried 81,000 passengers.")
    page = visit("/?run=1")
    lines = [
        "⚠ 12%: not accounted for: the source's figures give 10.4%, from (4,213 − 3,816) ÷ 3,816",
        "✓ $4.2 million: 4,213 in thousands, rounded",
        "✓ 14: as printed",
        "✓ 81,000: as printed",
    ]
    expect(page.locator(".figure")).to_have_text(lines)
    expect(page.locator("mark.disputed")).to_have_text(["12%"] * 2)
    for number in ("81,000", "3,816", "14", "81,000"):
        button(page, number).first.click()
        expect(page.locator(".pointed")).to_have_text(number)
        expect(page.locator(".pointed")).to_be_in_viewport()
    expect(page.locator(".passage tr")).to_have_text(["Item20232022", "Revenue4,2133,816"])
    expect(page.locator(".passage .caption")).to_have_text(TABLE[0])
    expect(page.locator(".passage .cell")).to_have_text(["4,213", "3,816"])
    expect(page.locator(".passage blockquote > p:not(.caption)")).to_have_text([SHIPS, PASSENGERS])


def test_a_reviewer_corrects_the_checkers_words(visit, standin):
    words = {"gemini": ["900대"], "claude": ["900대", "매일"]}
    standin.judge = lambda call, _: review("contradicted", TRUE, disputed_words=words[call.provider])
    result = xval.check_draft(SOURCE, "😀 한강 다리는 매일 버스 900대를 나른다.")
    page = visit("/?run=1")
    for place in (".claim", ".draft"):
        expect(page.locator(f"{place} .by0.by1")).to_have_text("900대")
        expect(page.locator(f"{place} .by1:not(.by0)")).to_have_text("매일")
    expect(page.locator(".claim .by1:not(.by0)")).to_have_css("box-shadow", re.compile("165, 85, 230"))

    drag_over(page, "나른다")
    button(page, "Clear").click()
    expect(page.locator(".words")).to_be_hidden()
    drag_over(page, "한강 ")
    drag_over(page, " 버스")
    press(page, "a")
    expect(page.locator(".draft .disputed")).to_have_text(["한강", "버스"])
    expect(page.locator(".words")).to_be_hidden()
    assert json.loads(rows()[0]["disputed_words"]) == ["한강", "버스"]

    page.goto(page.url.partition("/?")[0] + f"/review?case={result.claims[0].case_id}")
    expect(page.locator(".claim .disputed")).to_have_text(["한강", "버스"])
    drag_over(page, "나른다")
    press(page, "1")
    expect(page.locator(".message")).to_contain_text("marked in the claim were not saved")
    assert (rows()[0]["label"], rows()[0]["disputed_words"]) == ("supported", "[]")


def test_a_doubt_is_in_plain_sight_once_and_as_text(visit, standin):
    doubts = {"gemini": "None", "claude": "<b>Which</b> **bridge**?"}
    standin.judge = lambda call, _: review("supported", TRUE, uncertainty=doubts[call.provider])
    check_one()
    page = visit("/review")
    expect(page.locator(".doubt")).to_have_text(
        f"⚠ Claude says supported, but has a doubt: {doubts['claude']}"
    )
    expect(page.locator(".doubt")).to_be_in_viewport(ratio=1)
    assert page.locator(".xval-desk").inner_text().count("doubt") == 1
    press(page, "3")
    expect(page.locator(".message")).to_contain_text("Saved")
    page.get_by_role("link", name="Quality").click()
    expect(page.get_by_text("Supported with a doubt, and then rejected")).to_be_visible()


def test_a_blind_reading_shows_no_words_sums_or_doubts(visit, standin, monkeypatch):
    monkeypatch.setenv("XVAL_SPOT_CHECK_RATE", "1")
    said = review("contradicted", "carries 450 buses", disputed_words=["900"], uncertainty="Which day?")
    standin.judge = lambda *_: said
    check_one(FALSE)
    page = visit("/review", "Stranger")
    expect(page.get_by_text("Passages to start from")).to_be_visible()
    shown = "".join(part.inner_html() for part in page.locator("[data-part]").all())
    assert not [sign for sign in ("disputed", "figure", "number", "Which day", "seat0") if sign in shown]
    drag_over(page, "buses")
    press(page, "2")
    page.keyboard.press("Enter")
    expect(page.locator(".figure.gap")).to_contain_text("900")
    expect(page.locator(".claim .disputed")).to_have_text("buses")
    assert rows()[0]["blind"] == "true"
