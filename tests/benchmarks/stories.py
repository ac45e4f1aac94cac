"""Stories with their sources, made from the evaluation data, and the least that checking one could cost."""

import random
import re
from typing import NamedTuple

from tests.benchmarks.common import rows
from tests.sample_files import pdf_bytes
from tests.standin import literal_judge, review
from tests.standin_tokens import REVIEW_BYTES, tokens_in
from xval.checkers.messages import Tokens
from xval.checkers.prices import usage_of
from xval.checkers.roster import checker_named
from xval.core.text.sentences import split_sentences
from xval.documents.reading import read_bytes
from xval.settings import Settings

UNKNOWN = [
    "The mayor of Oakley declined to comment on the findings.",
    "A second inquiry is expected to open in the autumn.",
    "Residents of Marlow have asked for a public meeting.",
]
NOTES = f"Notes of a call with the press office of Oakley. {UNKNOWN[0]} The office promised a statement."


class Story(NamedTuple):
    sources: list[str]
    sentences: list[str]

    @property
    def draft(self):
        return "\n\n".join(" ".join(self.sentences[at : at + 3]) for at in range(0, len(self.sentences), 3))


def sentences_in(text):
    found = (text[start:end] for start, end in split_sentences(text))
    return list(
        dict.fromkeys(one for one in found if re.fullmatch(r"[A-Z가-힣][\w ,%'-]{40,220}[a-z다]\.", one))
    )


def spread(items, count):
    return [items[at * len(items) // count] for at in range(count)]


def on_web_pages(data, pages=15, sentences=60):
    """Pages of 8,000 characters. Three sentences have a wrong figure, and three have no source."""
    long = [row["source"][:8_000] for row in rows(data, "wice") if len(row["source"]) >= 8_000]
    sources = sorted(dict.fromkeys(long), key=lambda page: -len(sentences_in(page)))[:pages]
    true = spread([one for page in sources for one in sentences_in(page)], sentences - len(UNKNOWN))
    for at in [at for at, one in enumerate(true) if re.search(r"\d", one)][:3]:
        true[at] = re.sub(r"\d+", lambda figure: str(int(figure[0]) + 7), true[at], count=1)
    return Story(sources, [*true, *UNKNOWN])


def in_korean(data):
    sources = [row["source"] for row in rows(data, "klue_nli_stitched")]
    return Story(
        sources,
        spread([claim["claim"] for row in rows(data, "klue_nli_stitched") for claim in row["claims"]], 60),
    )


def on_tables(data):
    """Only the rows of the annual reports' tables."""
    reports = rows(data, "figures")
    tables = ["\n".join(line for line in row["source"].splitlines() if "|" in line) for row in reports]
    claims = [claim["claim"] for row in reports for claim in row["claims"] if claim["claim"].isascii()]
    return Story(list(filter(None, tables)), spread(claims, 60))


def on_a_pdf(data, pages=300):
    """People's claims, in their own words, on abstracts and articles that fill the pages. Returns a judge too."""
    documents = [row for name in ("scifact", "wice") for row in rows(data, name)]
    random.Random(1).shuffle(documents)
    text, quotes = "", {}
    for row in documents:
        if len(text) + len(row["source"]) < pages * 3_000:
            text += f"{_plain(row['source'])} "
            for claim in row["claims"]:
                if claim["label"] == "supported" and claim["evidence"]:
                    quotes[claim["claim"]] = _plain(row["source"][slice(*claim["evidence"][0])])[:120]
    file = pdf_bytes([text[at : at + 3_000] for at in range(0, len(text), 3_000)])

    def judge(call, claim):
        quote = quotes.get(claim, "").rpartition(" ")[0]
        return (
            review("supported", quote)
            if quote and quote in _plain(call.source)
            else literal_judge(call, claim)
        )

    return Story([read_bytes("report.pdf", file).text], spread(list(quotes), 60)), judge


def least_cost(story, review_tokens=None):
    """Each model reads the sources once and writes its replies: no contract, no claims and no thinking."""
    cost = 0
    for name in ("gemini", "claude"):
        reply = review_tokens or tokens_in(name, "a" * REVIEW_BYTES)
        tokens = Tokens(sum(tokens_in(name, text) for text in story.sources), reply * len(story.sentences))
        cost += usage_of(checker_named(name, Settings(), {}), tokens).cost
    return cost


def _plain(text):
    return " ".join(text.encode("ascii", "ignore").decode().split())
