"""A 60-sentence story while both providers allow 5 requests a minute, in real time."""

import time
from concurrent.futures import ProcessPoolExecutor

from tests.benchmarks.common import simulated_providers
from tests.standin_limits import REFUSALS, Account
from tests.support import numbered
from xval.core.source import Source
from xval.workflows.checking import check
from xval.workflows.checking.preparation import prepare
from xval.workflows.checking.submission import Submission
from xval.workflows.workspace import open_workspace

STORY = numbered(60)
CASES = [(1, "header"), (1, "body"), (1, "nothing"), (15, "nothing")]


def pages(count):
    """Each has 8,000 characters, and its share of the story's facts."""
    filler = [f"Ferry {number} left the northern quay on time that morning." for number in range(200)]
    return [Source(" ".join([*STORY[page::count], *filler])[:8_000]) for page in range(count)]


def measure(page_count, refusal):
    with simulated_providers() as (standin, _):
        standin.meter.review_tokens = 100
        standin.delay = lambda output_tokens: 1 + output_tokens / 100
        accounts = [Account(standin, provider, REFUSALS[refusal]) for provider in ("gemini", "claude")]
        check.load_sdks(open_workspace())  # as a server has by then
        workspace, told, started = open_workspace(), [], time.monotonic()
        submission = Submission(pages(page_count), draft=Source(" ".join(STORY)))
        result = check.check(
            workspace, prepare(workspace, submission), lambda said: told.append((time.monotonic(), said))
        )
        ended = time.monotonic()
    answered = sum(claim.status == "agreement" for claim in result.claims)
    at, first = next((at, said) for at, said in told if "minutes" in said.values)
    return (
        f"{page_count} pages, wait named in {refusal}: {answered} of {len(result.claims)} agreed in "
        f"{ended - started:.0f} s. Requests taken {[len(one.taken) for one in accounts]}, refused "
        f"{[one.refused for one in accounts]}. With {ended - at:.0f} s to go, it said: {first}"
    )


if __name__ == "__main__":
    with ProcessPoolExecutor(len(CASES)) as pool:  # they mostly wait
        print(*pool.map(measure, *zip(*CASES, strict=True)), sep="\n", flush=True)
