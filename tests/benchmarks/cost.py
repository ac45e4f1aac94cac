"""What a story, its edits and an added source cost, beside the least possible cost and the estimate.

The providers are simulated, and answer at once. With XVAL_RELEASE set to a checkout of the last release, its cost
is given too.
"""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import xval
from tests.benchmarks import stories
from tests.benchmarks.common import rows, simulated_providers
from tests.benchmarks.stories import NOTES, Story, least_cost
from tests.support import age_readings
from xval.checkers.masking import Masker
from xval.checkers.quotes import QuoteFinder
from xval.checkers.rendering import Renderer
from xval.core.cases import Claim
from xval.workflows.checking import check, preview
from xval.workflows.checking.preparation import prepare
from xval.workflows.checking.submission import Submission
from xval.workflows.engine.choice import with_views
from xval.workflows.engine.tasks import Task
from xval.workflows.workspace import open_workspace

# As a list of claims: the release splits a draft's sentences, which would cost it more.
IN_THE_RELEASE = "import json, sys, xval; print(xval.check(*json.load(sys.stdin)).usage.cost)"


def checked(story, as_draft=True):
    """The booked and the estimated cost of the story's next version."""
    workspace, sources = open_workspace(), [xval.Source(text) for text in story.sources]
    content = {"draft": xval.Source(story.draft)} if as_draft else {"claims": story.sentences}
    prepared = prepare(workspace, Submission(sources, name="story", **content))
    estimate = preview.estimate(workspace, prepared).cost
    result = check.check(workspace, prepared)
    assert not any(claim.status == "pending" or "checker_failed" in claim.reasons for claim in result.claims)
    return result.usage.cost, estimate


def release_cost(story, judge=None):
    if not (release := os.environ.get("XVAL_RELEASE")):
        return None
    with simulated_providers() as (server, _):
        usual = judge or server.judge
        server.judge = lambda *asked: (
            (found := usual(*asked)) | {"evidence_quote": "".join(found["evidence"])}
        )
        environment = os.environ | {"PYTHONPATH": release}
        command = [sys.executable, "-c", IN_THE_RELEASE]
        return float(
            subprocess.check_output(command, input=json.dumps(story).encode(), env=environment, cwd=release)
        )


def report(name, story, *, judge=None, misses=(), as_draft=True, release=False):
    with simulated_providers() as (server, _):
        server.judge, server.meter.cache_misses = judge or server.judge, misses
        cost, estimate = checked(story, as_draft)
    least = least_cost(story)
    line = f"{name}: ${cost:.3f}, {cost / least:.2f} times the least (${least:.3f}); estimate ${estimate:.3f}"
    if release and (before := release_cost(story, judge)):
        line += f"; the release ${before:.3f}, of which this is {cost / before:.0%}"
    print(line, flush=True)


def changes(name, story, *, later=False, misses=(), judge=None, as_draft=True):
    """`later` is for changes made after the providers' caches have expired."""
    with simulated_providers() as (server, _):
        server.judge, server.meter.cache_misses = judge or server.judge, misses
        checked(story, as_draft)
        edited = [*story.sentences[:20], f"Reports say that {story.sentences[20]}", *story.sentences[21:]]
        inserted = [*edited[:40], "Officials in Dunmore gave no date for the work.", *edited[40:]]
        versions = {
            "an edited sentence": Story(story.sources, edited),
            "an inserted one": Story(story.sources, inserted),
            "a short source added": Story([*story.sources, NOTES], inserted),
        }
        costs = []
        for change, version in versions.items():
            if later:
                server.meter.cached.clear()
                age_readings()
            cost, estimate = checked(version, as_draft)
            costs.append(f"{change} ${cost:.3f} (estimate ${estimate:.3f})")
    print(f"{name}: {', '.join(costs)}", flush=True)


def recall(data, characters=300_000):
    """Through the planner, which lets claims share excerpts of sources of this size."""
    documents, missed, count = [row for name in ("scifact", "wice") for row in rows(data, name)], 0, 0
    for seed in range(8):
        text, marked = "", []
        for row in random.Random(seed).sample(documents, len(documents)):
            if len(text) < characters:
                marked += [(claim, len(text)) for claim in row["claims"] if claim["evidence"]]
                text += row["source"] + "\n\n"
        finder = QuoteFinder([xval.Source(text)], Renderer(Masker([], False)))
        tasks = with_views([Task(0, 0, Claim(claim["claim"]), finder) for claim, _ in marked])
        for task, (claim, at) in zip(tasks, marked, strict=True):
            sent = [excerpt for view in task.views for excerpt in view]
            missed += not all(
                any(e.start <= at + a and at + b <= e.end for e in sent) for a, b in claim["evidence"]
            )
        count += len(marked)
    print(f"In {characters:,} characters, a marked span was not sent for {missed} of {count} claims")


def main(data):
    story, (long, judge) = stories.on_web_pages(data), stories.on_a_pdf(data)
    print("60 sentences, with real token sizes and replies of real length")
    for pages in (7, 8, 15, 16, 17, 18, 20, 25, 30):
        report(f"{pages} pages", stories.on_web_pages(data, pages), release=pages in (15, 30))
    report("a 300-page PDF", long, judge=judge, as_draft=False, release=True)
    report("in Korean", stories.in_korean(data), as_draft=False)
    report("on tables", stories.on_tables(data), as_draft=False)
    changes("15 pages, at once", story)
    changes("15 pages, ten minutes apart", story, later=True)
    changes("the PDF", long, judge=judge, as_draft=False)
    recall(data)
    print("With Gemini's cache missing")
    report("15 pages", story, misses={"gemini"})
    report("in Korean", stories.in_korean(data), misses={"gemini"}, as_draft=False)
    report("on tables", stories.on_tables(data), misses={"gemini"}, as_draft=False)
    changes("15 pages, at once", story, misses={"gemini"})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
