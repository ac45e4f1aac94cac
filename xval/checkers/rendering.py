"""Writes a request out as the text that a provider gets, with personal data masked."""

import json
import threading
from collections.abc import Sequence
from typing import Any

from xval.checkers.masking import Masked, Masker
from xval.checkers.messages import Prompt, Request, digest
from xval.core.cases import Claim
from xval.core.drafts import prose_of
from xval.core.places import place_of
from xval.core.source import Excerpt, Source

WORTH_CACHING = 5_000  # characters. Shorter sources cost less to read again than the contract does.
_MOST_LATE = 15_000  # characters of added sources that follow the cached prefix, before they join it
_EFFORTS = ("low", "medium", "high")
_LONGEST_ECHO = 6_000  # of a model's own reply, so that one that rambles cannot swell the prompt


class Renderer:
    def __init__(self, masker: Masker) -> None:
        self.masker = masker
        self._sources: dict[str, Masked] = {}
        self._numbers: dict[str, int] = {}
        self._late: set[str] = set()
        self._digests: dict[object, str] = {}
        self._lock = threading.Lock()

    def arrange(self, sources: Sequence[Source], history: Sequence[Sequence[str]]) -> None:
        """Puts the sources in the order in which they joined a check, so that a new one moves no old one.

        `history` has the hashes of the sources of each earlier version.
        """
        lengths = {source.hash: len(source.text) for source in sources}
        self._numbers, self._late = {}, set()
        for hashes in [*history, list(lengths)]:
            added = [hash for hash in hashes if hash in lengths and hash not in self._numbers]
            if sum(lengths[hash] for hash in [*self._late, *added]) > _MOST_LATE:
                self._late = set()
            if sum(map(lengths.__getitem__, added)) <= _MOST_LATE and (
                sum(map(lengths.__getitem__, self._numbers)) > WORTH_CACHING
            ):
                self._late.update(added)
            self._numbers |= {hash: number for number, hash in enumerate(added, len(self._numbers) + 1)}

    def number_of(self, sources: Sequence[Source], position: int) -> int:
        return self._numbers.get(sources[position].hash, position + 1)

    def by_age(self, sources: Sequence[Source]) -> list[int]:
        """The sources' positions, in the order of their numbers."""
        return sorted(range(len(sources)), key=lambda position: self.number_of(sources, position))

    def is_late(self, source: Source) -> bool:
        return source.hash in self._late

    def split(
        self, sources: Sequence[Source], excerpts: Sequence[Excerpt]
    ) -> tuple[tuple[Excerpt, ...], tuple[Excerpt, ...]]:
        """What goes in the prefix, and what follows it so that the prefix stays as the providers have cached it."""
        head = tuple(excerpt for excerpt in excerpts if not self.is_late(sources[excerpt.source]))
        tail = tuple(excerpt for excerpt in excerpts if self.is_late(sources[excerpt.source]))
        return (head, tail) if head else (tail, ())

    def masked(self, source: Source) -> Masked:
        with self._lock:
            if source.hash not in self._sources:
                self._sources[source.hash] = self.masker.mask(source.text)
            return self._sources[source.hash]

    def number_placeholders(
        self, sources: Sequence[Source], claims: Sequence[Claim], draft: str = ""
    ) -> None:
        """In reading order and before any thread starts, so that a repeat sends the same text."""
        for position in self.by_age(sources):
            self.masked(sources[position])
        # In the whole draft, a label on one line names a number on the next.
        self._mask_values([prose_of(draft), *claims])

    def prompt(self, request: Request) -> Prompt:
        prefix, late = (
            self.prefix(request.sources, part) for part in self.split(request.sources, request.excerpts)
        )
        blocks = [self.as_json(request.data)]
        if request.feedback:
            reply = self._remask(request.feedback.reply)[:_LONGEST_ECHO]
            errors = "\n".join(f"- {self._remask(error)}" for error in request.feedback.errors)
            blocks.insert(
                0,
                f"Your earlier reply was:\n{_tagged('reply', '', reply)}\nIt had these errors:\n{errors}\n"
                "Send the whole JSON again, for what follows only.",
            )
        # Another effort makes a provider read the prefix anew, so a long one's first repair goes without.
        effort = (
            0
            if request.effort == 1 and request.shares_prefix and len(prefix) > WORTH_CACHING
            else request.effort
        )
        return Prompt(
            request.instructions,
            prefix,
            (late, *blocks) if late else tuple(blocks),
            request.schema,
            _EFFORTS[effort],
            request.max_tokens,
            request.shares_prefix,
        )

    def prefix(self, sources: Sequence[Source], excerpts: Sequence[Excerpt]) -> str:
        blocks = []
        for excerpt in excerpts:
            source, (start, end) = sources[excerpt.source], excerpt.span
            labels = {"number": str(self.number_of(sources, excerpt.source)), "date": source.date}
            if end - start < len(source.text):
                labels["excerpt_from"] = place_of(source, start) or "the text"
            attributes = "".join(f" {name}={self.as_json(value)}" for name, value in labels.items() if value)
            blocks.append(_tagged("source", attributes, self.masked(source).excerpt(start, end)))
        return "\n".join(blocks)

    def prefix_digest(self, sources: Sequence[Source], excerpts: Sequence[Excerpt]) -> str:
        key = tuple(
            (sources[e.source].hash, sources[e.source].date, e.source, e.start, e.end) for e in excerpts
        )
        if key not in self._digests:
            self._digests[key] = digest(self.prefix(sources, excerpts))
        return self._digests[key]

    def as_json(self, data: Any) -> str:
        return json.dumps(self._mask_values(data), ensure_ascii=False)

    def _mask_values(self, data: Any) -> Any:
        if isinstance(data, str):
            return self.masker.mask(data).text
        if isinstance(data, dict):
            return {name: self._mask_values(value) for name, value in data.items()}
        return [self._mask_values(item) for item in data] if isinstance(data, list | tuple) else data

    def _remask(self, text: str) -> str:
        """For a model's words, which hold our placeholders already."""
        return self.masker.mask(self.masker.unmask(text)).text


def _tagged(name: str, attributes: str, text: str) -> str:
    # The tag carries the text's own hash, so the text cannot hold the tag that closes it.
    tag = f"{name}-{digest(text)[:12]}"
    return f"<{tag}{attributes}>\n{text}\n</{tag}>"
