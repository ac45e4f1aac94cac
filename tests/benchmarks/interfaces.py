"""Import, export, Quality and reading a PDF, through Python, the command and the page, on a small and a large input."""

import json
import os
import random
import re
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

import xval
from tests.benchmarks.common import rows, seconds, simulated_providers
from tests.browser import harness
from tests.sample_files import pdf_bytes
from tests.support import TRUE, command, workspace_of
from xval.core.verdicts import Verdict
from xval.workflows.dataset.exporting import Selection, export_lines
from xval.workflows.dataset.importing import import_path
from xval.workflows.measuring.quality import measure

SETS = ("wice", "contractnli_full", "klue_nli_stitched", "scifact")


def write_inputs(data, folder, cases, pages):
    """Labelled cases on real sources, in no order, and a PDF of those sources."""
    chance = random.Random(cases)
    sources = sorted({row["source"][:20_000] for name in SETS for row in rows(data, name)})
    with (folder / "cases.jsonl").open("w", encoding="utf-8") as file:
        for number, source in enumerate(chance.choices(sources, k=cases)):
            sentence = chance.choice(re.split(r"(?<=\w\.)\s+(?=\w)", source.strip()))
            case = {"source": source, "claim": f"{number}: {sentence[:300]}", "evidence": sentence}
            print(json.dumps(case | {"label": chance.choice(list(Verdict))}, ensure_ascii=False), file=file)
    words = " ".join(" ".join(filter(str.isascii, sources)).split()) * 9
    (folder / "a.pdf").write_bytes(pdf_bytes([words[at * 3_000 :][:3_000] for at in range(pages)]))


def through_python(folder):
    workspace = workspace_of("Editor")
    yield "import", seconds(lambda: import_path(workspace, folder / "cases.jsonl"))
    yield "export", seconds(lambda: sum(map(len, export_lines(workspace, Selection(), ".csv"))))
    yield "Quality", seconds(lambda: measure(workspace))
    yield "PDF", seconds(lambda: xval.read_source(folder / "a.pdf"))


def through_the_command(folder):
    def run(*arguments):
        return seconds(lambda: subprocess.run(command(*arguments), check=True, capture_output=True))

    yield "import", run("import", folder / "cases.jsonl")
    yield "export", run("export", folder / "cases.csv")
    yield "PDF", run("check", "--dry-run", "--source-file", folder / "a.pdf", "--claim", TRUE)


def through_the_page(folder):
    server = harness.Server(folder / "server.log").start()

    def until(act, words):
        return seconds(lambda: (act(), page.get_by_text(words).first.wait_for()))

    def upload(name):
        page.locator("input[type=file]").first.set_input_files(folder / name)

    try:
        with sync_playwright() as playwright:
            page = harness.open_tab(harness.launch_chromium(playwright), server.url, "Editor")
            harness.fill(page, "Claims", TRUE)
            yield "PDF", until(lambda: upload("a.pdf"), "Estimated cost")
            page.goto(f"{server.url}/dataset")
            harness.button(page, "Import", exact=False).click()
            upload("cases.jsonl")
            page.get_by_test_id("stFileChipIconSpinner").wait_for(state="detached")
            harness.idle(page)
            yield "import", until(harness.button(page, "Import these cases").click, "were there already")
            page.keyboard.press("Escape")
            yield "export", seconds(lambda: harness.download(page, "Download CSV"))
            yield "Quality", until(page.get_by_role("link", name="Quality").click, "Run evaluation")
    finally:
        server.stop()


def main(data):
    for cases, pages in ((100, 3), (7_000, 300)):
        with simulated_providers() as (_, folder):
            write_inputs(data, folder, cases, pages)
            for interface in (through_python, through_the_command, through_the_page):
                os.environ["XVAL_HOME"] = str(folder / interface.__name__)
                times = ", ".join(f"{name} {took:.1f} s" for name, took in interface(folder))
                print(f"{cases:,} cases, {pages} pages, {interface.__name__.replace('_', ' ')}: {times}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
