"""The app over a large database: start-up, pages, key presses, memory, writers and export.

Arguments: the data folder, and optionally the number of stored claims (default 100,000).
"""

import multiprocessing
import os
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from tests.benchmarks.checking import work
from tests.benchmarks.common import percentile, rows, seconds, simulated_providers
from tests.benchmarks.filling import fill
from tests.browser import harness
from tests.support import command, run_cli, workspace_of
from xval.core.verdicts import Verdict
from xval.workflows.reviewing import deciding
from xval.workflows.reviewing.desk import open_case

PAGES = {
    "Check": "text=Run check",
    "Review": ".xval-desk .claim",
    "Drafts": "text=Versions (1)",
    "Ask": "text=Ask both models",
    "Dataset": "table.xval",
    "Quality": '[data-testid="stVegaLiteChart"] svg',
    "Settings": "text=Test keys, models",
}
# Each time runs from the key press to the frame after the desk has changed.
PRESS = """async ([presses, pause, key]) => {
  const desk = document.querySelector('.xval-desk'), times = [];
  const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
  while (times.length < presses) {
    await sleep(pause * (1 + Math.random()));
    if (key !== 'KeyS') desk.desk.pressedAt = desk.desk.shownAt = -Infinity;
    const changed = new Promise((done) => {
      const watcher = new MutationObserver(() => (watcher.disconnect(), done()));
      watcher.observe(desk.querySelector('[data-part="heading"]'), {childList: true});
    });
    const started = performance.now();
    document.body.dispatchEvent(new KeyboardEvent('keydown', {code: key, bubbles: true}));
    await Promise.race([changed, sleep(8000)]);
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    times.push(performance.now() - started);
  }
  return times;
}"""


def summary(times):
    return (
        f"median {percentile(times, 0.5):.0f} ms, p95 {percentile(times, 0.95):.0f} ms ({len(times)} presses)"
    )


def reviewing(browser, url, name):
    page = harness.open_tab(browser, url, name)
    page.wait_for_selector(PAGES["Review"])
    return page


def open_pages(page):
    for visit in ("first visit", "again"):
        times = []
        for name, ready in [*PAGES.items()][1:] + [*PAGES.items()][:1]:
            page.wait_for_timeout(500)
            started = time.perf_counter()
            page.get_by_role("link", name=name).first.dispatch_event("click")
            while not page.locator(ready).count():
                time.sleep(0.01)
            times.append(f"{name} {(time.perf_counter() - started) * 1000:.0f}")
        print(f"pages, {visit} (ms): {', '.join(times)}")


def ten_reviewers(browser, server, data):
    pages = [reviewing(browser, f"{server.url}/review", f"Reviewer {number}") for number in range(10)]
    source, claims = work("\n\n".join(row["source"] for row in rows(data, "scifact")), 0, 59_000, 400)
    runner = harness.open_tab(browser, server.url, "Editor")
    harness.fill(runner, "Source", source)
    harness.fill(runner, "Claims", "\n".join(claims))
    harness.button(runner, "Run check").click()
    runner.wait_for_selector(".xval-desk")
    for page in pages:
        page.evaluate(f"() => {{ window.times = ({PRESS})([12, 2000, 'Digit1']) }}")
    times = [time for page in pages for time in page.evaluate("window.times")]
    print(
        f"10 reviewers, each deciding every 2 to 4 s, while {len(claims)} claims are checked: {summary(times)}"
    )
    for page in [*pages, runner]:
        page.context.close()


def write(writer):
    workspace = workspace_of(f"Writer {writer}")
    for case_id in range(1 + writer * 1_250, 1 + (writer + 1) * 1_250):
        deciding.decide(workspace, open_case(workspace, case_id), Verdict.SUPPORTED)


def writers():
    with multiprocessing.get_context("spawn").Pool(8) as pool:
        taken = seconds(lambda: pool.map(write, range(8)))
    db = sqlite3.connect(Path(os.environ["XVAL_HOME"]) / "xval.db")
    (stored,) = db.execute("SELECT count(*) FROM steps WHERE name LIKE 'Writer %'").fetchone()
    print(f"8 processes, 10,000 decisions: {stored:,} stored in {taken:.0f} s")


def export(folder, *options):
    started, peak = time.perf_counter(), 0
    with psutil.Popen(
        command("export", folder / "out.csv", *options), stdout=subprocess.PIPE, text=True
    ) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.05)
        cases = process.stdout.read().split()[1]
    print(f"export of {cases} cases: {time.perf_counter() - started:.1f} s, {peak / 1e6:.0f} MB")


def main(data, total=100_000):
    with simulated_providers() as (standin, folder), sync_playwright() as playwright:
        standin.meter.review_tokens = 100
        standin.delay = lambda tokens: 1.5 + 0.01 * tokens
        fill(data, total)
        print(f"{total:,} claims: {(folder / 'home' / 'xval.db').stat().st_size / 1e6:,.0f} MB on disk")
        print(f"xval --help: {min(seconds(lambda: run_cli('--help')) for _ in range(3)):.2f} s")
        browser, server = harness.launch_chromium(playwright), harness.Server(folder / "server.log")
        page, started = harness.open_tab(browser, "about:blank", "Editor"), time.perf_counter()
        try:
            page.goto(server.start().url)
            while not page.locator(PAGES["Check"]).count():
                time.sleep(0.01)
            print(f"first page: {time.perf_counter() - started:.1f} s after the command")
            page.wait_for_timeout(5_000)
            open_pages(page)
            page.goto(f"{server.url}/review")
            page.wait_for_selector(PAGES["Review"])
            print(f"decision to next claim: {summary(page.evaluate(PRESS, [200, 150, 'Digit1']))}")
            memory = []
            for _ in range(5):
                memory.append(psutil.Process(server.process.pid).memory_info().rss // 10**6)
                page.evaluate(PRESS, [500 * (len(memory) < 5), 0, "Digit1"])
            print(f"server memory in MB, every 500 decisions: {memory}")
            ten_reviewers(browser, server, data)
        finally:
            server.stop()
        writers()
        export(folder, "--label", "contradicted")
        export(folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *map(int, sys.argv[2:]))
