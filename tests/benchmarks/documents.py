"""Real documents and tables, the recall of passage search, and what long documents cost."""

import json
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.benchmarks.common import rows
from tests.benchmarks.reading import costs, scores
from tests.sample_files import docx_bytes, pdf_bytes
from xval.core.cases import Claim
from xval.core.errors import InputError
from xval.core.evidence.anchoring import anchor
from xval.core.places import place_of
from xval.core.source import Source
from xval.documents.passages import PassageIndex
from xval.documents.reading import read_bytes, read_source
from xval.documents.splitting import cost

SETS = ("contractnli_full", "scifact", "klue_nli_stitched", "wice")


def expectations(folder):
    """Whether each expectation of expected.json holds, with its description."""
    for case in json.loads((folder / "expected.json").read_text(encoding="utf-8")):
        try:
            source = read_source(folder / case["file"])
        except InputError as error:
            cause = (case["refuse"] or "").partition(": ")[2]
            yield bool(cause) and cause in str(error), str(error)
            continue
        if (case["refuse"] or "").startswith("scanned"):
            yield bool(source.recognised), f"{case['file']} was not recognised"
        elif case["refuse"]:
            yield False, f"{case['file']} was not refused"
        for quote in case["quotes"]:
            spans = anchor(quote["text"], source.text).spans
            yield bool(spans) and source.page_at(spans[0].start) == quote["page"], quote["text"]
        for text in case["absent"]:
            yield text not in source.text, f"absent: {text}"


def joined(data, seed):
    """About a million characters of shuffled sources, and each claim with its evidence's new offsets."""
    shuffle = random.Random(seed)
    documents = [(name, row) for name in SETS[:3] for row in rows(data, name)]
    for row in shuffle.sample(rows(data, "wice"), k=len(rows(data, "wice"))):
        if sum(len(row["source"]) for _, row in documents) < 1_000_000:
            documents.append(("wice", row))
    shuffle.shuffle(documents)
    text, claims = "", []
    for name, row in documents:
        for claim in row["claims"]:
            if evidence := [(len(text) + start, len(text) + end) for start, end in claim["evidence"]]:
                claims.append((name, claim["claim"], evidence))
        text += row["source"] + "\n\n"
    shuffle.shuffle(claims)
    return text, claims


def amid_korean(data, seed):
    """The set holds little Korean, so its sources are put among sentences shuffled from their own words."""
    shuffle = random.Random(seed)
    documents = rows(data, "klue_nli_stitched")
    words = " ".join(row["source"] for row in documents).split()
    text, claims = "", []
    for number, row in enumerate(documents, 1):
        while len(text) < 1_000_000 * number / len(documents):
            text += " ".join(shuffle.sample(words, 40)) + "\n\n"
        for claim in row["claims"]:
            if evidence := [(len(text) + start, len(text) + end) for start, end in claim["evidence"]]:
                claims.append(("Korean amid shuffled words", claim["claim"], evidence))
        text += row["source"] + "\n\n"
    shuffle.shuffle(claims)
    return text, claims


def found_by_search(index, claims, size):
    """How many claims had every marked span sent, and the characters sent a request.

    A claim alone stands for a small check, and a group for a request of a large one.
    """
    groups = [claims[at : at + size] for at in range(0, len(claims), size)]
    found = spent = 0
    for group in groups:
        sent = index.select([Claim(claim) for claim, _ in group], room=3 if size == 1 else 1)
        spent += sum(map(cost, sent))
        for _, evidence in group:
            found += all(any(e.start <= start and end <= e.end for e in sent) for start, end in evidence)
    return found, spent // max(1, len(groups))


def recall(text, claims):
    index = PassageIndex([Source(text)])
    print(f"Every marked span sent, in {len(text):,} characters:")
    for name in sorted({name for name, _, _ in claims}):
        own = [(claim, evidence) for home, claim, evidence in claims if home == name]
        searched = [case for case in own if index.can_search(Claim(case[0]))]
        print(f"  {name}: {len(own)} claims, of which {len(own) - len(searched)} are read whole in parts")
        for size in (1, 6):
            found, spent = found_by_search(index, searched, size)
            forced, _ = found_by_search(index, own, size)
            print(
                f"    {size} a request: {found} of {len(searched)} searched ({spent:,} characters each); "
                f"{forced} of {len(own)} if all were searched"
            )


def speed(data):
    text = " ".join(row["source"] for row in rows(data, "wice")).encode("ascii", "ignore").decode()
    words = " ".join(text.split()) * 9
    for count in (30, 300, 1_500):
        pages = [words[at * 3_000 : (at + 1) * 3_000] for at in range(count)]
        paragraphs = [page[at : at + 500] for page in pages for at in range(0, 3_000, 500)]
        for name, file in (("a.pdf", pdf_bytes(pages)), ("a.docx", docx_bytes(paragraphs))):
            started = time.perf_counter()
            source = read_bytes(name, file)
            read = time.perf_counter() - started
            PassageIndex([source])
            print(
                f"{name}, {count} pages: read {read:.2f} s, with index {time.perf_counter() - started:.2f} s"
            )
            if (name, count) == ("a.pdf", 300):
                started = time.perf_counter()
                with ThreadPoolExecutor(8) as pool:
                    same = sum(other == source for other in pool.map(read_bytes, [name] * 8, [file] * 8))
                print(f"  eight at once: {same} read alike, {time.perf_counter() - started:.2f} s")
    pasted = Source(source.text)
    for call in ("first", "next"):
        started = time.perf_counter()
        place_of(pasted, len(pasted.text) - 1)
        milliseconds = (time.perf_counter() - started) * 1000
        print(f"The {call} place in {len(pasted.text):,} characters: {milliseconds:.1f} ms")


def main(data):
    results = list(expectations(data.parent / "documents"))
    print(f"expected.json: {sum(holds for holds, _ in results)} of {len(results)} hold")
    for description in (description for holds, description in results if not holds):
        print(f"  fails: {description}")
    scores(data.parent)
    recall(*joined(data, seed=3))
    recall(*amid_korean(data, seed=3))
    speed(data)
    costs()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
