"""How long it takes to fetch and read 30 links to pages that each take a second to answer."""

import os
import resource
import time

from tests.benchmarks.common import seconds
from tests.support import numbered
from tests.web import HTML, Site, page
from xval.core.source import Source
from xval.workflows.fetching.snapshots import fetch_all

LINKS = 30


def news_page(number):
    """About 200 kB: 40 paragraphs amid 400 links and a large script, as on a news site."""
    menu = "".join(f'<li><a href="/section/{n}">Section {n} of the paper</a></li>' for n in range(400))
    story = "".join(f"<p>Story {number}. {sentence * 6}</p>" for sentence in numbered(40))
    script = f"<script>window.state = {list(range(25_000))};</script>"
    return page(f"<nav><ul>{menu}</ul></nav><article><h1>Story {number}</h1>{story}</article>", head=script)


def slow(body):
    def answer(_):
        time.sleep(1)
        return 200, HTML, body

    return answer


def cpu_seconds():
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def measure(title, addresses):
    outcomes, before = {}, cpu_seconds()
    taken = seconds(lambda: outcomes.update(fetch_all(addresses)))
    read = sum(isinstance(outcome, Source) for outcome in outcomes.values())
    print(f"{title}: {read} of {LINKS} read in {taken:.1f} s, with {cpu_seconds() - before:.1f} s of CPU")


def main():
    os.environ.update(XVAL_FETCH_ALLOWED_HOSTS="127.0.0.1,localhost", no_proxy="*")
    site = Site()
    addresses = [site.serve(f"/{n}", slow(news_page(n).encode())) for n in range(LINKS)]
    measure("one host", addresses)
    measure(
        "two hosts", [a.replace("127.0.0.1", "localhost") if n % 2 else a for n, a in enumerate(addresses)]
    )
    site.close()


if __name__ == "__main__":
    main()
