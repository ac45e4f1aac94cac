"""Asks a model for the separate claims in a draft's sentences."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from pydantic import BaseModel

from xval.checkers.contract import as_item
from xval.checkers.messages import Request
from xval.checkers.repair import Exchange, read_entries
from xval.core.answer import Claim

INSTRUCTIONS = Path(__file__).with_name("extraction.md").read_text(encoding="utf-8")


class SentenceEntry(BaseModel, str_strip_whitespace=True):
    sentence_id: int
    claims: list[str]


class Sentences(BaseModel):
    sentences: list[SentenceEntry]


def extraction_exchange(sentences: Mapping[int, Claim]) -> Exchange[SentenceEntry]:
    def request(ids: Sequence[int]) -> Request:
        return Request(
            INSTRUCTIONS, Sentences, [{"id": id, **as_item(sentences[id], "sentence")} for id in ids]
        )

    return Exchange(
        request, lambda text, ids: read_entries(text, ids, "sentences", "sentence_id", SentenceEntry)
    )
