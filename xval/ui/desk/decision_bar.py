"""The decision buttons, each with its key."""

from typing import Any

from xval.core.history.log import Action, ErrorKind, Step
from xval.core.history.permissions import is_guest, refusal
from xval.core.text.markup import escape, line
from xval.core.translation import say, say_as, to_say
from xval.core.verdicts import Reason, Status, Verdict
from xval.ui.desk import originals
from xval.ui.desk.buttons import Question, button
from xval.workflows.reviewing.desk import Desk

REJECTIONS = (Verdict.CONTRADICTED, Verdict.NOT_ENOUGH_INFORMATION)

_KIND_KEYS = "4567890-"  # the rest of the row that begins with the verdicts' keys
_OPENING = 30
_EVIDENCE = Question(to_say("Which passage contradicts it? Select it in the source, or save without one."))
_WORDING = Question(
    to_say("Rewrite it. Its links stay, and it is checked again at once."), "wording", "wording"
)
_NEW_CLAIM = Question(to_say("Type the claim to check."), "wording", "wording")
_QUESTIONS = {
    Action.WAIVE: Question(to_say("Why may it stand without a source?"), "note", "note"),
    Action.REMOVE: Question(to_say("Why does it go?"), "note", "note"),
    Action.NOTE: Question(to_say("Type your note."), "note", "note"),
    Action.ASK_BACK: Question(to_say("What do you need to know?"), "note", "note"),
    Action.REFER: Question(to_say("What should the expert look at?"), "note colleague", "note"),
    Action.ELSEWHERE: Question(to_say("Who or what confirmed it?"), "note how record", "note"),
    Action.SHARE: Question(to_say("Who may see this confidential claim?"), "colleague", "colleague"),
}


def first_buttons(desk: Desk, ruling: bool) -> str:
    """The likeliest action: renew what lapsed, approve the models' verdict, or say that one will rule."""
    buttons = []
    if lapsed := desk.renewable:
        buttons.append(button("renew", _renewal(lapsed), "R", leads="deciding", primary=True))
    if desk.may_rule and not ruling:
        buttons.append(button("rule", say("Rule on it as an expert"), kind="browses"))
    elif desk.proposal and not ruling:
        label, question = (
            say("Approve: {verdict}", verdict=desk.proposal.words),
            _evidence_for(desk, desk.proposal),
        )
        awaited = not (buttons or desk.claim.excused or desk.claim.settled_by == "person")
        buttons.append(button("approve", label, "A", question, leads="deciding", primary=awaited))
    return "".join(buttons)


def verdict_buttons(desk: Desk, ruling: bool) -> str:
    choices = "".join(
        button(verdict, verdict.words.capitalize(), str(key), _evidence_for(desk, verdict), leads="deciding")
        for key, verdict in enumerate(Verdict, 1)
    )
    if desk.proposal and not desk.may_rule:
        return choices
    lead = say("Your ruling:") if ruling else say("Your verdict:")
    return f'<span class="minor">{escape(lead)}</span>{choices}'


def other_buttons(desk: Desk, in_version: bool) -> str:
    """The ways to settle a claim without a verdict. Rarer actions are in a menu."""
    claim, referred = desk.claim, bool(desk.standing.all(Action.REFER))
    refer = "" if referred else _offer(desk, Action.REFER, say("Ask an expert"), "E", leads="deciding")
    if desk.blind:
        return refer + _page_button(desk)
    buttons = []
    if in_version:
        buttons.append(button("reword", say("Rewrite"), "T", _WORDING))
        buttons.append(button(Action.REMOVE, say("Remove"), "D", _QUESTIONS[Action.REMOVE]))
    if desk.version:
        excusing: dict[str, Any] = {"leads": "deciding", "several": True}
        buttons.append(_offer(desk, Action.ELSEWHERE, say("Checked elsewhere"), "C", **excusing))
        buttons.append(_offer(desk, Action.WAIVE, say("Waive"), "W", **excusing))
    buttons.append(refer)
    if not refusal(desk.person, desk.state, Action.ASK_BACK):
        buttons.append(_offer(desk, Action.ASK_BACK, say("Ask back"), "E", leads="deciding"))
    if desk.version and Reason.EXCERPTS_ONLY in claim.reasons:
        buttons.append(_offer(desk, Action.READ_WHOLE, say("Read the whole source")))
    if desk.version and claim.status == Status.SET_ASIDE:
        buttons.append(_offer(desk, Action.CHECK_ANYWAY, say("Check it anyway")))
    other = escape(say_as("menu", "Other"))
    menu = f'<details class="menu"><summary>{other}</summary><div>{_rare_buttons(desk)}</div></details>'
    return "".join([*buttons, _page_button(desk), menu])


def error_kinds(rejected: Desk | None) -> str:
    """An optional key for the claim that was just rejected. The next claim does not wait for it."""
    if not rejected:
        return ""
    question = say("What kind of error was “{claim}”? Optional.", claim=_opening(rejected))
    buttons = "".join(
        button("kind", each.words, key, kind="saves", error_kind=each)
        for each, key in zip(ErrorKind, _KIND_KEYS, strict=True)
    )
    return line(question, "minor") + f"<div>{buttons}</div>"


def old_verdicts(replaced: Desk | None) -> str:
    """An edit is no verdict, so one optional key says that the old words were wrong. That makes them a case."""
    if not replaced:
        return ""
    question = say("Was “{claim}” wrong? Optional, for the dataset.", claim=_opening(replaced))
    buttons = "".join(
        button("kind", say("Old wording: {verdict}", verdict=verdict.words), key, kind="saves", was=verdict)
        for verdict, key in zip(REJECTIONS, _KIND_KEYS, strict=False)
    )
    return line(question, "minor") + f"<div>{buttons}</div>"


def adding_buttons() -> str:
    source = button("add_source", say("Add source"), "O", kind="saves")
    return source + " " + button("add_claim", say("Add claim"), "I", _NEW_CLAIM)


def pick_button() -> str:
    return button(
        "pick", say_as("button", "Select"), "X", kind="browses", hint=say("To give several claims one reason")
    )


def moves(desk: Desk | None, undoable: Step | None, can_go_back: bool) -> str:
    note = _offer(desk, Action.NOTE, say("Save note")) if desk and not desk.blind else ""
    undo = button(
        "undo",
        say("Undo"),
        "U",
        enabled=bool(undoable),
        hint=say("You {deed}.", deed=undoable.deed) if undoable else "",
    )
    back = button("back", say("Back"), "B", kind="browses", enabled=can_go_back)
    return (
        note
        + undo
        + back
        + (button("skip", say("Next"), "S", kind="browses", leads="skipping") if desk else "")
    )


def _opening(desk: Desk) -> str:
    words = desk.claim.claim
    return f"{words[:_OPENING]}…" if words[_OPENING:] else words


def _renewal(lapsed: Step) -> str:
    if lapsed.how:
        return say("Renew the check elsewhere")
    return say("Renew the waiver") if lapsed.action == Action.WAIVE else say("Renew the approval")


def _rare_buttons(desk: Desk) -> str:
    claim, standing, buttons = desk.claim, desk.standing, []
    if standing.deciding and not standing.second_opinion:
        question = _QUESTIONS[Action.SHARE] if desk.confidential and not desk.state.shares else None
        buttons.append(button(Action.SECOND_OPINION, say("Second opinion"), "", question))
    if standing.counted or claim.vouched_for or claim.final_verdict or standing.all(Action.REFER):
        buttons.append(_offer(desk, Action.REOPEN, say("Reopen")))
    if claim.high_risk:
        buttons.append(_offer(desk, Action.NOT_HIGH_RISK, say("Unmark high-risk")))
    else:
        buttons.append(_offer(desk, Action.HIGH_RISK, say("Mark high-risk")))
    if desk.confidential and not is_guest(desk.person, desk.state):
        buttons.append(_offer(desk, Action.SHARE, say("Share")))
        for person in {share.recipient: share.shared_with for share in desk.state.shares}.values():
            buttons.append(
                button(Action.UNSHARE, say("Stop sharing with {name}", name=person), person=person)
            )
    return "".join(buttons)


def _page_button(desk: Desk) -> str:
    """Where no evidence has a page, it shows once the person selects words that have one."""
    if pages := originals.to_open(desk):
        is_scan = desk.sources[pages[0][0].source_hash].recognised
        return button("pdf", say("Original page") if is_scan else say("PDF page"), "P", kind="browses")
    with_pdf = " ".join(sorted(desk.with_pdf))
    return with_pdf and button("pdf", say("PDF page"), "P", kind="browses", for_marks=with_pdf)


def _offer(desk: Desk, action: Action, label: str, key: str = "", **more: Any) -> str:
    hint = "" if desk.blind else refusal(desk.person, desk.state, action)
    return button(action, label, key, _QUESTIONS.get(action), hint=hint, **more)


def _evidence_for(desk: Desk, verdict: Verdict) -> Question | None:
    return _EVIDENCE if verdict == Verdict.CONTRADICTED and not desk.has_evidence_against else None
