"""How well tables and troublesome files are read, and what reading costs at two sizes."""

import json
import pickle
import random
import re
import subprocess
import sys
import unicodedata

import pypdfium2

from tests.mail_files import eml_bytes
from tests.sample_files import docx_bytes, hwpx_bytes, pdf_bytes, pptx_bytes, xlsx_bytes
from tests.sample_pdfs import BOOK_RULES, GRID, PROSE, flowed_pdf, table
from tests.test_older_formats import epub, open_document, rtf
from xval.core.source import Span
from xval.documents.reading import read_source

# A process of its own for each file, since the peak of memory is that of all children so far.
_MEASURE = """
import os, pickle, resource, sys, time
from xval.documents.reading import read_bytes
name, data = pickle.load(sys.stdin.buffer)
before, started = sum(os.times()[:4]), time.perf_counter()
source = read_bytes(name, data)
memory = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(f"{sum(os.times()[:4]) - before:.1f} s of processor time, {time.perf_counter() - started:.1f} s in all,",
      f"{memory / 1024:.0f} MB, {len(source.text):,} characters")
"""


def figures(pages):
    """About 38 rows of 8 figures a page."""
    choose = random.Random(1)
    rows = [
        [f"Item {row}", *(f"{choose.randrange(99_999):,}" for _ in range(8))] for row in range(38 * pages)
    ]
    return [["Item", *map(str, range(2016, 2024))], *rows]


def tables_pdf(pages, style):
    headings, *rows = figures(pages)
    return flowed_pdf(*(table([headings, *rows[at : at + 38]], style) for at in range(0, len(rows), 38)))


def subtitles(texts):
    times = [f"{at // 3600:02}:{at // 60 % 60:02}:{at % 60:02}" for at in range(len(texts))]
    return "".join(
        f"{at + 1}\n{times[at]},000 --> {times[at]},900\n{text}\n\n" for at, text in enumerate(texts)
    )


def files(pages):
    """A page of prose has 3,000 characters."""
    texts = [f"{at}. {PROSE}" for at in range(14 * pages)]
    html = "".join(f"<p>{text}</p>" for text in texts)
    by_page = [" ".join(texts[at : at + 14]) for at in range(0, len(texts), 14)]
    yield "prose.pdf", pdf_bytes(by_page)
    yield "ruled tables.pdf", tables_pdf(pages, GRID)
    yield "unruled tables.pdf", tables_pdf(pages, BOOK_RULES)
    yield "prose.docx", docx_bytes(texts)
    yield "prose.hwpx", hwpx_bytes(texts)
    yield "prose.pptx", pptx_bytes([("Findings", text) for text in by_page])
    yield "tables.xlsx", xlsx_bytes(figures(pages))
    yield "tables.tsv", "\n".join("\t".join(row) for row in figures(pages)).encode()
    yield "prose.html", f"<html><body>{html}</body></html>".encode()
    yield "prose.epub", epub({"a": html})
    yield "prose.odt", open_document("text", html.replace("p>", "text:p>"))
    yield "prose.rtf", rtf("\\par ".join(texts))
    yield "prose.eml", eml_bytes("\n\n".join(texts))
    yield "prose.srt", subtitles(texts).encode()


def costs(sizes=(30, 300)):
    for pages in sizes:
        for name, data in files(pages):
            print(f"{name}, {pages} pages: ", end="", flush=True)
            subprocess.run([sys.executable, "-c", _MEASURE], input=pickle.dumps((name, data)), check=True)


def bare(text):
    return re.sub(r"[\s\xad]", "", unicodedata.normalize("NFKC", text)).replace("–", "-").replace("−", "-")


def doubts(folder):
    """Whether the rows that are marked unsure are the wrong ones. A wrong row is looked up by its likeness."""
    from rapidfuzz import process

    counts = dict.fromkeys([(right, unsure) for right in (True, False) for unsure in (False, True)], 0)
    for entry in map(json.loads, (folder / "rows.jsonl").read_text(encoding="utf-8").splitlines()):
        source = read_source(folder / entry["file"])
        lines = {Span(*line.span()): f"|{bare(line[0])}|" for line in re.finditer(".+", source.text)}
        for row in entry["rows"]:
            wanted = f"|{bare('|'.join(row))}|"
            found = next((span for span, line in lines.items() if wanted in line), None)
            span = found or process.extractOne(wanted, lines)[2]
            counts[found is not None, any(map(span.overlaps, source.unsure_tables))] += 1
    for (right, unsure), count in counts.items():
        print(
            f"  {count} rows that {'match' if right else 'differ'} are {'' if unsure else 'not '}marked unsure"
        )


def invented_numbers(path):
    """Runs of digits in a page's text that are not among the page's own characters."""
    source = read_source(path)
    bounds = [*source.page_starts, len(source.text)]
    for number, page in enumerate(pypdfium2.PdfDocument(path)):
        own = page.get_textpage().get_text_range()
        yield from (
            run
            for run in re.findall("[0-9]+", source.text[bounds[number] : bounds[number + 1]])
            if run not in own
        )


def scores(shared):
    for name in ("tables", "misreads"):
        print(f"{name}:", flush=True)
        subprocess.run([sys.executable, shared / "tools" / "score_reading.py", shared / name], check=True)
    doubts(shared / "tables")
    invented = [run for path in sorted((shared / "tables").glob("*.pdf")) for run in invented_numbers(path)]
    print(f"  {len(invented)} numbers are in the text and not on the page: {invented}")
