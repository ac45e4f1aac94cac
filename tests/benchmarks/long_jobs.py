"""How long a reviewer waits while another process imports or deletes.

Arguments: the data folder, and optionally the number of rows (default 100,000).
"""

import json
import multiprocessing
import sys
import time

import xval
from tests.benchmarks.common import percentile, seconds, simulated_providers
from tests.support import decide, desk, numbered, workspace_of
from xval.workflows.dataset.importing import import_path
from xval.workflows.upkeep import deleting

SOURCE = "The depot keeps a count of its crates."
DRAFT_SOURCE = " ".join(numbered(1_000))


def importing(path):
    import_path(workspace_of("Importer"), path)


def deleting_source(text):
    deleting.delete_sources(workspace_of("Admin"), [xval.Source(text).hash])


def beside_a_reviewer(title, claim, job, argument):
    """The reviewer reads and decides four times a second."""
    process, reads, writes = multiprocessing.get_context("spawn").Process(target=job, args=[argument]), [], []
    started = time.perf_counter()
    process.start()
    while process.is_alive():
        reads.append(seconds(lambda: desk("Reviewer", claim[len(reads) % len(claim)])))
        writes.append(seconds(lambda: decide("Reviewer", claim[len(reads) % len(claim)], "supported")))
        time.sleep(0.25)
    assert process.exitcode == 0
    print(
        f"{title}: {time.perf_counter() - started:.0f} s; longest read {max(reads) * 1000:.0f} ms; decisions: "
        f"median {percentile(writes, 0.5) * 1000:.0f} ms, longest {max(writes) * 1000:.0f} ms ({len(writes)})",
        flush=True,
    )


def main(total=100_000):
    with simulated_providers() as (_, folder):
        claims = xval.check(" ".join(numbered(100)), numbered(100)).claims
        with (folder / "cases.jsonl").open("w", encoding="utf-8") as file:
            for claim in numbered(total):
                print(json.dumps({"source": SOURCE, "claim": claim, "label": "supported"}), file=file)
        beside_a_reviewer(f"import of {total:,} rows", claims, importing, folder / "cases.jsonl")
        for extra in ("", " One more.", " Another."):
            xval.check_draft(DRAFT_SOURCE, " ".join(numbered(1_999)) + extra, name="long")
        beside_a_reviewer(
            "deletion under three versions of 2,000 sentences", claims, deleting_source, DRAFT_SOURCE
        )
        idle = seconds(lambda: deleting.erase_traces(workspace_of("Admin")))
        print(f"the rewrite that gave way, once nobody writes: {idle:.1f} s")
        beside_a_reviewer(f"deletion of {total:,} cases", claims, deleting_source, SOURCE)


if __name__ == "__main__":
    main(*map(int, sys.argv[2:]))
