"""One claim's screen, as the script draws it."""

from typing import Any

from xval.core.text.markup import line
from xval.ui.desk import cards, decision_bar, heading, ledger, originals
from xval.ui.desk.evidence import evidence
from xval.ui.desk.sitting import Sitting
from xval.ui.desk.source_pane import Browsing, source_pane
from xval.workflows.reviewing.desk import Desk

Screen = dict[str, Any]

_PARTS = ("ledger", "original", "cards", "evidence", "history", "approve", "verdicts", "others", "source")


def empty(words: str, sitting: Sitting) -> Screen:
    """Undo and Back still work."""
    moves = decision_bar.moves(None, sitting.undoable, bool(sitting.trail))
    parts = dict.fromkeys(_PARTS, "") | {"heading": line(words, "claim"), "moves": moves}
    return {"token": "", "open": [], "colours": [], "parts": parts}


def of_claim(desk: Desk, sitting: Sitting, in_version: bool, browsing: Browsing) -> Screen:
    """The sitting keeps the desk under the screen's token, so that an action lands on what was seen."""
    claim, earlier, state = desk.claim, desk.last_own_verdict, desk.state
    ruling = desk.rules or (desk.may_rule and sitting.ruling_on == desk.case.id)
    # Anything that changes what the person sees of the claim changes the token.
    seen = (desk.case.id, state.facts.version_id, claim.id, state.revision, claim.status, len(claim.reviews))
    token = ":".join(map(str, [*seen, desk.blind, ruling]))
    sitting.keep(token, desk)
    moves = decision_bar.moves(desk, sitting.undoable, bool(sitting.trail))
    pane, legend = source_pane(desk, browsing)
    return {
        "token": token,
        "case": desk.case.id,
        "place": claim.id if in_version else desk.case.id,
        "typedAt": f"{state.facts.check_id}:{claim.id}" if in_version else desk.case.id,
        "open": [id for id in (claim.id, claim.part_of) if id and in_version],
        "confidential": desk.confidential,
        "keptNote": earlier.note if earlier else "",
        "colours": [] if desk.blind else cards.colours_of(claim.reviews),
        "parts": {
            "heading": heading.heading(desk, in_version),
            "ledger": ledger.ledger(desk),
            "original": originals.close_ups(desk, sitting),
            "cards": cards.cards(desk),
            "evidence": evidence(desk),
            "history": heading.history(desk),
            "approve": decision_bar.first_buttons(desk, ruling),
            "verdicts": decision_bar.verdict_buttons(desk, ruling),
            "others": decision_bar.other_buttons(desk, in_version),
            "moves": moves + decision_bar.pick_button() if in_version else moves,
            "adding": decision_bar.adding_buttons() if in_version else "",
            "legend": legend,
            "source": pane,
        },
    }
