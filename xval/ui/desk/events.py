"""Hands what the person does at the desk to the workflows."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from xval.core.log import Action
from xval.core.source import Excerpt, Span
from xval.core.verdicts import Verdict
from xval.ui import session
from xval.ui.desk import originals
from xval.ui.desk.sitting import Sitting
from xval.workflows.checking import check
from xval.workflows.reviewing import deciding, editing, undoing
from xval.workflows.reviewing.desk import Desk
from xval.workflows.reviewing.steps import Receipt
from xval.workflows.workspace import Workspace

_LOST = "Nothing was saved: that screen was out of date. Look again, then decide."
_WORDS_NOT_SAVED = "The words that you marked in the claim were not saved: they go only with a rejection."
_STAY = (Action.REOPEN, Action.NOTE)  # the claim is still there to be decided


class Route(NamedTuple):
    """How a page moves from claim to claim."""

    onward: Callable[[Desk, bool], int | None]  # the flag: the claim was just decided, and not only skipped
    place_of: Callable[[int], int | None]  # for a case's id


def handle(event: dict[str, Any], sitting: Sitting, route: Route) -> None:
    do, workspace = event["do"], session.workspace()
    if do == "undo":
        return _undo(workspace, sitting, route)
    if do == "back":
        return sitting.go(sitting.trail.pop(), remember=False) if sitting.trail else None
    if do == "select":
        return sitting.go(int(event["claim"]))
    desk = sitting.shown.get(event["token"])
    if not desk:
        sitting.message = _LOST, "error"
        return
    desk = replace(desk, person=workspace.person)  # the name may have been typed since it was drawn
    match do:
        case "skip":
            sitting.go(route.onward(desk, False) or sitting.place)
        case "search":
            again = event["search"] == sitting.browsing.search
            sitting.browsing.search = event["search"]
            sitting.browsing.hit = sitting.browsing.hit + 1 if again else 0
        case "more":
            sitting.browsing.opened.append((event["source"], int(event["offset"])))
        case "pdf":
            sitting.pages = originals.whole_pages(desk, _marks(event, desk))
        case "reword":
            sitting.dialog = do
        case "rule":
            sitting.ruling_on = desk.case.id
        case Action.READ_WHOLE | Action.CHECK_ANYWAY:
            check.check_again(workspace, desk.state.facts.version_id or 0, desk.claim.id, Action(do))
        case Action.HIGH_RISK | Action.NOT_HIGH_RISK | Action.SHARE | Action.UNSHARE:
            sitting.accept(
                deciding.act(workspace, desk, Action(do), "", event.get("person") or event["share"])
            )
        case _:
            receipt = _decide(workspace, event, desk, as_expert=sitting.ruling_on == desk.case.id)
            sitting.accept(_telling_of_lost_words(receipt, event, desk))
            sitting.fields_used += receipt.saved
            sitting.ruling_on = None
            # After a blind decision the verdicts are revealed.
            if receipt.saved and not (receipt.attention or desk.blind or do in _STAY):
                sitting.go(route.onward(desk, True))


def _decide(workspace: Workspace, event: dict[str, Any], desk: Desk, as_expert: bool) -> Receipt:
    do, note = event["do"], event["note"]
    if do == Action.REMOVE:
        return editing.remove_claim(workspace, desk, note)
    if do == "renew":
        return deciding.renew(workspace, desk, note)
    if do in (Action.REFER, Action.WAIVE, Action.SECOND_OPINION, *_STAY):
        return deciding.act(workspace, desk, Action(do), note, event["share"])
    verdict = Verdict(_chosen(do, desk))
    marks = _marks(event, desk)
    disputed = [Span(words["start"], words["end"]) for words in event["disputed"]]
    return deciding.decide(workspace, desk, verdict, note, marks, disputed=disputed, as_expert=as_expert)


def _marks(event: dict[str, Any], desk: Desk) -> list[Excerpt]:
    texts, hashes = list(desk.sources.values()), list(desk.sources)
    return [
        Excerpt.of(texts, hashes.index(m["source_hash"]), Span(m["start"], m["end"])) for m in event["marks"]
    ]


def _chosen(do: str, desk: Desk) -> str:
    return desk.proposal if do == "approve" and desk.proposal else do


def _telling_of_lost_words(receipt: Receipt, event: dict[str, Any], desk: Desk) -> Receipt:
    rejects = _chosen(event["do"], desk) in (Verdict.CONTRADICTED, Verdict.NOT_ENOUGH_INFORMATION)
    if rejects or not (receipt.saved and event["disputed"]):
        return receipt
    return replace(receipt, message=f"{receipt.message} {_WORDS_NOT_SAVED}")


def _undo(workspace: Workspace, sitting: Sitting, route: Route) -> None:
    if step := sitting.undoable:
        sitting.accept(undoing.undo(workspace, step))
        if step.case_id and (place := route.place_of(step.case_id)):
            sitting.go(place)
