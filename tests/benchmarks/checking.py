"""Time and cost of a check through each interface, beside two baselines. The providers are simulated."""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from playwright.sync_api import sync_playwright

import xval
from tests.benchmarks.common import rows, seconds, simulated_providers
from tests.browser.harness import Server, button, fill, launch_chromium, open_tab
from tests.support import run_cli
from xval.checkers.contract import Reviews
from xval.checkers.messages import Prompt
from xval.checkers.prices import usage_of
from xval.checkers.providers import client_for
from xval.checkers.roster import checker_named
from xval.core.text.sentences import split_sentences
from xval.workflows.checking.results import show_version
from xval.workflows.workspace import open_workspace

FINISHED = (
    "() => document.querySelector('.xval-desk .row') && !document.querySelector('.xval-desk .row.pending')"
)


def work(text, start, characters=12_000, claims=40):
    """Each interface gets another stretch of text, so that none reads another's cache."""
    source = text[start : start + characters]
    sentences = [
        source[a:b] for a, b in split_sentences(source) if 40 < b - a < 260 and "\n" not in source[a:b]
    ]
    return source, sentences[:: max(1, len(sentences) // claims)][:claims]


def baseline(source, groups, names):
    """Plain requests in turn, with a one-line instruction and no prompt cache."""
    workspace, cost, started = open_workspace(), 0, time.perf_counter()
    for group in groups:
        for checker in (checker_named(name, workspace.settings, workspace.keys) for name in names):
            claims = json.dumps([{"id": id, "claim": claim} for id, claim in enumerate(group)])
            blocks = (f"<source-0>\n{source}\n</source-0>", claims)
            prompt = Prompt("Judge each claim by the source.", "", blocks, Reviews, "low", 8_000)
            cost += usage_of(
                checker, client_for(checker.provider, checker.key).send(checker.model, prompt, 120).tokens
            ).cost
    return time.perf_counter() - started, cost


def in_the_app(folder, source, claims):
    server = Server(folder / "server.log").start()
    try:
        with sync_playwright() as playwright:
            page = open_tab(launch_chromium(playwright), server.url, "Editor")
            fill(page, "Source", source)
            fill(page, "Claims", "\n".join(claims))
            page.wait_for_timeout(5_000)  # an editor takes longer than this to fill in the form
            started = time.perf_counter()
            button(page, "Run check").click()
            page.wait_for_function("() => document.querySelector('.card .xval-state')", polling=20)
            first = time.perf_counter() - started
            page.wait_for_function(FINISHED, polling=20)
            return first, time.perf_counter() - started, show_version(open_workspace(), 1).result.usage.cost
    finally:
        server.stop()


def as_a_command(folder, source, claims):
    (folder / "source.txt").write_text(source, encoding="utf-8")
    arguments = ["check", "--source-file", folder / "source.txt", "--json", "--claim", *claims]
    return seconds(lambda: json.loads(run_cli(*arguments).stdout))


def main(data):
    text = "\n\n".join(row["source"] for name in ("scifact", "wice") for row in rows(data, name))
    with simulated_providers() as (server, folder):
        server.meter.review_tokens = 100
        server.delay = lambda tokens: 1.5 + 0.01 * tokens
        first, app, cost = in_the_app(folder, *work(text, 0))
        command = as_a_command(folder, *work(text, 12_000))
        server.calls.clear()
        again = as_a_command(folder, *work(text, 12_000)), len(server.calls)
        xval.check(*work(text, 24_000, 1_000, 1))  # loads the SDKs
        python = seconds(lambda: xval.check(*work(text, 36_000)))
        print(
            f"app: {app:.1f} s, first verdict {first:.1f} s, ${cost:.3f}; "
            f"command: {command:.1f} s; Python: {python:.1f} s"
        )
        print(f"the same command again: {again[0]:.1f} s, {again[1]} requests")

        for characters, count in [(1_000, 1), (50_000, 200), (1_000_000, 40)]:
            source, claims = work(text, 50_000, characters, count)
            started, result = time.perf_counter(), xval.check(source, claims)
            print(
                f"Python, {len(claims)} claims on {characters:,} characters: "
                f"{time.perf_counter() - started:.1f} s, {result.usage.in_words}"
            )
        source, claims = work(text, 120_000)
        print(
            f"Python, a draft of 40 sentences: {seconds(lambda: xval.check_draft(source, ' '.join(claims))):.1f} s"
        )

        source, claims = work(text, 0)
        with ThreadPoolExecutor() as pool:  # both only wait, so they can share the clock
            in_turn = pool.submit(baseline, source, [[claim] for claim in claims], ["gemini", "claude"])
            at_once = pool.submit(baseline, source, [claims], ["claude"])
        (slow, dear), (single, _) = in_turn.result(), at_once.result()
        print(
            f"one request a claim and model: {slow:.0f} s, ${dear:.2f}; all claims in one request: {single:.1f} s"
        )
        print(
            f"against the first: {slow / app:.1f}x in the app, {slow / command:.1f}x as a command, "
            f"{dear / cost:.1f}x cheaper"
        )
        print(f"against the second: {single / app:.1f}x in the app")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
