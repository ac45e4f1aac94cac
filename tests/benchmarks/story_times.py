"""The time of a story's check and of an edit, the Versions page, and the server's memory. The providers are simulated.

Name parts after the data folder to run only those: time, versions, memory.
"""

import sys
import time
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

import xval
from tests.benchmarks.common import percentile, seconds, simulated_providers
from tests.benchmarks.stories import on_web_pages
from tests.browser import harness
from tests.support import SOURCE, TRUE
from xval.store import checks
from xval.workflows.checking.intake import store_version
from xval.workflows.checking.preparation import prepare
from xval.workflows.checking.submission import Submission
from xval.workflows.workspace import open_workspace


def timing(data):
    story = on_web_pages(data)
    with simulated_providers() as (providers, folder), sync_playwright() as playwright:
        xval.check(SOURCE, [TRUE])  # loads the SDKs, as a running server has
        providers.meter.review_tokens, providers.delay = 100, lambda tokens: 1.5 + 0.01 * tokens
        whole = seconds(lambda: xval.check_draft(story.sources, story.draft, name="story"))
        print(f"60 sentences on 15 pages: {whole:.1f} s")
        edits = []
        for number in range(5, 60, 11):
            story.sentences[number] = f"Reports say that {story.sentences[number]}"
            edits.append(seconds(lambda: xval.check_draft(story.sources, story.draft, name="story")))
        _report("An edit, to its last verdict, through Python", edits)
        run_id = xval.check_draft(story.sources, story.draft, name="story").run_id
        server = harness.Server(folder / "server.log").start()
        try:
            page = harness.open_tab(
                harness.launch_chromium(playwright), f"{server.url}/?run={run_id}", "Editor"
            )
            page.wait_for_timeout(10_000)  # the editor reads, and the server loads the SDKs
            _report(
                "An edit, to its own verdict on the page", [_rewrite(page, s) for s in story.sentences[9::11]]
            )
        finally:
            server.stop()


def _rewrite(page, sentence):
    page.locator(".sentence", has_text=sentence).first.click()
    harness.button(page, "Rewrite").click()
    page.get_by_role("textbox", name="Wording", exact=True).fill(wording := f"It is said that {sentence}")
    started = time.perf_counter()
    page.keyboard.press("Enter")
    judged = page.locator(".sentence:not(.pending)", has_text=wording).first
    while not judged.count():
        page.wait_for_timeout(20)
    took = time.perf_counter() - started
    page.wait_for_timeout(3_000)
    return took


def _report(name, times):
    print(f"{name}: median {percentile(times, 0.5):.1f} s, at most {max(times):.1f} s of {len(times)}")


def versions_page(data):
    story = on_web_pages(data)
    with simulated_providers() as (_, folder), sync_playwright() as playwright:
        for number in range(30):
            story.sentences[number] = f"Reports say that {story.sentences[number]}"
            result = xval.check_draft(story.sources, story.draft, name="story")
        server = harness.Server(folder / "server.log").start()
        try:
            page = harness.open_tab(harness.launch_chromium(playwright), f"{server.url}/drafts", "Editor")
            times = []
            for visit in range(5):
                if visit:
                    harness.button(page, "Back to all checks").click()
                link = page.get_by_role("link", name="Versions (30)")
                link.wait_for()
                harness.idle(page)
                times.append(seconds(lambda link=link: _open_versions(page, link, 21)) * 1000)
            assert page.url.endswith(f"draft={result.check_id}")
            print(f"Versions at 30 versions: first {times[0]:.0f} ms, median {percentile(times, 0.5):.0f} ms")
            rest = seconds(lambda: _open_versions(page, harness.button(page, "Show 20 earlier versions"), 1))
            print(f"The 20 earlier ones: {rest * 1000:.0f} ms")
        finally:
            server.stop()


def _open_versions(page, link, oldest):
    link.dispatch_event("click")
    page.wait_for_function(f"() => /Version {oldest} ·/.test(document.body.textContent)", polling=10)


def memory(data):
    story = on_web_pages(data, sentences=600)
    with simulated_providers() as (providers, folder), sync_playwright() as playwright:
        providers.delay = lambda _: 0.5  # so that as many requests are under way as may be
        workspace, sources = open_workspace(), list(map(xval.Source, story.sources))
        run_id = store_version(
            workspace, prepare(workspace, Submission(sources, draft=xval.Source(story.draft)))
        )
        browser, server = harness.launch_chromium(playwright), harness.Server(folder / "server.log").start()
        try:  # the server takes up the version that it finds unchecked, while an editor watches
            page = harness.open_tab(browser, f"{server.url}/?run={run_id}", "Editor")
            process, peak = psutil.Process(server.process.pid), 0
            while _is_running(workspace, run_id):
                peak = max(peak, process.memory_info().rss)
                page.wait_for_timeout(100)
            judged = sum(len(call.claims) for call in providers.to("claude"))
            print(f"The server while it checks {judged} sentences: at most {peak / 1e6:.0f} MB")
        finally:
            server.stop()


def _is_running(workspace, run_id):
    with workspace.database.read() as db:
        return checks.state_of(db, run_id) == "running"


PARTS = {"time": timing, "versions": versions_page, "memory": memory}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        PARTS[part](Path(sys.argv[1]))
