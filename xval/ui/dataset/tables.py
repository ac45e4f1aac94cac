"""The dataset's balance, and one page of its cases."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import pandas as pd
import streamlit as st

from xval.core.history.log import ErrorKind
from xval.core.source import Span
from xval.core.text.markup import escape, marked
from xval.core.translation import reader, say, say_as, say_date
from xval.core.verdicts import Verdict
from xval.ui import frames
from xval.ui.dataset import terms
from xval.workflows.dataset.record import Record

_SHOWN_CHARACTERS = 160


def balance(counts: Sequence[tuple[str, str, str | None, int]]) -> None:
    cases = pd.DataFrame(counts, columns=["label", "language", "error_kind", "cases"]).fillna("")
    rejected = cases[cases["label"] != Verdict.SUPPORTED]
    kinds = {"": say("Not given")} | {kind: kind.words for kind in ErrorKind}
    lines = [
        _shares(say("Label"), cases, "label", {verdict: verdict.words for verdict in Verdict}),
        _shares(say("Language"), cases, "language", terms.languages()),
        _shares(say("Kind of error, among rejections"), rejected, "error_kind", kinds),
    ]
    st.html(f'<dl class="xval-balance">{"".join(lines)}</dl>')


def cases(records: Sequence[Record]) -> int | None:
    """The id of the case whose button has just been pressed, if any."""
    header = [
        say("Claim"),
        say("Label"),
        say("Evidence"),
        say("Reviewer"),
        say("Note"),
        say_as("column", "Decided"),
        "",
    ]
    pressed = frames.show_with_buttons(frames.of(header, map(_row, records)), "dataset-cases")
    return int(pressed) if pressed else None


def _shares(title: str, cases: pd.DataFrame, column: str, words: Mapping[Any, str]) -> str:
    counts = cases.groupby(column)["cases"].sum().sort_values(ascending=False)
    shares = counts / counts.sum()
    bars = "".join(
        frames.bar(share, f"{words[code]}: {counts[code]:,} · {share:.0%}") for code, share in shares.items()
    )
    return bars and f"<dt>{escape(title)}</dt><dd>{bars}</dd>"


def _row(record: Record) -> list[str]:
    words = marked(
        record.claim, Span(0, len(record.claim)), [(span, "differs") for span in record.disputed_spans]
    )
    claim = f'<a href="/review?case={record.case_id}&amp;list=decided" target="_blank">{words}</a>'
    correction = record.correction and say("Corrected to: {words}", words=record.correction)
    label = f'<span class="xval-state {record.label}">{escape(record.label.words)}</span>'
    marks = {
        terms.ways_of_deciding()[record.decided_by]: True,
        say("Example"): record.example,
        say("Confidential"): record.confidential,
        say("Source cut"): record.source_cut,
    }
    day = datetime.fromisoformat(record.decided_at).astimezone(reader().zone).date()
    return [
        frames.Html(claim + _minor(correction)),
        frames.Html(label + _minor(record.error_kind.words if record.error_kind else "")),
        _shortened(record.evidence),
        record.reviewer,
        _shortened(" · ".join(record.note.splitlines())),
        frames.Html(
            f'<span style="white-space: nowrap">{say_date(day)}</span>'
            + _minor(" · ".join(filter(marks.get, marks)))
        ),
        frames.button(say_as("button", "Change"), record.case_id),
    ]


def _minor(words: str) -> str:
    return words and f'<div class="xval-minor">{escape(words)}</div>'


def _shortened(words: str) -> str:
    words = " ".join(words[: 2 * _SHOWN_CHARACTERS].split())
    return words if len(words) <= _SHOWN_CHARACTERS else f"{words[:_SHOWN_CHARACTERS]}…"
