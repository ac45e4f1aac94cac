"""The decision buttons, each with its key."""

from xval.core.decisions import Action
from xval.core.verdicts import Reason, Status, Verdict
from xval.workflows.reviewing.desk import Desk


def button(do: str, label: str, key: str = "", *, primary: bool = False, enabled: bool = True) -> str:
    shortcut = f' data-key="{key}" aria-keyshortcuts="{key}"' if key else ""
    shown = f'<kbd aria-hidden="true">{key}</kbd>' if key else ""
    attributes = ' class="primary"' * primary + " disabled" * (not enabled)
    return f'<button data-do="{do}"{shortcut}{attributes}>{label}{shown}</button>'


def approve_button(desk: Desk, ruling: bool) -> str:
    if not desk.proposal or ruling:
        return ""
    return button("approve", f"Approve: {desk.proposal.words}", "A", primary=True)


def verdict_buttons(desk: Desk, ruling: bool) -> str:
    prompt = "Your ruling:" if ruling else "Or override:" if desk.proposal else "Your verdict:"
    choices = [
        button(verdict, verdict.words.capitalize(), str(key)) for key, verdict in enumerate(Verdict, 1)
    ]
    return f'<span class="minor">{prompt}</span>{"".join(choices)}'


def other_buttons(desk: Desk, *, in_run: bool, can_go_back: bool, can_undo: bool) -> str:
    claim, standing, open_eyed = desk.claim, desk.standing, not desk.blind
    decided = bool(standing.votes or standing.ruling or claim.waived)
    made_by_hand = in_run and not claim.is_sentence
    partly_read = Reason.EXCERPTS_ONLY in claim.reasons
    offered = {
        button("back", "Back", "B", enabled=can_go_back): True,
        button("skip", "Next" if decided and open_eyed else "Skip", "S"): True,
        button("undo", "Undo", "U", enabled=can_undo): True,
        button("read_whole", "Read the whole source", primary=True): partly_read and open_eyed,
        button("check_anyway", "Check it anyway", primary=True): claim.status == Status.SET_ASIDE,
        button(Action.REFER, "Ask an expert", "E"): not standing.referral,
        button(Action.WAIVE, "Waive", "W"): open_eyed and not claim.waived,
        button(Action.SECOND_OPINION, "Second opinion"): open_eyed
        and standing.deciding
        and not standing.second_opinion,
        button(Action.REOPEN, "Reopen"): open_eyed and (decided or claim.final_verdict or standing.referral),
        button("high_risk", "Unmark high-risk" if claim.high_risk else "Mark high-risk"): open_eyed,
        button("pdf", "PDF page", "P"): desk.with_pdf and any(review.spans for review in claim.reviews),
        button("reword", "Edit claim"): made_by_hand and not claim.waived,
        button(Action.REMOVE, "Remove"): in_run and not claim.waived,
    }
    return "".join(html for html, applies in offered.items() if applies)
