"""Key presses on the result of a long draft, in Chromium.

Arguments, all optional: the data folder, which it does not read, and numbers of sentences (600 and 2,000).
"""

import sys

import psutil
from playwright.sync_api import sync_playwright

import xval
from tests.benchmarks.common import percentile, simulated_providers
from tests.browser import harness

PRESSES = 60
KEYS = {"A, approve": "KeyA", "S, next finding": "KeyS", "down, next sentence": "ArrowDown"}
# Both times start at the key press. One ends at the frame that shows the next sentence, one at the server's answer.
PRESS = """async ([presses, code]) => {
  const { desk } = document.querySelector('.xval-desk'), shown = [], answered = [];
  const sleep = (ms) => new Promise((done) => setTimeout(done, ms));
  const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  while (shown.length < presses) {
    await sleep(400 + 100 * Math.random());
    const changed = new Promise((done) => {
      const watcher = new MutationObserver(() => (watcher.disconnect(), done()));
      watcher.observe(desk.find('[data-part="heading"]'), { childList: true });
    });
    const started = performance.now();
    document.body.dispatchEvent(new KeyboardEvent('keydown', { code, bubbles: true }));
    await Promise.race([changed, sleep(8000)]);
    await frame();
    shown.push(performance.now() - started);
    while (desk.courier.busy) await sleep(2);
    answered.push(performance.now() - started);
  }
  return [shown, answered];
}"""


def texts(count):
    """A source and its draft, in which every third sentence has a wrong figure."""
    true = [f"The depot in Marlow holds {number + 100} crates of kind {number}." for number in range(count)]
    said = [each if at % 3 else each.replace("holds ", "holds 9") for at, each in enumerate(true)]
    return ["\n\n".join(" ".join(text[at : at + 5]) for at in range(0, count, 5)) for text in (true, said)]


def in_words(times):
    return f"median {percentile(times, 0.5):.0f} ms, p95 {percentile(times, 0.95):.0f} ms"


def main(sizes):
    with simulated_providers() as (_, folder), sync_playwright() as playwright:
        browser, server = harness.launch_chromium(playwright), harness.Server(folder / "server.log")
        try:
            for count in sizes:
                result = xval.check_draft(*texts(count))
                process = psutil.Process((server if server.process else server.start()).process.pid)
                page = harness.open_tab(browser, f"{server.url}/?run={result.run_id}", "Editor")
                page.wait_for_selector(".xval-desk .claim", timeout=120_000)
                for name, code in KEYS.items():
                    before = sum(process.cpu_times()[:2])
                    shown, answered = page.evaluate(PRESS, [PRESSES, code])
                    cpu = (sum(process.cpu_times()[:2]) - before) / PRESSES * 1000
                    print(
                        f"{count:,} sentences, {name}: shown {in_words(shown)}; answered {in_words(answered)}; "
                        f"server CPU {cpu:.0f} ms a press"
                    )
                page.context.close()
        finally:
            server.stop()


if __name__ == "__main__":
    main([int(size) for size in sys.argv[2:]] or [600, 2_000])
