"""The two lines above the story: what it is and where it stands, then what is left to do."""

from collections import Counter

from xval.core.checks import RunState
from xval.core.markup import escape
from xval.core.states import State
from xval.core.verdicts import Gate
from xval.ui.check_list import badge
from xval.ui.desk.buttons import button
from xval.workflows.checking.results import View


def header(view: View, title: str) -> str:
    version, result = view.version, view.result
    made = f"Version {version.number} by {version.name}" if version.name else f"Version {version.number}"
    about = " · ".join([made, *(["confidential"] if version.confidential else [])])
    named = button("details", title, kind="opens", hint="Change the title, writer, checker or due date")
    unread = f"{result.not_read_by_a_person:,} of {len(result.claims):,} claims not read by a person."
    remarks = f"{unread} {result.citations_in_words if result.unread_citations else ''}"
    return (
        f'<div class="name">{badge(view.summary)}{named}<span class="minor">{escape(about)}</span></div>'
        f'<div class="to-do">{_sign_off_button(view)}<span>{_to_do(view)}</span> '
        f'<span class="minor">{remarks}</span></div>'
    )


def _to_do(view: View) -> str:
    summary = view.summary
    if view.version.state == RunState.RUNNING:
        total = sum(summary.counts.values())
        done = total - summary.counts.get(State.PENDING, 0)
        progress = escape(view.version.progress or "")
        words = f"{done:,} of {total:,} checked. {progress} You can close this tab; the check goes on."
        return f'<progress value="{done}" max="{total}"></progress> {words}'
    if view.sign_off and view.signed_off:
        return f"<b>Signed off by {escape(view.sign_off.name)}.</b> It rests on: {summary.counts_in_words}."
    if summary.gate == Gate.PASS:
        return f"It rests on: <b>{summary.counts_in_words}</b>."
    if not summary.open:
        return "<b>Left to do: read the pages that had no text.</b>"
    left = [s.counted(summary.counts[s]) for s in State if s in summary.counts and not s.is_cleared]
    return f"<b>Left to do: {', '.join(left)}.</b> {_failures(view)}"


def _failures(view: View) -> str:
    waiting = (claim for claim in view.result.claims if claim.reasons and not claim.cleared)
    causes = Counter(cause for claim in waiting for cause in {r.failure for r in claim.reviews} if cause)
    return " ".join(f"No verdict on {count:,}: {cause.words}." for cause, count in causes.most_common(2))


def _sign_off_button(view: View) -> str:
    if view.signed_off or view.result.gate != Gate.PASS or view.version.superseded:
        return ""
    label = "Sign off with exceptions" if view.summary.is_qualified else "Sign off this text"
    if unread := view.result.unread_citations:
        label = f"Sign off, with {unread:,} of its citations unread"
    return button("sign_off", label, "G", primary=True, revision=str(view.revision))
