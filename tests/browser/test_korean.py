"""Two people on one server, each in their own language."""

import re

from playwright.sync_api import expect

from tests.browser import library_story as story
from tests.browser.harness import button, download, fill, idle, press, shows, upload

KOREAN = {"locale": "ko-KR", "timezone_id": "Asia/Seoul"}


def test_a_korean_story_goes_from_the_form_to_its_report_beside_an_english_colleague(visit, standin):
    standin.judge = story.judge
    page = visit(name="편집자", **KOREAN)
    colleague = visit("/review", "Editor Two", locale="en-GB", timezone_id="Europe/London")
    expect(page.get_by_text("파일 올리기").first).to_be_visible()
    upload(page, "원문 파일", "결과 보고.hwp", story.SOURCE)
    expect(page.get_by_text("읽은 내용과 정보")).to_be_visible()
    page.get_by_role("radiogroup").get_by_text("원고").click()
    fill(page, "원고", story.DRAFT)
    button(page, "검증 시작").click()
    expect(page.locator(".to-do")).to_contain_text("원문과 다름 1건, 근거 부족 1건, 검토 필요 1건")
    shows(page, story.WRONG_BUDGET)

    colleague.goto(page.url)
    expect(colleague.locator(".to-do")).to_contain_text("1 contradicted, 1 not enough information")
    button(colleague, "Queries and text").click()
    # The queries are for the writer, so they are in the draft's language.
    expect(colleague.get_by_role("dialog")).to_contain_text("문제 표현: “2억 1천만 원”")
    button(page, "확인 요청과 최종본").click()
    assert "원문과 다릅니다." in download(page, "텍스트로 내려받기").decode("utf-8-sig")
    button(page, "닫기").click()
    idle(page)

    button(page, "고치기").click()
    page.get_by_role("textbox", name="문장", exact=True).fill(story.BUDGET)
    button(page, "저장").click()
    expect(page.get_by_text("버전 2, 편집자 님")).to_be_visible()
    expect(page.locator(".to-do")).to_contain_text("남은 일: 근거 부족 1건, 검토 필요 1건.")
    page.locator(".sentence", has_text=story.UNSOURCED).click()
    shows(page, story.UNSOURCED)
    button(page, "별도 확인").click()
    page.get_by_label("메모", exact=True).fill("시장실에 전화")
    button(page, "저장").click()
    shows(page, story.DOUBTED)
    press(page, "1")
    button(page, "예외 포함 최종 승인").click()
    expect(page.locator(".to-do")).to_contain_text("편집자 님이 최종 승인했습니다.")

    button(page, "보고서 등").click()
    report = download(page, "보고서 내려받기").decode()
    assert 'lang="ko"' in report
    assert re.search(r"편집자 님이 \d{4}\. \d+\. \d+\. 오[전후] \d+:\d\d KST에 최종 승인했습니다", report)
    colleague.goto(page.url)
    expect(colleague.locator(".to-do")).to_contain_text("Signed off by 편집자. It rests on: 3 supported")


def test_the_switch_keeps_what_was_entered_and_is_remembered(visit):
    page = visit(**KOREAN)
    fill(page, "원문", story.HOURS)
    page.get_by_role("radiogroup").get_by_text("원고").click()
    fill(page, "원고", story.BUDGET)
    button(page, "English").click()
    expect(page.get_by_text("Upload", exact=True).first).to_be_visible()
    fill(page, "Source", story.BUDGET)  # a choice that was lost would show only at this second run
    expect(page.get_by_role("textbox", name="Draft", exact=True)).to_have_value(story.BUDGET)
    page.reload()
    expect(button(page, "Run check")).to_be_visible()
    button(page, "한국어").click()
    expect(button(page, "검증 시작")).to_be_visible()
    expect(page.locator("html")).to_have_attribute("lang", "ko")
