"""The decision buttons, each with its key."""

from xval.core.log import Action
from xval.core.markup import escape
from xval.core.permissions import is_guest, refusal
from xval.core.verdicts import Reason, Status, Verdict
from xval.ui.desk import originals
from xval.ui.desk.sitting import Sitting
from xval.workflows.reviewing.desk import Desk


def first_buttons(desk: Desk, ruling: bool) -> str:
    """The likeliest action: renew what lapsed, approve the models' verdict, or say that one will rule."""
    buttons = []
    if lapsed := desk.renewable:
        label = "Renew the waiver" if lapsed.action == Action.WAIVE else "Renew the approval"
        buttons.append(_button("renew", label, "R", primary=True))
    if desk.may_rule and not ruling:
        buttons.append(_button("rule", "Rule on it as an expert"))
    elif desk.proposal and not ruling:
        buttons.append(_button("approve", f"Approve: {desk.proposal.words}", "A", primary=not buttons))
    return " ".join(buttons)


def verdict_buttons(desk: Desk, ruling: bool) -> str:
    own = "Your ruling:" if ruling else "Your verdict:"
    prompt = "Or override:" if desk.proposal and not desk.may_rule else own
    choices = [
        _button(verdict, verdict.words.capitalize(), str(key)) for key, verdict in enumerate(Verdict, 1)
    ]
    return f'<span class="minor">{prompt}</span>{"".join(choices)}'


def other_buttons(desk: Desk, sitting: Sitting, in_version: bool) -> str:
    claim, standing = desk.claim, desk.standing
    decided, referred = bool(standing.counted or claim.waived), bool(standing.all(Action.REFER))
    buttons = [back_button(sitting), _button("skip", "Next" if decided and not desk.blind else "Skip", "S")]
    buttons.append(undo_button(sitting))

    def offer(action: Action, label: str, key: str = "", *, when: object = True) -> None:
        if when and not desk.blind:
            buttons.append(_button(action, label, key, hint=refusal(desk.person, desk.state, action)))

    if not referred:
        buttons.append(_button(Action.REFER, "Ask an expert", "E"))
    offer(
        Action.READ_WHOLE,
        "Read the whole source",
        when=desk.version and Reason.EXCERPTS_ONLY in claim.reasons,
    )
    offer(Action.CHECK_ANYWAY, "Check it anyway", when=desk.version and claim.status == Status.SET_ASIDE)
    offer(Action.WAIVE, "Waive", "W", when=desk.version and not claim.waived)
    offer(Action.NOTE, "Save note")
    offer(Action.SECOND_OPINION, "Second opinion", when=standing.deciding and not standing.second_opinion)
    offer(Action.REOPEN, "Reopen", when=decided or claim.final_verdict or referred)
    offer(Action.NOT_HIGH_RISK, "Unmark high-risk", when=claim.high_risk)
    offer(Action.HIGH_RISK, "Mark high-risk", when=not claim.high_risk)
    if desk.confidential and not desk.blind and not is_guest(desk.person, desk.state):
        buttons.append(_button(Action.SHARE, "Share"))
        for person in dict.fromkeys(share.shared_with for share in desk.state.shares):
            buttons.append(_button(Action.UNSHARE, f"Stop sharing with {person}", person=person))
    if pages := originals.to_open(desk):
        is_scan = desk.sources[pages[0][0].source_hash].recognised
        buttons.append(_button("pdf", "Original page" if is_scan else "PDF page", "P"))
    if in_version:
        buttons.append(_button("reword", "Edit sentence" if claim.is_sentence else "Edit claim"))
        buttons.append(_button(Action.REMOVE, "Remove"))
    return "".join(buttons)


def back_button(sitting: Sitting) -> str:
    return _button("back", "Back", "B", enabled=bool(sitting.trail))


def undo_button(sitting: Sitting) -> str:
    step = sitting.undoable
    return _button("undo", "Undo", "U", enabled=bool(step), hint=f"You {step.deed}." if step else "")


def _button(
    do: str,
    label: str,
    key: str = "",
    *,
    primary: bool = False,
    enabled: bool = True,
    hint: str = "",
    person: str = "",
) -> str:
    named = {"data-do": do, "data-key": key, "aria-keyshortcuts": key, "data-person": person, "title": hint}
    named |= {"class": "primary" if primary else "", "disabled": "" if enabled else "disabled"}
    attributes = " ".join(f'{name}="{escape(value)}"' for name, value in named.items() if value)
    shown = f'<kbd aria-hidden="true">{key}</kbd>' if key else ""
    return f"<button {attributes}>{escape(label)}{shown}</button>"
