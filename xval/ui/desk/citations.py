"""What the claim's sentence cites, under its words."""

from xval.core.citing.citations import Cite
from xval.core.text.markup import escape
from xval.core.translation import say
from xval.workflows.reviewing.desk import Desk

_LONGEST_LABEL = 80


def citations(desk: Desk) -> str:
    """They belong to the draft, so only those who may see its check are shown them."""
    if not desk.version:
        return ""
    lines = []
    for cite in desk.claim.cites:
        if cite.source is None:
            lines.append(
                "⚠ "
                + say(
                    "Cites {citation}, which went unread. {why}",
                    citation=_label(cite),
                    why=escape(cite.why_unread),
                )
            )
        else:
            source = desk.sources[desk.version.source_hashes[cite.source]]
            lines.append(
                say(
                    "Cites {citation}, read as “{source}”", citation=_label(cite), source=escape(source.label)
                )
            )
    return "".join(f'<p class="minor cite">{line}</p>' for line in lines)


def _label(cite: Cite) -> str:
    words = escape(cite.label if len(cite.label) <= _LONGEST_LABEL else f"{cite.label[:_LONGEST_LABEL]}…")
    if not cite.on_the_web:
        return f"“{words}”"
    return f'<a href="{escape(cite.url)}" target="_blank" rel="noopener noreferrer">{words}</a>'
