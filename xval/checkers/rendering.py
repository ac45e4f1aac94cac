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

_EFFORTS = ("low", "medium", "high")
_LONGEST_ECHO = 6_000  # of a model's own reply, so that one that rambles cannot swell the prompt


class Renderer:
    def __init__(self, masker: Masker) -> None:
        self.masker = masker
        self._sources: dict[str, Masked] = {}
        self._lock = threading.Lock()

    def masked(self, source: Source) -> Masked:
        with self._lock:
            if source.hash not in self._sources:
                self._sources[source.hash] = self.masker.mask(source.text)
            return self._sources[source.hash]

    def number_placeholders(
        self, sources: Sequence[Source], claims: Sequence[Claim], draft: str = ""
    ) -> None:
        """In reading order and before any thread starts, so that a repeat sends the same text."""
        for source in sources:
            self.masked(source)
        # In the whole draft, a label on one line names a number on the next.
        self._mask_values([prose_of(draft), *claims])

    def prompt(self, request: Request) -> Prompt:
        prefix = self.prefix(request.sources, request.excerpts)
        blocks = [self.as_json(request.data)]
        if request.feedback:
            reply = self._remask(request.feedback.reply)[:_LONGEST_ECHO]
            errors = "\n".join(f"- {self._remask(error)}" for error in request.feedback.errors)
            blocks.insert(
                0,
                f"Your earlier reply was:\n{_tagged('reply', '', reply)}\nIt had these errors:\n{errors}\n"
                "Send the whole JSON again, for what follows only.",
            )
        return Prompt(
            request.instructions,
            prefix,
            tuple(blocks),
            request.schema,
            _EFFORTS[request.effort],
            request.max_tokens,
        )

    def prefix(self, sources: Sequence[Source], excerpts: Sequence[Excerpt]) -> str:
        blocks = []
        for excerpt in excerpts:
            source, (start, end) = sources[excerpt.source], excerpt.span
            labels = {"number": str(excerpt.source + 1), "date": source.date}
            if end - start < len(source.text):
                labels["excerpt_from"] = place_of(source, start) or "the text"
            attributes = "".join(f" {name}={self.as_json(value)}" for name, value in labels.items() if value)
            blocks.append(_tagged("source", attributes, self.masked(source).excerpt(start, end)))
        return "\n".join(blocks)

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
