"""The two lines above the story: what it is and where it stands, then what is left to do."""

from collections import Counter

from xval.core.checks import RunState
from xval.core.history.states import State
from xval.core.text.markup import escape
from xval.core.translation import say, say_count, to_say
from xval.core.verdicts import Gate
from xval.ui.desk.buttons import button
from xval.ui.drafts.check_list import badge
from xval.workflows.checking.results import View


def header(view: View, title: str) -> str:
    version, result = view.version, view.result
    made = to_say("Version {number} by {name}") if version.name else to_say("Version {number}")
    about = [say(made, number=version.number, name=version.name)]
    about += [say("confidential")] if version.confidential else []
    named = button("details", title, kind="saves", hint=say("Change the title, writer, checker or due date"))
    remarks = [
        say_count(
            "{unread:,} of {count:,} claim not read by a person.",
            "{unread:,} of {count:,} claims not read by a person.",
            len(result.claims),
            unread=result.not_read_by_a_person,
        )
    ]
    remarks += [result.citations_in_words] if result.unread_citations else []
    return (
        f'<div class="name">{badge(view.summary)}{named}<span class="minor">{escape(" · ".join(about))}</span></div>'
        f'<div class="to-do">{_sign_off_button(view)}<span>{_to_do(view)}</span> '
        f'<span class="minor">{escape(" ".join(remarks))}</span></div>'
    )


def _to_do(view: View) -> str:
    summary = view.summary
    if view.version.state == RunState.RUNNING:
        total = sum(summary.counts.values())
        done = total - summary.counts.get(State.PENDING, 0)
        words = [
            say("{done:,} of {total:,} checked.", done=done, total=total),
            str(view.version.progress or ""),
            say("You can close this tab; the check goes on."),
        ]
        return f'<progress value="{done}" max="{total}"></progress> {escape(" ".join(words))}'
    if view.sign_off and view.signed_off:
        signed = _bold(say("Signed off by {name}.", name=view.sign_off.name))
        return signed + " " + escape(say("It rests on: {counts}.", counts=summary.counts_in_words))
    if summary.gate == Gate.PASS:
        return _bold(say("It rests on: {counts}.", counts=summary.counts_in_words))
    if not summary.open:
        return _bold(say("Left to do: read the pages that had no text."))
    left = [s.counted(summary.counts[s]) for s in State if s in summary.counts and not s.is_cleared]
    return _bold(say("Left to do: {counts}.", counts=", ".join(left))) + " " + escape(_failures(view))


def _bold(words: str) -> str:
    return f"<b>{escape(words)}</b>"


def _failures(view: View) -> str:
    waiting = (claim for claim in view.result.claims if claim.reasons and not claim.cleared)
    causes = Counter(cause for claim in waiting for cause in {r.failure for r in claim.reviews} if cause)
    return " ".join(
        say("No verdict on {count:,}: {cause}.", count=count, cause=cause.words)
        for cause, count in causes.most_common(2)
    )


def _sign_off_button(view: View) -> str:
    if view.signed_off or view.result.gate != Gate.PASS or view.version.superseded:
        return ""
    label = say("Sign off with exceptions") if view.summary.is_qualified else say("Sign off this text")
    if unread := view.result.unread_citations:
        label = say("Sign off, with {count:,} of its citations unread", count=unread)
    return button("sign_off", label, "G", primary=True, revision=str(view.revision))
